package conditions

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"spoon/engine/entry"
	"spoon/engine/javaregex"
	"spoon/engine/spec"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func init() {
	entry.Register[SimpleEval](spec.About{
		ID: "SIMPLE_EVAL", Name: "Simple evaluation", Category: category, Icon: "conditions/condition",
		Help: "Tests a variable, or a field of the first result row.",
		Differences: []string{
			"Numbers are compared exactly, however many digits they have, and the ends of a range may be equal.",
			"Every date in a list is compared; Kettle looks only at the first.",
		},
	}, entry.Traits{})
}

// SimpleEval tests one value.
type SimpleEval struct {
	Source   string `path:"valuetype" label:"Evaluate" is:"loose" default:"field" choices:"field=A field of the previous result|variable=A variable"`
	Field    string `path:"fieldname" label:"Field name" is:"vars,required" when:"Source=field"`
	Variable string `path:"variablename" label:"Variable name" is:"variable,required" when:"Source=variable"`
	IsSet    bool   `path:"successwhenvarset" label:"Success when variable set" when:"Source=variable"`
	Type     string `path:"fieldtype" label:"Type" is:"loose" default:"string" when:"!IsSet" choices:"string=String|number=Number|datetime=Date time|boolean=Boolean"`
	Mask     string `path:"mask" label:"Mask" is:"mask,vars" when:"Type=datetime"`

	TextTest   string `path:"successcondition" label:"Success condition (string)" is:"loose" default:"equal" when:"Type=string" group:"Success on" choices:"equal=Is equal to|different=Is different from|contains=Contains|notcontains=Does not contain|startswith=Starts with|notstatwith=Does not start with|endswith=Ends with|notendwith=Does not end with|regexp=Matches the regular expression|inlist=Is in the list|notinlist=Is not in the list"`
	Truth      string `path:"successbooleancondition" label:"Success condition (Boolean)" is:"loose" default:"true" new:"false" when:"Type=boolean" choices:"true=True|false=False"`
	Comparison `when.Test:"Type=number|datetime" when.Value:"!IsSet&!Type=boolean"`
}

func (s *SimpleEval) Run(c *entry.Context) (bool, error) {
	text, set, err := s.subject(c)
	if err != nil || s.Source == "variable" && s.IsSet {
		return set, err
	}
	parse := parseNumber
	switch s.Type {
	case "string":
		if !set && s.TextTest == "equal" && s.Value == "" {
			return true, nil
		}
		return s.textHolds(text)
	case "boolean":
		if text == "" {
			return false, errors.New("a blank text is neither true nor false")
		}
		return slices.Contains([]string{"y", "yes", "true", "1"}, strings.ToLower(text)) == (s.Truth == "true"), nil
	case "datetime":
		if parse, err = s.dateParser(c); err != nil {
			return false, err
		}
	}
	got, err := parse(text)
	if err != nil {
		return false, err
	}
	return s.holds(got, parse)
}

// subject reads the value. A variable may be named bare or as ${NAME}, and may stand in a longer text.
func (s *SimpleEval) subject(c *entry.Context) (text string, set bool, err error) {
	if s.Source == "field" {
		for _, r := range c.Rows() {
			text, err = r.Text(s.Field)
			return text, true, err
		}
		return "", false, errors.New("there is no result row to evaluate")
	}
	written := s.Variable
	if len(vars.Names(written)) == 0 && !strings.Contains(written, "$[") {
		written = "${" + strings.TrimSpace(written) + "}"
	}
	names := vars.Names(written)
	set = !slices.ContainsFunc(names, func(name string) bool {
		_, found := c.Vars.Lookup(name)
		return !found
	})
	return c.Vars.Expand(written), set, nil
}

func (s *SimpleEval) textHolds(text string) (bool, error) {
	switch s.TextTest {
	case "regexp":
		pattern, err := javaregex.Compile(s.Value, 0)
		if err != nil {
			return false, err
		}
		return pattern.Matches(text)
	case "contains", "notcontains":
		return strings.Contains(text, s.Value) == (s.TextTest == "contains"), nil
	case "startswith", "notstatwith":
		return strings.HasPrefix(text, s.Value) == (s.TextTest == "startswith"), nil
	case "endswith", "notendwith":
		return strings.HasSuffix(text, s.Value) == (s.TextTest == "endswith"), nil
	case "inlist", "notinlist":
		return slices.Contains(listOf(s.Value), text) == (s.TextTest == "inlist"), nil
	}
	return (text == s.Value) == (s.TextTest == "equal"), nil
}

func (s *SimpleEval) dateParser(c *entry.Context) (func(string) (*big.Rat, error), error) {
	const javaDefault = "M/d/yy h:mm a"
	meta := value.NewMeta("", value.Date)
	meta.Mask, meta.LenientDate = cmp.Or(s.Mask, javaDefault), true
	parser, err := c.Values.Parser(meta)
	return func(text string) (*big.Rat, error) {
		date, err := parser.Parse(text)
		if err == nil && date.IsNull() {
			err = fmt.Errorf("a blank text is not a date of the form %s", meta.Mask)
		}
		return big.NewRat(date.Int(), 1), err
	}, err
}
