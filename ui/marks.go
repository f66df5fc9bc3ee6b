package ui

import (
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"spoon/engine/catalog"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/canvas"
	"spoon/ui/language"
	"spoon/ui/probe"
)

// speakerOf finds the step or entry that logged a line, or gives nil. A step's subject ends in its copy's number.
// What a job's transformations and inner jobs log belongs to the entry that was running.
func (e *Editor) speakerOf(line logs.Line) *graph.Node {
	if dot := strings.LastIndexByte(line.Subject, '.'); dot > 0 && e.isTrans() {
		if _, err := strconv.Atoi(line.Subject[dot+1:]); err == nil {
			return e.Doc.Node(line.Subject[:dot])
		}
	}
	node := e.Doc.Node(line.Subject)
	if node != nil || e.isTrans() {
		return node
	}
	for _, run := range e.results.entries.Items() {
		// Of entries that ran side by side, an error is likelier to be from one that failed.
		during := run.Depth == 0 && !line.Time.Before(run.Started) && (run.Running() || !line.Time.After(run.Ended))
		if during && (node == nil || !run.Result.OK) {
			node = e.Doc.NodeCopy(run.Entry.Name, run.Entry.Nr)
		}
	}
	return node
}

func (r *run) noteErrors(lines []logs.Line) {
	for _, line := range lines {
		if line.Level != logs.Error {
			continue
		}
		if node := r.e.speakerOf(line); node != nil && r.errors[node] == "" {
			r.errors[node] = language.Logged(line)
		}
	}
}

// meter follows the rows on the hops, and finds the step that holds the others up.
type meter struct {
	readings   map[sender]reading
	flows      map[probe.Hop]canvas.Flow
	waits      map[string]int // at how many looks each step had the longest queue
	bottleneck string
}

type sender struct {
	probe.Hop
	copyNr int
}

// reading has the step's own time, since a run elsewhere reports less often than the window looks.
type reading struct {
	canvas.Flow
	at time.Duration
}

func (m *meter) measure(metrics []step.Metrics) {
	if m.waits == nil {
		m.waits, m.readings = map[string]int{}, map[sender]reading{}
	}
	m.flows = map[probe.Hop]canvas.Flow{}
	slowest, longest := "", row.BatchSize
	for _, copied := range metrics {
		for to, rows := range copied.Sent {
			from := sender{probe.Hop{From: copied.Step, To: to}, copied.Copy}
			last, flow := m.readings[from], m.flows[from.Hop]
			if passed := copied.Elapsed - last.at; passed != 0 {
				last = reading{canvas.Flow{Rows: rows, PerSecond: max(0, float64(rows-last.Rows)/passed.Seconds())}, copied.Elapsed}
			}
			if flow.Rows += rows; copied.Status == step.StatusRunning {
				flow.PerSecond += last.PerSecond
			}
			m.readings[from], m.flows[from.Hop] = last, flow
		}
		if queue := copied.QueuedIn - copied.QueuedOut; copied.Status == step.StatusRunning && queue > longest {
			slowest, longest = copied.Step, queue
		}
	}
	// One look says little: queues come and go with the scheduler.
	const enough = 3
	if m.waits[slowest]++; slowest != "" && m.waits[slowest] >= enough && (m.bottleneck == "" || m.waits[slowest] > m.waits[m.bottleneck]) {
		m.bottleneck = slowest
	}
}

// showMarks puts the breakpoints, and the state of the latest run, on the canvas.
func (e *Editor) showMarks() {
	statuses, flows := map[*graph.Node]canvas.Status{}, map[*graph.Hop]canvas.Flow{}
	if r := e.run; r != nil && e.isJob() {
		r.markNodes(nil, e.results.entries.Items(), statuses)
	} else if r != nil {
		r.markNodes(e.results.steps.Items(), nil, statuses)
		for _, hop := range e.Doc.Hops() {
			if flow, ok := r.meter.flows[hopOf(hop)]; ok {
				flows[hop] = flow
			}
		}
	}
	for node := range e.breakpoints {
		if statuses[node].State == scene.Idle || e.run != nil && e.run.paused != nil && e.run.paused.Node == node.Name() {
			statuses[node] = canvas.Status{State: scene.Paused, Message: lang.L("Debugging pauses here.")}
		}
	}
	e.Canvas.ShowRun(statuses, flows)
}

func hopOf(hop *graph.Hop) probe.Hop { return probe.Hop{From: hop.From().Name(), To: hop.To().Name()} }

func (r *run) markNodes(steps []step.Metrics, entries []job.EntryResult, statuses map[*graph.Node]canvas.Status) {
	for node, state := range catalog.States(r.e.Doc, steps, entries) {
		status := canvas.Status{State: state, Bottleneck: node.Name() == r.meter.bottleneck && !r.debug}
		if state == scene.Failed || steps != nil {
			status.Message = r.errors[node]
		}
		statuses[node] = status
	}
}
