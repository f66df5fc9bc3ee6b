package flow

import (
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[DetectEmptyStream](spec.About{
		ID: "DetectEmptyStream", Name: "Detect empty stream", Category: "Flow", Icon: "flow/null",
		Help: "Sends one row of nulls when no row arrives, and nothing otherwise.",
	}, step.Traits{Reads: step.ReadsNamed})
	step.Register[DetectLastRow](spec.About{
		ID: "DetectLastRow", Name: "Identify last row in a stream", Category: "Flow", Icon: "flow/rows",
		Help: "Adds a Boolean field that is true for the last row.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// DetectEmptyStream has no settings.
type DetectEmptyStream struct{ step.SameLayout }

func (*DetectEmptyStream) Open(c *step.Context) (step.Work, error) {
	return func() error {
		if err := c.Each(func(*row.Batch) error { return nil }); err != nil || c.Counts.Read.Load() > 0 {
			return err
		}
		layout, err := c.Main().Layout()
		if err != nil {
			return err
		}
		return c.Send(row.Nulls(layout, 1))
	}, nil
}

// DetectLastRow marks the last row.
type DetectLastRow struct {
	Result string `path:"resultfieldname" label:"Result fieldname" is:"newfield,vars,required" new:"result"`
}

func (*DetectLastRow) Needs() step.Need { return step.NeedsPassed }

func (s *DetectLastRow) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.NewMeta(s.Result, value.Boolean)), nil
}

func (s *DetectLastRow) Open(c *step.Context) (step.Work, error) {
	var out *row.Layout
	send := func(b *row.Batch, last bool) error {
		return c.Send(&row.Batch{Layout: out, Columns: b.Plus(value.Repeat(value.Boolean, value.OfBool(last), b.Len)), Len: b.Len})
	}
	return func() error {
		var held *row.Batch
		err := c.Each(func(b *row.Batch) (err error) {
			if held == nil {
				out, err = c.Layout(b.Layout)
			} else {
				err = send(held, false)
			}
			if held = b.Slice(b.Len-1, b.Len); err != nil {
				return err
			}
			return send(b.Slice(0, b.Len-1), false)
		})
		if err != nil || held == nil {
			return err
		}
		return send(held, true)
	}, nil
}
