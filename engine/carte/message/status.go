package message

import (
	"encoding/xml"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/step"
	"spoon/graph"
)

// Run is a run at one moment. As JSON it says all that a local run's handle does; Kettle's XML says a part of it.
type Run struct {
	Kind     graph.Kind
	ID, Name string
	Status   execution.Status
	Queued   bool   // it waits for another run to end
	Error    string // the first that was logged
	Time     time.Time
	Started  time.Time `json:",omitzero"`
	Ended    time.Time `json:",omitzero"`
	Logged   time.Time // when it was added, started or ended, whichever was last

	FirstLine, NextLine int
	Lines               []logs.Line
	Steps               []step.Metrics
	Entries             []job.EntryResult
	Result              *job.Carried           `json:",omitempty"` // once it has ended
	Kept                map[string]job.Carried `json:",omitempty"` // the steps' first rows
}

// TransStatus is a transformation's Run in Kettle's XML.
type TransStatus struct {
	XMLName   xml.Name         `xml:"transstatus"`
	Name      string           `xml:"transname"`
	ID        string           `xml:"id"`
	Status    execution.Status `xml:"status_desc"`
	Error     string           `xml:"error_desc"`
	Logged    Date             `xml:"log_date"`
	Paused    Flag             `xml:"paused"`
	Steps     []StepStatus     `xml:"stepstatuslist>stepstatus"`
	FirstLine int              `xml:"first_log_line_nr"`
	NextLine  int              `xml:"last_log_line_nr"`
	Result    *Result          `xml:"result"`
	Log       Log              `xml:"logging_string"`
}

// JobStatus is a job's Run in Kettle's XML.
type JobStatus struct {
	XMLName   xml.Name         `xml:"jobstatus"`
	Name      string           `xml:"jobname"`
	ID        string           `xml:"id"`
	Status    execution.Status `xml:"status_desc"`
	Error     string           `xml:"error_desc"`
	Logged    Date             `xml:"log_date"`
	Log       Log              `xml:"logging_string"`
	FirstLine int              `xml:"first_log_line_nr"`
	NextLine  int              `xml:"last_log_line_nr"`
	Result    *Result          `xml:"result"`
}

// StepStatus is a step copy's metrics in Kettle's XML.
type StepStatus struct {
	Name     string      `xml:"stepname"`
	Copy     int         `xml:"copy"`
	Read     int64       `xml:"linesRead"`
	Written  int64       `xml:"linesWritten"`
	Input    int64       `xml:"linesInput"`
	Output   int64       `xml:"linesOutput"`
	Updated  int64       `xml:"linesUpdated"`
	Rejected int64       `xml:"linesRejected"`
	Errors   int64       `xml:"errors"`
	Status   step.Status `xml:"statusDescription"`
	Seconds  float64     `xml:"seconds"`
	Speed    string      `xml:"speed"`
	Queues   string      `xml:"priority"` // the rows that wait before and after it
	Stopped  Flag        `xml:"stopped"`
	Paused   Flag        `xml:"paused"`
}

func stepStatusOf(m step.Metrics) StepStatus {
	l := m.Lines
	s := StepStatus{
		Name: m.Step, Copy: m.Copy, Read: l.Read, Written: l.Written, Input: l.Input, Output: l.Output, Updated: l.Updated,
		Rejected: l.Rejected, Errors: m.Errors, Status: m.Status, Seconds: float64(m.Elapsed.Milliseconds()/100) / 10, Speed: "-", Queues: "-",
		Stopped: m.Status == step.StatusStopped, Paused: m.Status == step.StatusPaused,
	}
	if m.Elapsed > 0 {
		s.Speed = " " + humanize.Comma(int64(m.Speed()))
	}
	if !m.Status.Ended() {
		s.Queues = fmt.Sprintf("   %d/%d", m.QueuedIn, m.QueuedOut)
	}
	return s
}

func (s StepStatus) metrics() step.Metrics {
	m := step.Metrics{
		Step: s.Name, Copy: s.Copy, Status: s.Status, Errors: s.Errors, Elapsed: time.Duration(s.Seconds * float64(time.Second)),
		Lines: result.Lines{Read: s.Read, Written: s.Written, Input: s.Input, Output: s.Output, Updated: s.Updated, Rejected: s.Rejected},
	}
	_, _ = fmt.Sscanf(s.Queues, "%d/%d", &m.QueuedIn, &m.QueuedOut) // a step that has ended has a dash
	return m
}

func (r Run) result() *Result {
	if r.Result == nil {
		return nil
	}
	m := ResultOf(r.Result.Result)
	m.LogChannel, m.Millis = r.ID, r.Ended.Sub(r.Started).Milliseconds()
	return m
}

