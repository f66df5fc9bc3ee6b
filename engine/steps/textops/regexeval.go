package textops

import (
	"errors"
	"fmt"
	"slices"

	"spoon/engine/host"
	"spoon/engine/javaregex"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[RegexEval](spec.About{
		ID: "RegexEval", Name: "Regex evaluation", Category: "Scripting", Icon: "scripting/regex",
		Help: "Tells whether a whole field matches a Java regular expression, and can put each group in a field.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

const regexErrorCode = "REGEX001"

// RegexEval matches a field.
type RegexEval struct {
	Field        string    `path:"matcher" label:"Field to evaluate" is:"field,required" tab:"Settings"`
	Result       string    `path:"resultfieldname" label:"Result field name" is:"newfield,vars" new:"result"`
	Capture      bool      `path:"allowcapturegroups" label:"Create fields for capture groups"`
	Replace      bool      `path:"replacefields" label:"Replace previous fields" new:"Y"`
	Pattern      string    `path:"script" label:"Regular expression" is:"regex,ownvars"`
	UseVariables bool      `path:"usevar" label:"Use variable substitution"`
	Groups       []Capture `path:"fields/field" label:"Capture group fields" when:"Capture"`
	Canonical    bool      `path:"canoneq" label:"Ignore differences in Unicode encodings" tab:"Content"`
	IgnoreCase   bool      `path:"caseinsensitive" label:"Enable case-insensitive matching"`
	Comments     bool      `path:"comment" label:"Permit whitespace and comments in pattern"`
	DotAll       bool      `path:"dotall" label:"Enable dotall mode"`
	Multiline    bool      `path:"multiline" label:"Enable multiline mode"`
	UnicodeCase  bool      `path:"unicode" label:"Enable Unicode-aware case folding"`
	UnixLines    bool      `path:"unix" label:"Enable Unix lines mode"`
}

// Capture is the field for one group.
type Capture struct {
	Name string `path:"name" label:"New field" is:"newfield"`
	PartFormat
}

func (s *RegexEval) Validate() error {
	if s.Result == "" && !s.Capture {
		return errors.New("the step needs a result field or capture group fields")
	}
	return nil
}

// place lays the fields out, and tells where the result and each group go; -1 is nowhere.
func (s *RegexEval) place(in *row.Layout) (out *row.Layout, result int, groups []int) {
	out = in
	put := func(m value.Meta) int {
		if m.Name == "" {
			return -1
		} else if at := out.Index(m.Name); at >= 0 && s.Replace {
			m.Name = out.Fields[at].Name
			out = out.With(at, m)
			return at
		}
		out = out.Add(m)
		return out.Len() - 1
	}
	result = put(value.NewMeta(s.Result, value.Boolean))
	for i := 0; s.Capture && i < len(s.Groups); i++ {
		groups = append(groups, put(s.Groups[i].meta(s.Groups[i].Name)))
	}
	return out, result, groups
}

func (*RegexEval) Needs() step.Need { return step.NeedsPassed }

func (s *RegexEval) Layout(d *step.Design) (*row.Layout, error) {
	out, _, _ := s.place(d.In)
	return out, nil
}

func (s *RegexEval) compile(scope *host.Scope) (*javaregex.Pattern, error) {
	var flags javaregex.Flags
	for flag, on := range map[javaregex.Flags]bool{
		javaregex.CanonEq: s.Canonical, javaregex.CaseInsensitive: s.IgnoreCase, javaregex.Comments: s.Comments, javaregex.DotAll: s.DotAll,
		javaregex.Multiline: s.Multiline, javaregex.UnicodeCase: s.UnicodeCase, javaregex.UnixLines: s.UnixLines,
	} {
		if on {
			flags |= flag
		}
	}
	text := s.Pattern
	if s.UseVariables {
		text = scope.Vars.Expand(text)
	}
	pattern, err := javaregex.Compile(text, flags)
	if err == nil && s.Capture && pattern.GroupCount() != len(s.Groups) {
		err = fmt.Errorf("the regular expression has %d groups, but %d fields are listed for them", pattern.GroupCount(), len(s.Groups))
	}
	return pattern, err
}

// TrialPattern is the expression with its options, for a dialog to try on samples.
func (s *RegexEval) TrialPattern(scope *host.Scope) (*javaregex.Pattern, error) {
	trial := *s
	trial.Capture = false
	return trial.compile(scope)
}

// capturer fills one group's field.
type capturer struct {
	group, at int
	read      partReader
	previous  step.FieldReader // the field that it replaces, which stays where the group takes no part
}

func (s *RegexEval) capturers(c *step.Context, in *row.Layout, places []int) (all []capturer, err error) {
	for nr, at := range places {
		one := capturer{group: nr + 1, at: at}
		if at < 0 {
			continue
		}
		if one.read, err = s.Groups[nr].reader(c.Values, s.Groups[nr].Name, regexErrorCode); err == nil && at < in.Len() {
			one.previous, err = step.ReadAs(c, in, in.Fields[at].Name, value.String, regexErrorCode)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

func (k capturer) column(b *row.Batch, texts *value.Column, matches []javaregex.Match) (*value.Column, []value.Fault) {
	parts := value.NewColumn(value.String, b.Len)
	if k.previous != nil {
		previous, _ := k.previous(b) // every value can be text
		copy(parts.Strings, previous.Strings)
	}
	for i, match := range matches {
		if match == nil {
			continue
		}
		if text, took := match.Group(texts.Strings[i], k.group); took {
			parts.Strings[i] = text
		}
	}
	column, faults := k.read(parts)
	// As in Kettle, the default is not for a row that has no text to match.
	for i := 0; k.previous == nil && i < b.Len; i++ {
		if texts.Strings[i] == "" && matches[i] == nil {
			column.Set(i, value.Null)
		}
	}
	return column, faults
}

func (s *RegexEval) Open(c *step.Context) (step.Work, error) {
	pattern, err := s.compile(c.Scope)
	return step.MapParallel(c, func(in, out *row.Layout) (step.Mapper, error) {
		_, result, places := s.place(in)
		read, missing := step.ReadAs(c, in, s.Field, value.String, regexErrorCode)
		capturers, err := s.capturers(c, in, places)
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			texts, _ := read(b)
			matched, matches, faults := matchAll(c.Values, pattern, texts, s.Capture)
			columns := slices.Grow(b.Plus(), out.Len())[:out.Len()]
			for _, k := range capturers {
				var bad []value.Fault
				columns[k.at], bad = k.column(b, texts, matches)
				faults = append(faults, bad...)
			}
			if result >= 0 {
				columns[result] = matched
			}
			return columns, faults
		}, errors.Join(missing, err)
	}), err
}

func matchAll(env *value.Env, pattern *javaregex.Pattern, texts *value.Column, groups bool) (matched *value.Column, matches []javaregex.Match, faults []value.Fault) {
	matched, matches = value.NewColumn(value.Boolean, texts.Len()), make([]javaregex.Match, texts.Len())
	for i, text := range texts.Strings {
		var found bool
		var err error
		switch {
		case env.IsNullAt(texts, i):
		case groups:
			matches[i], err = pattern.MatchWhole(text)
			found = matches[i] != nil
		default:
			found, err = pattern.Matches(text)
		}
		if matched.Set(i, value.OfBool(found)); err != nil {
			faults = append(faults, value.Fault{Row: i, Code: regexErrorCode, Err: err})
		}
	}
	return matched, matches, faults
}
