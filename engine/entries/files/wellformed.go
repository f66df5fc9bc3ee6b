package files

import (
	"fmt"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[WellFormed](spec.About{
		ID: "XML_WELL_FORMED", Name: "Check if XML file is well formed", Category: "XML", Icon: "xml/xml",
		Help: "Checks that files are well-formed XML. No external entity or DTD is read. " +
			"The wildcard matches a whole URL, so it usually starts with `.*`.",
	}, entry.Traits{})
}

// WellFormed checks XML files.
type WellFormed struct {
	Subfolders bool        `path:"include_subfolders" label:"Include subfolders"`
	FromRows   bool        `path:"arg_from_previous" label:"Copy previous results to args" help:"A row's fields are the file or folder, and the wildcard."`
	Items      []Checked   `path:"fields/field" label:"Files/Folders" when:"!FromRows"`
	SuccessOn  string      `path:"success_condition" label:"Success on" is:"loose" default:"success_if_no_errors" choices:"success_if_no_errors=No errors|success_when_at_least=At least so many well formed|success_if_bad_formed_files_less=Fewer bad files than the limit"`
	Limit      spec.Number `path:"nr_errors_less_than" label:"Nr files" new:"10" when:"!SuccessOn=success_if_no_errors"`
	Listed     string      `path:"resultfilenames" label:"Add filenames" is:"loose" default:"all_filenames" choices:"all_filenames=All files|only_well_formed_filenames=Well-formed files|only_bad_formed_filenames=Bad files"`
}

// Checked is a file, or a folder with a wildcard.
type Checked struct {
	Name     string `path:"source_filefolder" label:"File/Folder source" is:"file,vars"`
	Wildcard string `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars"`
}

func (s *WellFormed) Run(c *entry.Context) (bool, error) {
	items, err := entry.Listed(c, s.Items, s.FromRows, 2, func(f []string) Checked { return Checked{f[0], f[1]} })
	if err != nil {
		return false, err
	}
	in := &inspection{
		c: c, tally: c.NewTally(s.SuccessOn, s.Limit), subfolders: s.Subfolders,
		listGood: s.Listed != "only_bad_formed_filenames", listBad: s.Listed != "only_well_formed_filenames",
	}
	for _, item := range items {
		in.each(item.Name, item.Wildcard, func(file vfs.File) error {
			r, err := file.Until(c.Ctx).Open()
			if err != nil {
				return err
			}
			defer r.Close()
			if err := xmltree.Check(stoppable{r, c}); err != nil {
				return fmt.Errorf("%s is not well formed: %w", file, err)
			}
			return nil
		})
	}
	return in.outcome()
}
