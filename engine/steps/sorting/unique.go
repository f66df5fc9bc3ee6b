package sorting

import (
	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Unique](spec.About{
		ID: "Unique", Name: "Unique rows", Category: "Transform", Icon: "transform/unique",
		Help: "Keeps the first of each run of rows with the same key. Sort the input by the key first, or use Unique rows (HashSet).",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamedOrAll})
}

// Unique drops the rows whose key is that of the row before.
type Unique struct {
	step.KeepsOrder
	CountRows  bool   `path:"count_rows" label:"Add counter to output"`
	CountField string `path:"count_field" label:"Counter field" is:"newfield,beside" when:"CountRows"`
	Duplicates
	Fields []UniqueField `path:"fields/field" label:"Fields to compare on" fill:"input" help:"With none, the whole row is compared."`
}

// UniqueField is one field of the key.
type UniqueField struct {
	Name       string `path:"name" label:"Fieldname" is:"field,required"`
	IgnoreCase bool   `path:"case_insensitive" label:"Ignore case" default:"Y" new:"N"`
}

func (s *Unique) names() []string {
	return step.NamesOf(s.Fields, func(f UniqueField) string { return f.Name })
}

func (s *Unique) SortedInputs() []step.SortedInput {
	return []step.SortedInput{{Fields: s.names(), Grouped: true}}
}

func (s *Unique) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *Unique) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, field := range s.Fields {
		if at := out.Index(field.Name); at >= 0 {
			m := out.Fields[at]
			m.Order.IgnoreCase = field.IgnoreCase
			out = out.With(at, m)
		}
	}
	if s.CountRows {
		out = out.Add(step.Counter(s.CountField))
	}
	return out, nil
}

func (s *Unique) Open(c *step.Context) (step.Work, error) {
	return step.Gather(c, func(in, out *row.Layout) (step.Gatherer, error) {
		key, err := keyOf(c, &row.Layout{Fields: out.Fields[:in.Len()]}, s.names())
		return &uniqueRuns{sifter: s.sifter(c, s.names(), "UNR001"), runs: keys.NewRuns(key), out: out, counting: s.CountRows}, err
	}), nil
}

type uniqueRuns struct {
	sifter
	runs     *keys.Runs
	out      *row.Layout
	counting bool

	waiting *row.Batch // the first row of the run that is still being counted
	count   int64
}

func (u *uniqueRuns) Add(b *row.Batch) error {
	firsts := u.runs.Starts(b)
	if !u.counting {
		return u.send(b, u.out, firsts)
	}
	if faults := u.faults(b, firsts); len(faults) > 0 {
		if err := u.c.Reject(b, faults); err != nil {
			return err
		}
	}
	if len(firsts) == 0 {
		u.count += int64(b.Len)
		return nil
	}
	u.count += int64(firsts[0])
	if err := u.End(); err != nil {
		return err
	}
	last := len(firsts) - 1
	counts := make([]int64, last)
	for i := range counts {
		counts[i] = int64(firsts[i+1] - firsts[i])
	}
	u.waiting, u.count = b.Take(firsts[last:]), int64(b.Len)-int64(firsts[last])
	return u.sendCounted(b.Take(firsts[:last]), counts)
}

func (u *uniqueRuns) End() error {
	if u.waiting == nil {
		return nil
	}
	return u.sendCounted(u.waiting, []int64{u.count})
}

func (u *uniqueRuns) sendCounted(b *row.Batch, counts []int64) error {
	return u.c.Send(&row.Batch{Layout: u.out, Columns: b.Plus(&value.Column{Type: value.Integer, Ints: counts}), Len: b.Len})
}
