package database

import (
	"time"

	"spoon/engine/database"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// rowScript gives the statements for a row. An error may be from step.BadRow.
type rowScript func(values []value.Value) ([]database.Call, error)

// scriptRunner runs SQL for each row. Where the database allows, scripts that are one change each are sent ahead.
type scriptRunner struct {
	*session
	Statistics
	code       string // for the error hop's codes column
	single     bool
	commitSize int64 // in rows; 0 commits every statement

	script  rowScript
	commits *database.Writer
	out     *step.RowWriter
	values  []value.Value
	ahead   []database.Call // of the rows just before the present one
	window  int
}

func (r *scriptRunner) work(bind func(in *row.Layout) (rowScript, error)) step.Work {
	r.commits = &database.Writer{Session: r.Session, CommitSize: max(r.commitSize, 1), Tolerant: r.c.HasErrorHop()}
	return func() error {
		return r.c.Each(func(b *row.Batch) error {
			if r.script == nil {
				out, script, err := step.Bind(r.c, b.Layout, func(in, _ *row.Layout) (rowScript, error) { return bind(in) })
				if err != nil {
					return err
				}
				r.script, r.out = script, step.NewRowWriter(r.c, out)
			}
			return r.out.Finish(r.runBatch(b))
		})
	}
}

func (r *scriptRunner) runBatch(b *row.Batch) error {
	for i := range b.Len {
		if r.c.Ctx.Err() != nil {
			return step.ErrStopped
		}
		r.values = b.Row(r.values[:0], i)
		calls, fault := r.script(r.values)
		var err error
		if fault == nil && len(calls) == 1 && r.SendsAhead(calls[0].Statement) {
			if r.ahead = append(r.ahead, calls[0]); len(r.ahead) >= r.window {
				err = r.catchUp(b, i+1)
			}
		} else if err = r.catchUp(b, i); err == nil {
			if fault == nil {
				fault = r.runAlone(b, i, calls)
			}
			err = r.c.RejectIfBad(b, i, fault)
		}
		if err != nil {
			return err
		}
	}
	return r.catchUp(b, b.Len)
}

// catchUp makes the calls of the rows before end. Only quick ones are sent far ahead, so that rows flow and a stop is heard.
func (r *scriptRunner) catchUp(b *row.Batch, end int) error {
	calls, began := r.ahead, time.Now()
	if len(calls) == 0 {
		return nil
	}
	for r.ahead = r.ahead[:0]; len(calls) > 0; {
		first := end - len(calls)
		done, failure := r.commits.Write(r.ctx, calls, false)
		for i, call := range calls[:done] {
			if err := r.send(b, first+i, call.Lines()); err != nil {
				return err
			}
		}
		if failure == nil {
			break
		} else if err := r.c.RejectIfBad(b, first+done, badIfRefused(r.code, failure)); err != nil {
			return err
		}
		calls = calls[done+1:]
	}
	r.window = nextWindow(r.window, time.Since(began) > stopGrace/2)
	return nil
}

func (r *scriptRunner) runAlone(b *row.Batch, i int, calls []database.Call) error {
	if r.commitSize > 0 {
		if err := r.Begin(r.ctx); err != nil {
			return err
		}
	}
	lines, err := r.runScript(calls, r.single)
	if err != nil {
		return badIfRefused(r.code, err)
	}
	if r.commitSize > 0 {
		if err := r.commits.Count(r.ctx, 1); err != nil {
			return err
		}
	}
	return r.send(b, i, lines)
}

func (r *scriptRunner) send(b *row.Batch, i int, lines result.Lines) error {
	r.values = r.appendTo(b.Row(r.values[:0], i), lines)
	return r.out.Add(r.values...)
}

// runScript keeps a refusal from spoiling a transaction that the step goes on with.
func (s *session) runScript(calls []database.Call, single bool) (lines result.Lines, err error) {
	if !s.c.HasErrorHop() {
		return s.ExecuteAll(s.ctx, calls, single)
	}
	err = s.Try(s.ctx, func() (err error) {
		lines, err = s.ExecuteAll(s.ctx, calls, single)
		return err
	})
	return lines, err
}
