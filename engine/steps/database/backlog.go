package database

import (
	"cmp"
	"errors"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spill"
	"spoon/engine/step"
)

// backlog holds a TableOutput's rows until a commit is due, as a JDBC batch does. So the step holds no locks
// while it waits for rows, and the steps after it get only rows that are committed.
type backlog struct {
	*inserter
	store        *spill.Store
	arrived      []*row.Batch // not yet looked at
	arrivedBytes int
	batches      []heldBatch
	rows         int64
	calls        []database.Call
}

// heldBatch is in the store only when the commit size is large.
type heldBatch struct {
	rows   *row.Batch
	stored spill.Held
}

// mostInHand is how many rows are kept without asking the memory budget, and written at once.
const mostInHand = 32768

func newBacklog(t *inserter) *backlog {
	b := &backlog{inserter: t, store: spill.NewStore(t.c.Memory, "")}
	t.c.OnClose(func(outcome step.Outcome) (err error) {
		if outcome == step.Aborted {
			if err = b.holdFirst(row.Count(b.arrived)); err == nil {
				err = b.commit()
			}
		}
		return errors.Join(err, b.store.Close())
	})
	t.c.BeforeWait(b.catchUp)
	return b
}

// add lets rows that are already there gather, where the commits that they bring may be merged.
func (b *backlog) add(rows *row.Batch) error {
	const mostBytes = 8 << 20
	if rows.Len == 0 {
		return nil
	}
	b.arrived, b.arrivedBytes = append(b.arrived, rows), b.arrivedBytes+rows.Size()
	if b.changes.Alone && b.arrivedBytes < mostBytes && int(b.rows)+row.Count(b.arrived)+rows.Len <= mostInHand {
		return nil
	}
	return b.catchUp()
}

// catchUp makes the commits that are due, and holds the rest.
func (b *backlog) catchUp() error {
	count := row.Count(b.arrived)
	b.arrivedBytes = 0
	if due := count - int((b.rows+int64(count))%b.changes.CommitSize); due > 0 {
		if err := b.holdFirst(due); err != nil {
			return err
		}
		if err := b.finish(); err != nil {
			b.arrived = nil
			return err
		}
		count -= due
	}
	return b.holdFirst(count)
}

// holdFirst holds n of the rows that have arrived.
func (b *backlog) holdFirst(n int) (err error) {
	for n > 0 && err == nil {
		rows := b.arrived[0]
		taken := min(n, rows.Len)
		if b.arrived[0] = rows.Slice(taken, rows.Len); taken == rows.Len {
			b.arrived[0], b.arrived = nil, b.arrived[1:]
		}
		n, err = n-taken, b.hold(rows.Slice(0, taken))
	}
	return err
}

// end follows the last row or, with an error, the last before a failure.
func (b *backlog) end(failure error) error {
	if err := cmp.Or(b.catchUp(), failure); err != nil {
		return err
	}
	return b.finish()
}

func (b *backlog) hold(rows *row.Batch) (err error) {
	held := heldBatch{rows: rows}
	if b.rows += int64(rows.Len); b.rows > mostInHand {
		held.rows = nil
		held.stored, err = b.store.Keep(rows)
	}
	b.batches = append(b.batches, held)
	return err
}

func (b *backlog) load(held heldBatch) (*row.Batch, error) {
	if held.rows != nil {
		return held.rows, nil
	}
	return b.store.Load(held.stored)
}

// commit inserts and commits the rows.
func (b *backlog) commit() error {
	batches := b.batches
	b.batches, b.rows = nil, 0
	for i, held := range batches {
		rows, err := b.load(held)
		if err != nil {
			return err
		}
		if b.calls, err = b.appendCalls(b.calls, rows); err != nil {
			return err
		}
		if len(b.calls) < mostInHand && i < len(batches)-1 {
			continue
		}
		calls := b.calls
		b.calls = calls[:0]
		done, err := b.changes.Write(b.ctx, calls, false)
		if b.count(calls[:done]); database.Refused(err) {
			return withValues(err, calls[done])
		} else if err != nil {
			return err
		}
		clear(calls) // or they would keep their rows alive
	}
	return b.Commit(b.ctx)
}

// finish commits the rows and sends them on. After a failure, it sends those that were committed before it.
func (b *backlog) finish() error {
	batches, before := b.batches, b.c.Counts.Output.Load()
	failure := b.commit()
	committed := b.c.Counts.Output.Load() - before
	if failure != nil {
		committed -= committed % b.changes.CommitSize
	}
	for ; committed > 0; batches = batches[1:] {
		rows, err := b.load(batches[0])
		if err == nil {
			err = b.c.Send(rows.Slice(0, int(min(committed, int64(rows.Len)))))
		}
		if err != nil {
			return cmp.Or(failure, err)
		}
		committed -= int64(rows.Len)
	}
	return cmp.Or(failure, b.store.Close())
}
