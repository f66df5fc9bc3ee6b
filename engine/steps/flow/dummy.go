// Package flow holds the steps that route, hold back or end rows without changing their values.
package flow

import (
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Dummy](spec.About{
		ID: "Dummy", Name: "Dummy (do nothing)", Category: "Flow", Icon: "flow/dummy",
		Help: "Passes rows on unchanged. Use it to bring streams together, or as the end of a branch.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// Dummy has no settings.
type Dummy struct{ step.SameLayout }

func (*Dummy) Needs() step.Need { return step.NeedsPassed }

func (*Dummy) Open(c *step.Context) (step.Work, error) {
	return func() error { return c.Each(c.Send) }, nil
}
