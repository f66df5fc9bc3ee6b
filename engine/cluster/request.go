package cluster

import (
	"time"

	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/step"
	"spoon/graph"
)

// Submission is a request with the frozen copy of its documents.
type Submission struct {
	Request
	Documents map[string][]byte
}

// Request is a run that is asked for. It may hold secrets, so it is never given to Temporal.
type Request struct {
	Kind       graph.Kind
	Name       string
	Document   string // the first one's name in the frozen copy
	Key        string // the same for the runs of one file with the same parameters and arguments
	Parameters map[string]string
	Variables  map[string]string
	Arguments  []string
	ReplayDate time.Time
	Previous   job.Carried
	LogLevel   logs.Level
	SafeMode   bool
	StartEntry job.Ref
	Resume     bool
}

// Control is what the user last asked of a run.
type Control string

const (
	Proceed  Control = ""
	Pause    Control = "pause"
	SafeStop Control = "safe stop"
	Stop     Control = "stop"
)

// Event is what one task has to tell since its last.
type Event struct {
	Task    string
	Lines   []logs.Line       `json:",omitempty"`
	Entries []job.EntryResult `json:",omitempty"` // numbered within the task
	Metrics []step.Metrics    `json:",omitempty"`
}

// Ending is how a run ended.
type Ending struct {
	Result  job.Carried
	Failure string // why it could not start
}
