package json

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"sync"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/json/jsonpath"
	"spoon/engine/value"
)

func init() {
	step.Register[Output](spec.About{
		ID: "JsonOutput", Name: "JSON output", Category: "Output", Icon: "output/json", SideEffects: true,
		Help: "Writes blocks of rows as `{\"data\":[{...},{...}]}`, to files or to a new field. Each block gets a file of its own, " +
			"or a row: the block's last, or one of nulls for a block that the input's end cuts short.",
		Differences: []string{
			"Keys are in the order of the fields; Kettle's are in no order.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

const (
	toValue = "outputvalue"
	toFile  = "writetofile"
)

// Output writes JSON.
type Output struct {
	Operation  string      `path:"operation_type" label:"Operation" choices:"outputvalue=Output value|writetofile=Write to file|both=Output value and write to file" is:"loose" default:"outputvalue" new:"writetofile" tab:"General" inject:"OPERATION"`
	Block      string      `path:"jsonBloc" label:"JSON block name" is:"vars" new:"data" inject:"JSON_BLOC_NAME"`
	BlockRows  spec.Number `path:"nrRowsInBloc" label:"Nr rows in a block" is:"vars,beside" new:"1" help:"0 puts all rows in one." inject:"NR_ROWS_IN_BLOC"`
	Result     string      `path:"outputValue" label:"Output value" is:"newfield,vars,required" new:"outputValue" when:"Operation=outputvalue|both" inject:"OUTPUT_VALUE"`
	Compatible bool        `path:"compatibility_mode" label:"Compatibility mode" inject:"COMPATIBILITY_MODE" help:"Writes an object for each field."`

	File        files.OutputName `path:"file" group:"Output file" when:"!Operation=outputvalue"`
	AddPart     bool             `path:"file/haspartno" label:"Include partition nr in filename" when:"Operation=writetofile|both"`
	Append      bool             `path:"file/append" label:"Append" when:"Operation=writetofile|both" inject:"APPEND"`
	MakeFolder  bool             `path:"file/create_parent_folder" label:"Create parent folder" when:"Operation=writetofile|both" inject:"CREATE_PARENT_FOLDER" is:"beside"`
	OpenLate    bool             `path:"file/DoNotOpenNewFileInit" label:"Do not create file at start" when:"Operation=writetofile|both" inject:"DONT_CREATE_AT_START"`
	Encoding    string           `path:"encoding" label:"Encoding" is:"encoding,vars" new:"UTF-8" when:"Operation=writetofile|both" inject:"ENCODING"`
	AddToResult bool             `path:"AddToResult" label:"Add filenames to result" when:"Operation=writetofile|both" inject:"ADD_TO_RESULT"`
	ToServlet   bool             `path:"file/servlet_output" label:"Pass output to servlet" help:"It answers Carte's executeTrans request, or else goes to the standard output." inject:"PASS_TO_SERVLET" when:"!Operation=outputvalue" is:"beside"`

	Fields []OutputField `path:"fields/field" label:"Fields" tab:"Fields" fill:"input"`
}

// OutputField is a field and its key.
type OutputField struct {
	Name string `path:"name" label:"Fieldname" is:"field,required" inject:"JSON_FIELDNAME"`
	Key  string `path:"element" label:"Element name" is:"vars" help:"The field's name when blank." inject:"JSON_ELEMENTNAME"`
}

// Start gives a new step its extension.
func (s *Output) Start() { s.File.Extension = "json" }

// HasSideEffects is false when the JSON only goes to a field.
func (s *Output) HasSideEffects() bool { return s.Operation != toValue }

func (*Output) Needs() step.Need { return step.NeedsPassed }

func (s *Output) Layout(d *step.Design) (*row.Layout, error) {
	if s.Operation == toFile {
		return d.In, nil
	}
	return d.In.Add(value.NewMeta(s.Result, value.String)), nil
}

// blockWriter is one copy of the step.
type blockWriter struct {
	*Output
	c         *step.Context
	blockRows int64
	encoding  charset.Charset
	head      []byte

	spare   sync.Pool // of *packed.List
	out     *row.Layout
	rows    int64  // in the open block
	text    []byte // of the open block; the file has the first written bytes
	written int

	part    int
	file    files.Sink
	encoder io.WriteCloser
	buffer  *bufio.Writer
}

func (s *Output) Open(c *step.Context) (step.Work, error) {
	blockRows, rowsErr := s.BlockRows.Or(0)
	encoding, err := charset.For(c.Scope, s.Encoding)
	if err := errors.Join(rowsErr, err); err != nil {
		return nil, err
	}
	w := &blockWriter{Output: s, c: c, blockRows: blockRows, encoding: encoding, buffer: bufio.NewWriterSize(nil, 64<<10)}
	w.head = append(jsonpath.AppendString([]byte("{"), s.Block), ":["...)
	w.text = append(w.text, w.head...)
	if s.Operation != toValue && !s.OpenLate {
		err = w.openFile()
	}
	return w.work, err
}

func (w *blockWriter) work() error {
	err := step.Parallel(w.c, w.bind)()
	if w.rows == 0 || err != nil && w.file == nil {
		return err
	}
	// A run that is aborted keeps its file, so the block is closed whatever happened.
	block, endErr := w.endBlock()
	if err = cmp.Or(err, endErr); err != nil || w.Operation == toFile {
		return err
	}
	last := row.Nulls(w.out, 1)
	last.Columns[w.out.Len()-1] = value.Repeat(value.String, value.OfString(block), 1)
	w.c.Counts.Output.Add(1)
	return w.c.Send(last)
}

func (w *blockWriter) bind(in, out *row.Layout) (step.Handler, error) {
	w.out, w.spare.New = out, func() any { return new(packed.List) }
	f, err := w.objectFormat(w.c.Values, in)
	return func(b *row.Batch) step.Sending {
		objects, _ := w.spare.Get().(*packed.List)
		f.format(objects, b)
		return func() error {
			defer w.spare.Put(objects)
			return w.write(b, objects)
		}
	}, err
}

func (w *blockWriter) write(b *row.Batch, objects *packed.List) error {
	var ends []int32
	blocks := value.EmptyColumn(value.String, 0)
	for i := range b.Len {
		if w.rows++; w.rows > 1 {
			w.text = append(w.text, ',')
		}
		if w.text = append(w.text, objects.At(i)...); w.rows == w.blockRows {
			block, err := w.endBlock()
			if err != nil {
				return err
			}
			ends, blocks.Strings = append(ends, int32(i)), append(blocks.Strings, block)
		}
	}
	if w.rows > 0 {
		if err := w.writeFile(); err != nil {
			return err
		}
	}
	if w.Operation != toFile {
		b = &row.Batch{Layout: w.out, Columns: b.Keep(ends).Plus(blocks), Len: len(ends)}
	}
	w.c.Counts.Output.Add(int64(b.Len))
	return w.c.Send(b)
}

// endBlock completes the block's file, and gives its text if a field needs that.
func (w *blockWriter) endBlock() (block string, err error) {
	if w.text = append(w.text, "]}"...); w.Operation != toFile {
		block = string(w.text)
	}
	if err = w.writeFile(); err == nil && w.file != nil {
		err = cmp.Or(w.encoder.Close(), w.buffer.Flush(), w.file.Release())
	}
	w.text, w.written, w.rows, w.file = append(w.text[:0], w.head...), 0, 0, nil
	return block, err
}

func (w *blockWriter) writeFile() error {
	if w.Operation == toValue {
		return nil
	}
	if w.file == nil {
		if err := w.openFile(); err != nil {
			return err
		}
	}
	_, err := w.encoder.Write(w.text[w.written:])
	if w.Operation == toFile {
		w.text = w.text[:0]
	}
	w.written = len(w.text)
	return err
}

func (s *Output) fileName(c *step.Context, part int) (string, error) {
	if s.File.FileName == "" && !s.ToServlet {
		return "", files.ErrNoName
	}
	suffix, err := s.File.Suffix(c)
	if s.AddPart && c.Partition != "" {
		suffix += "_" + c.Partition
	}
	return s.File.FileName + suffix + files.Ending(part, s.File.Extension), err
}

func (s *Output) NthFile(c *step.Context, n int) (string, error) {
	if s.ToServlet || s.Operation == toValue {
		return "", files.ErrNoFile
	}
	blockRows, err := s.BlockRows.Or(0)
	if err != nil {
		return "", err
	}
	return s.fileName(c, files.Part(blockRows > 0, n))
}

func (w *blockWriter) openFile() error {
	name, err := w.fileName(w.c, files.Part(w.blockRows > 0, w.part))
	if err != nil {
		return err
	}
	w.part++
	if w.file, err = files.CreateOrServe(w.c, w.ToServlet, name, files.Writing{Append: w.Append, MakeFolder: w.MakeFolder, AddToResult: w.AddToResult}); err != nil {
		return err
	}
	w.buffer.Reset(w.file)
	encoding := w.encoding
	if w.file.Size() > 0 {
		encoding = encoding.Unmarked()
	}
	w.encoder = encoding.NewWriter(w.buffer)
	return nil
}
