package text

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"spoon/engine/cube"
	"spoon/engine/deflate"
	"spoon/engine/files"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[CubeInput](spec.About{
		ID: "CubeInput", Name: "De-serialize from file", Category: "Input", Icon: "input/cube",
		Help:        "Reads rows, with their fields, from a file that Serialize to file wrote here or in Kettle.",
		Differences: []string{"A file that is cut off is an error."},
	}, step.Traits{NoInput: true})
	step.Register[CubeOutput](spec.About{
		ID: "CubeOutput", Name: "Serialize to file", Category: "Output", Icon: "output/cube", SideEffects: true,
		Help: "Writes rows, with their fields, in Kettle's binary format.",
	}, step.Traits{})
	files.RegisterProposer(func(_ *step.Design, name string) (step.Settings, error) { return &CubeInput{FileName: name}, nil }, "cube")
}

// CubeInput reads rows in Kettle's binary format.
type CubeInput struct {
	FileName    string      `path:"file/name" label:"File name" is:"file,vars,required"`
	Limit       spec.Number `path:"limit" label:"Limit size" help:"The most rows to read; 0 reads all."`
	AddToResult bool        `path:"addfilenameresult" label:"Add filename to result"`
}

func (s *CubeInput) read(ctx context.Context, scope *host.Scope, do func(vfs.File, *cube.Reader) error) error {
	file, err := vfs.Resolve(scope.Vars, s.FileName)
	if err != nil {
		return err
	}
	return files.GZip.EachPart(file.Until(ctx), func(_ string, content io.Reader) error {
		r, err := cube.NewReader(content, scope.Values)
		if err != nil {
			return fmt.Errorf("%s is not a file of rows from Kettle 7 or later: %w", file, err)
		}
		return do(file, r)
	})
}

func (s *CubeInput) Layout(d *step.Design) (layout *row.Layout, err error) {
	if !d.Live {
		return nil, step.ErrUnknownLayout
	}
	err = s.read(d.Ctx, d.Scope, func(_ vfs.File, r *cube.Reader) error {
		layout = r.Layout
		return nil
	})
	return layout, err
}

func (s *CubeInput) Open(c *step.Context) (step.Work, error) {
	limit, err := s.Limit.Or(0)
	return func() error {
		return s.read(c.Ctx, c.Scope, func(file vfs.File, r *cube.Reader) error {
			files.NoteRead(c, s.AddToResult, file)
			out := step.NewRowWriter(c, r.Layout)
			var values []value.Value
			for n := int64(1); limit <= 0 || n <= limit; n++ {
				var err error
				if values, err = r.Next(values[:0]); errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					return out.Finish(fmt.Errorf("%s, row %d: %w", file, n, err))
				}
				c.Counts.Input.Add(1)
				if err := out.Add(values...); err != nil {
					return err
				}
			}
			return out.Flush()
		})
	}, err
}

// CubeOutput writes rows in Kettle's binary format.
type CubeOutput struct {
	step.SameLayout
	FileName    string `path:"file/name" label:"File name" is:"outfile,vars,required" new:"file.cube"`
	WaitForRow  bool   `path:"file/do_not_open_newfile_init" label:"Do not create file at start"`
	AddToResult bool   `path:"file/add_to_result_filenames" label:"Add filename to result"`
}

func (s *CubeOutput) create(c *step.Context) (*bufio.Writer, error) {
	out, err := files.Create(c, s.FileName, files.Writing{AddToResult: s.AddToResult})
	if err != nil {
		return nil, err
	}
	packed := deflate.NewGzipWriter(out)
	w := bufio.NewWriter(packed)
	c.OnClose(func(step.Outcome) error { return errors.Join(w.Flush(), packed.Close()) })
	return w, nil
}

func (s *CubeOutput) Open(c *step.Context) (work step.Work, err error) {
	var w *bufio.Writer
	if !s.WaitForRow {
		w, err = s.create(c)
	}
	var encoded []byte
	started := false
	write := func(b *row.Batch) (err error) {
		if w == nil {
			if w, err = s.create(c); err != nil {
				return err
			}
		}
		if encoded = encoded[:0]; !started {
			encoded, started = cube.AppendLayout(encoded, b.Layout), true
		}
		encoded = cube.AppendRows(encoded, b)
		if _, err := w.Write(encoded); err != nil {
			return err
		}
		c.Counts.Output.Add(int64(b.Len))
		return c.Send(b)
	}
	return func() error {
		if err := c.Each(write); err != nil || started || w == nil {
			return err
		}
		layout, err := c.Main().Layout()
		if err != nil {
			return err
		}
		return write(row.Empty(layout))
	}, err
}
