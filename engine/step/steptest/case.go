// Package steptest is the suite that every step passes, and the means to test steps on the real engine.
package steptest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

// The names of the steps in a Case's transformation.
const (
	Tested   = "step"
	Input    = "in"
	Output   = "out"
	Rejected = "rejected"
)

// Case is a step with its input and the rows that it must give. Rows are written as Table reads them.
type Case struct {
	Name     string
	Settings step.Settings
	In       string            // the main input; blank for no hop
	From     map[string]string // other inputs, by step name; their hops follow In's, in name order

	Want         string            // blank to check no rows
	WantTargets  map[string]string // by target step; the step then has no ordinary hop
	WantRejected string            // gives the step an error hop, which adds the field error_field
	WantError    string            // part of the log of a run that must fail
	AnyOrder     bool

	Vars     map[string]string
	Previous result.Result
	Host     host.Host
	Setup    func(t *testing.T, f *Flow)    // before each of the suite's runs
	Then     func(t *testing.T, o *Outcome) // after each run that must give the wanted rows
}

// New gives the settings of a new step of a registered type, after change has had its way with them.
func New[T any](change func(*T)) *T {
	settings := new(T)
	spec.Of(settings).Reset()
	if change != nil {
		change(settings)
	}
	return settings
}

// FromXML gives the settings that Kettle's tags, the inside of a <step>, mean for a type.
func FromXML(tb testing.TB, typeID, tags string) step.Settings {
	tb.Helper()
	t, ok := step.Types.Lookup(typeID)
	doc := etree.NewDocument()
	if err := doc.ReadFromString("<step>" + tags + "</step>"); err != nil || !ok {
		tb.Fatalf("cannot read the settings of %s: %v", typeID, err)
	}
	return t.Read(doc.Root())
}

// flow builds the case's transformation, with source making the step that sends each input's rows.
func (c Case) flow(t *testing.T, source func(*row.Batch) step.Settings) *Flow {
	t.Helper()
	f := NewFlow(t)
	f.Vars, f.Host, f.Options.Previous = maps.Clone(c.Vars), c.Host, c.Previous
	f.Step(Tested, c.Settings)
	if c.In != "" {
		f.Step(Input, source(Table(t, c.In)))
		f.Hops(Input, Tested)
	}
	for _, name := range slices.Sorted(maps.Keys(c.From)) {
		f.Step(name, source(Table(t, c.From[name])))
		f.Hops(name, Tested)
	}
	for _, name := range slices.Sorted(maps.Keys(c.wanted())) {
		if f.Step(name, Pass()); name == Rejected {
			spec.SetTextAt(f.ErrorHop(Tested, Rejected), "fields_valuename", "error_field")
		} else {
			f.Hops(Tested, name)
		}
	}
	if c.Setup != nil {
		c.Setup(t, f)
	}
	return f
}

func (c Case) wanted() map[string]string {
	wanted := map[string]string{Output: c.Want}
	if c.WantTargets != nil {
		wanted = maps.Clone(c.WantTargets)
	}
	if c.WantRejected != "" {
		wanted[Rejected] = c.WantRejected
	}
	return wanted
}

func whole(b *row.Batch) step.Settings { return Rows(b) }

// Run runs the case once, and checks it. Check is the whole suite.
func (c Case) Run(t *testing.T) *Outcome {
	t.Helper()
	o := c.flow(t, whole).Run()
	c.verify(t, o)
	return o
}

func (c Case) verify(t *testing.T, o *Outcome) {
	t.Helper()
	switch {
	case c.WantError == "" && o.Result.Errors > 0:
		t.Fatalf("the run failed:\n%s", o.Log())
	case c.WantError != "" && (o.Result.Errors == 0 || !strings.Contains(o.Log(), c.WantError)):
		t.Fatalf("the run should fail with %q:\n%s", c.WantError, o.Log())
	}
	for name, table := range c.wanted() {
		if table != "" {
			Equal(t, name, o.Sent(name), table, c.AnyOrder)
		}
	}
	if c.Then != nil {
		c.Then(t, o)
	}
}

// Equal checks batches against a table. Where no batch came, only the lack of rows is checked.
func Equal(tb testing.TB, what string, batches []*row.Batch, table string, anyOrder bool) {
	tb.Helper()
	got, want := Lines(batches...), Lines(Table(tb, table))
	if got == nil {
		got = want[:1]
	}
	if anyOrder {
		slices.Sort(got[1:])
		slices.Sort(want[1:])
	}
	if !slices.Equal(got, want) {
		tb.Fatalf("%s got\n%s\nbut should get\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
