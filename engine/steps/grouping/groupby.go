package grouping

import (
	"spoon/engine/aggregate"
	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/spill"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[GroupBy](spec.About{
		ID: "GroupBy", Name: "Group by", Category: "Statistics", Icon: "statistics/sum",
		Help: "Works out sums, counts and other aggregates for each run of rows with the same key. " +
			"Sort the input by the group's fields first, or use Memory group by.\n\n" +
			"Aggregates skip nulls, and the average of Integers is an Integer. " +
			"`KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO` turns null results into zero, " +
			"and `KETTLE_AGGREGATION_MIN_NULL_IS_VALUED` makes null the minimum.",
		Differences: []string{
			"The number of distinct values among no values is 0; Kettle gives null.",
			"The median or percentile of no values, and the sample deviation of one, are null; Kettle gives NaN.",
			"A sum of Integers that overflows is an error; Kettle wraps around.",
			"A concatenation has no length; in Kettle it takes its subject's, to which a text file then cuts it.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// GroupBy aggregates runs of rows.
type GroupBy struct {
	AllRows         bool   `path:"all_rows" label:"Include all rows" inject:"PASS_ALL_ROWS" help:"Adds the group's results to each of its rows, in place of one row a group."`
	IgnoreAggregate bool   `path:"ignore_aggregate" inert:"Kettle saves it and does not use it."`
	IgnoreField     string `path:"field_ignore" inert:"Kettle saves it and does not use it."`
	Directory       string `path:"directory" label:"Temporary files directory" is:"folder,vars" new:"%%java.io.tmpdir%%" when:"AllRows" inject:"TEMP_DIRECTORY"`
	Prefix          string `path:"prefix" new:"grp" inject:"TEMP_FILE_PREFIX" inert:"Temporary files name and remove themselves."`
	AddLineNumber   bool   `path:"add_linenr" label:"Add line number, restart in each group" when:"AllRows" inject:"GROUP_LINE_NUMBER_ENABLED"`
	LineNumberField string `path:"linenr_fieldname" label:"Line number field name" is:"newfield,beside" when:"AddLineNumber" inject:"GROUP_LINE_NUMBER_FIELDNAME"`
	Grouping
}

func (s *GroupBy) SortedInputs() []step.SortedInput {
	return []step.SortedInput{{Fields: s.keyNames(), Grouped: true}}
}

func (s *GroupBy) SortedBy(input func(string) []string) []string {
	sorted := input("")
	if s.AllRows {
		return sorted
	}
	return sorted[:min(len(sorted), len(s.Group))]
}

func (s *GroupBy) numbersLines() bool { return s.AddLineNumber && s.LineNumberField != "" }

func (s *GroupBy) describe(name string, kind aggregate.Kind, subject value.Meta) value.Meta {
	m := summaryField(name, kind, subject)
	if !s.AllRows && kind.Counts() {
		return value.TypeDefaults(name, value.Integer)
	} else if !s.AllRows {
		return m
	}
	// Added to each row, a result takes only its subject's mask. Where that is blank, a count is padded to its length.
	if !kind.Counts() {
		m = value.NewMeta(name, m.Type)
	}
	if subject.Type != value.None {
		m.Mask = subject.Mask
	}
	return m
}

func (s *GroupBy) Needs() step.Need {
	if s.AllRows {
		return step.NeedsPassed
	}
	return step.NeedsNamed
}

func (s *GroupBy) Layout(d *step.Design) (*row.Layout, error) {
	p, err := s.plan(d.In, s.describe)
	switch {
	case err != nil:
		return nil, err
	case !s.AllRows:
		return p.layout(d.In.Select(p.keys)), nil
	case s.numbersLines():
		return p.layout(d.In).Add(step.Counter(s.LineNumberField)), nil
	}
	return p.layout(d.In), nil
}

func (s *GroupBy) Open(c *step.Context) (step.Work, error) {
	rules := aggregate.RulesOf(c, s.Directory)
	rules.EmptyIsValue = true
	work := step.Gather(c, func(in, out *row.Layout) (step.Gatherer, error) {
		p, err := s.plan(in, s.describe)
		if err != nil {
			return nil, err
		}
		key := keys.NewEncoder(c.Values, in, p.keys)
		if s.AllRows {
			rows, err := s.annotate(c, p, rules, out)
			return keys.NewAdjacent(key, rows), err
		}
		set, err := p.set(c, rules, aggregate.LastOrNull, p.keys)
		return keys.NewAdjacent(key, &summaries{Set: set, out: out, send: c.Send}), err
	})
	return func() error {
		if err := work(); err != nil || s.AllRows {
			return err
		}
		return s.sendRowForNothing(c, s.describe, rules)
	}, nil
}

// annotated sends each row with the results of its group.
type annotated struct {
	c       *step.Context
	set     *aggregate.Set
	out     *row.Layout
	running []runningField

	store  *spill.Store
	held   []spill.Held // earlier rows of group 0
	latest keys.Groups
}

type runningField struct {
	*aggregate.Running
	subject, place int
}

func (s *GroupBy) annotate(c *step.Context, p plan, rules aggregate.Rules, out *row.Layout) (a *annotated, err error) {
	a = &annotated{c: c, out: out, store: spill.NewStore(rules.Room.Budget, rules.Room.Dir)}
	c.Closing(a.store)
	run := func(s aggregate.Spec, subject, place int) {
		r := runningField{subject: subject, place: place}
		if err == nil {
			r.Running, err = aggregate.NewRunning(c.Values, s)
		}
		a.running = append(a.running, r)
	}
	a.set, err = p.set(c, rules, "", nil)
	for i, s := range p.specs {
		if s.Kind.IsCumulative() {
			run(s, p.subjects[i], p.in.Len()+i)
		}
	}
	if last := out.Len() - 1; s.numbersLines() {
		run(aggregate.Spec{Kind: aggregate.CountRows, Result: out.Fields[last]}, last, last)
	}
	return a, err
}

func (a *annotated) Add(rows keys.Groups) error {
	if a.latest.Batch != nil {
		held, err := a.store.Keep(a.latest.Batch)
		if a.held = append(a.held, held); err != nil {
			return err
		}
	}
	a.latest = rows
	return a.set.Add(rows)
}

func (a *annotated) Flush(count int) error {
	results, err := a.set.Take(0, count)
	for i := 0; i < len(a.held) && err == nil; i++ {
		var b *row.Batch
		if b, err = a.store.Take(a.held[i]); err == nil {
			err = a.send(b, make([]int32, b.Len), results)
		}
		a.held[i] = spill.Held{}
	}
	if err == nil {
		err = a.send(a.latest.Batch, a.latest.Numbers, results)
	}
	if err != nil {
		return err
	}
	a.held, a.latest = a.held[:0], keys.Groups{}
	a.set.Reset()
	for _, r := range a.running {
		r.Reset()
	}
	return a.store.Close()
}

func (a *annotated) send(b *row.Batch, groups []int32, results *row.Batch) (err error) {
	columns := make([]*value.Column, a.out.Len())
	copy(columns, b.Plus(results.Take(groups).Columns...))
	for _, r := range a.running {
		if columns[r.place], err = r.Next(groups, columns[r.subject]); err != nil {
			return err
		}
	}
	return a.c.Send(&row.Batch{Layout: a.out, Columns: columns, Len: b.Len})
}
