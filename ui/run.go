package ui

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/delegates"
	"spoon/engine/execution"
	"spoon/engine/host"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/value"
	"spoon/graph"
	"spoon/ui/language"
	"spoon/ui/panels"
	"spoon/ui/probe"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

func init() { commandTables = append(commandTables, runCommands) }

func runCommands(w *Window) []Command {
	idle, running := func(e *Editor) bool { return !e.running() }, (*Editor).running
	status := func(want execution.Status) func(*Editor) bool {
		return func(e *Editor) bool { return e.running() && e.run.status == want }
	}
	return []Command{
		{Label: lang.L("Run…"), Menu: ActionMenu, Group: 1, Keys: keys(0, fyne.KeyF9), Icon: fynetheme.MediaPlayIcon(), Toolbar: runButton,
			Enabled: w.when(idle), Run: w.editing((*Editor).runAsUsual)},
		{Label: lang.L("Run options…"), Menu: ActionMenu, Group: 1, Keys: keys(0, fyne.KeyF8), Enabled: w.when(idle), Run: func() { w.Editor().askToRun(w.Editor().options.once(nil)) }},
		{Label: lang.L("Run with the last options"), Menu: ActionMenu, Group: 1, Keys: keys(ctrl, fyne.KeyF9), Enabled: w.when(idle), Run: func() { w.Editor().start(w.Editor().options.once(nil)) }},
		{Label: lang.L("Run from this entry…"), On: OnEntry, Group: 60, Enabled: w.when(idle, (*Editor).isJob, (*Editor).hasNode), Run: func() {
			e := w.Editor()
			e.askToRun(e.options.once(func(r *request) { r.startEntry = job.Ref{Name: e.Node().Name(), Nr: e.Node().Nr()} }))
		}},
		{Label: lang.L("Resume the failed run"), Menu: ActionMenu, Group: 1, Enabled: w.when(idle, (*Editor).isJob), Run: w.editing((*Editor).resumeFailed)},
		{Label: lang.L("Replay…"), Menu: ActionMenu, Group: 1, Keys: keys(shift, fyne.KeyF11), Icon: fynetheme.MediaReplayIcon(), Toolbar: 43, Enabled: w.when(idle), Run: w.editing((*Editor).replayLatest)},
		{Label: lang.L("Pause"), Menu: ActionMenu, Group: 2, Icon: fynetheme.MediaPauseIcon(), Toolbar: 32, Enabled: w.when(status(execution.Running)), Run: func() { w.Editor().run.control(execution.Handle.Pause) }},
		{Label: lang.L("Resume"), Menu: ActionMenu, Group: 2, Keys: keys(0, fyne.KeyF9), Icon: fynetheme.MediaSkipNextIcon(), Toolbar: 33, Enabled: w.when(status(execution.Paused)), Run: func() { w.Editor().run.resume() }},
		{Label: lang.L("Stop"), Menu: ActionMenu, Group: 2, Keys: keys(shift, fyne.KeyF9), Icon: fynetheme.MediaStopIcon(), Toolbar: 34, Enabled: w.when(running), Run: func() { w.Editor().run.stop() }},
		{Label: lang.L("Stop the input only"), Menu: ActionMenu, Group: 2, Icon: safeStopIcon(), Toolbar: 35, Enabled: w.when(running), Run: func() { w.Editor().run.safeStop() }},
		{Label: lang.L("Verify"), Menu: ActionMenu, Group: 70, Keys: keys(0, fyne.KeyF11, Key{0, fyne.KeyF7}, Key{ctrl | shift, fyne.KeyE}), Icon: fynetheme.ConfirmIcon(), Toolbar: 44, Enabled: w.when(), Run: func() { w.Editor().verify(nil) }},
		{Label: lang.L("Verify the selected steps"), Menu: ActionMenu, On: OnStep, Group: 70, Enabled: w.when((*Editor).isTrans, (*Editor).hasNodes),
			Run: w.editing(func(e *Editor) { e.verify(slices.Clone(e.Canvas.Selection().Nodes)) })},
		{Label: lang.L("Verify, asking the databases"), Menu: ActionMenu, Group: 70, Keys: keys(ctrl, fyne.KeyF11), Enabled: w.when((*Editor).isTrans), Run: w.editing((*Editor).verifyLive)},
		{Label: lang.L("Clear the results"), Menu: ActionMenu, Group: 70, Enabled: w.when(idle, func(e *Editor) bool { return e.run != nil }), Run: w.editing((*Editor).clearRun)},
	}
}

const sampleRows = 1000

// The window looks at a run often at first, and then seldom, since drawing takes processor time from it.
const quickestTick, slowestTick = 250 * time.Millisecond, time.Second

