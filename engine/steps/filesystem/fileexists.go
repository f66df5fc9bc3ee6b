package filesystem

import (
	"errors"
	"io/fs"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[FileExists](spec.About{
		ID: "FileExists", Name: "File exists", Category: "Lookup", Icon: "lookup/file-check",
		Help: "Adds a Boolean that tells whether the file or folder which a field names exists.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
	step.Register[FileLocked](spec.About{
		ID: "FileLocked", Name: "Check if file is locked", Category: "Lookup", Icon: "lookup/file-lock",
		Help:        "Adds a Boolean that tells whether another program holds a lock on the file which a field names.",
		Differences: []string{"Locks are also seen on Linux and macOS."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// FileTest is the settings of a step that answers a question about a file.
type FileTest struct {
	NameField   string `path:"filenamefield" label:"File name field" is:"field,required"`
	ResultField string `path:"resultfieldname" label:"Result fieldname" is:"newfield,vars,required" new:"result"`
	AddToResult bool   `path:"addresultfilenames" label:"Add filenames to result"`
}

// work calls answer with the file, whose Info is nil when the name is null or leads to nothing.
func (s *FileTest) work(c *step.Context, code string, answer func([]value.Value, vfs.Entry) ([]value.Value, error)) step.Work {
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		nameOf, err := files.TextOf(c, in, s.NameField)
		return func(values []value.Value, out *step.RowWriter) (err error) {
			var entry vfs.Entry
			if name := nameOf(values); name != "" {
				entry, err = files.Lookup(c.Scope, name)
			}
			if err == nil || errors.Is(err, fs.ErrNotExist) {
				values, err = answer(values, entry)
			}
			if err != nil {
				return step.BadRow(s.ResultField, code, err)
			}
			if s.AddToResult && entry.Info != nil && !entry.Info.IsDir() {
				c.AddResultFile(entry.String(), "Found by the step")
			}
			return out.Add(values...)
		}, err
	})
}

// FileExists tells whether files exist.
type FileExists struct {
	FileTest
	IncludeType bool   `path:"includefiletype" label:"Include file type"`
	TypeField   string `path:"filetypefieldname" label:"File type field" is:"newfield,vars" when:"IncludeType" help:"It holds file or folder."`
}

func (s *FileExists) includesType() bool { return s.IncludeType && s.TypeField != "" }

func (s *FileExists) Layout(d *step.Design) (*row.Layout, error) {
	layout := d.In.Add(value.NewMeta(s.ResultField, value.Boolean))
	if s.includesType() {
		layout = layout.Add(value.NewMeta(s.TypeField, value.String))
	}
	return layout, nil
}

func (s *FileExists) Open(c *step.Context) (step.Work, error) {
	return s.work(c, "FileExistsO01", func(values []value.Value, entry vfs.Entry) ([]value.Value, error) {
		if values = append(values, value.OfBool(entry.Info != nil)); entry.Info != nil && s.includesType() {
			values = append(values, kindOf(entry))
		}
		return values, nil
	}), nil
}

// FileLocked tells whether files are locked.
type FileLocked struct{ FileTest }

func (s *FileLocked) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.NewMeta(s.ResultField, value.Boolean)), nil
}

func (s *FileLocked) Open(c *step.Context) (step.Work, error) {
	return s.work(c, "FileLocked001", func(values []value.Value, entry vfs.Entry) (_ []value.Value, err error) {
		locked := false
		if entry.Info != nil {
			locked, err = entry.Locked()
		}
		return append(values, value.OfBool(locked)), err
	}), nil
}
