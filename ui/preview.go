package ui

import (
	"context"
	"errors"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/delegates"
	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/engine/execution"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/forms"
	"spoon/ui/language"
	"spoon/ui/panels"
	"spoon/ui/probe"
	"spoon/ui/widgets"
)

func init() { commandTables = append(commandTables, previewCommands, debugCommands) }

func previewCommands(w *Window) []Command {
	idle := func(e *Editor) bool { return !e.running() }
	sniff := func(label string, remote remoteSniff, picks func(*graph.Node, *graph.Hop) bool) Command {
		return Command{Label: label, On: OnStep, Submenu: lang.L("Sniff"), Group: 60, Run: func() { w.Editor().sniff(label, remote, picks) },
			Enabled: w.when((*Editor).isTrans, (*Editor).running, (*Editor).hasNode, func(e *Editor) bool { return e.run.target.Target == nil || remote != nil })}
	}
	return []Command{
		{Label: lang.L("Preview"), Menu: ActionMenu, On: OnStep, Group: 60, Keys: keys(0, fyne.KeyF10), Icon: fynetheme.VisibilityIcon(), Toolbar: 41,
			Enabled: w.when((*Editor).isTrans, idle), Run: func() { w.Editor().preview(sampleRows, false) }},
		{Label: lang.L("Preview, letting steps write…"), Menu: ActionMenu, Group: 60, Enabled: w.when((*Editor).isTrans, idle), Run: func() {
			widgets.Ask(w.Canvas(), lang.L("Preview"), lang.L("The steps up to the selected ones will write, send and delete as in a real run."),
				widgets.Answer{Label: lang.L("Preview"), Action: func() { w.Editor().preview(sampleRows, true) }})
		}},
		{Label: lang.L("Last preview"), Menu: ActionMenu, Group: 60, Enabled: w.when(func(e *Editor) bool { return e.lastPreview != nil }), Run: w.editing((*Editor).showLastPreview)},
		sniff(lang.L("Input rows"), sniffInput, func(n *graph.Node, h *graph.Hop) bool { return h.To() == n }),
		sniff(lang.L("Output rows"), execution.Handle.Sniff, func(n *graph.Node, h *graph.Hop) bool { return h.From() == n && !h.IsError() }),
		sniff(lang.L("Error rows"), nil, func(n *graph.Node, h *graph.Hop) bool { return h.From() == n && h.IsError() }),
	}
}

// preview runs what the selected steps depend on. With none selected it takes the last step.
func (e *Editor) preview(rows int, effects bool) {
	if hop := e.hop(); hop != nil && !e.hasNodes() {
		e.reveal(hop.To())
	}
	if !e.hasNodes() {
		for _, node := range slices.Backward(analysis.Running(e.Doc)) {
			if len(analysis.Downstream(node)) == 0 {
				e.reveal(node)
				break
			}
		}
	}
	if !e.hasNodes() {
		e.Window.Notify(lang.L("Add a step first."))
		return
	}
	steps := mapped(e.Canvas.Selection().Nodes, (*graph.Node).Name)
	e.start(e.options.once(func(r *request) { r.preview, r.rows, r.effects = steps, rows, effects }))
}

// keepPreview notes the rows of a preview or debug run that has ended.
func (r *run) keepPreview() {
	if len(r.preview) > 0 {
		r.e.lastPreview = mapped(r.preview, func(name string) panels.Sample {
			return panels.Sample{Title: name, Rows: r.rowsOf(r.scope.Doc.Node(name)), Env: r.env, Empty: lang.L("No rows.")}
		})
	}
}

func (e *Editor) showLastPreview() {
	view, samples := panels.NewRows(), e.lastPreview
	var choice []fyne.CanvasObject
	if len(samples) > 1 {
		steps := mapped(samples, func(s panels.Sample) string { return s.Title })
		list := widgets.NewSelect(steps, steps[0], func(i int) { view.Show(samples[i], choice...) })
		choice = append(choice, container.NewGridWrap(fyne.NewSize(240, list.MinSize().Height), list))
	}
	e.showRows(lang.L("Last preview"), view)
	view.Show(samples[0], choice...)
}

// shownRows tells the samples of the Preview data panel apart, so that it is redrawn only for another.
type shownRows struct {
	run   *run
	title string
	count int
	ended bool
	pause *probe.Break
}

// showSelectedRows shows the rows that the latest run sent from the selected step or along the selected hop.
func (e *Editor) showSelectedRows() {
	if !e.results.showing(e.results.rowsPage) {
		return
	}
	sample, node := e.selectedSample()
	now := shownRows{run: e.run, title: sample.Title, count: row.Count(sample.Rows), ended: !e.running()}
	if e.run != nil {
		now.pause = e.run.paused
	}
	if now == e.shownRows && sample.Title != "" {
		return
	}
	e.shownRows, e.shownStep = now, node
	var actions []fyne.CanvasObject
	switch {
	case e.running() || e.Node() == nil:
	case now.count == 0, sample.Omits():
		actions = append(actions, widgets.NewButton(lang.L("Preview"), func() { e.preview(sampleRows, false) }))
	case now.count >= e.run.rows:
		actions = append(actions, widgets.NewButton(lang.L("Get more rows"), func() { e.preview(10*now.count, false) }))
	}
	e.results.rows.Show(sample, actions...)
}

