package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"spoon/engine/charset"
	"spoon/engine/dbase"
	"spoon/engine/files"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[XBaseInput](spec.About{
		ID: "XBaseInput", Name: "XBase input", Category: "Input", Icon: "input/table-read",
		Help: "Reads a dBase (.dbf) table, with its fields. Memo fields, whose text is in another file, are null.",
		Differences: []string{
			"A file that is cut off, or whose fields differ from the first file's, is an error.",
			"A Float field keeps all its digits.",
			"With both added, the row number and the file name are in their own fields; Kettle swaps them.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
	files.RegisterProposer(func(_ *step.Design, name string) (step.Settings, error) { return &XBaseInput{FileName: name}, nil }, "dbf")
}

// XBaseInput reads dBase tables.
type XBaseInput struct {
	FileName    string `path:"file_dbf" label:"File name" is:"file,vars,required" when:"!FromStep"`
	FromStep    bool   `path:"accept_filenames" label:"Accept filenames from previous step"`
	Step        string `path:"accept_stepname" label:"Step to read filenames from" is:"info,required" when:"FromStep"`
	NameField   string `path:"accept_field" label:"File name field" is:"field,required" from:"Step" when:"FromStep"`
	Encoding    string `path:"charset_name" label:"Encoding" is:"encoding,vars" help:"Blank means ISO-8859-1."`
	Limit       int64  `path:"limit" label:"Limit size" help:"The most rows to read; 0 reads all."`
	AddNumber   bool   `path:"add_rownr" label:"Include rownum in output"`
	NumberField string `path:"field_rownr" label:"Rownum fieldname" is:"newfield,required,beside" when:"AddNumber"`
	AddName     bool   `path:"include" label:"Include filename in output"`
	AddedName   string `path:"include_field" label:"File name field" is:"newfield,required,beside" when:"AddName"`
}

func (s *XBaseInput) read(ctx context.Context, scope *host.Scope, name string, do func(vfs.File, *dbase.Reader, *row.Layout) error) error {
	encoding, err := charset.Named(cmp.Or(s.Encoding, "ISO-8859-1"))
	if err != nil {
		return err
	}
	file, err := vfs.Resolve(scope.Vars, name)
	if err != nil {
		return err
	}
	in, err := file.Until(ctx).Open()
	if err != nil {
		return err
	}
	defer in.Close()
	r, err := dbase.NewReader(in, encoding, scope.Values.Zone)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	layout := row.NewLayout(r.Fields...)
	if s.AddNumber {
		layout = layout.Add(value.TypeDefaults(s.NumberField, value.Integer))
	}
	if s.AddName {
		layout = layout.Add(files.Sized(s.AddedName, value.String, 100))
	}
	return do(file, r, layout)
}

func (s *XBaseInput) Layout(d *step.Design) (layout *row.Layout, err error) {
	if !d.Live || s.FromStep {
		return nil, step.ErrUnknownLayout
	}
	err = s.read(d.Ctx, d.Scope, s.FileName, func(_ vfs.File, _ *dbase.Reader, found *row.Layout) error {
		layout = found
		return nil
	})
	return layout, err
}

func (s *XBaseInput) names(c *step.Context) (names []string, err error) {
	if !s.FromStep {
		return []string{s.FileName}, nil
	}
	stream, err := c.From(s.Step)
	if err != nil {
		return nil, err
	}
	err = step.Each(stream, func(b *row.Batch) error {
		for i := range b.Len {
			name, err := b.Text(c.Values, i, s.NameField)
			if err != nil {
				return err
			}
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func (s *XBaseInput) Open(c *step.Context) (step.Work, error) {
	var first *row.Layout
	send := func(file vfs.File, r *dbase.Reader, layout *row.Layout) error {
		if first = cmp.Or(first, layout); !first.SameShape(layout) {
			return fmt.Errorf("%s has the fields %s, but the first file has %s", file, layout, first)
		}
		files.NoteRead(c, true, file)
		return s.send(c, file, r, step.NewRowWriter(c, first))
	}
	return func() error {
		names, err := s.names(c)
		for _, name := range names {
			if err == nil && !s.full(c) {
				err = s.read(c.Ctx, c.Scope, name, send)
			}
		}
		return err
	}, nil
}

func (s *XBaseInput) full(c *step.Context) bool {
	return s.Limit > 0 && c.Counts.Input.Load() >= s.Limit
}

func (s *XBaseInput) send(c *step.Context, file vfs.File, r *dbase.Reader, out *step.RowWriter) (err error) {
	var values []value.Value
	for !s.full(c) {
		if values, err = r.Next(values[:0]); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return out.Finish(fmt.Errorf("%s: %w", file, err))
		}
		if n := c.Counts.Input.Add(1); s.AddNumber {
			values = append(values, value.OfInt(n))
		}
		if s.AddName {
			values = append(values, value.OfString(file.URL()))
		}
		if err := out.Add(values...); err != nil {
			return err
		}
	}
	return out.Flush()
}
