package servers

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/carte/client"
	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/step"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/language"
	"spoon/ui/panels"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

const (
	listInterval = time.Second
	showInterval = 250 * time.Millisecond
)

// Monitor lists a server's runs, and shows the log and metrics of the chosen one.
type Monitor struct {
	View fyne.CanvasObject

	runs *panels.List[message.Run]
	log  *panels.Log

	client     *client.Client
	canvas     fyne.Canvas
	background Background
	ctx        context.Context
	cancel     context.CancelFunc

	state                      *widgets.Caption
	start, pause, stop, remove *widgets.Button
	steps                      *panels.List[step.Metrics]
	entries                    *panels.List[job.EntryResult]
	metrics                    *fyne.Container

	chosen  message.Run
	watched *client.Run
	detach  context.CancelFunc
	nextLog int
}

// NewMonitor keeps asking the server until it is closed.
func NewMonitor(canvas fyne.Canvas, c *client.Client, background Background) *Monitor {
	m := &Monitor{
		client: c, canvas: canvas, background: background, detach: func() {}, state: widgets.NewCaption(lang.L("Connecting…"), theme.Muted),
		runs: newRunList(), log: panels.NewLog(), steps: panels.NewStepMetrics(), entries: panels.NewJobMetrics(),
	}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.runs.OnSelect, m.metrics = m.choose, container.NewStack(m.steps.Table)
	m.start = m.button(lang.L("Start"), func(name string) string { return lang.L("Run {{.Name}} on the server?", named(name)) }, c.Start)
	m.pause = m.button(lang.L("Pause"), nil, c.TogglePause)
	m.stop = m.button(lang.L("Stop"), func(name string) string { return lang.L("Stop {{.Name}}?", named(name)) },
		func(ctx context.Context, id client.RunID) error { return c.Stop(ctx, id, false) })
	m.remove = m.button(lang.L("Remove"), nil, c.Remove)
	browse := widgets.NewButton(lang.L("Open in the browser"), func() {
		if page, err := url.Parse(c.PageURL()); err == nil {
			_ = fyne.CurrentApp().OpenURL(page) // without a browser there is nothing to do
		}
	})
	bar := widgets.Border(nil, nil, container.NewHBox(m.start, m.pause, m.stop, m.remove), browse, widgets.Inset(0, 8, m.state))
	pages := widgets.NewPages([]string{lang.L("Logging"), lang.L("Metrics")}, m.log.View, m.metrics)
	m.View = widgets.Flush(widgets.Inset(4, 6, bar), nil, widgets.NewDock(m.runs.Table, pages.View, true, new(float32(340))).View)
	m.enableButtons()
	m.list(0)
	m.follow()
	return m
}

// Close ends the watching, and leaves the runs alone.
func (m *Monitor) Close() {
	m.cancel()
	_ = m.client.Close()
}

func newRunList() *panels.List[message.Run] {
	return panels.NewList(lang.L("The server lists no runs."),
		panels.TextColumn(lang.L("Name"), 180, func(r message.Run) string { return r.Name }),
		panels.TextColumn(lang.L("Kind"), 110, func(r message.Run) string {
			return map[graph.Kind]string{graph.Job: lang.L("Job"), graph.Transformation: lang.L("Transformation")}[r.Kind]
		}),
		panels.Column[message.Run]{Heading: widgets.Heading{Title: lang.L("Status"), Least: 150}, Cell: func(r message.Run) widgets.Cell {
			if r.Queued {
				return widgets.Cell{Text: lang.L("Queued"), Color: theme.Muted}
			}
			return widgets.Cell{Text: forms.Translate(string(r.Status)), Color: panels.StatusColor(r.Status), Tip: language.Message(r.Error)}
		}},
		panels.TextColumn(lang.L("Since"), 140, func(r message.Run) string { return r.Logged.Local().Format("2006/01/02 15:04:05") }),
		panels.TextColumn(lang.L("Time"), 70, func(r message.Run) string {
			if r.Started.IsZero() {
				return ""
			}
			return panels.Duration(cmp.Or(r.Ended, r.Time).Sub(r.Started))
		}),
		panels.TextColumn(lang.L("Id"), 270, func(r message.Run) string { return r.ID }),
	)
}

