package trans

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

// errorHop carries a step copy's rejected rows, and holds it to the limits that the user set.
type errorHop struct {
	c      *stepCopy
	route  *route
	fields [4]value.Meta

	maxErrors, maxPercent, minRows int64
	pastMinimum                    bool

	in, out *row.Layout // of the last rows rejected
}

func (h *errorHop) readSettings() error {
	handling, _ := h.c.t.meta.ErrorHandling(h.c.node)
	expand := h.c.ctx.Vars.Expand
	h.fields = analysis.ErrorFields(handling, expand, h.c.name)
	for limit, text := range map[*int64]string{
		&h.maxErrors: handling.MaxErrors, &h.maxPercent: handling.MaxPercent, &h.minRows: handling.MinRows,
	} {
		var err error
		if *limit, err = spec.Number(expand(text)).Or(0); err != nil {
			return fmt.Errorf("a limit of the error handling: %w", err)
		}
	}
	return nil
}

func (c *stepCopy) HasErrorHop() bool { return c.errorHop != nil }

func (c *stepCopy) MayReadAhead() bool { return c.errorHop == nil || c.errorHop.maxPercent <= 0 }

func (c *stepCopy) Reject(b *row.Batch, faults []value.Fault) error {
	if len(faults) == 0 {
		return nil
	}
	faults = slices.Clone(faults)
	slices.SortStableFunc(faults, func(x, y value.Fault) int { return cmp.Compare(x.Row, y.Row) })
	if c.errorHop == nil {
		return &step.RowError{Row: faults[0].Row, Err: describe(faults[0])}
	}
	return c.errorHop.reject(b, faults)
}

func describe(f value.Fault) error {
	if f.Field == "" || strings.Contains(f.Err.Error(), f.Field) {
		return f.Err
	}
	return fmt.Errorf("field %q: %w", f.Field, f.Err)
}

func (h *errorHop) reject(b *row.Batch, faults []value.Fault) error {
	counts := &h.c.ctx.Counts
	// A reader has no rows read, so its share of errors is of those that it took in.
	readBefore := cmp.Or(counts.Read.Load(), counts.Input.Load()) - int64(b.Len)
	var places []int32
	details := row.NewBuilder(&row.Layout{Fields: h.fields[:]})
	var failure error
	for len(faults) > 0 && failure == nil {
		at, n := faults[0].Row, 1
		for n < len(faults) && faults[n].Row == at && !faults[n].Apart {
			n++
		}
		read := max(readBefore+int64(at)+1, counts.Rejected.Load()+1)
		err := h.checkAtMinimum(read - 1)
		if err == nil {
			places = append(places, int32(at))
			details.Add(h.explain(faults[:n])...)
			err = h.check(counts.Rejected.Add(1), read)
		}
		if err != nil {
			failure = &step.RowError{Row: at, Err: fmt.Errorf("%w; the last error was: %w", err, describe(faults[0]))}
		}
		faults = faults[n:]
	}
	return cmp.Or(failure, h.route.send(h.withDetails(b.Take(places), details.Batch()), false))
}

// explain gives the count, descriptions, fields and codes for one row's faults.
func (h *errorHop) explain(faults []value.Fault) []value.Value {
	var count int64
	var descriptions, fields, codes []string
	for _, f := range faults {
		count += int64(max(f.Count, 1))
		descriptions = append(descriptions, h.c.ctx.Log.Redact(f.Err.Error()))
		fields, codes = append(fields, f.Field), append(codes, f.Code)
	}
	join := func(parts []string) value.Value {
		if parts = slices.DeleteFunc(parts, func(s string) bool { return s == "" }); len(parts) == 0 {
			return value.Null
		}
		return value.OfString(strings.Join(parts, ", "))
	}
	return []value.Value{value.OfInt(count), join(descriptions), join(fields), join(slices.Compact(codes))}
}

func (h *errorHop) withDetails(rows, details *row.Batch) *row.Batch {
	columns := slices.Clip(rows.Columns)
	var named []value.Meta
	for i, field := range h.fields {
		if field.Name != "" {
			named, columns = append(named, field), append(columns, details.Columns[i])
		}
	}
	if h.in != rows.Layout {
		h.in, h.out = rows.Layout, rows.Layout.Add(named...)
	}
	return &row.Batch{Layout: h.out, Columns: columns, Len: rows.Len}
}

func (h *errorHop) check(rejected, read int64) error {
	if h.maxErrors > 0 && rejected > h.maxErrors {
		return fmt.Errorf("%d rows were rejected, and the error handling allows %d", rejected, h.maxErrors)
	}
	if h.maxPercent > 0 && read >= h.minRows && 100*rejected > h.maxPercent*read {
		return fmt.Errorf("%d of %d rows were rejected, and the error handling allows %d%%", rejected, read, h.maxPercent)
	}
	return nil
}

// checkAtMinimum judges the rows rejected before the share of errors began to count, once so many have been handled.
func (h *errorHop) checkAtMinimum(handled int64) error {
	if h.pastMinimum || h.minRows <= 0 || handled < h.minRows {
		return nil
	}
	h.pastMinimum = true
	return h.check(h.c.ctx.Counts.Rejected.Load(), h.minRows)
}
