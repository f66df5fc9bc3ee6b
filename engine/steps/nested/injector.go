package nested

import (
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Injector](spec.About{
		ID: "Injector", Name: "Injector", Category: "Inline", Icon: "flow/inject",
		Help: "Stands for the rows that another transformation hands in, through Single threader or metadata injection. " +
			"The fields listed serve the designer: the rows keep their own.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// Injector passes on the rows that it is given.
type Injector struct {
	Fields []Declared `path:"fields/field" label:"Fields"`
}

func (s *Injector) Layout(d *step.Design) (*row.Layout, error) {
	if d.In.Len() > 0 {
		return d.In, nil
	}
	return layoutOf(s.Fields), nil
}

func (*Injector) Open(c *step.Context) (step.Work, error) {
	return func() error { return c.Each(c.Send) }, nil
}