// request is one run that the user asks for.
type request struct {
	runOptions
	replayDate time.Time
	startEntry job.Ref
	resumes    bool

	preview []string // the steps, for a preview or debug run
	rows    int
	effects bool
	debug   bool
}

// run is the latest run of an editor's document.
type run struct {
	e *Editor
	request
	handle execution.Handle // nil until it has started
	ctx    context.Context
	cancel context.CancelFunc
	scope  *host.Scope // with a copy of the document as it ran
	env    *value.Env
	hops   *probe.Hops

	debugger *probe.Debugger
	paused   *probe.Break

	status  execution.Status
	started time.Time
	elapsed time.Duration
	nextLog int
	errors  map[*graph.Node]string // the first that each node logged
	meter   meter
}

func (e *Editor) running() bool { return e.run != nil && !e.run.status.Ended() }

// configuration is what the document's runs, dialogs and checks have in common.
func (e *Editor) configuration() execution.Configuration {
	variables := maps.Clone(e.Window.variables)
	maps.Copy(variables, e.options.variables)
	return execution.Configuration{
		Repository: e.Window.Repository, Parameters: e.options.parameters, Variables: variables, Arguments: e.options.arguments, LogLevel: e.options.level,
	}
}

// unsaved gives a run the documents that it calls as they are in their tabs.
type unsaved struct {
	docs map[string]*graph.Document
	execution.Repository
}

func (u unsaved) Load(ref host.Reference) (*graph.Document, error) {
	if doc := u.docs[workspace.FullName(ref.Filename)]; doc != nil {
		return doc, nil
	}
	doc, err := u.Repository.Load(ref)
	if err != nil {
		return nil, err
	}
	return cmp.Or(u.docs[doc.Filename()], doc), nil
}

func (w *Window) withUnsaved() execution.Repository {
	docs := map[string]*graph.Document{}
	for _, e := range w.dirty() {
		if e.Doc.Filename() != "" {
			docs[e.Doc.Filename()] = e.Doc.Clone()
		}
	}
	if len(docs) == 0 {
		return w.Repository
	}
	return unsaved{docs, cmp.Or[execution.Repository](w.Repository, execution.NoRepository{})}
}

// start runs the document as it is now, saved or not.
func (e *Editor) start(asked request) {
	if e.running() {
		e.Window.Notify(lang.L("Stop the run first."))
		return
	}
	e.options = asked.runOptions
	e.clearRun()
	r := &run{e: e, request: asked, status: execution.Initializing, started: time.Now(), errors: map[*graph.Node]string{}}
	r.ctx, r.cancel = context.WithCancel(e.ctx)
	r.scope = e.scopeOf(e.Doc.Clone())
	r.env = r.scope.Values
	r.rows, r.hops, e.run = cmp.Or(r.rows, sampleRows), &probe.Hops{Keep: sampleRows}, r
	launch, w, filename, sharedSaved := r.launcher(), e.Window, e.Doc.Filename(), e.Window.sharedSaved
	e.results.show(r.firstPage())
	w.Update()
	w.working.Add(1)
	w.Background(func(context.Context) (func(), error) {
		defer w.working.Done()
		defer r.cancel()
		<-sharedSaved
		handle, err := launch()
		if err != nil {
			return func() { r.refused(err) }, nil
		}
		e.do(func() { r.launched(handle) })
		outcome, _ := handle.Wait() // the log has the error
		started, elapsed := r.timing(handle)
		err = r.record(filename, handle, outcome, started, elapsed)
		return func() { r.ended(handle, outcome, elapsed, err) }, nil
	})
}

func (r *run) firstPage() *page {
	switch results := r.e.results; {
	case r.preview != nil:
		return results.rowsPage
	case results.dock.Folded(), slices.Index(results.pages, results.current) >= slices.Index(results.pages, results.problemsPage): // these say nothing of a run
		return results.metricsPage
	default:
		return results.current
	}
}

// launcher gives the function that starts the run off the UI goroutine.
func (r *run) launcher() func() (execution.Handle, error) {
	doc, config := r.e.Doc.Clone(), r.e.configuration()
	config.Repository, config.ReplayDate, config.MaxLogLines = r.e.Window.withUnsaved(), r.replayDate, panels.LogLines
	if r.debug {
		r.debugger = r.newDebugger()
	} else if r.preview == nil {
		if config.Target = r.target.Target; r.optionOff && r.target.Option != "" {
			config.Target = r.target.Without
		}
	}
	if r.e.isJob() {
		config := execution.JobConfiguration{Configuration: config, StartEntry: r.startEntry, Resumable: true, Resume: r.resumes}
		if r.debug {
			config.BeforeEntry = r.debugger.BeforeEntry
		}
		return func() (execution.Handle, error) { return delegates.ExecuteJob(r.ctx, doc, config) }
	}
	trans := execution.TransConfiguration{
		Configuration: config, SafeMode: r.safeMode, KeepRows: r.rows, Preview: r.preview, PreviewEffects: r.effects, HopTap: r.hops.Tap,
	}
	if r.debug {
		trans.KeepRows, trans.Tap = 0, r.debugger.Tap
	}
	return func() (execution.Handle, error) { return delegates.ExecuteTransformation(r.ctx, doc, trans) }
}

