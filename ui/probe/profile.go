package probe

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"iter"
	"slices"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Profile is what a column holds.
type Profile struct {
	Nulls, Distinct int
	Omitted         int // cells that the run did not carry, which the rest does not count
	Least, Most     value.Value
}

// Profiles describes each column of rows that have one layout.
func Profiles(env *value.Env, rows []*row.Batch) []Profile {
	if len(rows) == 0 {
		return nil
	}
	profiles, seed := make([]Profile, rows[0].Layout.Len()), maphash.MakeSeed()
	for at, field := range rows[0].Layout.Fields {
		p, encoder, seen := &profiles[at], encoderOf(env, field), map[uint64]struct{}{}
		var key, least, most []byte
		for column, i := range cells(rows, at) {
			if env.IsNullAt(column, i) {
				p.Nulls++
				continue
			}
			key = encoder.Append(key[:0], column, i)
			if len(seen) == 0 || bytes.Compare(key, least) < 0 {
				least, p.Least = append(least[:0], key...), column.Value(i)
			}
			if len(seen) == 0 || bytes.Compare(key, most) > 0 {
				most, p.Most = append(most[:0], key...), column.Value(i)
			}
			seen[maphash.Bytes(seed, key)] = struct{}{}
		}
		p.Distinct, p.Omitted = len(seen), len(omitted(rows, at))
	}
	return profiles
}

// Order lists the numbers of rows that have one layout, sorted by a column. Equal ones keep their order, and omitted ones come last.
func Order(env *value.Env, rows []*row.Batch, at int, descending bool) []int {
	encoder := encoderOf(env, rows[0].Layout.Fields[at])
	keys := make([][]byte, 0, row.Count(rows))
	var order []int
	for _, b := range rows {
		for i := range b.Len {
			var key []byte
			if !b.Columns[at].Omitted {
				key, order = encoder.Append(nil, b.Columns[at], i), append(order, len(keys))
			}
			keys = append(keys, key)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		if descending {
			return cmp.Or(bytes.Compare(keys[b], keys[a]), a-b)
		}
		return cmp.Or(bytes.Compare(keys[a], keys[b]), a-b)
	})
	return append(order, omitted(rows, at)...)
}

// omitted lists the numbers of the rows whose value in a column the run did not carry.
func omitted(rows []*row.Batch, at int) (numbers []int) {
	first := 0
	for _, b := range rows {
		for i := 0; i < b.Len && b.Columns[at].Omitted; i++ {
			numbers = append(numbers, first+i)
		}
		first += b.Len
	}
	return numbers
}

// encoderOf tells values apart exactly, whatever order or trim the field has.
func encoderOf(env *value.Env, field value.Meta) *value.KeyEncoder {
	return env.KeyEncoder(value.NewMeta("", field.Type))
}

func cells(rows []*row.Batch, at int) iter.Seq2[*value.Column, int] {
	return func(yield func(*value.Column, int) bool) {
		for _, b := range rows {
			for i := 0; i < b.Len && !b.Columns[at].Omitted; i++ {
				if !yield(b.Columns[at], i) {
					return
				}
			}
		}
	}
}

// Changed tells, for each column that a step sent, whether the step made it, or gave it another type or other values.
// Values count only when the rows can be paired, which a column that varies and has stayed the same shows.
func Changed(env *value.Env, in, out []*row.Batch) []bool {
	if len(in) == 0 || len(out) == 0 {
		return nil
	}
	before, fields := in[0].Layout, out[0].Layout.Fields
	changed, differs, paired := make([]bool, len(fields)), make([]bool, len(fields)), false
	n := min(row.Count(in), row.Count(out), 1000)
	for at, field := range fields {
		was := before.Index(field.Name)
		if changed[at] = was < 0 || before.Fields[was].Type != field.Type; changed[at] {
			continue
		}
		old, now := firstKeys(env, in, was, n), firstKeys(env, out, at, n)
		if len(old) < n || len(now) < n { // some were omitted
			continue
		}
		differs[at] = !slices.Equal(old, now)
		paired = paired || !differs[at] && (n == 1 || len(slices.Compact(now)) > n/2)
	}
	for at := range changed {
		changed[at] = changed[at] || paired && differs[at]
	}
	return changed
}

func firstKeys(env *value.Env, rows []*row.Batch, at, n int) []string {
	keys, encoder := make([]string, 0, n), encoderOf(env, rows[0].Layout.Fields[at])
	for column, i := range cells(rows, at) {
		if len(keys) == n {
			break
		}
		keys = append(keys, string(encoder.Append(nil, column, i)))
	}
	return keys
}
