package steptest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// Check runs each case through the suite that every step passes. The wanted rows must come at any batch size
// and with no memory to spare, under the declared layout, from settings that survive being saved,
// and without the fields that the step says it does not need.
// With no rows, only nulls, several copies, an error hop or a stop, the step may fail but not hang or panic.
func Check(t *testing.T, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			o := c.Run(t)
			c.checkSaved(t, o)
			c.checkLayout(t, o)
			t.Run("a row a batch", func(t *testing.T) {
				f := c.flow(t, whole)
				f.Options.BatchSize = 1
				c.verify(t, f.Run())
			})
			t.Run("random batches and no memory", func(t *testing.T) {
				f := c.flow(t, scattered)
				f.Memory = 1
				c.verify(t, f.Run())
			})
			if c.WantError == "" {
				c.checkNeeds(t)
				c.checkOddRuns(t)
			}
		})
	}
}

func scattered(b *row.Batch) step.Settings {
	random := rand.New(rand.NewPCG(uint64(b.Len), uint64(b.Size())))
	pieces := []*row.Batch{row.Empty(b.Layout)}
	for at := 0; at < b.Len; {
		end := min(at+1+random.IntN(1+b.Len/2), b.Len)
		pieces, at = append(pieces, b.Slice(at, end)), end
	}
	return Rows(pieces...)
}

func (c Case) checkSaved(t *testing.T, o *Outcome) {
	t.Helper()
	node := o.Scope.Doc.Node(Tested)
	kind, read, err := step.Read(node)
	if err != nil {
		t.Fatal(err)
	}
	before, _ := o.Scope.Doc.Bytes()
	spec.Of(read).Write(node.Element())
	if after, _ := o.Scope.Doc.Bytes(); !slices.Equal(before, after) {
		t.Errorf("saving unchanged settings changed the document:\n%s\n%s", before, after)
	}
	again := NewFlow(t).Step(Tested, read)
	if !spec.Of(kind.Read(again)).Equal(spec.Of(read)) {
		t.Errorf("the settings differ once saved and read: %+v and %+v", read, kind.Read(again))
	}
	if c.WantRejected != "" && !kind.ErrorHop {
		t.Errorf("%s rejects rows, but its traits lack ErrorHop", kind.ID)
	}
}

// checkLayout works the layouts out as the designer does, with the inputs' known.
func (c Case) checkLayout(t *testing.T, o *Outcome) {
	t.Helper()
	doc := o.Scope.Doc
	layouts := analysis.NewLayouts(t.Context(), o.Scope)
	layouts.Live = true
	layouts.Known = func(from, _ *graph.Node) *row.Layout {
		if table, ok := c.From[from.Name()]; ok {
			return Table(t, table).Layout
		} else if from.Name() == Input {
			return Table(t, c.In).Layout
		}
		return nil
	}
	for name := range c.wanted() {
		sent := o.Sent(name)
		if len(sent) == 0 || name == Rejected {
			continue
		}
		declared, err := layouts.Between(doc.Node(Tested), doc.Node(name))
		if errors.Is(err, step.ErrUnknownLayout) {
			continue
		}
		if err != nil || !declared.SameShape(sent[0].Layout) {
			t.Errorf("the step declares %v (%v), but sends %v", declared, err, sent[0].Layout)
		}
	}
}

func (c Case) checkOddRuns(t *testing.T) {
	t.Helper()
	if c.In != "" || len(c.From) > 0 {
		t.Run("no rows", func(t *testing.T) {
			c.flow(t, func(b *row.Batch) step.Settings { return Rows(row.Empty(b.Layout)) }).Run()
		})
		t.Run("nulls", func(t *testing.T) {
			c.flow(t, func(b *row.Batch) step.Settings { return Rows(row.Nulls(b.Layout, 3)) }).Run()
		})
	}
	t.Run("copies", func(t *testing.T) {
		f := c.flow(t, scattered)
		spec.SetTextAt(f.Root().SelectElement("step"), "copies", "3")
		f.Run()
	})
	if c.WantRejected == "" && typeOf(c.Settings).ErrorHop {
		t.Run("unused error hop", func(t *testing.T) {
			f := c.flow(t, whole)
			f.Step(Rejected, Pass())
			f.ErrorHop(Tested, Rejected)
			if o := f.Run(); o.Result.Errors > 0 {
				t.Errorf("the run failed:\n%s", o.Log())
			}
		})
	}
	t.Run("stop", func(t *testing.T) {
		f := c.flow(t, func(b *row.Batch) step.Settings { return endless(b) })
		if o := f.RunWhile(func(o *Outcome) { o.Trans.Stop() }); o.Result.Errors > 0 {
			t.Errorf("stopping is no error, but the run failed:\n%s", o.Log())
		}
	})
}
