package textops

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/text/escape"
	"spoon/engine/value"
)

func init() {
	step.Register[StringOperations](spec.About{
		ID: "StringOperations", Name: "String operations", Category: "Transform", Icon: "transform/text",
		Help: "Trims, changes case, pads, capitalises, escapes and strips text, in that order. Empty text stays as it is.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// StringOperations tidies text.
type StringOperations struct {
	Fields []Operations `path:"fields/field" label:"The fields to process" fill:"input"`
}

// Operations is what is done to one field.
type Operations struct {
	InOut
	Trim      string      `path:"trim_type" label:"Trim type" default:"none" is:"loose" choices:"none|left|right|both" inject:"TRIM_TYPE"`
	Case      string      `path:"lower_upper" label:"Lower/Upper" default:"none" is:"loose" choices:"none|lower|upper" inject:"LOWER_UPPER"`
	Pad       string      `path:"padding_type" label:"Padding" default:"none" is:"loose" choices:"none|left|right" inject:"PADDING_TYPE"`
	PadWith   string      `path:"pad_char" label:"Pad char" is:"vars" inject:"PADDING_CHAR" when:"!Pad=none"`
	PadLength spec.Number `path:"pad_len" label:"Pad length" inject:"PADDING_LENGTH" when:"!Pad=none"`
	InitCap   bool        `path:"init_cap" label:"InitCap" spell:"yes/no" inject:"INIT_CAP"`
	Escape    string      `path:"mask_xml" label:"Escape" default:"none" is:"loose" choices:"none=None|escapexml=Escape XML|cdata=Use CDATA|unescapexml=Unescape XML|escapesql=Escape SQL|escapehtml=Escape HTML|unescapehtml=Unescape HTML" inject:"ESCAPE"`
	Digits    string      `path:"digits" label:"Digits" default:"none" is:"loose" choices:"none|digits_only=only|remove_digits=remove" inject:"DIGITS"`
	Remove    string      `path:"remove_special_characters" label:"Remove special character" default:"none" is:"loose" choices:"none|cr=carriage return (CR)|lf=line feed (LF)|crlf=carriage return  & line feed|tab=horizontal tab|espace=space" inject:"REMOVE_SPECIAL_CHARACTERS"`
}

// longestPad is far above any use, and keeps a mistyped length from exhausting memory.
const longestPad = 1 << 20

func (o Operations) padLength() (int, error) {
	if o.Pad == "none" {
		return 0, nil
	}
	n, err := o.PadLength.Or(0)
	if err != nil || n > longestPad {
		return 0, fmt.Errorf("the pad length of %q must be a whole number up to %d, not %q", o.In, longestPad, o.PadLength)
	}
	return int(n), nil
}

func (*StringOperations) Needs() step.Need { return step.NeedsPassed }

func (s *StringOperations) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Fields {
		out = f.addTo(out, 100)
		length, _ := f.padLength()
		if at := out.Index(f.In); at >= 0 && f.Out == "" && f.Pad != "none" && length > out.Fields[at].Length {
			m := out.Fields[at]
			m.Length = length
			out = out.With(at, m)
		}
	}
	return out, nil
}

// pad repeats the filler. On the left, as in Kettle, a filler that does not fit whole loses its start.
func (o Operations) pad(text string, length int) string {
	missing := length - utf8.RuneCountInString(text)
	if missing <= 0 || o.PadWith == "" {
		return text
	}
	filler := slices.Repeat([]rune(o.PadWith), missing)
	if o.Pad == "left" {
		return string(filler[len(filler)-missing:]) + text
	}
	return text + string(filler[:missing])
}

// stage is one of the operations.
type stage func(a *arena, text string) string

func (o Operations) bind(*step.Context, *row.Layout) (edit, error) {
	var stages []stage
	add := func(wanted bool, change func(string) string) {
		if wanted {
			stages = append(stages, func(_ *arena, text string) string { return change(text) })
		}
	}
	length, err := o.padLength()
	byCode := map[string]func(string) string{
		"escapexml": escape.XML, "cdata": escape.CDATA, "unescapexml": escape.UnescapeXML, "escapesql": escape.SQL,
		"escapehtml": escape.HTML, "unescapehtml": escape.UnescapeHTML,
		"digits_only": escape.OnlyDigits, "remove_digits": escape.RemoveDigits,
		"cr": escape.RemoveCR, "lf": escape.RemoveLF, "crlf": escape.RemoveCRLF, "tab": escape.RemoveTab,
		"espace": func(text string) string { return strings.ReplaceAll(text, " ", "") },
	}
	add(o.Trim != "none", value.Trim(o.Trim).Apply)
	switch o.Case {
	case "lower":
		stages = append(stages, recase('A', escape.Lower))
	case "upper":
		stages = append(stages, recase('a', escape.Upper))
	}
	add(length > 0, func(text string) string { return o.pad(text, length) })
	add(o.InitCap, escape.InitCap)
	add(o.Escape != "none", byCode[o.Escape])
	add(o.Digits != "none", byCode[o.Digits])
	add(o.Remove != "none", byCode[o.Remove])
	return func(a *arena, text string, _ []*value.Column, _ int) (string, error) {
		for i := 0; i < len(stages) && text != ""; i++ {
			text = stages[i](a, text)
		}
		return text, nil
	}, err
}

func (s *StringOperations) Open(c *step.Context) (step.Work, error) {
	return rewrite(c, &rewriter{code: "StringOperations001"}, s.Fields), nil
}
