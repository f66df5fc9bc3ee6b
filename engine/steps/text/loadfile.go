package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[LoadFileInput](spec.About{
		ID: "LoadFileInput", Name: "Load file content in memory", Category: "Input", Icon: "input/file-read",
		Help:        "Makes one row for each file, with its whole content or its size.",
		Differences: []string{"Trimming one field does not change the content that later fields get."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// LoadFileInput makes a row of each file.
type LoadFileInput struct {
	NameInField   bool   `path:"IsInFields" label:"Filename is defined in a field" tab:"File"`
	InputField    string `path:"DynamicFilenameField" label:"Get filename from field" is:"field,required" when:"NameInField"`
	files.List    `when:"!NameInField"`
	Encoding      string `path:"encoding" label:"Encoding" is:"encoding,vars" tab:"Content"`
	IgnoreEmpty   bool   `path:"IsIgnoreEmptyFile" label:"Ignore empty file"`
	IgnoreMissing bool   `path:"IsIgnoreMissingPath" label:"Ignore missing path"`
	AddToResult   bool   `path:"addresultfile" label:"Add filenames to result" new:"Y"`
	Numbering
	Fields []ContentField `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`
	files.Details
}

// Numbering counts the rows of a step that reads whole files.
type Numbering struct{ files.Numbering }

func (n *Numbering) append(values []value.Value, file vfs.Entry, number int64) []value.Value {
	if n.IncludeName {
		values = append(values, value.OfString(file.String()))
	}
	if n.IncludeNumber {
		values = append(values, value.OfInt(number))
	}
	return values
}

// counted counts a row, and gives errEnough once the limit is reached.
func (n *Numbering) counted(c *step.Context) error {
	if rows := c.Counts.Input.Add(1); n.Limit > 0 && rows >= n.Limit {
		return errEnough
	}
	return nil
}

// ContentField takes a file's content or size.
type ContentField struct {
	Name    string `path:"name" label:"Name" is:"newfield,vars"`
	Element string `path:"element_type" label:"Element" choices:"content=File content|size=File size" is:"loose" default:"content"`
	files.FieldFormat
	Repeat bool `path:"repeat" inert:"a file always has a content and a size"`
}

// GetFields proposes the content and the size.
func (s *LoadFileInput) GetFields(*step.Design, string) error {
	s.Fields = []ContentField{
		{Name: "File content", Element: "content", FieldFormat: files.FormatOf(value.NewMeta("", value.String))},
		{Name: "File size", Element: "size", FieldFormat: files.FormatOf(value.NewMeta("", value.Integer))},
	}
	return nil
}

func (s *LoadFileInput) Layout(d *step.Design) (*row.Layout, error) {
	var metas []value.Meta
	for _, field := range s.Fields {
		if field.Element == "size" {
			field.Type = cmp.Or(field.Type, value.Integer)
		}
		metas = append(metas, field.Meta(field.Name))
	}
	return files.Passed(d, s.NameInField).Add(metas...).Add(s.Added(250)...).Add(s.Facts().Fields...), nil
}

func (s *LoadFileInput) Open(c *step.Context) (step.Work, error) {
	encoding, err := charset.For(c.Scope, s.Encoding)
	if err != nil {
		return nil, err
	}
	facts := s.Facts()
	return readEachFile(c, s.List, s.NameInField, s.InputField, len(s.Fields), func(f *wholeFile) error {
		switch {
		case errors.Is(f.err, fs.ErrNotExist) && s.IgnoreMissing, f.err == nil && f.Info.Size() == 0 && s.IgnoreEmpty:
			c.Log.Basicf("%s is missing or empty, and is ignored", f.File)
			return nil
		case f.err != nil:
			return f.err
		}
		files.NoteRead(c, s.AddToResult, f.File)
		values, err := s.appendFields(c.Ctx, f, encoding)
		if err != nil {
			return err
		}
		if err := f.out.Add(facts.Append(s.append(values, f.Entry, c.Counts.Input.Load()+1), f.Entry)...); err != nil {
			return err
		}
		if f.Info.Size() > 1<<12 { // a batch of large contents would not fit in memory
			err = f.out.Flush()
		}
		return cmp.Or(err, s.counted(c))
	})
}

func (s *LoadFileInput) appendFields(ctx context.Context, f *wholeFile, encoding charset.Charset) (values []value.Value, err error) {
	var content []byte
	values = f.passed
	for i, field := range s.Fields {
		text := strconv.FormatInt(f.Info.Size(), 10)
		if field.Element == "content" {
			if content == nil {
				if content, err = f.Until(ctx).ReadAll(); err != nil {
					return nil, err
				}
			}
			if field.Type == value.Binary {
				values = append(values, value.OfBytes(content))
				continue
			}
			if text, err = encoding.Decode(content); err != nil {
				return nil, fmt.Errorf("%s: %w", f.File, err)
			}
		}
		v, err := f.parsers[i].Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s, field %q: %w", f.File, field.Name, err)
		}
		values = append(values, v)
	}
	return values, nil
}
