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
	store   *spill.Store
	batches []heldBatch
	rows    int64
	calls   []database.Call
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
			err = b.commit()
		}
		return errors.Join(err, b.store.Close())
	})
	return b
}

func (b *backlog) add(rows *row.Batch) error {
	due := rows.Len - int((b.rows+int64(rows.Len))%b.changes.CommitSize)
	if due > 0 {
		if err := b.hold(rows.Slice(0, due)); err != nil {
			return err
		}
		if err := b.finish(); err != nil {
			return err
		}
	}
	return b.hold(rows.Slice(max(due, 0), rows.Len))
}

func (b *backlog) hold(rows *row.Batch) (err error) {
	held := heldBatch{rows: rows}
	if b.rows += int64(rows.Len); rows.Len == 0 {
		return nil
	} else if b.rows > mostInHand {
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
