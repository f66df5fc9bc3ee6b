package textops

import (
	"cmp"
	"fmt"

	"spoon/engine/javaregex"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/text/escape"
	"spoon/engine/value"
)

func init() {
	step.Register[ReplaceString](spec.About{
		ID: "ReplaceString", Name: "Replace in string", Category: "Transform", Icon: "transform/replace",
		Help:        "Replaces text, or what a regular expression matches. Several lines for one field apply one after the other.",
		Differences: []string{"Without Use RegEx the replacement is plain text; Kettle drops its backslashes and fails on `$`."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// ReplaceString replaces parts of text.
type ReplaceString struct {
	Fields []Replacement `path:"fields/field" label:"Fields string" fill:"input"`
}

// Replacement is one search and what takes its place.
type Replacement struct {
	InOut
	Regex         bool   `path:"use_regex" label:"Use RegEx" spell:"yes/no" inject:"USE_REGEX"`
	Search        string `path:"replace_string" label:"Search" is:"vars" inject:"REPLACE_STRING"`
	With          string `path:"replace_by_string" label:"Replace with" is:"vars" inject:"REPLACE_BY" when:"!WithEmpty&!WithField"`
	WithEmpty     bool   `path:"set_empty_string" label:"Set empty string?" inject:"EMPTY_STRING"`
	WithField     string `path:"replace_field_by_string" label:"Replace with field" is:"field" inject:"REPLACE_WITH_FIELD" when:"!WithEmpty"`
	WholeWord     bool   `path:"whole_word" label:"Whole word" spell:"yes/no" inject:"REPLACE_WHOLE_WORD"`
	CaseSensitive bool   `path:"case_sensitive" label:"Case sensitive" spell:"yes/no" inject:"CASE_SENSITIVE"`
	Unicode       bool   `path:"is_unicode" label:"Is Unicode" spell:"yes/no" inject:"IS_UNICODE"`
}

func (*ReplaceString) Needs() step.Need { return step.NeedsPassed }

func (s *ReplaceString) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Fields {
		out = f.addTo(out, -1)
	}
	return out, nil
}

func (r Replacement) pattern() (*javaregex.Pattern, error) {
	text := r.Search
	if !r.Regex {
		text = javaregex.Quote(text)
	}
	if r.WholeWord {
		text = `\b` + text + `\b`
	}
	var flags javaregex.Flags
	if !r.CaseSensitive {
		flags |= javaregex.CaseInsensitive
	}
	if r.Unicode {
		flags |= javaregex.UnicodeClasses
	}
	return javaregex.Compile(text, flags)
}

func (r Replacement) replacer(pattern *javaregex.Pattern, with string) (*javaregex.Replacer, error) {
	if r.Regex {
		return pattern.Replacer(with)
	}
	return pattern.LiteralReplacer(with), nil
}

func (r Replacement) bind(c *step.Context, in *row.Layout) (edit, error) {
	pattern, err := r.pattern()
	if err != nil {
		return nil, fmt.Errorf("the search in %q: %w", r.In, err)
	}
	if r.WithEmpty {
		r.With = ""
	} else if r.WithField != "" {
		return r.bindField(c, in, pattern)
	}
	if !r.Regex && !r.WholeWord && !r.Unicode && r.Search != "" {
		return r.plain(), nil
	}
	replacer, faulty := r.replacer(pattern, r.With)
	return func(_ *arena, text string, _ []*value.Column, _ int) (string, error) {
		return replaceAll(pattern, replacer, faulty, text)
	}, nil
}

// plain needs no pattern. As in Java, only ASCII letters match in either case.
func (r Replacement) plain() edit {
	search := r.Search
	if !r.CaseSensitive {
		folded, _ := escape.AppendFlipped(nil, search, 'A')
		search = string(folded)
	}
	return func(a *arena, text string, _ []*value.Column, _ int) (string, error) {
		return a.replace(text, search, r.With, !r.CaseSensitive), nil
	}
}

// replaceAll minds a faulty replacement only where it would be used, as Java does.
func replaceAll(pattern *javaregex.Pattern, replacer *javaregex.Replacer, faulty error, text string) (string, error) {
	if faulty == nil {
		return replacer.All(text)
	}
	found, err := pattern.Contains(text)
	if found {
		err = faulty
	}
	return text, err
}

func (r Replacement) bindField(c *step.Context, in *row.Layout, pattern *javaregex.Pattern) (edit, error) {
	at, err := in.Find(r.WithField)
	if err != nil {
		return nil, err
	}
	formatter, err := c.Values.Formatter(in.Fields[at])
	return func(_ *arena, text string, columns []*value.Column, i int) (string, error) {
		if with := columns[at].Value(i); !with.IsNull() {
			replacer, faulty := r.replacer(pattern, formatter.Format(with))
			return replaceAll(pattern, replacer, faulty, text)
		}
		// A null replaces only a text that matches as a whole.
		if whole, err := pattern.Matches(text); whole || err != nil {
			return "", cmp.Or(err, errNull)
		}
		return text, nil
	}, err
}

func (s *ReplaceString) Open(c *step.Context) (step.Work, error) {
	return rewrite(c, &rewriter{code: "ReplaceString001", chained: true}, s.Fields), nil
}
