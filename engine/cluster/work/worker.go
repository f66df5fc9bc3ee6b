// Package work is what a cluster's workers do. Each of its tasks reads and writes the shared folder,
// and takes and gives only names and counts, which Temporal may store.
package work

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"spoon/engine/cluster"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/vars"
	"spoon/graph"
)

// Coordinator has pieces of work run on the cluster's workers.
type Coordinator interface {
	// Spread starts the pieces, unless it has before, and waits until they have ended or ctx has.
	Spread(ctx context.Context, s Spread) error
	// Halt stops them, and waits until they have stopped.
	Halt(run, key string) error
}

// Worker carries out tasks.
type Worker struct {
	Name        string
	Folder      cluster.Folder
	Patience    time.Duration
	NewHost     func(host.Divert) host.Host // the Divert may be nil
	Coordinator Coordinator

	swept atomic.Int64 // when it last removed old runs
}

// Call is one request to carry out a task.
type Call struct {
	Ctx       context.Context // ends when the task is to stop
	Abandoned <-chan struct{} // closed when nobody waits for this call's answer any more; the task is asked for again
}

// The files and folders of a run that only workers use.
const (
	requestFile     = "request"
	documentsFolder = "documents"
	tasksFolder     = "tasks"
	spreadsFolder   = "spreads"
)

// request is a run that has begun.
type request struct {
	cluster.Request
	Started    time.Time
	Batch      host.Batch
	Dependency time.Time
}

func readRequest(run cluster.Folder) (*request, error) {
	r := new(request)
	return r, run.Get(requestFile, r)
}

// enter makes the scope of the run's first document, as it was before any entry ran.
func (r *request) enter(run cluster.Folder, h host.Host, sink logs.Sink) (*host.Scope, error) {
	file := run.Sub(documentsFolder).Join(r.Document)
	data, err := file.ReadAll()
	if err != nil {
		return nil, err
	}
	doc, err := graph.Parse(data, file.String())
	if err != nil {
		return nil, err
	}
	space, err := vars.System()
	if err != nil {
		return nil, err
	}
	space.SetAll(r.Variables)
	root := host.Root(space, logs.New(doc.Name(), r.LogLevel, sink), h)
	root.Arguments = r.Arguments
	scope := root.Enter(doc, r.Parameters)
	if !r.Started.IsZero() {
		scope.Started, scope.Batch = r.Started, r.Batch
	} else if !r.ReplayDate.IsZero() {
		scope.Started = r.ReplayDate
	}
	scope.Replays = !r.ReplayDate.IsZero()
	return scope, nil
}

// Spread is pieces of work. Those of a stage may run at once, when all of the stage before have ended well.
type Spread struct {
	Run, Key string
	Stages   []int // how many pieces each has
	Rows     bool  // the pieces are an entry's rows, and not a transformation's parts
	AtOnce   int
}

// Piece is one of a spread's.
type Piece struct {
	Run, Key  string
	Stage, Nr int
}

func (p Piece) task() string { return fmt.Sprintf("%s-%d-%d", p.Key, p.Stage, p.Nr) }

// spreadFile tells a spread's pieces what to do.
const spreadFile = "work"

func spreadFolder(run cluster.Folder, key string) cluster.Folder {
	return run.Sub(spreadsFolder).Sub(key)
}
