package ui

import (
	"slices"
	"testing"
	"time"

	"spoon/engine/step"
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
