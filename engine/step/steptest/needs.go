package steptest

import (
	"slices"
	"testing"

	"spoon/engine/row"
	"spoon/engine/step"
)

// needing stands for a later step that needs one field.
type needing struct {
	step.SameLayout
	Field string `path:"field"`
}

func (*needing) Needs() step.Need { return step.NeedsNamed }

func (*needing) Open(c *step.Context) (step.Work, error) {
	return func() error { return c.Each(c.Send) }, nil
}

// checkNeeds asks for one field of the output at a time, with all that the step then says it can do without omitted.
func (c Case) checkNeeds(t *testing.T) {
	t.Helper()
	if needer, ok := c.Settings.(step.Needer); !ok || needer.Needs() == step.NeedsAll {
		return
	}
	if c.Want == "" && c.WantTargets == nil && c.WantRejected == "" && typeOf(c.Settings).HasSideEffects(c.Settings) {
		c.verify(t, c.runNeeding(t, ""))
	}
	for target, table := range c.wanted() {
		if table == "" {
			continue
		}
		want := Table(t, table)
		for at, field := range want.Layout.Fields {
			o := c.runNeeding(t, field.Name)
			got, wanted := column(o.Sent(target), at), column([]*row.Batch{want}, at)
			if c.AnyOrder {
				slices.Sort(got)
				slices.Sort(wanted)
			}
			if o.Result.Errors > 0 || !slices.Equal(got, wanted) {
				t.Fatalf("with only %q needed, %s got %q, but should get %q\n%s", field.Name, target, got, wanted, o.Log())
			}
		}
	}
}

func (c Case) runNeeding(t *testing.T, field string) *Outcome {
	t.Helper()
	f := c.flow(t, whole)
	f.Options.OmitAfter = 1
	for name := range c.wanted() {
		f.unsaved[name] = &needing{Field: field}
	}
	return f.Run()
}

func column(batches []*row.Batch, at int) (lines []string) {
	for _, b := range batches {
		lines = append(lines, Lines(b.Pick([]int{at}))[1:]...)
	}
	return lines
}
