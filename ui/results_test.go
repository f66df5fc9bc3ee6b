package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/graph"
	"spoon/ui/panels"
	"spoon/ui/probe"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

func (d *designer) tick(label string, on bool) {
	checks := uitest.Find[*widgets.Check](d.UI)
	checks[slices.IndexFunc(checks, func(c *widgets.Check) bool { return c.Text == label })].SetChecked(on)
}

func TestStepMetricsAreFiltered(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.run()
	list := d.e().results.steps.List
	d.tick("Hide inactive steps", true)
	d.equal("active steps", len(list.Items()), 0)
	d.tick("Hide inactive steps", false)
	d.equal("all steps", len(list.Items()), 7)
	d.tick("Only the selected steps", true)
	d.pick("Add up")
	d.equal("selected steps", len(list.Items()) == 1 && list.Items()[0].Step == "Add up", true)
}

func TestTheTimelineHasEveryStepAndEntry(t *testing.T) {
	for file, count := range map[string]int{"sales-report.ktr": 7, "daily-load.kjb": 5} {
		d := newDesigner(t, file)
		d.run()
		d.command("Metrics")
		bars := d.e().results.timeline.Bars()
		d.equal("bars", len(bars), count)
		before, last := bars[count-2].Stretches[0], bars[count-1].Stretches
		d.equal("the last works after the one before has initialised, or run", before.To > before.From && last[len(last)-1].From >= before.To, true)
		bars[2].Select()
		d.equal("selected", d.e().Node().Name(), bars[2].Label)
	}
}

func TestARateHoldsBetweenAClustersReports(t *testing.T) {
	var m meter
	for _, report := range [][3]int64{{1, 50, 100}, {1, 50, 100}, {3, 250, 200}, {3, 250, 200}} {
		first := step.Metrics{Step: "a", Status: step.StatusRunning, Elapsed: time.Duration(report[0]) * time.Second, Sent: map[string]int64{"b": report[1]}}
		second := first
		second.Copy = 1
		m.measure([]step.Metrics{first, second})
		if flow := m.flows[probe.Hop{From: "a", To: "b"}]; flow.Rows != 2*report[1] || flow.PerSecond != float64(report[2]) {
			t.Errorf("after %v the flow is %+v", report, flow)
		}
	}
}

func TestRowsAndStepMetricsCanBeSorted(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.run()
	steps := d.e().results.steps.List
	for _, want := range []string{"Look up product", "Read orders", "Read orders"} {
		steps.Table.OnHeading(2)
		d.equal("first by rows read", steps.Items()[0].Step, want)
	}
	d.pick("Read products")
	d.command("Preview data")
	table, first := d.e().results.rows.Table, d.previewRow(0, 2)
	table.Select(0, 0)
	table.Menu()[2].Action()
	d.Until(func() bool { return d.previewRow(0, 1) == "8" })
	table.Menu()[3].Action()
	d.equal("first row again", d.previewRow(0, 2), first)
}

func TestVerifyingTheSelectedStepsListsOnlyTheirFindings(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.set("Read orders", "FileName", "${NO_ORDERS}")
	d.set("Read products", "FileName", "${NO_PRODUCTS}")
	listed := func(word string) bool {
		return strings.Contains(fmt.Sprint(labels(d.e().results.problems.Items())), word)
	}
	d.command("Verify the selected steps")
	d.Until(func() bool { return listed("NO_PRODUCTS") })
	d.equal("another step's", listed("NO_ORDERS"), false)
	d.click("Show all")
	d.equal("another step's among all", listed("NO_ORDERS"), true)
}

func TestTheLastPreviewOutlastsARun(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.pick("Read products")
	d.command("Preview")
	d.finish()
	want := d.e().results.rows.Table.CellAt(1, 1).Text
	d.pick("Add up")
	d.run()
	d.command("Last preview")
	d.equal("a cell", uitest.Find[*widgets.Table](d.UI)[0].CellAt(1, 1).Text, want)
}

func TestOmittedValuesAreNotNulls(t *testing.T) {
	d, view := newDesigner(t), panels.NewRows()
	layout := new(row.Layout).Add(value.NewMeta("some", value.Integer)).Add(value.NewMeta("none", value.Integer))
	batch := func(some *value.Column) *row.Batch {
		return &row.Batch{Layout: layout, Len: 2, Columns: []*value.Column{some, value.Omit(value.Integer, 2)}}
	}
	d.Show(view.View)
	view.Show(panels.Sample{Env: d.w.Edit(graph.New(graph.Transformation, "")).Scope().Values,
		Rows: []*row.Batch{batch(value.Omit(value.Integer, 2)), batch(value.Repeat(value.Integer, value.OfInt(7), 2))}})
	d.equal("points to Preview", strings.Contains(view.Caption(), "Preview shows"), true)
	view.Table.Select(0, 0)
	view.Table.Menu()[1].Action()
	d.Until(func() bool { return view.Table.CellAt(0, 0).Text == "7" })
	view.Table.TypedShortcut(&fyne.ShortcutSelectAll{})
	view.Table.TypedShortcut(&fyne.ShortcutCopy{})
	d.equal("copied", strings.ReplaceAll(fyne.CurrentApp().Clipboard().Content(), "<not needed later>", "…"), "some\tnone\n7\t…\n7\t…\n…\t…\n…\t…\n")
	d.tick("Column statistics", true)
	profiles := uitest.Find[*widgets.Table](d.UI)[0]
	d.Until(func() bool { profiles.Select(0, 0); at, _ := profiles.Current(); return at == 0 })
	for at, want := range []string{"0|1|without 2 values not needed later", "||<not needed later>"} {
		d.equal("nulls, distinct and remark", profiles.CellAt(at, 2).Text+"|"+profiles.CellAt(at, 3).Text+"|"+profiles.CellAt(at, 6).Text, want)
	}
}
