package ui

import (
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spoon/engine/condition"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/value"
	"spoon/graph"
	"spoon/ui/panels"
	"spoon/ui/probe"
	"spoon/ui/theme"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

func TestARunFillsThePanels(t *testing.T) {
	d := newDesigner(t, "clean-customers.ktr")
	d.run()
	e, results := d.e(), d.e().results
	d.equal("status", e.run.status, execution.Finished)
	d.equal("rejected", results.steps.Items()[2].Lines.Rejected, int64(7))
	d.equal("logged", strings.Contains(results.log.Text(), "Write clean list.0"), true)
	d.equal("hop count", e.run.meter.flows[probe.Hop{From: "Has an email?", To: "No email"}].Rows, int64(5))

	results.show(results.rowsPage)
	d.pick("Tidy the text")
	d.equal("row", d.previewRow(1, 4), "1023|Ben Garcia|<null>|JP")
	d.equal("unchanged column", results.rows.Table.CellAt(0, 0).Fill, fyne.ThemeColorName(""))
	d.equal("changed column", results.rows.Table.CellAt(0, 3).Fill, theme.Changed)
	e.Canvas.Select(graph.Selection{Hops: e.Doc.HopsTo(d.pick("Write bad dates"))})
	d.equal("rows of the error hop", results.rows.Table.RowCount(), 7)

	d.command("History")
	d.Until(func() bool { return len(results.history.Items()) == 1 })
	d.command("Replay…")
	d.Until(func() bool { return d.dialog() != nil })
	d.click("Run")
	d.Until(func() bool { return !e.run.replayDate.IsZero() && len(results.history.Items()) == 2 })
	d.equal("replay date", results.history.Items()[0].Replayed.Equal(results.history.Items()[1].Started), true)
}

func TestAPreviewWritesNothingAndGetsMoreRows(t *testing.T) {
	d := newDesigner(t, "five-million-rows.ktr", "sales-report.ktr")
	d.Press(fyne.KeyF10)
	d.finish()
	d.equal("previewed", d.e().results.rows.Caption(), "Write report  ·  16 rows")
	if _, err := os.Stat(d.path("output")); err == nil {
		t.Error("the preview wrote a file")
	}
	d.command("Next tab")
	d.pick("Number them")
	d.Press(fyne.KeyF10)
	d.click("Get more rows")
	d.finish()
	d.equal("last row", d.previewRow(9999, 1), "10000")
}

func TestADialogPreviewsWhatIsTypedInIt(t *testing.T) {
	d := newDesigner(t, "five-million-rows.ktr")
	d.e().EditNode(d.pick("Make orders"))
	d.Press(fyne.KeyTab)
	d.Shortcut(new(fyne.ShortcutSelectAll))
	d.Type("7")
	d.click("Preview")
	d.Until(func() bool { return d.dialog().Title() == "Preview" })
	d.equal("rows", uitest.Find[*widgets.Table](d.UI)[0].RowCount(), 7)
	d.equal("document changed", d.e().Doc.Dirty(), false)
}

func TestPauseSniffAndStop(t *testing.T) {
	d := newDesigner(t, "five-million-rows.ktr")
	d.Press(fyne.KeyF9)
	d.must(uitest.Find[*widgets.Grid[assignment]](d.UI)[0].SetCell(0, 2, "900000000000"))
	d.Press(fyne.KeyReturn)
	d.Until(func() bool { return d.e().run.status == execution.Running })
	d.pick("Small orders")
	d.command("Input rows")
	d.Until(func() bool { return uitest.Find[*widgets.Table](d.UI)[0].RowCount() > 0 })
	d.Press(fyne.KeyEscape)
	d.command("Pause")
	d.equal("status", d.e().run.status, execution.Paused)
	d.Press(fyne.KeyF9)
	d.equal("status", d.e().run.status, execution.Running)
	d.command("Stop")
	d.finish()
	d.equal("status", d.e().run.status, execution.Stopped)
}

func TestAnErrorInTheLogLeadsToItsStep(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.must(os.Remove(d.path("products.csv")))
	d.run()
	e := d.e()
	d.equal("log in view", e.results.showing(e.results.logPage), true)
	lines, _ := e.run.handle.Log(0)
	e.results.log.OnTapped(lines[slices.IndexFunc(lines, func(line logs.Line) bool { return line.Level == logs.Error })])
	d.equal("selected", e.Node().Name(), "Read products")
	d.equal("tooltip", strings.Contains(e.run.errors[e.Node()], "products.csv"), true)
}

func TestDebuggingPausesAtEachRowThatMeetsTheCondition(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	e := d.e()
	e.breakpoints[d.pick("Read orders")] = probe.Breakpoint{Rows: 5, Condition: condition.Condition{
		Left: "order_id", Function: condition.GreaterEqual, Constant: []condition.Constant{{Type: value.Integer, Text: "5100"}},
	}}
	d.command("Debug…")
	d.Press(fyne.KeyReturn)
	d.Until(func() bool { return e.run.paused != nil && e.run.status == execution.Paused })
	d.equal("rows up to the pause", d.previewRow(0, 1)+" "+d.previewRow(4, 1), "5096 5100")
	d.click("Get more rows")
	d.Until(func() bool { return e.run.paused != nil })
	d.equal("next pause", d.previewRow(0, 1), "5101")
	d.click("Resume to the end")
	d.finish()
	d.equal("status", e.run.status, execution.Finished)
	d.equal("written", d.read("output/sales-report.csv"), "")
}

func entriesRun(list *panels.List[job.EntryResult]) string {
	return strings.Join(mapped(list.Items(), func(r job.EntryResult) string { return r.Entry.Name }), ", ")
}

func TestAJobPausesBeforeAnEntry(t *testing.T) {
	d := newDesigner(t, "daily-load.kjb")
	d.pick("Report on sales")
	d.command("Debug…")
	d.Press(fyne.KeyReturn)
	d.Until(func() bool { return d.e().run.paused != nil && len(d.e().results.entries.Items()) == 2 })
	d.equal("written early", d.read("output/sales-report.csv"), "")
	d.click("Resume to the end")
	d.finish()
	d.equal("entries", entriesRun(d.e().results.entries), "Start, Clean customers, Report on sales, Say where, Success")
}

func TestAFailedJobResumesWithTheFixThatIsOpen(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr", "daily-load.kjb")
	d.must(os.Rename(d.path("orders.csv"), d.path("moved.csv")))
	d.run()
	d.equal("entries", entriesRun(d.e().results.entries), "Start, Clean customers, Report on sales, Give up")
	d.equal("tooltip", strings.Contains(d.e().run.errors[d.pick("Report on sales")], "orders.csv"), true)
	d.Press(fyne.KeyF12)
	d.Until(d.e().Window.when((*Editor).isTrans))
	d.set("Read orders", "FileName", d.path("moved.csv"))
	d.command("Next tab")
	d.click("Resume")
	d.finish()
	d.equal("entries", entriesRun(d.e().results.entries), "Report on sales, Say where, Success")
}

func TestF9CanSkipTheRunOptions(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.Press(fyne.KeyF9)
	boxes := uitest.Find[*widgets.Check](d.UI)
	boxes[len(boxes)-1].SetChecked(false)
	d.click("Run")
	d.finish()
	d.w.focusEditor()
	d.Press(fyne.KeyF9)
	d.equal("running", d.e().running(), true)
	d.finish()
	d.Press(fyne.KeyF8)
	d.equal("dialog", d.dialog().Title(), "Run options")
}
