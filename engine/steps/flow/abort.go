package flow

import (
	"cmp"
	"fmt"

	"github.com/beevik/etree"

	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Abort](spec.About{
		ID: "Abort", Name: "Abort", Category: "Flow", Icon: "flow/abort",
		Help: "Ends the transformation when more rows than a threshold arrive. Files keep what was written up to then.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// Abort ends the run.
type Abort struct {
	step.SameLayout
	How       string      `path:"abort_option" label:"Options" default:"ABORT_WITH_ERROR" new:"ABORT" choices:"ABORT=Abort the running transformation|ABORT_WITH_ERROR=Abort and log as an error|SAFE_STOP=Stop input processing"`
	Threshold spec.Number `path:"row_threshold" label:"Abort threshold" new:"0" help:"How many rows may pass."`
	Message   string      `path:"message" label:"Abort message" is:"vars" group:"Logging"`
	LogRows   bool        `path:"always_log_rows" label:"Always log rows" new:"Y"`
}

// AfterRead takes the flag that came before the choice.
func (s *Abort) AfterRead(el *etree.Element) {
	if spec.TextAt(el, "abort_option") == "" && spec.TextAt(el, "abort_with_error") == "N" {
		s.How = "ABORT"
	}
}

func (s *Abort) Open(c *step.Context) (step.Work, error) {
	threshold, err := s.Threshold.Or(0)
	if err != nil {
		c.Log.Errorf("The abort threshold: %v, so the first row aborts", err)
	}
	threshold = max(threshold, 0)
	var seen int64
	return func() error {
		return c.Each(func(b *row.Batch) error {
			before := seen
			seen += int64(b.Len)
			allowed := int(min(max(threshold-before, 0), int64(b.Len)))
			for i := 0; s.LogRows && i < allowed; i++ {
				c.Log.Minimalf("Row nr %d : %s", before+int64(i)+1, b.Describe(i))
			}
			if allowed == b.Len || before > threshold {
				return c.Send(b)
			}
			return s.end(c, b, allowed, threshold+1)
		})
	}, nil
}

// end handles the batch whose row at is the first past the threshold.
func (s *Abort) end(c *step.Context, b *row.Batch, at int, rowNr int64) error {
	abort := &step.AbortError{Message: cmp.Or(s.Message, fmt.Sprintf("Aborting after having seen %d rows.", rowNr)), Custom: s.Message != ""}
	c.Log.Logf(logs.Error, "Row nr %d ends the transformation: %s", rowNr, b.Describe(at))
	if s.How == "SAFE_STOP" {
		c.Log.Errorf("%v", abort)
		c.Run.SafeStop()
		return c.Send(b)
	}
	if err := c.Send(b.Slice(0, at+1)); err != nil {
		return err
	}
	if s.How == "ABORT_WITH_ERROR" {
		return abort
	}
	c.Log.Errorf("%v", abort)
	c.Run.Abort()
	return step.ErrStopped
}