func (e *Editor) clearRun() {
	e.run = nil
	e.runBanner.hide()
	e.results.log.Clear()
	if e.isTrans() {
		e.results.steps.Show(nil)
		e.results.performance.Clear()
		e.results.performance.Draw()
		e.showSelectedRows()
	} else {
		e.results.entries.Show(nil)
	}
	e.showTimeline()
	e.showMarks()
}

func (r *run) launched(handle execution.Handle) {
	if r.handle = handle; r.paused != nil {
		handle.Pause()
	}
	r.tick()
}

// tick asks for the next only when this one is drawn, so a busy window is never flooded.
func (r *run) tick() {
	if r.e.run != r || r.status.Ended() {
		return
	}
	if status := r.handle.Status(); !status.Ended() {
		r.status = status
		_, r.elapsed = r.timing(r.handle)
		r.show()
		time.AfterFunc(min(max(2*r.elapsed, quickestTick), slowestTick), func() { r.e.do(r.tick) })
	}
}

func (r *run) show() {
	e, results := r.e, r.e.results
	lines, next := r.handle.Log(r.nextLog)
	if r.nextLog = next; len(lines) > 0 {
		results.log.Append(lines...)
	}
	if e.isJob() {
		results.entries.Show(r.handle.EntryResults())
	} else {
		metrics := r.handle.StepMetrics()
		results.steps.Show(metrics)
		r.meter.measure(metrics)
		if results.performance.Add(r.elapsed, metrics); results.showing(results.performancePage) {
			results.performance.Draw()
		}
		e.showSelectedRows()
	}
	r.noteErrors(lines)
	e.showTimeline()
	e.showMarks()
	e.Window.Update()
}

func (r *run) refused(err error) {
	r.status = execution.FinishedWithErrors
	r.e.results.log.Append(logs.Line{Time: time.Now(), Level: logs.Error, Subject: r.e.Doc.Name(), Message: err.Error()})
	r.e.results.show(r.e.results.logPage)
	r.e.Window.Update()
}

func (r *run) ended(handle execution.Handle, outcome result.Result, elapsed time.Duration, unrecorded error) {
	e := r.e
	if e.ctx.Err() != nil {
		return
	}
	if id := leftRun(handle); id != "" {
		e.showLeft(id)
		return
	}
	r.handle, r.status, r.elapsed, r.paused = handle, execution.StatusOf(outcome), elapsed, nil
	e.runBanner.hide()
	if r.show(); e.isTrans() {
		e.learnFrom(r)
		r.keepPreview()
	}
	if unrecorded != nil {
		e.Window.Notify(lang.L("The run is missing from the history:") + " " + language.Error(unrecorded))
	}
	if r.status == execution.FinishedWithErrors || r.status == execution.StoppedWithErrors {
		e.results.show(e.results.logPage)
		if e.isJob() && e.Doc.Filename() != "" && (r.target.Target == nil || e.onCluster()) {
			e.runBanner.show(lang.L("The job failed. When the cause is fixed, it can go on from where it was."),
				widgets.NewButton(lang.L("Resume"), e.resumeFailed), widgets.NewButton(lang.L("Dismiss"), e.runBanner.hide))
		}
	} else if e.results.showing(e.results.historyPage) {
		e.loadHistory()
	}
}

// resumeFailed goes to the cluster after a run there, even one that was only attached to.
func (e *Editor) resumeFailed() {
	e.start(e.options.once(func(r *request) {
		if r.resumes = true; e.run != nil && e.onCluster() {
			r.target = clustered()
		}
	}))
}

func (r *run) control(do func(execution.Handle)) {
	if r.handle != nil {
		if do(r.handle); !r.handle.Status().Ended() {
			r.status = r.handle.Status()
		}
	}
}

func (r *run) stop() {
	r.control(execution.Handle.Stop)
	r.cancel()
}

func (r *run) safeStop() {
	r.control(execution.Handle.SafeStop)
	r.runToEnd()
}

// summary is the run in a few words, and their colour.
func (r *run) summary() (string, fyne.ThemeColorName) {
	text := lang.L(string(r.status)) + "  ·  " + panels.Duration(r.elapsed)
	if r.preview != nil && !r.debug {
		text = lang.L("Preview") + ": " + text
	}
	return text, panels.StatusColor(r.status)
}
