package xml

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/value"
)

func init() {
	step.Register[Output](spec.About{
		ID: "XMLOutput", Name: "XML output", Category: "Output", Icon: "output/xml", SideEffects: true,
		Help: "Writes a file with an element for each row, and in that an element or attribute for each field. With no fields listed, it writes all.",
		Differences: []string{
			"A name that XML does not allow, such as one with a space, is an error; Kettle writes a file that cannot be read.",
		},
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// Output writes an XML file.
type Output struct {
	File        files.OutputName `path:"file" tab:"File"`
	OpenLate    bool             `path:"file/do_not_open_newfile_init" label:"Do not create file at start" inject:"DO_NOT_CREATE_FILE_AT_STARTUP"`
	AddToResult bool             `path:"file/add_to_result_filenames" label:"Add filenames to result" inject:"ADD_TO_RESULT"`
	ToServlet   bool             `path:"file/servlet_output" label:"Pass output to servlet" help:"It answers Carte's executeTrans request, or else goes to the standard output." inject:"PASS_TO_SERVLET"`

	Zipped     bool   `path:"file/zipped" label:"Zipped" tab:"Content" inject:"ZIPPED"`
	Encoding   string `path:"encoding" label:"Encoding" is:"encoding,vars" new:"UTF-8" inject:"ENCODING"`
	Namespace  string `path:"name_space" label:"Namespace" inject:"NAMESPACE"`
	Root       string `path:"xml_main_element" label:"Parent XML element" is:"required" new:"Rows" inject:"MAIN_ELEMENT"`
	Row        string `path:"xml_repeat_element" label:"Row XML element" is:"required" new:"Row" inject:"REPEAT_ELEMENT"`
	SplitEvery int    `path:"file/splitevery" label:"Split every ... rows" inject:"SPLIT_EVERY"`
	OmitNulls  bool   `path:"file/omit_null_values" label:"Omit null values from XML output" inject:"OMIT_NULL_VALUES"`

	Fields []OutputField `path:"fields/field" label:"Fields" tab:"Fields" fill:"input"`
}

// OutputField is an element or an attribute of a row.
type OutputField struct {
	Written
	Null    string `path:"nullif" inert:"a null is an empty element, or no attribute, as in Kettle" inject:"OUTPUT_NULL"`
	Content string `path:"content_type" label:"Content type" choices:"Element=Element|Attribute=Attribute" default:"Element" inject:"OUTPUT_CONTENT_TYPE"`
}

// Start gives a new step its extension.
func (s *Output) Start() { s.File.Extension = "xml" }

func (s *Output) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

// Layout hands on the lengths that are set here, as Kettle does.
func (s *Output) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, field := range s.Fields {
		if at := out.Index(field.Field); at >= 0 {
			m := out.Fields[at]
			m.Length, m.Precision = field.Length, field.Precision
			out = out.With(at, m)
		}
	}
	return out, nil
}

// fileWriter is one copy of the step.
type fileWriter struct {
	*Output
	c       *step.Context
	escaper xmltree.Escaper
	nullTag bool // a null String is an attribute that says "null"

	out     *row.Layout
	columns []column
	text    []byte

	file            files.Sink
	packer, encoder io.WriteCloser
	parts, rows     int
}

func (s *Output) Open(c *step.Context) (step.Work, error) {
	s.Encoding = cmp.Or(s.Encoding, "UTF-8")
	encoding, err := charset.For(c.Scope, s.Encoding)
	if err := errors.Join(err, xmltree.CheckName(s.Root), xmltree.CheckName(s.Row)); err != nil {
		return nil, err
	}
	w := &fileWriter{Output: s, c: c, escaper: xmltree.Escaper{Encoding: encoding, Style: xmltree.StreamStyle}}
	w.nullTag, _ = value.ParseBool(c.Vars.Get("KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES"))
	if !s.OpenLate {
		err = w.openFile()
	}
	return func() error {
		// A run that is aborted keeps its file, so the document is closed whatever happened.
		err := c.Each(w.write)
		return cmp.Or(err, w.closeFile())
	}, err
}

// names gives the name of a copy's file after n others, and that of the document in it when it is zipped.
func (s *Output) names(c *step.Context, n int) (file, inner string, err error) {
	if s.File.FileName == "" && !s.ToServlet {
		return "", "", files.ErrNoName
	}
	suffix, err := s.File.Suffix(c)
	if s.SplitEvery > 0 {
		suffix += fmt.Sprintf("_%05d", n+1)
	}
	base := s.File.FileName + suffix
	if inner = base + files.Ending(files.NoSplit, s.File.Extension); s.Zipped {
		return base + ".zip", inner, err
	}
	return inner, inner, err
}

func (s *Output) NthFile(c *step.Context, n int) (string, error) {
	if s.ToServlet {
		return "", files.ErrNoFile
	}
	name, _, err := s.names(c, n)
	return name, err
}

func (w *fileWriter) openFile() error {
	name, inner, err := w.names(w.c, w.parts)
	if err != nil {
		return err
	}
	w.parts++
	packing := files.Uncompressed
	if w.Zipped {
		packing = files.Zip
	}
	file, err := files.CreateOrServe(w.c, w.ToServlet, name, files.Writing{AddToResult: w.AddToResult})
	if err != nil {
		return err
	}
	if w.packer, err = packing.NewWriter(file, path.Base(strings.ReplaceAll(inner, `\`, "/"))); err != nil {
		return err
	}
	w.file, w.encoder, w.rows = file, w.escaper.Encoding.NewWriter(w.packer), 0
	w.text = appendAll(w.text, "<?xml version='1.0' encoding='", w.Encoding, "'?>\n<", w.Root)
	if w.Namespace != "" {
		w.text, err = w.escaper.Attribute(w.text, "xmlns", w.Namespace)
	}
	w.text = append(w.text, ">\n"...)
	return err
}

func (w *fileWriter) flush() error {
	_, err := w.encoder.Write(w.text)
	w.text = w.text[:0]
	return err
}

func (w *fileWriter) closeFile() error {
	if w.file == nil {
		return nil
	}
	defer func() { w.file = nil }()
	w.text = appendAll(w.text, "</", w.Root, ">\n")
	return cmp.Or(w.flush(), w.encoder.Close(), w.packer.Close(), w.file.Release())
}

func (w *fileWriter) bind(in *row.Layout) (err error) {
	if w.out, err = w.c.Layout(in); err != nil {
		return err
	}
	listed := len(w.Fields) > 0
	if !listed {
		w.OmitNulls = false
		for _, name := range in.Names() {
			w.Fields = append(w.Fields, OutputField{Written: Written{Field: name}})
		}
	}
	attributes := map[string]bool{}
	for _, field := range w.Fields {
		col, err := field.bind(w.c, in, func(m value.Meta) value.Meta {
			if listed {
				m = field.styled(m)
				m.Length, m.Precision = field.Length, field.Precision
			}
			return m
		})
		if err != nil {
			return err
		}
		if field.Content == "Attribute" {
			if attributes[col.name] {
				return fmt.Errorf("the attribute %s is listed twice", col.name)
			}
			attributes[col.name] = true
		}
		w.columns = append(w.columns, col)
	}
	return nil
}

func (w *fileWriter) write(b *row.Batch) error {
	if w.out == nil {
		if err := w.bind(b.Layout); err != nil {
			return err
		}
	}
	done, failure := 0, error(nil)
	for done < b.Len && failure == nil {
		if failure = w.writeRow(b, done); failure == nil {
			done++
		}
	}
	if w.file != nil {
		failure = cmp.Or(failure, w.flush())
	}
	w.c.Counts.Output.Add(int64(done))
	return cmp.Or(failure, w.c.Send(b.Slice(0, done).As(w.out)))
}

func (w *fileWriter) writeRow(b *row.Batch, i int) error {
	if w.SplitEvery > 0 && w.rows == w.SplitEvery {
		if err := w.closeFile(); err != nil {
			return err
		}
	}
	if w.file == nil {
		if err := w.openFile(); err != nil {
			return err
		}
	}
	text, err := w.appendAttributes(appendAll(w.text, "<", w.Row), b, i)
	if err != nil {
		return err
	}
	if text, err = w.appendElements(append(text, '>'), b, i); err != nil {
		return err
	}
	w.text, w.rows = appendAll(text, "</", w.Row, ">\n"), w.rows+1
	return nil
}

func (w *fileWriter) appendAttributes(dst []byte, b *row.Batch, i int) (_ []byte, err error) {
	for j := range w.columns {
		switch col := &w.columns[j]; {
		case w.Fields[j].Content != "Attribute":
		case !b.Columns[col.at].IsNull(i):
			if dst, err = w.escaper.Attribute(dst, col.name, col.text(b, i)); err != nil {
				return nil, col.blame(err)
			}
		case w.nullTag && b.Columns[col.at].Type == value.String:
			dst = appendAll(dst, " ", col.name, `="null"`)
		}
	}
	return dst, nil
}

func (w *fileWriter) appendElements(dst []byte, b *row.Batch, i int) (_ []byte, err error) {
	for j := range w.columns {
		col := &w.columns[j]
		if w.Fields[j].Content == "Attribute" {
			continue
		} else if j > 0 {
			dst = append(dst, ' ')
		}
		switch values := b.Columns[col.at]; {
		case w.OmitNulls && w.c.Values.IsNullAt(values, i):
		case values.IsNull(i):
			dst = appendAll(dst, "<", col.name, " />")
		default:
			if dst, err = w.escaper.Text(appendAll(dst, "<", col.name, ">"), col.text(b, i)); err != nil {
				return nil, col.blame(err)
			}
			dst = appendAll(dst, "</", col.name, ">")
		}
	}
	return dst, nil
}
