package execution

import (
	"cmp"
	"slices"
	"sync"

	"spoon/engine/logs"
)

// DefaultLogLines is how many lines a handle keeps unless told otherwise.
const DefaultLogLines = 5000

// LogBuffer keeps a run's latest lines, numbered from 0. It is safe for concurrent use.
type LogBuffer struct {
	Limit int // 0 means DefaultLogLines

	mu    sync.Mutex
	ring  []logs.Line
	count int
}

// Add is a logs.Sink.
func (b *LogBuffer) Add(line logs.Line) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.ring) < cmp.Or(max(b.Limit, 0), DefaultLogLines) {
		b.ring = append(b.ring, line)
	} else {
		b.ring[b.count%len(b.ring)] = line
	}
	b.count++
}

// Log is Handle.Log.
func (b *LogBuffer) Log(from int) (lines []logs.Line, next int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	from = max(from, b.count-len(b.ring))
	lines = slices.Grow(lines, max(b.count-from, 0))
	for n := from; n < b.count; n++ {
		lines = append(lines, b.ring[n%len(b.ring)])
	}
	return lines, b.count
}
