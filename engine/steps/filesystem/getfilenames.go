package filesystem

import (
	"errors"

	"spoon/engine/files"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[GetFileNames](spec.About{
		ID: "GetFileNames", Name: "Get file names", Category: "Input", Icon: "input/files",
		Help: "Makes a row for each file or folder that is found, with its names, size and time.",
		Differences: []string{
			"A limit of n gives n rows, not one fewer.",
			"A wildcard leaves out `.partial` files unless it names them, and one that is no regular expression is an error.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// GetFileNames lists files.
type GetFileNames struct {
	NameInField     bool   `path:"filefield" label:"Filename is defined in a field" tab:"File"`
	NameField       string `path:"filename_Field" label:"Get filename from field" is:"field,required" when:"NameInField"`
	WildcardField   string `path:"wildcard_Field" label:"Get wildcard from field (RegExp)" is:"field" when:"NameInField"`
	ExcludeField    string `path:"exclude_wildcard_Field" label:"Exclude wildcard field" is:"field" when:"NameInField"`
	FieldSubfolders bool   `path:"dynamic_include_subfolders" label:"Include subfolders" when:"NameInField"`
	files.List      `when:"!NameInField"`
	Numbering
	Kind        files.Kind `path:"filter/filterfiletype" label:"Get" choices:"all_files=Files and folders|only_files=Only files|only_folders=Only folders" is:"loose" default:"only_files" new:"all_files"`
	AllowNone   bool       `path:"doNotFailIfNoFile" label:"Do not report error on no files or folders"`
	AddToResult bool       `path:"isaddresult" label:"Add filename to result" new:"Y"`
}

func fileFacts() (facts files.Facts) {
	facts.Add("filename", pathFact(files.FullName))
	facts.Add("short_filename", pathFact(files.ShortName))
	facts.Add("path", pathFact(files.Folder))
	facts.Add("type", pathFact(files.Fact{Type: value.String, Of: kindOf}))
	facts.Add("exists", flagFact(func(vfs.Entry) bool { return true }))
	addAccess(&facts)
	facts.Add("size", unsized(files.Size))
	facts.Add("extension", unsized(files.Extension))
	facts.Add("uri", unsized(files.URI))
	facts.Add("rooturi", unsized(files.RootURI))
	return facts
}

func (s *GetFileNames) Layout(d *step.Design) (*row.Layout, error) {
	return s.layout(files.Passed(d, s.NameInField), fileFacts().Fields...), nil
}

func (s *GetFileNames) Open(c *step.Context) (step.Work, error) {
	facts := fileFacts()
	l := &lister{Numbering: &s.Numbering, c: c, describe: func(dst []value.Value, entry vfs.Entry) ([]value.Value, error) {
		if s.AddToResult {
			c.AddResultFile(entry.String(), "Found by the step")
		}
		return facts.Append(dst, entry), nil
	}}
	if s.NameInField {
		return l.forRows(s.Kind, func(in *row.Layout) (func([]value.Value) files.Source, error) {
			name, nameErr := files.TextOf(c, in, s.NameField)
			wildcard, wildcardErr := files.OptionalTextOf(c, in, s.WildcardField)
			exclude, excludeErr := files.OptionalTextOf(c, in, s.ExcludeField)
			expand := c.Vars.Expand
			return func(v []value.Value) files.Source {
				return files.Source{Name: expand(name(v)), Wildcard: expand(wildcard(v)), Exclude: expand(exclude(v)), Subfolders: s.FieldSubfolders}
			}, errors.Join(nameErr, wildcardErr, excludeErr)
		}), nil
	}
	found, err := files.Find(c.Scope, s.Kind, s.Files...)
	if err == nil && (!s.AllowNone || len(found.Files) > 0) {
		err = found.Err()
	}
	return l.of(found.Files), err
}

func (s *GetFileNames) Filenames(scope *host.Scope) ([]string, error) {
	return s.NamesOf(scope, s.Kind)
}
