package database

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Sequence](spec.About{
		ID: "Sequence", Name: "Add sequence", Category: "Transform", Icon: "transform/sequence",
		Help: "Numbers the rows, from a counter or from a database's sequence. Steps and copies whose counters have one name share the numbers.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// Sequence numbers rows.
type Sequence struct {
	Field string `path:"valuename" label:"Name of value" is:"newfield,required" new:"valuename"`

	UseDatabase bool   `path:"use_database" label:"Use DB to get sequence" group:"Use a database to generate the sequence" excludes:"UseCounter"`
	Connection  string `path:"connection" label:"Connection" is:"connection" when:"UseDatabase"`
	Schema      string `path:"schema" label:"Schema name" is:"schema,vars" when:"UseDatabase"`
	Name        string `path:"seqname" label:"Sequence name" is:"vars,required,suggested" new:"SEQ_" when:"UseDatabase"`

	UseCounter bool        `path:"use_counter" label:"Use counter to calculate sequence" new:"Y" group:"Use a transformation counter to generate the sequence" excludes:"UseDatabase"`
	Counter    string      `path:"counter_name" label:"Counter name (optional)" is:"vars" when:"UseCounter" help:"Blank means the name of the value."`
	Start      spec.Number `path:"start_at" label:"Start at value" is:"required" new:"1" when:"UseCounter"`
	Increment  spec.Number `path:"increment_by" label:"Increment by" is:"required" new:"1" when:"UseCounter"`
	Maximum    spec.Number `path:"max_value" label:"Maximum value" is:"required" new:"999999999" when:"UseCounter" help:"After it, the counter starts again."`
}

func (s *Sequence) Validate() error {
	if !s.UseCounter && !s.UseDatabase {
		return errors.New("choose a counter or a database sequence")
	}
	return nil
}

// HasSideEffects is true for a database's sequence, whose values are used up.
func (s *Sequence) HasSideEffects() bool { return s.UseDatabase }

func (*Sequence) Needs() step.Need { return step.NeedsPassed }

func (s *Sequence) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.TypeDefaults(s.Field, value.Integer)), nil
}

// counting is where a counter starts, how it moves, and where it starts again.
type counting struct{ start, increment, limit int64 }

type counter struct {
	counting
	mu    sync.Mutex
	next  int64
	spent bool // it has passed the range of an Integer
}

func (k *counter) take(n int) ([]int64, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	numbers := make([]int64, n)
	rising, falling := k.increment > 0 && k.limit > k.start, k.increment < 0 && k.limit < k.start
	for i := range numbers {
		if k.spent {
			return nil, errors.New("the counter has passed the range of an Integer")
		}
		numbers[i] = k.next
		overflows := k.increment > 0 && k.next > math.MaxInt64-k.increment || k.increment < 0 && k.next < math.MinInt64-k.increment
		if k.next += k.increment; rising && (overflows || k.next > k.limit) || falling && (overflows || k.next < k.limit) {
			k.next = k.start
		} else {
			k.spent = overflows
		}
	}
	return numbers, nil
}

func (s *Sequence) numbers(c *step.Context) (func(n int) ([]int64, error), error) {
	if s.UseDatabase {
		db, err := connect(c, s.Connection)
		return func(n int) ([]int64, error) { return db.NextValues(db.ctx, db.Table(s.Schema, s.Name), n) }, err
	}
	var how counting
	for number, setting := range map[*int64]spec.Number{&how.start: s.Start, &how.increment: s.Increment, &how.limit: s.Maximum} {
		var err error
		if *number, err = setting.Or(0); err != nil {
			return nil, fmt.Errorf("the counter: %w", err)
		}
	}
	name := cmp.Or(s.Counter, s.Field)
	k, err := step.Shared(c, "sequence "+name, func() (*counter, error) { return &counter{counting: how, next: how.start}, nil })
	if err == nil && k.counting != how {
		err = fmt.Errorf("another step has a counter named %q with another start, increment or maximum; give this one its own name", name)
	}
	return k.take, err
}

func (s *Sequence) Open(c *step.Context) (step.Work, error) {
	take, err := s.numbers(c)
	var out *row.Layout
	return func() error {
		return c.Each(func(b *row.Batch) (err error) {
			if out == nil {
				if out, err = c.Layout(b.Layout); err != nil {
					return err
				}
			}
			numbers, err := take(b.Len)
			if err != nil {
				return err
			}
			return c.Send(&row.Batch{Layout: out, Columns: b.Plus(&value.Column{Type: value.Integer, Ints: numbers}), Len: b.Len})
		})
	}, err
}