func describe(o message.Overview) string {
	return forms.Translate(o.Status) + "  ·  " + lang.L("up for {{.Time}}, with {{.Memory}} MiB in use on {{.Cores}} cores", map[string]string{
		"Time": panels.Duration(time.Duration(o.UpMillis) * time.Millisecond), "Memory": panels.Count(int64(o.MemoryTotal-o.MemoryFree) >> 20), "Cores": panels.Count(o.Cores),
	})
}

// after does work once a time has passed, and what that returns on the UI goroutine, unless the monitor is closed.
func (m *Monitor) after(wait time.Duration, work func() func()) {
	m.background(func(context.Context) (func(), error) {
		select {
		case <-m.ctx.Done():
			return nil, nil
		case <-time.After(wait):
		}
		then := work()
		return func() {
			if m.ctx.Err() == nil {
				then()
			}
		}, nil
	})
}

func (m *Monitor) list(wait time.Duration) {
	m.after(wait, func() func() {
		overview, err := m.client.Overview(m.ctx)
		return func() {
			if refused, ok := errors.AsType[*client.Refusal](err); ok && refused.Status == http.StatusUnauthorized {
				m.state.Set(language.Error(err), theme.Failure) // asking again could lock the user out
				return
			}
			if m.list(listInterval); err != nil {
				m.state.Set(lang.L("No answer, so this is the last that was heard:")+" "+language.Error(err), theme.Failure)
				return
			}
			m.state.Set(describe(overview), theme.Muted)
			m.showRuns(overview.Runs)
		}
	})
}

// showRuns keeps the cursor on its run, wherever that has moved.
func (m *Monitor) showRuns(runs []message.Run) {
	at := max(slices.IndexFunc(runs, func(r message.Run) bool { return r.ID == m.chosen.ID }), 0)
	if m.runs.Show(runs); len(runs) == 0 {
		m.choose(message.Run{})
		return
	}
	if row, column := m.runs.Table.Current(); row != at {
		m.runs.Table.Select(at, max(column, 0))
	}
	m.choose(runs[at])
}

func (m *Monitor) choose(r message.Run) {
	before := m.chosen
	m.chosen = r
	m.enableButtons()
	if startedAgain := before.Status.Ended() && !before.Logged.Equal(r.Logged); r.ID == before.ID && !startedAgain {
		return
	}
	m.detach()
	m.watched, m.nextLog = nil, 0
	m.log.Clear()
	m.steps.Show(nil)
	m.entries.Show(nil)
	if r.ID == "" {
		return
	}
	widgets.Swap(m.metrics, map[graph.Kind]fyne.CanvasObject{graph.Job: m.entries.Table, graph.Transformation: m.steps.Table}[r.Kind])
	var ctx context.Context
	ctx, m.detach = context.WithCancel(m.ctx)
	m.watched = m.client.Attach(ctx, idOf(r), client.Watching{})
}

func idOf(r message.Run) client.RunID { return client.RunID{Kind: r.Kind, Name: r.Name, ID: r.ID} }

func (m *Monitor) follow() {
	m.after(showInterval, func() func() {
		return func() {
			if m.follow(); m.watched == nil {
				return
			}
			ended := m.watched.Status().Ended()
			lines, next := m.watched.Log(m.nextLog)
			if m.nextLog = next; len(lines) > 0 {
				m.log.Append(lines...)
			}
			m.steps.Show(m.watched.StepMetrics())
			if m.entries.Show(m.watched.EntryResults()); ended {
				m.watched = nil
			}
		}
	})
}

func (m *Monitor) enableButtons() {
	r := m.chosen
	idle := r.Status.Ended() || r.Status == execution.Waiting && !r.Queued
	for button, enabled := range map[*widgets.Button]bool{
		m.start: idle, m.remove: idle, m.stop: !idle && r.ID != "", m.pause: r.Status == execution.Running || r.Status == execution.Paused,
	} {
		if enabled {
			button.Enable()
		} else {
			button.Disable()
		}
	}
	m.pause.SetText(map[bool]string{false: lang.L("Pause"), true: lang.L("Resume")}[r.Status == execution.Paused])
}

// button sends an order for the chosen run, after a question unless that is nil.
func (m *Monitor) button(label string, question func(name string) string, order func(context.Context, client.RunID) error) *widgets.Button {
	return widgets.NewButton(label, func() {
		id := idOf(m.chosen)
		send := func() { m.background(func(context.Context) (func(), error) { return nil, order(m.ctx, id) }) }
		if question == nil {
			send()
		} else {
			widgets.Ask(m.canvas, label, question(id.Name), widgets.Answer{Label: label, Action: send})
		}
	})
}
