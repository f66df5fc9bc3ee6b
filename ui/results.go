package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/step"
	"spoon/ui/panels"
	"spoon/ui/widgets"
)

// results are the panels below an editor's canvas. Folded, only their tabs show.
type results struct {
	dock    *widgets.Dock
	strip   *widgets.TabStrip
	body    *fyne.Container
	toggle  *widgets.Button
	pages   []*page
	current *page

	logPage, metricsPage, rowsPage, problemsPage, performancePage, timelinePage, historyPage *page

	log         *panels.Log
	steps       *panels.Steps
	entries     *panels.List[job.EntryResult]
	rows        *panels.Rows
	problems    *widgets.Outline
	performance *panels.Performance
	timeline    *widgets.Gantt
	history     *panels.History

	problemsBanner banner
}

type page struct {
	widgets.Tab
	view   fyne.CanvasObject
	shown  func()
	hidden func()
}

func newResults(e *Editor, drawing fyne.CanvasObject) *results {
	r := &results{strip: widgets.NewTabStrip(), body: container.NewStack(), log: panels.NewLog(), problems: widgets.NewOutline()}
	r.log.OnTapped = func(line logs.Line) { e.reveal(e.speakerOf(line)) }
	r.history = panels.NewHistory(e.showOldLog, e.replay)
	r.logPage = r.add(lang.L("Logging"), r.log.View)
	if e.isTrans() {
		r.steps, r.rows, r.performance = panels.NewSteps(e.isSelected), panels.NewRows(), panels.NewPerformance()
		r.steps.List.OnSelect = e.revealStep
		r.steps.List.OnOpen = func(step.Metrics) { r.show(r.rowsPage) }
		r.rows.OnField = e.traceShownField
		r.metricsPage = r.add(lang.L("Step metrics"), r.steps.View)
		r.rowsPage = r.add(lang.L("Preview data"), r.rows.View)
		r.performancePage = r.add(lang.L("Performance graph"), r.performance.View)
		r.rowsPage.shown, r.performancePage.shown = e.showSelectedRows, r.performance.Draw
	} else {
		r.entries = panels.NewJobMetrics()
		r.entries.OnSelect = e.revealEntry
		r.metricsPage = r.add(lang.L("Job metrics"), r.entries.Table)
	}
	r.timeline = panels.NewTimeline()
	r.timelinePage = r.add(lang.L("Metrics"), r.timeline)
	r.timelinePage.shown = e.showTimeline
	r.historyPage = r.add(lang.L("History"), r.history.View)
	r.historyPage.shown = e.loadHistory
	r.problemsBanner = newBanner(e)
	r.problemsPage = r.add(lang.L("Problems"), widgets.Flush(r.problemsBanner.view, nil, r.problems))
	r.problems.Placeholder = lang.L("No problems found.")

	r.toggle = widgets.NewIconButton(fynetheme.MenuDropUpIcon(), lang.L("Show or hide the results"), r.toggleFolded)
	r.strip.OnSelect = func(i int) { r.show(r.pages[i]); e.Window.focusEditor() }
	bar := widgets.Border(nil, nil, nil, widgets.Flush(nil, widgets.NewRule(), r.toggle), r.strip)
	r.dock = widgets.NewDock(drawing, widgets.Flush(bar, nil, r.body), true, &e.Window.state.Results)
	r.dock.OnUnfold = r.unfolded
	r.current = r.metricsPage
	r.fold()
	return r
}

func (e *Editor) isSelected(name string) bool {
	return slices.Contains(e.Canvas.Selection().Nodes, e.Doc.Node(name))
}

func (e *Editor) revealStep(m step.Metrics) { e.reveal(e.Doc.Node(m.Step)) }

func (e *Editor) revealEntry(run job.EntryResult) {
	if run.Depth == 0 {
		e.reveal(e.Doc.NodeCopy(run.Entry.Name, run.Entry.Nr))
	}
}

func (e *Editor) showTimeline() {
	switch r := e.results; {
	case !r.showing(r.timelinePage):
	case e.isJob():
		r.timeline.Plot(panels.EntryBars(r.entries.Items(), e.revealEntry))
	default:
		r.timeline.Plot(panels.StepBars(r.steps.Items(), e.revealStep))
	}
}

func (r *results) add(title string, view fyne.CanvasObject) *page {
	p := &page{Tab: widgets.Tab{Title: title}, view: view}
	r.pages = append(r.pages, p)
	return p
}

// showing reports whether a page is in view.
func (r *results) showing(p *page) bool { return p != nil && r.current == p && !r.dock.Folded() }

func (r *results) show(p *page) {
	if p != r.current && r.current.hidden != nil {
		r.current.hidden()
	}
	r.current = p
	r.dock.Unfold()
	r.unfolded()
}

func (r *results) unfolded() {
	if widgets.Swap(r.body, r.current.view); r.current.shown != nil {
		r.current.shown()
	}
	r.toggle.SetIcon(fynetheme.MenuDropDownIcon())
	r.updateTabs()
}

func (r *results) fold() {
	if r.current.hidden != nil {
		r.current.hidden()
	}
	r.body.Objects = nil
	r.dock.Fold(r.strip.MinSize().Height)
	r.toggle.SetIcon(fynetheme.MenuDropUpIcon())
	r.updateTabs()
}

func (r *results) toggleFolded() {
	if r.dock.Folded() {
		r.show(r.current)
	} else {
		r.fold()
	}
}

func (r *results) updateTabs() {
	tabs := make([]widgets.Tab, len(r.pages))
	for i, p := range r.pages {
		tabs[i] = p.Tab
	}
	r.strip.SetTabs(tabs, slices.IndexFunc(r.pages, r.showing))
}

// ShowPanel shows a panel below the canvas, in place of one with the same title. hidden, which may be nil, is called when it leaves the view.
func (e *Editor) ShowPanel(title string, view fyne.CanvasObject, hidden func()) {
	r := e.results
	at := slices.IndexFunc(r.pages, func(p *page) bool { return p.Title == title })
	if at < 0 {
		at = len(r.pages)
		r.add(title, nil)
	}
	r.pages[at].view, r.pages[at].hidden = view, hidden
	r.show(r.pages[at])
}
