package text

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[PropertyOutput](spec.About{
		ID: "PropertyOutput", Name: "Properties output", Category: "Output", Icon: "output/file-properties", SideEffects: true,
		Help: "Writes keys and values to a Java properties file. Of rows with the same key, only the first is written and passed on.",
		Differences: []string{
			"Keys are written in the order in which they came, and a null value is an empty one.",
			"Rows for one file need not follow each other.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// PropertyOutput writes keys and their values.
type PropertyOutput struct {
	step.SameLayout
	KeyField         string `path:"keyfield" label:"Key field" is:"field,required" tab:"General"`
	ValueField       string `path:"valuefield" label:"Value field" is:"field,required"`
	Comment          string `path:"comment" label:"Comment" is:"lines,vars"`
	files.OutputName `path:"file" tab:"File"`
	NameInField      bool   `path:"fileNameInField" label:"Accept file name from field"`
	NameField        string `path:"fileNameField" label:"File name field" is:"field,vars,required" when:"NameInField"`
	Append           bool   `path:"file/append" label:"Append" help:"Keeps the file's other keys."`
	MakeFolder       bool   `path:"file/create_parent_folder" label:"Create parent folder"`
	AddToResult      bool   `path:"file/AddToResult" label:"Add filenames to result"`
	AddPartition     bool   `path:"file/haspartno" inert:"Kettle leaves the partition out of the name too"`
}

func (s *PropertyOutput) NthFile(c *step.Context, _ int) (string, error) {
	if s.NameInField {
		return "", files.ErrNameInField
	}
	return s.Build(c, files.NoSplit)
}

type propertyFile struct {
	propertyList
	given map[string]bool
}

type propertyWriter struct {
	*PropertyOutput
	c      *step.Context
	byName map[string]*propertyFile
}

func (s *PropertyOutput) Open(c *step.Context) (step.Work, error) {
	w := &propertyWriter{s, c, map[string]*propertyFile{}}
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		keyOf, keyErr := files.TextOf(c, in, s.KeyField)
		valueOf, valueErr := files.TextOf(c, in, s.ValueField)
		nameOf, nameErr := w.namer(in)
		return func(values []value.Value, out *step.RowWriter) error {
			pair := property{key: strings.Clone(keyOf(values)), value: strings.Clone(valueOf(values))}
			if pair.key == "" {
				return step.BadRow(s.KeyField, "PROPSOUTPUTO001", errors.New("the key is null"))
			}
			file, err := w.open(nameOf(values))
			if err != nil || file.given[pair.key] {
				return err
			}
			file.given[pair.key] = true
			file.set(pair)
			c.Counts.Output.Add(1)
			return out.Add(values...)
		}, errors.Join(keyErr, valueErr, nameErr)
	}), nil
}

func (w *propertyWriter) namer(in *row.Layout) (func([]value.Value) string, error) {
	if w.NameInField {
		return files.TextOf(w.c, in, w.NameField)
	}
	name, err := w.NthFile(w.c, 0)
	return func([]value.Value) string { return name }, err
}

func (w *propertyWriter) open(name string) (*propertyFile, error) {
	target, err := vfs.Resolve(w.c.Vars, name)
	if err != nil {
		return nil, err
	}
	if file := w.byName[target.String()]; file != nil {
		return file, nil
	}
	file := &propertyFile{given: map[string]bool{}}
	if w.Append {
		if err := file.load(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	out, err := files.Create(w.c, name, files.Writing{MakeFolder: w.MakeFolder, AddToResult: w.AddToResult})
	if err != nil {
		return nil, err
	}
	w.c.OnClose(func(step.Outcome) error {
		_, err := out.Write(w.render(file))
		return err
	})
	w.byName[target.String()] = file
	return file, nil
}

func (f *propertyFile) load(from vfs.File) error {
	data, err := from.ReadAll()
	if err != nil {
		return err
	}
	pairs, err := parseProperties(data, charset.UTF8)
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	for _, pair := range pairs {
		f.set(pair)
	}
	return nil
}

func (w *propertyWriter) render(file *propertyFile) (text []byte) {
	lineEnd := w.c.Vars.Get("line.separator")
	if lineEnd == "" {
		lineEnd = "\n"
	}
	for line := range strings.FieldsFuncSeq(w.Comment, func(r rune) bool { return r == '\n' || r == '\r' }) {
		text = fmt.Appendf(text, "#%s%s", strings.TrimPrefix(line, "#"), lineEnd)
	}
	text = fmt.Appendf(text, "#%s%s", w.c.Values.AppendJavaString(nil, value.OfDate(time.Now())), lineEnd)
	for _, pair := range file.pairs {
		text = append(appendEscaped(text, pair.key, true), '=')
		text = append(appendEscaped(text, pair.value, false), lineEnd...)
	}
	return text
}
