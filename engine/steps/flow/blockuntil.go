package flow

import (
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[BlockUntilStepsFinish](spec.About{
		ID: "BlockUntilStepsFinish", Name: "Block this step until steps finish", Category: "Flow", Icon: "flow/hourglass",
		Help:        "Holds its rows back until other steps have finished.",
		Differences: []string{"Waiting for a step that shares this step's source never hangs, however many rows there are."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// BlockUntilStepsFinish waits for other steps.
type BlockUntilStepsFinish struct {
	step.SameLayout
	Steps []StepCopy `path:"steps/step" label:"Watch the following steps" is:"required"`
}

// StepCopy names one copy of a step.
type StepCopy struct {
	Name   string `path:"name" label:"Step name" is:"step,required"`
	CopyNr int    `path:"CopyNr" label:"CopyNr"`
}

func (s *BlockUntilStepsFinish) Open(c *step.Context) (step.Work, error) {
	return func() error {
		for _, other := range s.Steps {
			if err := c.Run.WaitFor(other.Name, other.CopyNr); err != nil {
				return err
			}
		}
		return c.Each(c.Send)
	}, nil
}
