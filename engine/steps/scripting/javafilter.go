package scripting

import (
	"errors"

	"spoon/engine/row"
	"spoon/engine/script/java"
	"spoon/engine/script/jdk"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func init() {
	step.Register[JavaFilter](spec.About{
		ID: "JavaFilter", Name: "Java filter", Category: "Flow", Icon: "flow/java",
		Help: "Sends rows one way or the other by a Java expression, such as `price > 100 && city.equals(\"Oslo\")`. " +
			"With no target chosen, the rows that meet it go on and the rest are dropped.",
		Differences: javaDifferences,
	}, step.Traits{})
}

// JavaFilter routes rows by a Java expression.
type JavaFilter struct {
	step.SameLayout
	SendTrueTo  string `path:"send_true_to" label:"Destination step for matching rows" is:"target"`
	SendFalseTo string `path:"send_false_to" label:"Destination step for non-matching rows" is:"target"`
	Condition   string `path:"condition" label:"Condition (Java expression)" is:"java,vars,required" new:"true"`
}

func (s *JavaFilter) Validate() (err error) {
	if s.Condition != "" && vars.Names(s.Condition) == nil {
		_, err = java.ParseExpression(s.Condition)
	}
	return err
}

func (s *JavaFilter) HasSideEffects() bool { return hasEffects(s.Condition) }

func (*JavaFilter) Needs() step.Need { return step.NeedsPassed }

func (s *JavaFilter) Open(c *step.Context) (step.Work, error) {
	if _, err := java.ParseExpression(s.Condition); err != nil {
		return nil, err
	}
	// As in Kettle, a target that is no longer in the document counts as not chosen.
	routes := c.Doc.Node(s.SendTrueTo) != nil
	if routes != (c.Doc.Node(s.SendFalseTo) != nil) {
		return nil, errors.New("choose both destination steps, or neither")
	}
	var onTrue, onFalse string
	if routes {
		onTrue, onFalse = s.SendTrueTo, s.SendFalseTo
	}
	env, pace := jdk.NewEnv(c.Ctx, c.Scope), step.Parallel
	if c.Closing(env); s.HasSideEffects() {
		pace = step.InTurn
	}
	return pace(c, func(in, _ *row.Layout) (step.Handler, error) {
		evaluate, err := bindJava(env, s.Condition, in, value.Boolean)
		return func(b *row.Batch) step.Sending {
			yes, no, failure := split(evaluate(b.Columns, b.Len, make([]bool, b.Len)))
			return c.Split(b, yes, no, onTrue, onFalse, failure)
		}, err
	}), nil
}

// split sorts the rows before the first that has no answer.
func split(answers *value.Column, faults []value.Fault) (yes, no []int32, err error) {
	for i, answer := range answers.Ints {
		switch {
		case len(faults) > 0 && faults[0].Row == i:
			return yes, no, faults[0].Err
		case answers.IsNull(i):
			return yes, no, errors.New("the condition is null, and neither true nor false")
		case answer != 0:
			yes = append(yes, int32(i))
		default:
			no = append(no, int32(i))
		}
	}
	return yes, no, nil
}
