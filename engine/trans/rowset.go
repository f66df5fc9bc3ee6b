package trans

import (
	"spoon/engine/row"
	"spoon/engine/spill"
)

// rowSet is the queue of batches from one step copy to another. Trans.mu guards it.
type rowSet struct {
	from, to *stepCopy
	queue    []queued
	rows     int
	sent     int64
	layout   *row.Layout // of the first batch sent

	usualLimit int
	limit      int          // above the usual one only while that is the way out of a deadlock
	stretches  bool         // the usual limit follows the size of the rows
	overflow   *spill.Store // holds what is beyond the usual limit

	closed    bool
	whole     bool // the sender finished, rather than failed or was stopped
	abandoned bool // the receiver has ended, so rows are dropped
}

// queued is a batch in memory or, when batch is nil, in the overflow.
type queued struct {
	batch *row.Batch
	held  spill.Held
	rows  int
}

// newRowSet holds less than the document's size, since a few batches keep the steps busy and stay in cache.
// It holds more only for a step that takes rows in bursts, and not where the user has lowered the size.
func newRowSet(from, to *stepCopy, size int) *rowSet {
	s := &rowSet{from: from, to: to, usualLimit: min(size, 2*row.BatchSize), overflow: spill.NewStore(from.ctx.Memory, "")}
	if to.kind != nil && to.kind.Bursts {
		s.usualLimit, s.stretches = min(size, burstRows), size >= usualRowSetSize
	}
	s.limit = s.usualLimit
	return s
}

// A step that takes rows in bursts gets a longer row set, and a longer one still while the rows are small.
const burstRows, mostBurstRows, mostBurstBytes = 4 * row.BatchSize, 16 * row.BatchSize, 3 << 20

func burstLimit(b *row.Batch) int {
	return min(max(mostBurstBytes/max(b.Size()/b.Len, 1), burstRows), mostBurstRows)
}

// put adds a batch, waiting for room.
func (s *rowSet) put(b *row.Batch) error {
	if tap := s.from.t.options.HopTap; tap != nil && s.to != nil && b.Len > 0 {
		tap(s.from.name, s.to.name, b)
	}
	stretched := 0
	if s.stretches && b.Len > 0 {
		stretched = burstLimit(b)
	}
	mu := &s.from.t.mu
	mu.Lock()
	defer mu.Unlock()
	if s.layout == nil {
		s.layout = b.Layout
	}
	if b.Len == 0 {
		return nil
	}
	if stretched > 0 && s.limit == s.usualLimit {
		s.limit, s.usualLimit = stretched, stretched
	}
	if err := s.waitForRoom(); err != nil {
		return err
	}
	item := queued{batch: b, rows: b.Len}
	if !s.abandoned && s.rows >= s.usualLimit {
		mu.Unlock()
		held, err := s.overflow.Keep(b)
		mu.Lock()
		if err != nil {
			return err
		}
		item.batch, item.held = nil, held
	}
	s.sent += int64(b.Len)
	if !s.abandoned {
		s.queue, s.rows = append(s.queue, item), s.rows+b.Len
		s.to.wake()
	}
	return nil
}

func (s *rowSet) waitForRoom() error {
	for {
		if err := s.from.proceed(); err != nil || s.abandoned || s.rows < s.limit {
			return err
		}
		if err := s.from.wait(s, s.to); err != nil {
			return err
		}
	}
}

// pop takes the oldest batch of a queue that is not empty.
func (s *rowSet) pop() queued {
	item := s.queue[0]
	s.queue[0], s.queue = queued{}, s.queue[1:]
	if s.rows -= item.rows; s.rows < s.usualLimit {
		s.limit = s.usualLimit
	}
	if s.rows < s.limit && s.from.full == s {
		s.from.wake()
	}
	return item
}

// load gives a popped batch. The caller does not hold the lock, since it may come from disk.
func (s *rowSet) load(item queued) (*row.Batch, error) {
	if item.batch != nil {
		return item.batch, nil
	}
	return s.overflow.Take(item.held)
}

func (s *rowSet) close(whole bool) {
	s.closed, s.whole = true, whole
	if s.to != nil {
		s.to.wake()
	}
}

func (s *rowSet) abandon() {
	s.abandoned, s.queue, s.rows = true, nil, 0
	s.from.wake()
}
