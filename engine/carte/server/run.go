package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/step"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph"
)

// run is a document with its configuration. It can be started again once it has ended.
type run struct {
	id, name string
	kind     graph.Kind
	source   []byte // a parsed document would take ten times the memory
	filename string
	alias    string // the name of the file that it was asked for by
	settings message.Configuration
	unpacked *unpacked // nil unless it came as a package
	size     int64     // of the request that brought it
	log      execution.LogBuffer

	// Guarded by the registry's lock.
	attempt *attempt // the latest; nil until it is started
	changed time.Time
	weight  int64 // about how many bytes it holds while it is idle
}

// attempt is one time that a run is started.
type attempt struct {
	*run
	ctx     context.Context
	cancel  context.CancelFunc
	servlet io.Writer
	done    chan struct{}

	mu      sync.Mutex
	handle  execution.Handle // only while it runs
	state   message.Run      // all but what the handle and the log know
	awaited time.Time        // when a client last asked for its state, until one has been told the end
}

// mostKeptRows bounds how many of each step's first rows a client can have kept, or can sniff at once.
const mostKeptRows = 10000

func (s *Server) newRun(doc *graph.Document, settings message.Configuration) (*run, error) {
	if settings.Clustered {
		return nil, errors.New("Kettle's socket clusters are not supported")
	}
	if _, err := settings.Parse(); err != nil {
		return nil, err
	}
	source, err := doc.Bytes()
	r := &run{id: uuid.NewString(), name: doc.Name(), kind: doc.Kind(), source: source, filename: doc.Filename(), settings: settings}
	r.log.Limit = s.config.LogLines
	return r, err
}

func (r *run) document() (*graph.Document, error) { return graph.Parse(r.source, r.filename) }

func (r *run) newAttempt(servlet io.Writer) *attempt {
	a := &attempt{run: r, servlet: servlet, done: make(chan struct{}), state: message.Run{Status: execution.Waiting, Queued: true}}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	return a
}

func (a *attempt) locked(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	do()
}

func (a *attempt) running() (handle execution.Handle) {
	if a != nil {
		a.locked(func() { handle = a.handle })
	}
	return handle
}

// perform takes an attempt to its end, and gives its final state.
func (s *Server) perform(a *attempt) (final message.Run) {
	a.locked(func() { a.state = message.Run{Status: execution.Initializing, Started: time.Now()} })
	sinks := []logs.Sink{a.log.Add, s.config.Log, a.noteError}
	final.Result = &job.Carried{Result: result.Result{Errors: 1}}
	err := step.Guard(func() error {
		config, release, err := s.configure(a, sinks)
		defer release()
		if err != nil {
			return err
		}
		handle, err := s.launch(a, config)
		if err != nil {
			return err
		}
		a.locked(func() { a.handle = handle })
		final.Result.Result, _ = handle.Wait() // the error has been logged
		final.Steps, final.Entries, final.Kept = handle.StepMetrics(), entriesOf(handle), map[string]job.Carried{}
		for _, m := range final.Steps {
			if rows := handle.Rows(m.Step); rows != nil {
				final.Kept[m.Step] = job.Carried{Result: result.Result{Rows: rows}}
			}
		}
		return nil
	})
	if err != nil {
		logs.New(a.name, logs.Error, sinks...).Errorf("%v", err)
	}
	return final
}

func (a *attempt) noteError(line logs.Line) {
	if line.Level == logs.Error {
		a.locked(func() {
			if a.state.Error == "" {
				a.state.Error = line.Subject + ": " + line.Message
			}
		})
	}
}

func (s *Server) configure(a *attempt, sinks []logs.Sink) (config execution.Configuration, release func(), err error) {
	var ends []func()
	release = func() {
		for _, end := range ends {
			end()
		}
	}
	if config, err = a.settings.Parse(); err != nil {
		return config, release, err
	}
	config.LogSinks, config.MaxLogLines, config.Servlet = sinks, 1, a.servlet
	config.Variables["Internal.Slave.Server.Name"] = s.config.Name
	if a.settings.HasLogFile {
		file, err := openLogFile(a.settings, config.Variables)
		if err != nil {
			return config, release, fmt.Errorf("the log file: %w", err)
		}
		config.LogSinks, ends = append(slices.Clip(sinks), logs.To(file)), append(ends, func() { _ = file.Commit() })
	}
	if login := a.settings.Repository; login != nil {
		repository, disconnect, err := s.engine.Connect(*login)
		if err != nil {
			return config, release, err
		}
		config.Repository, ends = repository, append(ends, disconnect)
	}
	return config, release, nil
}

func openLogFile(settings message.Configuration, variables map[string]string) (*vfs.Output, error) {
	space := vars.New(variables)
	file, err := vfs.Resolve(space, space.Expand(settings.LogFile))
	if err == nil && settings.MakeLogFolder {
		err = file.Parent().MkdirAll()
	}
	if err == nil && !settings.AppendLog {
		err = file.WriteAll(nil)
	}
	if err != nil {
		return nil, err
	}
	return file.Append()
}

func (s *Server) launch(a *attempt, config execution.Configuration) (execution.Handle, error) {
	doc, err := a.document()
	if err != nil {
		return nil, err
	}
	if a.kind == graph.Job {
		first := job.Ref{Name: a.settings.StartEntry, Nr: a.settings.StartNr}
		return s.engine.StartJob(a.ctx, doc, execution.JobConfiguration{Configuration: config, StartEntry: first})
	}
	return s.engine.StartTransformation(a.ctx, doc, execution.TransConfiguration{
		Configuration: config, SafeMode: bool(a.settings.SafeMode), KeepRows: min(a.settings.KeepRows, mostKeptRows),
	})
}

func entriesOf(handle execution.Handle) []job.EntryResult {
	entries := handle.EntryResults()
	for i := range entries {
		entries[i].Result.LogText = ""
	}
	return entries
}

// end lets go of the engine, and gives about how many bytes are still held.
func (a *attempt) end(final message.Run) (weight int64) {
	a.cancel()
	a.locked(func() {
		final.Status, final.Error, final.Ended = execution.StatusOf(final.Result.Result), a.state.Error, time.Now()
		if final.Started = a.state.Started; final.Started.IsZero() {
			final.Started = final.Ended
		}
		if final.Result.OK {
			final.Error = ""
		}
		a.state, a.handle, a.servlet = final, nil, nil
	})
	const itemSize = 200
	lines, _ := a.log.Log(0)
	size := itemSize * (len(lines) + len(final.Steps) + len(final.Entries) + len(final.Result.Files))
	for _, line := range lines {
		size += len(line.Message)
	}
	for _, carried := range append(slices.Collect(maps.Values(final.Kept)), *final.Result) {
		for _, b := range carried.Rows {
			size += b.Size()
		}
	}
	return a.size + int64(len(a.source)+size)
}

// snapshot leaves out the log and, unless it is detailed, the metrics and the result.
func (a *attempt) snapshot(detailed bool) (state message.Run) {
	if a == nil {
		return message.Run{Status: execution.Waiting}
	}
	var handle execution.Handle
	if a.locked(func() { state, handle = a.state, a.handle }); handle != nil {
		if state.Status = handle.Status(); state.Status.Ended() { // the result is a moment away
			state.Status = execution.Running
		}
		if detailed {
			state.Steps, state.Entries = handle.StepMetrics(), entriesOf(handle)
		}
	}
	if !detailed {
		state.Steps, state.Entries, state.Result, state.Kept = nil, nil, nil, nil
	}
	return state
}
