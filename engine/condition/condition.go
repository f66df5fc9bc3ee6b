// Package condition is Kettle's row conditions, as Filter rows, Join rows and breakpoints use them.
package condition

import (
	"strings"

	"spoon/engine/spec"
	"spoon/engine/value"
)

// Operator joins a condition to the result of those before it. Operators apply from left to right, with no precedence.
type Operator string

const (
	NoOperator Operator = "-"
	Or         Operator = "OR"
	And        Operator = "AND"
	OrNot      Operator = "OR NOT"
	AndNot     Operator = "AND NOT"
	Xor        Operator = "XOR"
)

// Function is the test that a simple condition makes.
type Function string

const (
	Equal        Function = "="
	NotEqual     Function = "<>"
	Less         Function = "<"
	LessEqual    Function = "<="
	Greater      Function = ">"
	GreaterEqual Function = ">="
	Regexp       Function = "REGEXP"
	IsNull       Function = "IS NULL"
	IsNotNull    Function = "IS NOT NULL"
	InList       Function = "IN LIST"
	Contains     Function = "CONTAINS"
	StartsWith   Function = "STARTS WITH"
	EndsWith     Function = "ENDS WITH"
	Like         Function = "LIKE"
	True         Function = "TRUE"
)

// Choices lists the functions.
func (Function) Choices() []spec.Choice {
	var choices []spec.Choice
	for _, f := range []Function{
		Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Regexp, IsNull, IsNotNull, InList, Contains, StartsWith, EndsWith, Like, True,
	} {
		choices = append(choices, spec.Choice{Code: string(f), Label: string(f)})
	}
	return choices
}

// HasRight reports whether the function compares the field with something.
func (f Function) HasRight() bool { return f != IsNull && f != IsNotNull && f != True }

// Condition is a test of one field or, when it has Parts, several joined. A step's settings hold it
// as a nested struct; its first setting carries the editor for the whole.
type Condition struct {
	Negated  bool        `path:"negated" label:"The condition" editor:"condition"`
	Operator Operator    `path:"operator" default:"-" is:"loose" choices:"-|OR|AND|NOT|OR NOT|AND NOT|XOR"`
	Left     string      `path:"leftvalue" is:"field"`
	Function Function    `path:"function" default:"=" is:"loose"`
	Right    string      `path:"rightvalue" is:"field"`
	Constant []Constant  `path:"value"` // at most one; unless it is null, it wins over Right
	Parts    []Condition `path:"conditions/condition"`
}

// Constant is a value that a field is compared with.
type Constant struct {
	Name      string     `path:"name" new:"constant"`
	Type      value.Type `path:"type" new:"String"`
	Text      string     `path:"text"` // numbers with a point, dates as yyyy/MM/dd HH:mm:ss.SSS
	Length    int        `path:"length" default:"-1"`
	Precision int        `path:"precision" default:"-1"`
	Null      bool       `path:"isnull"`
	Mask      string     `path:"mask"`
}

// IsEmpty reports a condition that the user has not filled in.
func (c *Condition) IsEmpty() bool { return len(c.Parts) == 0 && c.Left == "" && c.Function != True }

// String is the condition on one line.
func (c *Condition) String() string {
	var words []string
	for i := range c.Parts {
		if i > 0 {
			words = append(words, string(c.Parts[i].Operator))
		}
		if text := c.Parts[i].String(); len(c.Parts[i].Parts) > 0 && !c.Parts[i].Negated {
			words = append(words, "("+text+")")
		} else {
			words = append(words, text)
		}
	}
	switch {
	case len(words) > 0:
	case !c.Function.HasRight():
		words = []string{c.Left, string(c.Function)}
	case c.usesField():
		words = []string{c.Left, string(c.Function), c.Right}
	default:
		words = []string{c.Left, string(c.Function), "[" + c.constant().Text + "]"}
	}
	text := strings.TrimSpace(strings.Join(words, " "))
	if c.Negated {
		return "NOT (" + text + ")"
	}
	return text
}

func (c *Condition) constant() Constant {
	if len(c.Constant) == 0 || c.Constant[0].Null {
		return Constant{Null: true}
	}
	return c.Constant[0]
}

func (c *Condition) usesField() bool { return c.Right != "" && c.constant().Text == "" }
