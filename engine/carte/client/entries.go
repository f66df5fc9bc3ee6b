package client

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"spoon/engine/job"
	"spoon/engine/logs"
)

// mostEntries bounds the entry runs that are held of a job that loops. It is more than the server keeps.
const mostEntries = 20000

func mergeEntries(known, changed []job.EntryResult) []job.EntryResult {
	for _, entry := range changed {
		at, found := slices.BinarySearchFunc(known, entry.ID, func(e job.EntryResult, id int64) int { return cmp.Compare(e.ID, id) })
		if found {
			known[at] = entry
		} else {
			known = slices.Insert(known, at, entry)
		}
	}
	return known
}

var entryLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Starting entry \[(.*)\]|Finished job entry \[(.*)\] \(result=\[(true|false)\]\))$`)
})

// entriesFromLog follows a job on Kettle's server, which tells of its entries only in the log.
// The result that Kettle logs for an entry is that of the last entry after it.
func entriesFromLog(known []job.EntryResult, lines []logs.Line, jobName string) []job.EntryResult {
	for _, line := range lines {
		switch parts := entryLine().FindStringSubmatch(line.Message); {
		case parts == nil || line.Subject != jobName:
		case parts[3] == "":
			entry := job.EntryResult{ID: 1, Job: jobName, Entry: job.Ref{Name: parts[1]}, Started: line.Time}
			if len(known) > 0 {
				entry.ID = known[len(known)-1].ID + 1
			}
			known = append(known[max(len(known)-mostEntries+1, 0):], entry)
		default:
			for i, entry := range slices.Backward(known) {
				if entry.Running() && entry.Entry.Name == parts[2] {
					known[i].Ended, known[i].Result.OK = line.Time, parts[3] == "true"
					break
				}
			}
		}
	}
	return known
}
