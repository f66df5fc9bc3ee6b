package workspace

import (
	"maps"
	"path/filepath"
	"sync"
	"time"

	"spoon/engine/analysis"
	"spoon/engine/execution"
	"spoon/engine/logs"
	"spoon/engine/result"
)

// Run is a past run of a document.
type Run struct {
	Started    time.Time
	Elapsed    time.Duration
	Replayed   time.Time `json:",omitzero"`
	Status     execution.Status
	Errors     int64
	Lines      result.Lines
	Parameters map[string]string
	Log        []logs.Line
}

const (
	runsKept     = 50
	logLinesKept = 500
)

var historyMu sync.Mutex

func historyPath(filename string) string {
	return filepath.Join(Folder(), "history", string(VersionOf([]byte(filename)))[:32]+".json")
}

// History lists the latest runs of a file, the newest first.
func History(filename string) (runs []Run, err error) {
	err = read(historyPath(filename), &runs)
	return runs, err
}

// Record adds a run to a file's history, with the end of its log and without parameters that sound secret.
func Record(filename string, run Run) error {
	historyMu.Lock()
	defer historyMu.Unlock()
	run.Log, run.Parameters = run.Log[max(0, len(run.Log)-logLinesKept):], maps.Clone(run.Parameters)
	maps.DeleteFunc(run.Parameters, func(name, _ string) bool { return analysis.IsSecretName(name) })
	runs, _ := History(filename) // a damaged history starts afresh
	return write(historyPath(filename), append([]Run{run}, runs[:min(len(runs), runsKept-1)]...))
}
