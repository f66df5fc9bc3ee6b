package database

import (
	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/value"
)

// keyMaker turns a row's values into bytes that are the same only for equal values.
type keyMaker struct {
	encoders []*value.KeyEncoder
	key      []byte
}

func newKeyMaker(values *value.Env, fields []value.Meta) *keyMaker {
	return &keyMaker{encoders: mapped(fields, func(m value.Meta) *value.KeyEncoder { return values.KeyEncoder(value.NewMeta("", m.Type)) })}
}

// of is valid until the next call.
func (k *keyMaker) of(columns []*value.Column, i int) []byte {
	k.key = k.key[:0]
	for c, encoder := range k.encoders {
		k.key = encoder.Append(k.key, columns[c], i)
	}
	return k.key
}

// span is the places of a key's matches.
type span struct{ from, to int32 }

// finder gives the table's rows that match each row of keys: all of them, or with an error those before the row at fault.
// The spans are places in the batch that it gives, until it is called again.
type finder func(keys *row.Batch) (*row.Batch, []span, error)

// askAlways is the finder that has no cache.
func askAlways(s *session, st *database.Statement, limit int64) finder {
	return func(keys *row.Batch) (*row.Batch, []span, error) {
		matches, err := s.Lookup(s.ctx, st, keys, limit)
		spans := make([]span, len(matches.Ends))
		for i := range spans {
			spans[i].from, spans[i].to = matches.Span(i)
		}
		if matches.Rows != nil {
			s.c.Counts.Input.Add(int64(matches.Rows.Len))
		}
		return matches.Rows, spans, err
	}
}

// memo is a cache in front of a finder. It starts afresh when it is full.
type memo struct {
	ask  finder
	keys *keyMaker
	most int // keys to remember between batches; 0 means all

	numbers map[string]int32 // each key's place in spans
	spans   []span
	rows    *row.Batch
}

// smallestMemo keeps a cache that is meant to save memory from being emptied every few batches.
const smallestMemo = 1 << 15

// remember takes Kettle's cache size, where 0 means no limit and -1 no cache beyond the batch.
func remember(ask finder, keys *keyMaker, size int) finder {
	if size > 0 {
		size = max(size, smallestMemo)
	}
	return (&memo{ask: ask, keys: keys, most: size}).find
}

func (m *memo) find(keys *row.Batch) (*row.Batch, []span, error) {
	if m.numbers == nil || m.most != 0 && len(m.spans) > m.most {
		m.numbers, m.spans, m.rows = map[string]int32{}, nil, nil
	}
	numbers := make([]int32, keys.Len)
	var unknown []int32
	for i := range numbers {
		key := m.keys.of(keys.Columns, i)
		number, known := m.numbers[string(key)]
		if !known {
			number, unknown = int32(len(m.numbers)), append(unknown, int32(i))
			m.numbers[string(key)] = number
		}
		numbers[i] = number
	}
	err := m.learn(keys, unknown)
	spans := make([]span, 0, keys.Len)
	for _, number := range numbers {
		if int(number) >= len(m.spans) {
			break
		}
		spans = append(spans, m.spans[number])
	}
	return m.rows, spans, err
}

func (m *memo) learn(keys *row.Batch, unknown []int32) error {
	if len(unknown) == 0 {
		return nil
	}
	rows, spans, err := m.ask(keys.Keep(unknown))
	for _, unanswered := range unknown[len(spans):] {
		delete(m.numbers, string(m.keys.of(keys.Columns, int(unanswered))))
	}
	if len(spans) == 0 {
		return err
	}
	if m.rows == nil {
		m.rows = row.Empty(rows.Layout)
	}
	for _, s := range spans {
		m.spans = append(m.spans, span{s.from + int32(m.rows.Len), s.to + int32(m.rows.Len)})
	}
	for c, column := range m.rows.Columns {
		column.AppendColumn(rows.Columns[c])
	}
	m.rows.Len += rows.Len
	return err
}

// loadAll is the finder that has read the whole table. The columns at keyAt must equal the keys, which have their types.
func loadAll(s *session, st *database.Statement, keyAt []int) (finder, error) {
	all, err := s.Rows(s.ctx, database.Call{Statement: st}, 0)
	if err != nil {
		return nil, err
	}
	s.c.Counts.Input.Add(int64(all.Len))
	stored := pick(all, keyAt)
	maker, numbers, owner := newKeyMaker(s.c.Values, stored.Layout.Fields), map[string]int32{}, make([]int32, all.Len)
	var groups []span
	for i := range owner {
		key := maker.of(stored.Columns, i)
		number, known := numbers[string(key)]
		if !known {
			number, groups = int32(len(groups)), append(groups, span{})
			numbers[string(key)] = number
		}
		owner[i] = number
		groups[number].to++
	}
	// Each key's rows are put side by side, in the order in which they came.
	var start int32
	for number, group := range groups {
		groups[number], start = span{start, start}, start+group.to
	}
	order := make([]int32, all.Len)
	for i, number := range owner {
		order[groups[number].to] = int32(i)
		groups[number].to++
	}
	all = all.Take(order)
	return func(keys *row.Batch) (*row.Batch, []span, error) {
		spans := make([]span, keys.Len)
		for i := range spans {
			if number, known := numbers[string(maker.of(keys.Columns, i))]; known {
				spans[i] = groups[number]
			}
		}
		return all, spans, nil
	}, nil
}

// keyCaster gives fields the types of the columns that they are compared with.
type keyCaster struct {
	places     []int
	layout     *row.Layout
	converters []*value.Converter
}

func (k *keyCaster) add(values *value.Env, in *row.Layout, at int, t value.Type) error {
	cast := in.Fields[at]
	cast.Type = t
	converter, err := values.Converter(in.Fields[at], cast)
	if k.layout == nil {
		k.layout = new(row.Layout)
	}
	k.places, k.layout.Fields, k.converters = append(k.places, at), append(k.layout.Fields, cast), append(k.converters, converter)
	return err
}

// cast gives the keys, in which a value that does not convert is null.
func (k *keyCaster) cast(b *row.Batch) (keys *row.Batch, faults []value.Fault) {
	keys = pick(b, k.places)
	for i, converter := range k.converters {
		column, bad := converter.ConvertColumn(keys.Columns[i])
		keys.Layout, keys.Columns[i], faults = k.layout, column, append(faults, bad...)
	}
	return keys, faults
}

func (k *keyCaster) fields() []value.Meta {
	if k.layout == nil {
		return nil
	}
	return k.layout.Fields
}
