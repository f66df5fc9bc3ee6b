package flow

import (
	"time"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Delay](spec.About{
		ID: "Delay", Name: "Delay row", Category: "Utility", Icon: "utility/clock",
		Help: "Waits before it sends each row on.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// Delay slows a stream down.
type Delay struct {
	step.SameLayout
	Timeout spec.Number `path:"timeout" label:"Timeout" new:"1"`
	Unit    string      `path:"scaletime" label:"Unit" default:"seconds" is:"loose" choices:"milliseconds=Milliseconds|seconds=Seconds|minutes=Minutes|hours=Hours"`
}

func (s *Delay) Open(c *step.Context) (step.Work, error) {
	count, err := s.Timeout.Or(0)
	units := map[string]time.Duration{"milliseconds": time.Millisecond, "seconds": time.Second, "minutes": time.Minute, "hours": time.Hour}
	pause := time.Duration(count) * units[s.Unit]
	return func() error {
		if pause <= 0 {
			return c.Each(c.Send)
		}
		return c.Each(func(b *row.Batch) (err error) {
			for i := 0; i < b.Len && err == nil; i++ {
				if err = c.Sleep(pause); err == nil {
					err = c.Send(b.Slice(i, i+1))
				}
			}
			return err
		})
	}, err
}