// TransStatus writes a transformation's run.
func (r Run) TransStatus() TransStatus {
	s := TransStatus{
		Name: r.Name, ID: r.ID, Status: r.Status, Error: r.Error, Logged: Date(r.Logged), Paused: r.Status == execution.Paused,
		FirstLine: r.FirstLine, NextLine: r.NextLine, Result: r.result(), Log: r.Lines,
	}
	if r.Queued { // Kettle's job entry takes any status but this and Running for the end
		s.Status = execution.Initializing
	}
	for _, m := range r.Steps {
		s.Steps = append(s.Steps, stepStatusOf(m))
	}
	if s.Result == nil && len(r.Steps) > 0 { // Kettle's clients find one while it runs, too
		s.Result = &Result{OK: true, LogChannel: r.ID}
		for _, m := range r.Steps {
			s.Result.Errors += m.Errors
		}
	}
	return s
}

// JobStatus writes a job's run.
func (r Run) JobStatus() JobStatus {
	return JobStatus{
		Name: r.Name, ID: r.ID, Status: r.Status, Error: r.Error, Logged: Date(r.Logged),
		FirstLine: r.FirstLine, NextLine: r.NextLine, Result: r.result(), Log: r.Lines,
	}
}

// Run reads the status.
func (s TransStatus) Run() (Run, error) {
	r := Run{
		Kind: graph.Transformation, ID: s.ID, Name: s.Name, Status: s.Status, Error: s.Error, Logged: time.Time(s.Logged),
		FirstLine: s.FirstLine, NextLine: s.NextLine, Lines: s.Log,
	}
	for _, status := range s.Steps {
		r.Steps = append(r.Steps, status.metrics())
	}
	return r.endedWith(s.Result)
}

// Run reads the status.
func (s JobStatus) Run() (Run, error) {
	return Run{
		Kind: graph.Job, ID: s.ID, Name: s.Name, Status: s.Status, Error: s.Error, Logged: time.Time(s.Logged),
		FirstLine: s.FirstLine, NextLine: s.NextLine, Lines: s.Log,
	}.endedWith(s.Result)
}

// endedWith goes by the result, since Kettle calls a transformation that was stopped Finished.
// It also sends a result while one runs.
func (r Run) endedWith(m *Result) (Run, error) {
	if m == nil || !r.Status.Ended() {
		return r, nil
	}
	outcome, err := m.Parse()
	if r.Kind == graph.Transformation {
		outcome.Stopped = outcome.Stopped && outcome.Errors == 0 // a step that fails stops the others
		outcome.OK = outcome.Errors == 0 && !outcome.Stopped
	} else { // a job's result does not tell
		outcome.Stopped = r.Status == execution.Stopped || r.Status == execution.StoppedWithErrors
	}
	r.Status, r.Result = execution.StatusOf(outcome), &job.Carried{Result: outcome}
	return r, err
}

// Machine is the state of a server's process and computer.
type Machine struct {
	Status      string        `xml:"statusdesc"`
	MemoryFree  uint64        `xml:"memory_free"`
	MemoryTotal uint64        `xml:"memory_total"`
	Cores       int           `xml:"cpu_cores"`
	CPUTime     time.Duration `xml:"cpu_process_time"`
	UpMillis    int64         `xml:"uptime"`
	Threads     int           `xml:"thread_count"`
	Load        float64       `xml:"load_avg"`
	OS          string        `xml:"os_name"`
	OSVersion   string        `xml:"os_version"`
	Arch        string        `xml:"os_arch"`
}

// Overview is a server and its runs, newest first, without their logs and metrics.
type Overview struct {
	Machine
	Name string
	Runs []Run
}

// ServerStatus is an Overview in Kettle's XML.
type ServerStatus struct {
	XMLName xml.Name `xml:"serverstatus"`
	Machine
	Transformations []TransStatus `xml:"transstatuslist>transstatus"`
	Jobs            []JobStatus   `xml:"jobstatuslist>jobstatus"`
}

// ServerStatus writes the overview.
func (o Overview) ServerStatus() ServerStatus {
	s := ServerStatus{Machine: o.Machine}
	for _, r := range o.Runs {
		if r.Kind == graph.Job {
			s.Jobs = append(s.Jobs, r.JobStatus())
		} else {
			s.Transformations = append(s.Transformations, r.TransStatus())
		}
	}
	return s
}

// Overview reads the status.
func (s ServerStatus) Overview() Overview {
	o := Overview{Machine: s.Machine}
	for _, t := range s.Transformations {
		r, _ := t.Run() // only a result can be faulty, and the list has none
		o.Runs = append(o.Runs, r)
	}
	for _, j := range s.Jobs {
		r, _ := j.Run()
		o.Runs = append(o.Runs, r)
	}
	SortRuns(o.Runs)
	return o
}

// SortRuns puts the runs that have not ended first, and the newest first among the rest.
func SortRuns(runs []Run) {
	slices.SortStableFunc(runs, func(a, b Run) int {
		switch {
		case a.Status.Ended() == b.Status.Ended():
			return b.Logged.Compare(a.Logged)
		case a.Status.Ended():
			return 1
		}
		return -1
	})
}
