package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/analysis"
	"spoon/engine/execution"
	"spoon/engine/row"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/language"
	"spoon/ui/probe"
	"spoon/ui/widgets"
)

func debugCommands(w *Window) []Command {
	hasOne := func(e *Editor) bool { _, ok := e.breakpoints[e.Node()]; return ok }
	return []Command{
		{Label: lang.L("Debug…"), Menu: ActionMenu, On: OnStep, Group: 60, Keys: keys(shift, fyne.KeyF10), Icon: debugIcon(), Toolbar: 42,
			Enabled: w.when(func(e *Editor) bool { return !e.running() }), Run: w.editing((*Editor).askToDebug)},
		{Label: lang.L("Breakpoint"), Menu: ActionMenu, On: OnNode, Group: 60, Keys: keys(ctrl, fyne.KeyB), Enabled: w.when((*Editor).hasNode), Checked: w.when(hasOne),
			Run: w.editing((*Editor).toggleBreakpoint)},
	}
}

func (e *Editor) toggleBreakpoint() {
	node := e.Node()
	if _, has := e.breakpoints[node]; has {
		delete(e.breakpoints, node)
	} else if e.isJob() {
		e.breakpoints[node] = probe.Breakpoint{}
	} else {
		e.editBreakpoint(node, "", func(bool) {})
	}
	e.showMarks()
}

// debugging is the dialog of a step's breakpoint.
type debugging struct {
	probe.Breakpoint
	Effects bool `path:"effects" label:"Let steps write, send and delete" help:"Otherwise those steps only pass their rows on."`
}

func (e *Editor) editBreakpoint(node *graph.Node, confirm string, then func(effects bool)) {
	point, has := e.breakpoints[node]
	if !has {
		point.Rows, point.Condition.Function, point.Condition.Operator = sampleRows, "=", "-"
	}
	name := node.Name()
	options := forms.Options{
		Title: lang.L("Breakpoint at {{.Name}}", named(name)), Icon: debugIcon(), Confirm: confirm, Scope: e.Scope(),
		Help: lang.L("The run pauses when the step is about to send a row that meets the condition, and shows the rows up to that one."),
		Fields: func(ctx context.Context, draft forms.Draft, _ string, live bool) (*row.Layout, error) {
			return layoutsOf(ctx, draft.Scope, live).Output(draft.Scope.Doc.Node(name))
		},
	}
	forms.Show(e.Window.Canvas(), &debugging{point, e.debugEffects}, options, func(d *debugging) error {
		e.breakpoints[node], e.debugEffects = d.Breakpoint, d.Effects
		e.showMarks()
		then(d.Effects)
		return nil
	})
}

func (e *Editor) askToDebug() {
	debug := func(effects bool) {
		e.start(e.options.once(func(r *request) {
			r.debug, r.effects, r.preview = true, effects, mapped(analysis.Running(e.Doc), (*graph.Node).Name)
		}))
	}
	switch node := e.Node(); {
	case node == nil && len(e.liveBreakpoints()) == 0:
		e.Window.Notify(lang.L("Select the step or job entry at which to pause."))
	case e.isJob():
		if node != nil {
			e.breakpoints[node] = probe.Breakpoint{}
			e.showMarks()
		}
		e.askToRun(e.options.once(func(r *request) { r.debug = true }))
	case node != nil:
		e.editBreakpoint(node, lang.L("Debug"), debug)
	default:
		debug(e.debugEffects)
	}
}

// liveBreakpoints leaves out those of deleted nodes, which an undo may bring back.
func (e *Editor) liveBreakpoints() map[string]probe.Breakpoint {
	points := map[string]probe.Breakpoint{}
	for _, node := range e.Doc.Nodes() {
		if point, ok := e.breakpoints[node]; ok {
			points[node.Name()] = point
		}
	}
	return points
}

func (r *run) newDebugger() *probe.Debugger {
	return probe.NewDebugger(r.ctx, r.env, r.e.liveBreakpoints(), func(at probe.Break) { r.e.do(func() { r.pauseAt(at) }) })
}

func (r *run) pauseAt(at probe.Break) {
	e := r.e
	if r.ctx.Err() != nil {
		return
	}
	r.paused = &at
	r.control(execution.Handle.Pause)
	text, more := lang.L("Paused at {{.Name}}.", named(at.Node)), lang.L("Get more rows")
	switch {
	case e.isJob():
		text, more = lang.L("Paused before {{.Name}}.", named(at.Node)), lang.L("Go to the next breakpoint")
	case at.Err != nil:
		text += " " + language.Error(at.Err)
	case at.Met:
		text += " " + lang.L("The last row meets the condition.")
	}
	e.runBanner.show(text, widgets.NewButton(more, r.resume), widgets.NewButton(lang.L("Resume to the end"), r.runToEnd), widgets.NewButton(lang.L("Stop"), r.stop))
	if e.reveal(e.Doc.Node(at.Node)); e.isTrans() {
		e.results.show(e.results.rowsPage)
	}
	if r.handle != nil {
		r.show()
	}
	e.showMarks()
	e.Window.Update()
}

// resume goes on to the next breakpoint.
func (r *run) resume() {
	r.control(execution.Handle.Resume)
	if at := r.paused; at != nil {
		r.paused = nil
		r.e.runBanner.hide()
		at.Continue()
	}
}

func (r *run) runToEnd() {
	if r.debugger != nil {
		r.debugger.Disarm()
		r.resume()
	}
}
