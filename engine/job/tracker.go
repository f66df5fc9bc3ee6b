package job

import (
	"slices"
	"sync"
	"time"

	"spoon/engine/entry"
	"spoon/engine/result"
)

// EntryResult is one run of an entry, for the job metrics.
type EntryResult struct {
	ID      int64
	Parent  int64 // the run of the entry that started this one's job; 0 in the outermost job
	Depth   int   // 0 in the outermost job
	Job     string
	Entry   Ref
	Reason  Reason
	Started time.Time
	Ended   time.Time     // zero while it runs
	Result  result.Result // without its rows and files
}

// Running reports whether the entry has yet to end.
func (r EntryResult) Running() bool { return r.Ended.IsZero() }

// trackedRuns is Kettle's default for KETTLE_MAX_JOB_TRACKER_SIZE.
const trackedRuns = 5000

// Tracker keeps the latest entry runs of a job and the jobs inside it. It is safe for concurrent use.
type Tracker struct {
	mu     sync.Mutex
	runs   []*EntryResult
	lastID int64
}

// Results lists the runs in the order that they started. The last run of each entry of the outermost job is always there.
func (t *Tracker) Results() []EntryResult {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := make([]EntryResult, len(t.runs))
	for i, run := range t.runs {
		all[i] = *run
	}
	return all
}

// Start records that an entry has begun. It gives the run's id, and the function that records its end.
func (t *Tracker) Start(run EntryResult) (id int64, end func(result.Result)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastID++
	run.ID, run.Started = t.lastID, time.Now()
	if t.runs = append(t.runs, &run); t.lastID%trackedRuns == 0 {
		t.forgetOld()
	}
	return run.ID, func(r result.Result) {
		t.mu.Lock()
		defer t.mu.Unlock()
		r.Rows, r.Files = nil, nil
		run.Ended, run.Result = time.Now(), r
	}
}

func (t *Tracker) forgetOld() {
	latest := map[Ref]*EntryResult{}
	for _, run := range t.runs {
		if run.Depth == 0 {
			latest[run.Entry] = run
		}
	}
	t.runs = slices.DeleteFunc(t.runs, func(run *EntryResult) bool {
		return run.ID <= t.lastID-trackedRuns && !run.Running() && latest[run.Entry] != run
	})
}

func (t *Tracker) trail() (visits []entry.Visit) {
	for _, r := range t.Results() {
		visits = append(visits, entry.Visit{Job: r.Job, Entry: r.Entry.Name, Depth: r.Depth, Started: r.Started, Running: r.Running(), OK: r.Result.OK})
	}
	return visits
}
