package nested

import (
	"time"

	"spoon/engine/files"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[FilesToResult](spec.About{
		ID: "FilesToResult", Name: "Set files in result", Category: "Job", Icon: "job/file-add",
		Help: "Lists the files that a field names in the result, for the entries that follow, and passes the rows on.",
	}, step.Traits{Reads: step.ReadsNamed})
	step.Register[FilesFromResult](spec.About{
		ID: "FilesFromResult", Name: "Get files from result", Category: "Job", Icon: "job/files",
		Help: "Gives a row for each file that the entries before have listed, in the order that they were added.",
	}, step.Traits{NoInput: true})
}

type fileKind string

var fileKinds = []spec.Choice{
	{Code: string(result.GeneralFile), Label: "General"},
	{Code: string(result.LogFile), Label: "Log"},
	{Code: string(result.ErrorLineFile), Label: "Error line"},
	{Code: string(result.ErrorFile), Label: "Error"},
	{Code: string(result.WarningFile), Label: "Warning"},
}

func (fileKind) Choices() []spec.Choice { return fileKinds }

// FilesToResult lists files in the result.
type FilesToResult struct {
	step.SameLayout
	Field string   `path:"filename_field" label:"File name field" is:"field,required"`
	Kind  fileKind `path:"file_type" label:"Type of file to set" is:"loose" default:"GENERAL"`
}

func (s *FilesToResult) Open(c *step.Context) (step.Work, error) {
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		nameOf, err := files.TextOf(c, in, s.Field)
		return func(values []value.Value, out *step.RowWriter) error {
			file, err := vfs.Resolve(c.Vars, nameOf(values))
			if err != nil {
				return err
			}
			c.Run.AddResultFile(result.File{
				Kind: result.FileKind(s.Kind), Name: file.String(), Parent: c.Doc.Name(), Origin: c.Name, Time: time.Now(),
			})
			return out.Add(values...)
		}, err
	}), nil
}

// FilesFromResult reads the previous result's files.
type FilesFromResult struct{}

func (*FilesFromResult) Layout(*step.Design) (*row.Layout, error) {
	layout := row.NewLayout()
	for _, name := range []string{"type", "filename", "path", "parentorigin", "origin", "comment"} {
		layout = layout.Add(value.TypeDefaults(name, value.String))
	}
	return layout.Add(value.TypeDefaults("timestamp", value.Date)), nil
}

func (*FilesFromResult) Open(c *step.Context) (step.Work, error) {
	layout, err := c.Layout(nil)
	return func() error {
		out, kinds := step.NewRowWriter(c, layout), spec.Setting{Choices: fileKinds}
		for _, listed := range c.Run.Previous().Files {
			file, err := vfs.Resolve(c.Vars, listed.Name)
			if err != nil {
				return out.Finish(err)
			}
			kind, _ := kinds.Choice(string(listed.Kind))
			c.Counts.Read.Add(1)
			text := value.OfString
			err = out.Add(text(kind.Label), text(file.Base()), text(file.URL()),
				text(listed.Parent), text(listed.Origin), text(listed.Comment), value.OfDate(listed.Time))
			if err != nil {
				return err
			}
		}
		return out.Flush()
	}, err
}
