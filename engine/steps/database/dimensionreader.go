package database

import (
	"fmt"
	"slices"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/value"
)

// dimensionReader is a running Dimension that only looks up. It asks for all versions of a key, and picks one itself.
type dimensionReader struct {
	*session
	settings *Dimension
	out      *row.Layout
	keys     keyCaster
	find     finder
}

// After the columns to return come these.
const (
	keyOffset = iota
	fromOffset
	toOffset
	naturalOffset
)

func (r *dimensionReader) bind(in *row.Layout) error {
	const mostVersions = 1 << 20
	s, table := r.settings, r.Table(r.settings.Schema, r.settings.Table)
	names := slices.Concat(dimensionColumns(s.Fields), []string{s.KeyColumn, s.FromColumn, s.ToColumn}, keyColumns(s.Keys))
	columns, err := r.Describe(r.ctx, r.Select(table, names, "1 = 0", "", nil))
	if err != nil {
		return err
	}
	r.out = s.layout(in, mapped(columns[:len(s.Fields)], func(c database.Column) value.Meta { return c.Meta }))
	copy(r.out.Fields[in.Len():], originated(r.c, r.out.Fields[in.Len():]))
	places, err := in.FindAll(keyFields(s.Keys))
	var keyAt []int
	for i := 0; err == nil && i < len(places); i++ {
		t := in.Fields[places[i]].Type
		if keyAt = append(keyAt, len(s.Fields)+naturalOffset+i); s.Preload {
			t = columns[keyAt[i]].Type
		}
		err = r.keys.add(r.c.Values, in, places[i], t)
	}
	if err != nil {
		return err
	} else if s.Preload {
		r.find, err = loadAll(r.session, r.Select(table, names, "", "", nil), keyAt)
		return err
	}
	size := s.CacheSize
	if !alone(r.c, s.Table) && r.c.Copies == 1 {
		size = -1 // another step may be adding versions
	}
	st := r.Select(table, names[:len(s.Fields)+naturalOffset], s.keyCondition(r.Database), "", r.keys.fields())
	r.find = remember(askAlways(r.session, st, mostVersions), newKeyMaker(r.c.Values, r.keys.fields()), size)
	return nil
}

func (r *dimensionReader) lookUp(b *row.Batch) error {
	s, returned := r.settings, len(r.settings.Fields)
	if r.out == nil {
		if err := r.bind(b.Layout); err != nil {
			return err
		}
	}
	dates, err := s.dates(r.c, b)
	if err != nil {
		return err
	}
	keys, faults := r.keys.cast(b)
	if len(faults) > 0 {
		return r.c.Reject(b, faults)
	}
	table, spans, err := r.find(keys)
	if err != nil {
		return err
	}
	from, to := table.Columns[returned+fromOffset], table.Columns[returned+toOffset]
	if !from.Type.IsTime() || !to.Type.IsTime() {
		return fmt.Errorf("the columns %q and %q must hold dates", s.FromColumn, s.ToColumn)
	}
	places, openStart := slices.Repeat([]int32{-1}, b.Len), s.openStart() || s.Preload
	for i, versions := range spans {
		for at := int(versions.from); at < int(versions.to) && places[i] < 0; at++ {
			started := from.IsNull(at) && openStart || !from.IsNull(at) && from.Ints[at] <= dates.Ints[i]
			if started && !to.IsNull(at) && dates.Ints[i] < to.Ints[at] {
				places[i] = int32(at)
			}
		}
	}
	return r.send(b, table.Take(places), places)
}

func (r *dimensionReader) send(b, versions *row.Batch, places []int32) error {
	returned := len(r.settings.Fields)
	keys, err := castColumn(r.c.Values, versions, returned+keyOffset, value.Integer)
	if err != nil {
		return err
	}
	unknown, _ := r.UnknownKey(r.settings.generated(r.Database))
	for i, at := range places {
		if at < 0 {
			keys.Set(i, value.OfInt(unknown))
		}
	}
	return r.c.Send(&row.Batch{Layout: r.out, Columns: append(b.Plus(keys), versions.Columns[:returned]...), Len: b.Len})
}
