package database

import (
	"fmt"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// writer makes a step's changes, and sends each row on or rejects it.
type writer struct {
	*session
	changes *database.Writer
	code    string // for the error hop's codes column
	count   func(made []database.Call)
}

// newWriter takes Kettle's commit size, where 0 commits every change.
func newWriter(s *session, table string, commitSize int64, code string) *writer {
	return &writer{session: s, code: code, changes: &database.Writer{
		Session: s.Session, CommitSize: max(commitSize, 1), Tolerant: s.c.HasErrorHop(), Alone: alone(s.c, table), Contended: contended(s.c, table),
	}}
}

// ahead is how many of n rows may be looked up before any of them is written.
// Where other steps use the table, that is no more than would stay uncommitted.
func (w *writer) ahead(n int) int {
	if w.changes.Alone {
		return n
	}
	return int(min(int64(n), w.changes.CommitSize))
}

// passage sends on the rows of one batch in order, as they are dealt with.
type passage struct {
	c       *step.Context
	in, out *row.Batch
	sent    int
	// settle, when set, is told of the calls that were made before their rows are sent.
	settle func(made []database.Call)
}

func (p *passage) sendUpTo(end int) error {
	from := p.sent
	if p.sent = max(end, from); end <= from {
		return nil
	}
	return p.c.Send(p.out.Slice(from, end))
}

func (p *passage) reject(fault value.Fault) error {
	if err := p.sendUpTo(fault.Row); err != nil {
		return err
	}
	p.sent = fault.Row + 1
	return p.c.Reject(p.in, []value.Fault{fault})
}

// rejectBefore rejects the faults of the rows before end, and gives the others.
func (p *passage) rejectBefore(end int, faults []value.Fault) ([]value.Fault, error) {
	for ; len(faults) > 0 && faults[0].Row < end; faults = faults[1:] {
		if err := p.reject(faults[0]); err != nil {
			return nil, err
		}
	}
	return faults, nil
}

// write makes the calls, whose Row is that of the passage's batch, and rejects the rows that are refused
// or have one of the known faults. Both are in row order.
func (w *writer) write(p *passage, calls []database.Call, known []value.Fault, independent bool) error {
	for len(known) > 0 && !w.c.HasErrorHop() && len(calls) > 0 && calls[len(calls)-1].Row > known[0].Row {
		calls = calls[:len(calls)-1]
	}
	for len(calls) > 0 {
		done, failure := w.changes.Write(w.ctx, calls, independent)
		if w.count(calls[:done]); p.settle != nil {
			p.settle(calls[:done])
		}
		if failure == nil {
			break
		} else if !database.Refused(failure) {
			return failure
		}
		refused := calls[done]
		var err error
		if known, err = p.rejectBefore(refused.Row, known); err != nil {
			return err
		}
		if err := p.reject(value.Fault{Row: refused.Row, Code: w.code, Err: withValues(failure, refused)}); err != nil {
			return err
		}
		calls = calls[done+1:]
	}
	_, err := p.rejectBefore(p.in.Len, known)
	return err
}

// withValues adds a call's arguments to its error.
func withValues(err error, call database.Call) error {
	const longest = 500
	return fmt.Errorf("%w, with the values %.*s", err, longest, call.Args.Describe(call.Row))
}

// truncateOnce empties a table in the step's first transaction. Several copies wait for one of them to have done it for good,
// and in a cluster only the first server does it.
func (s *session) truncateOnce(table database.Table) error {
	if s.c.Vars.Get("Internal.Slave.Transformation.Number") > "0" && !s.Clustered() {
		return nil
	}
	_, err := step.Shared(s.c, "truncate "+s.c.Name+" "+s.Location(), func() (bool, error) {
		if s.c.Copies == 1 {
			if err := s.Begin(s.ctx); err != nil {
				return false, err
			}
		}
		return true, s.Truncate(s.ctx, table)
	})
	return err
}
