package cluster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"spoon/engine/job"
	"spoon/engine/step"
)

// keptEntries is how many ended entry runs a board keeps at least.
const keptEntries = 5000

// Board puts the metrics and entry results of a run's tasks together. A task's later attempt overwrites its earlier one.
type Board struct {
	metrics []step.Metrics // by step, in the order that they started, and then by copy
	entries map[taskEntry]job.EntryResult
	lastID  int64
}

type taskEntry struct {
	task string
	id   int64
}

func (b *Board) Post(event Event) {
	for _, m := range event.Metrics {
		b.postMetrics(m)
	}
	if b.entries == nil {
		b.entries = map[taskEntry]job.EntryResult{}
	}
	for _, run := range event.Entries {
		key := taskEntry{event.Task, run.ID}
		if run.ID = b.entries[key].ID; run.ID == 0 {
			b.lastID++
			run.ID = b.lastID
		}
		run.Parent = b.entries[taskEntry{event.Task, run.Parent}].ID
		b.entries[key] = run
	}
	if len(b.entries) > 2*keptEntries {
		maps.DeleteFunc(b.entries, func(_ taskEntry, run job.EntryResult) bool { return run.ID <= b.lastID-keptEntries && !run.Running() })
	}
}

func (b *Board) postMetrics(m step.Metrics) {
	at := slices.IndexFunc(b.metrics, func(other step.Metrics) bool { return other.Step == m.Step })
	if at < 0 {
		at = len(b.metrics)
	}
	for ; at < len(b.metrics) && b.metrics[at].Step == m.Step && b.metrics[at].Copy <= m.Copy; at++ {
		if b.metrics[at].Copy == m.Copy {
			b.metrics[at] = m
			return
		}
	}
	b.metrics = slices.Insert(b.metrics, at, m)
}

// close ends what a lost worker left running.
func (b *Board) close() {
	for key, run := range b.entries {
		if run.Running() {
			run.Ended, run.Result.Errors = time.Now(), 1
			b.entries[key] = run
		}
	}
	for i, m := range b.metrics {
		if !m.Status.Ended() {
			b.metrics[i].Status = step.StatusStopped
		}
	}
}

func (b *Board) entryResults() []job.EntryResult {
	return slices.SortedFunc(maps.Values(b.entries), func(x, y job.EntryResult) int { return cmp.Compare(x.ID, y.ID) })
}

// Metrics is the latest of each step copy.
func (b *Board) Metrics() []step.Metrics { return slices.Clone(b.metrics) }
