package filesystem

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/beevik/etree"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[GetFilesRowsCount](spec.About{
		ID: "GetFilesRowsCount", Name: "Get files rows count", Category: "Input", Icon: "input/file-count",
		Help:        "Counts the row separators in files: in all the listed ones together, or in each that a field names.",
		Differences: []string{"A custom separator counts as a whole, not by its first character."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// GetFilesRowsCount counts the lines of files.
type GetFilesRowsCount struct {
	NameInField  bool   `path:"filefield" label:"Filename is defined in a field" tab:"File"`
	NameField    string `path:"filename_Field" label:"Get filename from field" is:"field,required" when:"NameInField"`
	files.List   `when:"!NameInField"`
	RowsField    string `path:"rows_count_fieldname" label:"Rows count field" is:"newfield,vars,required" new:"rowscount" tab:"Content"`
	Separator    string `path:"rowseparator_format" label:"Row separator" choices:"LINEFEED=Line feed|CARRIAGERETURN=Carriage return|CRLF=Carriage return and line feed|TAB=Tab|CUSTOM=Custom" is:"loose" default:"LINEFEED"`
	Custom       string `path:"row_separator" label:"Custom separator" is:"vars,required" when:"Separator=CUSTOM"`
	CountLast    bool   `path:"smartCount" label:"Perform smart count" help:"Counts a last row that has no separator."`
	IncludeFiles bool   `path:"files_count" label:"Include files count in output"`
	FilesField   string `path:"files_count_fieldname" label:"Files count fieldname" is:"newfield,vars,required,beside" when:"IncludeFiles"`
	AddToResult  bool   `path:"isaddresult" label:"Add filenames to result" default:"Y"`
}

// AfterRead knows that older Kettles had the codes CR and LF the wrong way round.
func (s *GetFilesRowsCount) AfterRead(el *etree.Element) {
	if spec.TextAt(el, "rowseparator_format") == "LF" {
		s.Separator = "CARRIAGERETURN"
	}
}

func (s *GetFilesRowsCount) Layout(d *step.Design) (*row.Layout, error) {
	layout := files.Passed(d, s.NameInField).Add(step.Counter(s.RowsField))
	if s.IncludeFiles {
		layout = layout.Add(step.Counter(s.FilesField))
	}
	return layout, nil
}

func (s *GetFilesRowsCount) Open(c *step.Context) (step.Work, error) {
	separator := cmp.Or(map[string]string{"LINEFEED": "\n", "CARRIAGERETURN": "\r", "CRLF": "\r\n", "TAB": "\t"}[s.Separator], s.Custom)
	if separator == "" {
		return nil, errors.New("the custom separator is blank")
	}
	buffer := make([]byte, 1<<16+len(separator))
	send := func(out *step.RowWriter, values []value.Value, entries ...vfs.Entry) error {
		var total int64
		for _, entry := range entries {
			files.NoteRead(c, s.AddToResult, entry.File)
			n, err := s.count(c, entry, []byte(separator), buffer)
			if err != nil {
				return err
			}
			total += n
			c.Counts.Input.Add(1)
		}
		if values = append(values, value.OfInt(total)); s.IncludeFiles {
			values = append(values, value.OfInt(c.Counts.Input.Load()))
		}
		return out.Add(values...)
	}
	if s.NameInField {
		return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
			name, err := files.TextOf(c, in, s.NameField)
			return func(values []value.Value, out *step.RowWriter) error {
				entry, err := files.Lookup(c.Scope, name(values))
				if err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
				return send(out, values, entry)
			}, err
		}), nil
	}
	found, err := files.Find(c.Scope, files.OnlyFiles, s.Files...)
	if err = errors.Join(err, found.Err()); err == nil && len(found.Files) == 0 {
		err = errors.New("none of the selected files exists")
	}
	layout, layoutErr := c.Layout(nil)
	return func() error {
		out := step.NewRowWriter(c, layout)
		return out.Finish(send(out, nil, found.Files...))
	}, cmp.Or(err, layoutErr)
}

// count finds no rows in a folder or a missing file, as in Kettle.
func (s *GetFilesRowsCount) count(c *step.Context, file vfs.Entry, separator, buffer []byte) (rows int64, err error) {
	if file.Info == nil || file.Info.IsDir() {
		c.Log.Basicf("%s is not a file, so it has no rows", file.File)
		return 0, nil
	}
	r, err := file.Until(c.Ctx).Open()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	kept, unended := 0, false // kept bytes may be the start of a separator
	for c.Ctx.Err() == nil {
		n, err := r.Read(buffer[kept:])
		rest := buffer[:kept+n]
		if found := bytes.Count(rest, separator); found > 0 {
			rows, unended = rows+int64(found), false
			rest = rest[bytes.LastIndex(rest, separator)+len(separator):]
		}
		unended = unended || len(rest) > 0
		kept = copy(buffer, rest[max(len(rest)-len(separator)+1, 0):])
		if errors.Is(err, io.EOF) {
			if unended && s.CountLast {
				rows++
			}
			return rows, nil
		} else if err != nil {
			return 0, fmt.Errorf("cannot read %s: %w", file.File, err)
		}
	}
	return 0, step.ErrStopped
}
