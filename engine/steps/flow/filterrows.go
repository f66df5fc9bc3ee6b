package flow

import (
	"cmp"

	"github.com/beevik/etree"

	"spoon/engine/condition"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[FilterRows](spec.About{
		ID: "FilterRows", Name: "Filter rows", Category: "Flow", Icon: "flow/filter",
		Help: "Sends rows one way or the other by a condition. With no target chosen, the rows that meet it go on and the rest are dropped.\n\n" +
			"Operators apply from left to right. IN LIST takes values with `;` between them. In LIKE, `%` is any text and `?` any character.",
		Differences: []string{
			"In LIKE only `%` and `?` are special; Kettle reads the rest as a regular expression.",
			"IN LIST on a Number compares numbers, so `1` matches 1.0.",
			"A constant that cannot be read is tried with its mask and is then an error; Kettle silently takes null.",
			"CONTAINS and STARTS WITH are false when the right-hand field is null; Kettle fails.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// FilterRows routes rows by a condition.
type FilterRows struct {
	step.SameLayout
	SendTrueTo  string              `path:"send_true_to" label:"Send 'true' data to step" is:"target" inject:"SEND_TRUE_STEP"`
	SendFalseTo string              `path:"send_false_to" label:"Send 'false' data to step" is:"target" inject:"SEND_FALSE_STEP"`
	Condition   condition.Condition `path:"compare/condition"`
}

// AfterRead takes the list of alternatives that the oldest files hold in place of a condition.
func (s *FilterRows) AfterRead(el *etree.Element) {
	if spec.ElementAt(el, "compare/condition") != nil {
		return
	}
	for _, key := range el.FindElements("compare/key") {
		s.Condition.Parts = append(s.Condition.Parts, condition.Condition{
			Operator: condition.Or, Left: spec.TextAt(key, "name"), Right: spec.TextAt(key, "field"),
			Function: condition.Function(cmp.Or(spec.TextAt(key, "condition"), "=")),
			Constant: []condition.Constant{{Name: "value", Type: value.String, Text: spec.TextAt(key, "value"), Length: -1, Precision: -1}},
		})
	}
}

func (*FilterRows) Needs() step.Need { return step.NeedsPassed }

func (s *FilterRows) Open(c *step.Context) (step.Work, error) {
	// As in Kettle, a target that is no longer in the document counts as not chosen.
	existing := func(name string) string {
		if c.Doc.Node(name) == nil {
			return ""
		}
		return name
	}
	onTrue, onFalse := existing(s.SendTrueTo), existing(s.SendFalseTo)
	return step.Parallel(c, func(in, _ *row.Layout) (step.Handler, error) {
		test, err := s.Condition.Compile(c.Values, in)
		return func(b *row.Batch) step.Sending {
			yes, no, failure := test.Split(b)
			return c.Split(b, yes, no, onTrue, onFalse, failure)
		}, err
	}), nil
}
