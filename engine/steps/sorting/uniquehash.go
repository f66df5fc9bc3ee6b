package sorting

import (
	"spoon/engine/keys"
	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/sorter"
	"spoon/engine/spec"
	"spoon/engine/spill"
	"spoon/engine/step"
)

func init() {
	step.Register[UniqueRowsByHashSet](spec.About{
		ID: "UniqueRowsByHashSet", Name: "Unique rows (HashSet)", Category: "Transform", Icon: "transform/hash",
		Help: "Keeps the first row with each key, wherever the others stand. The input need not be sorted, and case matters.\n\n" +
			"When the keys outgrow the memory budget, the later rows wait in temporary files until the input ends.",
		Differences: []string{
			"Keys are always compared by value; Kettle by default drops a row whose key only has the same hash code.",
			"The BigNumbers 1.0 and 1.00 are the same key.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamedOrAll})
}

// UniqueRowsByHashSet drops the rows whose key it has seen.
type UniqueRowsByHashSet struct {
	step.SameLayout
	step.KeepsOrder
	StoreValues bool `path:"store_values" new:"Y" inert:"Keys are always compared by value."`
	Duplicates
	Fields []step.NamedField `path:"fields/field" label:"Fields to compare on" fill:"input" help:"With none, the whole row is compared."`
}

func (s *UniqueRowsByHashSet) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *UniqueRowsByHashSet) Open(c *step.Context) (step.Work, error) {
	names := step.NamesOf(s.Fields, func(f step.NamedField) string { return f.Name })
	u := &uniqueKeys{sifter: s.sifter(c, names, "UNRH001"), share: c.MemoryShare(), later: sorter.NewWaiting(c.Ctx, c.Room(""))}
	c.Closing(u.later)
	return step.Gather(c, func(in, _ *row.Layout) (_ step.Gatherer, err error) {
		u.key, err = keyOf(c, keys.Exact(in), names)
		return u, err
	}), nil
}

type uniqueKeys struct {
	sifter
	key   *keys.Encoder
	seen  keys.Table
	share *spill.Share
	full  bool
	later *sorter.Waiting // the rows that came once seen was full

	list            packed.List
	numbers, firsts []int32
}

func (u *uniqueKeys) Add(b *row.Batch) error {
	u.key.Encode(&u.list, b)
	if u.full {
		return u.later.Add(b, &u.list)
	}
	next := int32(u.seen.Len())
	u.numbers, u.firsts = u.seen.Add(u.numbers, &u.list), u.firsts[:0]
	for i, number := range u.numbers {
		if number == next {
			u.firsts, next = append(u.firsts, int32(i)), next+1
		}
	}
	u.full = !u.share.Resize(u.seen.Size())
	return u.sift(b)
}

func (u *uniqueKeys) sift(b *row.Batch) error {
	if !u.redirect {
		u.c.Counts.Rejected.Add(int64(b.Len - len(u.firsts)))
	}
	return u.send(b, b.Layout, u.firsts)
}

func (u *uniqueKeys) End() error {
	isFirst := []byte{1}
	err := u.later.Ask(func(key []byte, repeated bool) ([]byte, error) {
		if repeated || u.seen.FindOne(key) != keys.Missing {
			return nil, nil
		}
		return isFirst, nil
	})
	if err != nil {
		return err
	}
	u.seen = keys.Table{}
	u.share.Close()
	return u.later.Release(func(b *row.Batch, answers *packed.List) error {
		u.firsts = u.firsts[:0]
		for i := range b.Len {
			if len(answers.At(i)) > 0 {
				u.firsts = append(u.firsts, int32(i))
			}
		}
		return u.sift(b)
	})
}
