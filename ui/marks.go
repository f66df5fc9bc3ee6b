package ui

import (
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/canvas"
	"spoon/ui/probe"
)

// speakerOf finds the step or entry that logged a line, or gives nil. A step's subject ends in its copy's number.
func speakerOf(doc *graph.Document, line logs.Line) *graph.Node {
	if dot := strings.LastIndexByte(line.Subject, '.'); dot > 0 && doc.Kind() == graph.Transformation {
		if _, err := strconv.Atoi(line.Subject[dot+1:]); err == nil {
			return doc.Node(line.Subject[:dot])
		}
	}
	return doc.Node(line.Subject)
}

func (r *run) noteErrors(lines []logs.Line) {
	for _, line := range lines {
		if line.Level != logs.Error {
			continue
		}
		if node := speakerOf(r.e.Doc, line); node != nil && r.errors[node] == "" {
			r.errors[node] = line.Message
		}
	}
}

// meter follows the rows on the hops, and finds the step that holds the others up.
type meter struct {
	at         time.Duration
	flows      map[probe.Hop]canvas.Flow
	waits      map[string]int // at how many looks each step had the longest queue
	bottleneck string
}

func (m *meter) measure(at time.Duration, metrics []step.Metrics) {
	flows, slowest, longest := map[probe.Hop]canvas.Flow{}, "", row.BatchSize
	for _, copied := range metrics {
		for to, rows := range copied.Sent {
			hop := probe.Hop{From: copied.Step, To: to}
			flow := flows[hop]
			if flow.Rows += rows; at > m.at && copied.Status == step.StatusRunning {
				flow.PerSecond = float64(flow.Rows-m.flows[hop].Rows) / (at - m.at).Seconds()
			}
			flows[hop] = flow
		}
		if queue := copied.QueuedIn - copied.QueuedOut; copied.Status == step.StatusRunning && queue > longest {
			slowest, longest = copied.Step, queue
		}
	}
	if m.at, m.flows = at, flows; m.waits == nil {
		m.waits = map[string]int{}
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
		r.markEntries(e.results.entries.Items(), statuses)
	} else if r != nil {
		r.markSteps(e.results.steps.Items(), statuses)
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

var stepStates = map[step.Status]scene.State{
	step.StatusInitializing: scene.Running, step.StatusRunning: scene.Running, step.StatusHalting: scene.Running,
	step.StatusPaused: scene.Paused, step.StatusFinished: scene.Done,
}

// markSteps shows a step as failed when one copy has, and else as running while one is.
func (r *run) markSteps(metrics []step.Metrics, statuses map[*graph.Node]canvas.Status) {
	for _, m := range metrics {
		node, state := r.e.Doc.Node(m.Step), stepStates[m.Status]
		if m.Errors > 0 {
			state = scene.Failed
		}
		if before := statuses[node].State; node != nil && (state == scene.Failed || before == scene.Idle || before == scene.Done) {
			statuses[node] = canvas.Status{State: state, Message: r.errors[node], Bottleneck: m.Step == r.meter.bottleneck && !r.debug}
		}
	}
}

func (r *run) markEntries(runs []job.EntryResult, statuses map[*graph.Node]canvas.Status) {
	for _, one := range runs {
		switch node := r.e.Doc.NodeCopy(one.Entry.Name, one.Entry.Nr); {
		case one.Depth > 0 || node == nil:
		case one.Running():
			statuses[node] = canvas.Status{State: scene.Running}
		case one.Result.OK:
			statuses[node] = canvas.Status{State: scene.Done}
		default:
			statuses[node] = canvas.Status{State: scene.Failed, Message: r.errors[node]}
		}
	}
}
