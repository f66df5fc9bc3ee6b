package flow

import (
	"fmt"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Append](spec.About{
		ID: "Append", Name: "Append streams", Category: "Flow", Icon: "flow/append",
		Help: "Sends all rows of one step, then all rows of another with the same fields.",
	}, step.Traits{Reads: step.ReadsNamed})
	step.Register[PrioritizeStreams](spec.About{
		ID: "PrioritizeStreams", Name: "Prioritize streams", Category: "Flow", Icon: "flow/append",
		Help: "Sends all rows of each listed step in turn. The steps must have the same fields.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// Append puts two streams one after the other.
type Append struct {
	Head string `path:"head_name" label:"Head hop" is:"info,required" inject:"HEAD_STEP"`
	Tail string `path:"tail_name" label:"Tail hop" is:"info,required" inject:"TAIL_STEP"`
}

func (s *Append) Layout(d *step.Design) (*row.Layout, error) { return d.From(s.Head) }

func (s *Append) Open(c *step.Context) (step.Work, error) { return inTurn(c, s.Head, s.Tail) }

// PrioritizeStreams puts any number of streams one after the other.
type PrioritizeStreams struct {
	Steps []Priority `path:"steps/step" label:"Steps priority (from the higher to the lower)" is:"required"`
}

// Priority is one of the streams.
type Priority struct {
	Name string `path:"name" label:"Step name" is:"info,required"`
}

func (s *PrioritizeStreams) Layout(d *step.Design) (*row.Layout, error) {
	if len(s.Steps) == 0 {
		return d.In, nil
	}
	return d.From(s.Steps[0].Name)
}

func (s *PrioritizeStreams) Open(c *step.Context) (step.Work, error) {
	return inTurn(c, spec.Of(s).Texts(spec.InfoStep)...)
}

func inTurn(c *step.Context, names ...string) (step.Work, error) {
	streams := make([]step.Stream, len(names))
	for i, name := range names {
		var err error
		if streams[i], err = c.From(name); err != nil {
			return nil, err
		}
	}
	return func() error {
		var layout *row.Layout
		var first string
		for _, stream := range streams {
			err := step.Each(stream, func(b *row.Batch) error {
				if layout == nil {
					layout, first = b.Layout, stream.Step()
				} else if !layout.SameShape(b.Layout) {
					return fmt.Errorf("the steps must have the same fields: %q sends %s, but %q sends %s", first, layout, stream.Step(), b.Layout)
				}
				return c.Send(b.As(layout))
			})
			if err != nil {
				return err
			}
		}
		return nil
	}, nil
}
