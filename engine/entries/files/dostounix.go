package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[ConvertLineEnds](spec.About{
		ID: "DOS_UNIX_CONVERTER", Name: "Convert file between Windows and Unix", Category: category, Icon: "files/convert", SideEffects: true,
		Help:        "Changes the line ends of files, in place. The wildcard matches a whole URL, so it usually starts with `.*`.",
		Differences: []string{"A file that holds a zero byte, as binary and UTF-16 files do, is refused and not damaged."},
	}, entry.Traits{})
}

// ConvertLineEnds changes files' line ends.
type ConvertLineEnds struct {
	Subfolders bool         `path:"include_subfolders" label:"Include subfolders"`
	FromRows   bool         `path:"arg_from_previous" label:"Copy previous results to args" help:"A row's fields are the file, the wildcard and the conversion."`
	Items      []Conversion `path:"fields/field" label:"Files/Folders" when:"!FromRows"`
	SuccessOn  string       `path:"success_condition" label:"Success on" is:"loose" default:"success_if_no_errors" choices:"success_if_no_errors=No errors|success_when_at_least=At least so many converted|success_if_error_files_less=Fewer errors than the limit"`
	Limit      spec.Number  `path:"nr_errors_less_than" label:"Nr files" new:"10" when:"!SuccessOn=success_if_no_errors"`
	Listed     string       `path:"resultfilenames" label:"Add filenames" is:"loose" default:"nothing" new:"all_filenames" choices:"nothing=Nothing|all_filenames=All files|only_processed_filenames=Converted files|only_error_filenames=Files that failed"`
}

// Conversion is a file or folder, and which way its line ends change.
type Conversion struct {
	Name     string `path:"source_filefolder" label:"File/Folder source" is:"file,vars"`
	Wildcard string `path:"wildcard" label:"Wildcard" is:"regex,vars"`
	Way      string `path:"ConversionType" label:"Conversion" is:"loose" default:"guess" choices:"guess=To the other kind|dostounix=Windows to Unix|unixtodos=Unix to Windows"`
}

func (s *ConvertLineEnds) Run(c *entry.Context) (bool, error) {
	items, err := entry.Listed(c, s.Items, s.FromRows, 3, func(f []string) Conversion { return Conversion{f[0], f[1], strings.ToLower(f[2])} })
	if err != nil {
		return false, err
	}
	all := s.Listed == "all_filenames"
	in := &inspection{
		c: c, tally: c.NewTally(s.SuccessOn, s.Limit), subfolders: s.Subfolders,
		listGood: all || s.Listed == "only_processed_filenames", listBad: all || s.Listed == "only_error_filenames",
	}
	for _, item := range items {
		in.each(item.Name, item.Wildcard, func(file vfs.File) error { return convertLineEnds(c, file, item.Way) })
	}
	return in.outcome()
}

func convertLineEnds(c *entry.Context, file vfs.File, way string) error {
	allWindows := true
	err := eachLine(c, file, func(text []byte, end string) error {
		if allWindows = allWindows && end != "\n"; bytes.IndexByte(text, 0) >= 0 {
			return fmt.Errorf("%s holds a zero byte, so it is not text whose line ends can be changed", file)
		}
		return nil
	})
	if err != nil {
		return err
	}
	wanted := "\r\n"
	if way == "dostounix" || way != "unixtodos" && allWindows {
		wanted = "\n"
	}
	out, err := file.Create()
	if err != nil {
		return err
	}
	w := bufio.NewWriter(out)
	err = eachLine(c, file, func(text []byte, end string) (err error) {
		if _, err = w.Write(text); err == nil && end != "" {
			_, err = w.WriteString(wanted)
		}
		return err
	})
	if err = errors.Join(err, w.Flush()); err != nil {
		return errors.Join(err, out.Discard())
	}
	return out.Commit()
}

// eachLine gives the last line no end when it has none.
func eachLine(c *entry.Context, file vfs.File, do func(text []byte, end string) error) error {
	in, err := file.Until(c.Ctx).Open()
	if err != nil {
		return err
	}
	defer in.Close()
	for lines := bufio.NewReader(stoppable{in, c}); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return do(line, "")
		} else if err != nil {
			return err
		}
		end := "\n"
		if bytes.HasSuffix(line, []byte("\r\n")) {
			end = "\r\n"
		}
		if err := do(line[:len(line)-len(end)], end); err != nil {
			return err
		}
	}
}
