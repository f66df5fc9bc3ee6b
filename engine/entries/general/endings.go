package general

import (
	"errors"

	"spoon/engine/entry"
	"spoon/engine/logs"
	"spoon/engine/spec"
)

func init() {
	entry.Register[Success](spec.About{
		ID: "SUCCESS", Name: "Success", Category: "General", Icon: "general/success",
		Help: "Clears the errors so far, so that a job which ends here succeeds.",
	}, entry.Traits{})
	entry.Register[Abort](spec.About{
		ID: "ABORT", Name: "Abort job", Category: "Utility", Icon: "utility/abort",
		Help: "Fails the job and stops its other branches. A job around it goes on along its failure hops.",
	}, entry.Traits{KeepsErrors: true, Aborts: true})
}

// Success ends a branch well.
type Success struct{}

func (*Success) Run(*entry.Context) (bool, error) { return true, nil }

// Abort fails the job.
type Abort struct {
	Message string `path:"message" label:"Message" is:"vars"`
}

func (s *Abort) Run(c *entry.Context) (bool, error) {
	c.Result.Errors = 1
	if s.Message != "" {
		return false, logs.Verbatim(s.Message)
	}
	return false, errors.New("Aborting the job")
}