// selectedSample also gives the step that sent the rows.
func (e *Editor) selectedSample() (panels.Sample, *graph.Node) {
	sample, r := panels.Sample{Empty: lang.L("Select a step or a hop to see its rows.")}, e.run
	var node *graph.Node
	hop := e.hop()
	switch nodes := e.Canvas.Selection().Nodes; {
	case len(nodes) > 0:
		node, hop, sample.Title = nodes[0], nil, nodes[0].Name()
	case hop != nil:
		node, sample.Title = hop.From(), hopName(hop)
	default:
		return sample, nil
	}
	if sample.Empty = lang.L("No rows yet. Preview (F10) or run the transformation."); r == nil || r.handle == nil {
		return sample, node
	}
	if sample.Env = r.env; r.ran(node) {
		sample.Empty = lang.L("No rows.")
	}
	if r.preview == nil && r.target.Target != nil {
		sample.Empty = lang.L("This run's rows stay where it takes place. Preview (F10) runs on this machine.")
	}
	switch {
	case hop != nil:
		sample.Rows = r.hops.Rows(hopOf(hop))
	case r.paused != nil && r.paused.Node == node.Name():
		sample.Rows, sample.MarkLast = r.paused.Rows, r.paused.Met
		return sample, node
	default:
		sample.Rows = r.rowsOf(node)
	}
	for _, in := range e.Doc.HopsTo(node) {
		if sample.Input == nil && catalog.Look().Role(in) != scene.InfoRows {
			sample.Input = r.hops.Rows(hopOf(in))
		}
	}
	return sample, node
}

func (r *run) ran(node *graph.Node) bool {
	return r.status.Ended() && slices.Contains(mapped(r.e.results.steps.Items(), func(m step.Metrics) string { return m.Step }), node.Name())
}

// rowsOf falls back on a step's hops, which are all that a debug run keeps.
func (r *run) rowsOf(node *graph.Node) []*row.Batch {
	rows := r.handle.Rows(node.Name())
	for _, hop := range node.Document().HopsFrom(node) {
		if rows == nil && !hop.IsError() {
			rows = r.hops.Rows(hopOf(hop))
		}
	}
	return rows
}

// remoteSniff gets rows from a run elsewhere, whose hops cannot be tapped.
type remoteSniff func(h execution.Handle, ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error)

func sniffInput(h execution.Handle, ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error) { //nolint:revive // the shape of a method expression
	if sniffer, ok := h.(execution.InputSniffer); ok {
		return sniffer.SniffInput(ctx, step, copyNr, n)
	}
	return nil, errors.ErrUnsupported
}

// sniff shows the rows that pass some of the selected step's hops in the next moments.
func (e *Editor) sniff(title string, remote remoteSniff, picks func(*graph.Node, *graph.Hop) bool) {
	r, node, name, handle := e.run, e.Node(), e.Node().Name(), e.run.handle
	var hops []probe.Hop
	for _, hop := range e.Doc.Hops() {
		if picks(node, hop) {
			hops = append(hops, hopOf(hop))
		}
	}
	view := panels.NewRows()
	dialog := e.showRows(node.Name(), view)
	var again func()
	again = func() {
		dialog.Run(lang.L("Waiting for rows…"), func(context.Context) (func(), error) {
			ctx, cancel := context.WithTimeout(r.ctx, 3*time.Second)
			defer cancel()
			sample := panels.Sample{Title: title, Env: r.env, Empty: lang.L("No rows passed meanwhile.")}
			var err error
			if r.target.Target == nil {
				sample.Rows = r.hops.Sniff(ctx, hops...)
			} else if handle != nil {
				const remoteRows = 50 // Kettle's server answers only when it has them all
				sample.Rows, err = remote(handle, ctx, name, -1, remoteRows)
			}
			return func() { view.Show(sample, widgets.NewButton(lang.L("Sniff again"), again)) }, err
		})
	}
	again()
}

func (e *Editor) showRows(title string, view *panels.Rows) *widgets.Dialog {
	return widgets.ShowDialog(e.Window.Canvas(), widgets.DialogOptions{
		Title: title, Icon: fynetheme.VisibilityIcon(), Content: view.View, Focus: view.Table, Size: fyne.NewSize(900, 560),
	})
}

// previewAction is the Preview button of a step's dialog, which runs the settings as they stand there.
func (e *Editor) previewAction() forms.Action {
	base := e.configuration()
	base.OwnCopies = true
	return forms.Action{Label: lang.L("Preview"), Run: func(ctx context.Context, draft forms.Draft) (func(*forms.Form), error) {
		name := draft.Node.Name()
		handle, err := delegates.ExecuteTransformation(ctx, draft.Scope.Doc, execution.TransConfiguration{Configuration: base, KeepRows: sampleRows, Preview: []string{name}})
		if err != nil {
			return nil, err
		}
		outcome, _ := handle.Wait() // the log has the error
		if outcome.Errors > 0 {
			err = firstError(handle)
		}
		sample := panels.Sample{Title: name, Rows: handle.Rows(name), Env: draft.Scope.Values, Empty: lang.L("No rows.")}
		if err != nil && len(sample.Rows) == 0 {
			return nil, err
		}
		return func(*forms.Form) {
			view := panels.NewRows()
			e.showRows(lang.L("Preview"), view).SetError(err)
			view.Show(sample)
			e.lastPreview = []panels.Sample{sample}
		}, nil
	}}
}

func firstError(handle execution.Handle) error {
	lines, _ := handle.Log(0)
	if i := slices.IndexFunc(lines, func(line logs.Line) bool { return line.Level == logs.Error }); i >= 0 {
		return logs.Verbatim(lines[i].Subject + ": " + language.Logged(lines[i]))
	}
	return errors.New(lang.L("The preview failed."))
}
