package joins

import (
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[MergeJoin](spec.About{
		ID: "MergeJoin", Name: "Merge join", Category: "Joins", Icon: "joins/join",
		Help: "Joins two streams that are sorted by their keys. Each row holds the first step's fields and then the second's.\n\n" +
			"Unlike in SQL, a null key matches a null key. Keys compare as the first step's were sorted: descending, or without regard to case.",
		Differences: []string{
			unsortedDifference,
			"An Integer key matches a BigNumber only when they are equal; Kettle drops the fraction.",
			"Both steps need as many key fields; Kettle ignores those left over.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// MergeJoin joins two sorted streams.
type MergeJoin struct {
	First      string   `path:"step1" label:"First step" is:"info,required"`
	Second     string   `path:"step2" label:"Second step" is:"info,required"`
	JoinType   string   `path:"join_type" label:"Join type" is:"required" new:"INNER" choices:"INNER|LEFT OUTER|RIGHT OUTER|FULL OUTER" inject:"JOIN_TYPE"`
	FirstKeys  []string `path:"keys_1/key" label:"Keys for 1st step" item:"Key field" is:"field" from:"First" fill:"info" inject:"KEY_FIELD1" button:"Get key fields"`
	SecondKeys []string `path:"keys_2/key" label:"Keys for 2nd step" item:"Key field" is:"field,beside" from:"Second" fill:"info" inject:"KEY_FIELD2" button:"Get key fields"`
}

func (s *MergeJoin) SortedInputs() []step.SortedInput {
	return []step.SortedInput{{Step: s.First, Fields: s.FirstKeys}, {Step: s.Second, Fields: s.SecondKeys}}
}

// SortedBy is the first step's order, unless rows without it come between.
func (s *MergeJoin) SortedBy(input func(string) []string) []string {
	if s.required().has(0) {
		return input(s.First)
	}
	return nil
}

func (s *MergeJoin) required() sideSet {
	return map[string]sideSet{"INNER": 0b11, "LEFT OUTER": 0b01, "RIGHT OUTER": 0b10}[s.JoinType]
}

func (s *MergeJoin) Validate() error { return checkKeyCounts(s.SortedInputs()) }

func (*MergeJoin) Needs() step.Need { return step.NeedsPassed }

func (s *MergeJoin) Layout(d *step.Design) (*row.Layout, error) {
	_, out, err := sideBySide([]string{s.First, s.Second}, d.From)
	return out, err
}

func (s *MergeJoin) Open(c *step.Context) (step.Work, error) {
	j := join{inputs: s.SortedInputs(), required: s.required(), enough: 2}
	return func() error { return j.run(c) }, nil
}
