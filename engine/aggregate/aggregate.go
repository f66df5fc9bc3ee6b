// Package aggregate is the aggregates of all the steps that group rows. Each works on a column at a time, for many groups at once.
package aggregate

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"spoon/engine/sorter"
	"spoon/engine/spill"
	"spoon/engine/step"
	"spoon/engine/value"
)

// Kind is an aggregate, by its code in documents.
type Kind string

const (
	Sum               Kind = "SUM"
	Average           Kind = "AVERAGE"
	Median            Kind = "MEDIAN"
	Percentile        Kind = "PERCENTILE"
	NearestRank       Kind = "PERCENTILE_NEAREST_RANK"
	AveragedRank      Kind = "PERCENTILE_AVERAGED_RANK" // like NearestRank, but halfway between two values that are as near
	Min               Kind = "MIN"
	Max               Kind = "MAX"
	CountValues       Kind = "COUNT_ALL"
	CountRows         Kind = "COUNT_ANY"
	CountDistinct     Kind = "COUNT_DISTINCT"
	ConcatComma       Kind = "CONCAT_COMMA"
	Concat            Kind = "CONCAT_STRING"
	First             Kind = "FIRST"
	Last              Kind = "LAST"
	FirstOrNull       Kind = "FIRST_INCL_NULL"
	LastOrNull        Kind = "LAST_INCL_NULL"
	Deviation         Kind = "STD_DEV"
	SampleDeviation   Kind = "STD_DEV_SAMPLE"
	TextbookDeviation Kind = "STD_DEV_TEXTBOOK" // SampleDeviation, rounded as a sum of squares rounds it
	CumulativeSum     Kind = "CUM_SUM"          // null for a whole group; see Running
	CumulativeAverage Kind = "CUM_AVG"
)

// Counts reports whether the result is a count.
func (k Kind) Counts() bool { return k == CountValues || k == CountRows || k == CountDistinct }

// Picks reports whether the result is one of the group's values.
func (k Kind) Picks() bool {
	return k == Min || k == Max || k == First || k == Last || k == FirstOrNull || k == LastOrNull
}

// Adds reports whether the result comes from adding the values in their own type.
func (k Kind) Adds() bool { return k == Sum || k == Average || k.IsCumulative() }

// IsCumulative reports whether each row has a result of its own.
func (k Kind) IsCumulative() bool { return k == CumulativeSum || k == CumulativeAverage }

// Type is the result's type, given the subject's.
func (k Kind) Type(subject value.Type) value.Type {
	switch {
	case k.Counts():
		return value.Integer
	case k == Concat || k == ConcatComma:
		return value.String
	case k == CumulativeAverage && subject == value.Integer:
		return value.Number
	case k.Picks() || k.Adds() && subject.IsNumeric():
		return subject
	}
	return value.Number
}

// Spec is one aggregate of one field.
type Spec struct {
	Kind     Kind
	Subject  value.Meta
	Result   value.Meta // a sum, or an aggregate that Picks, converts the subject to this type first
	Argument string     // a percentage, or a separator
}

// Rules is what aggregates need of their step.
type Rules struct {
	Ctx  context.Context
	Env  *value.Env
	Room spill.Room

	EmptyIsValue   bool // an aggregate that Picks may pick an empty String
	NullIsSmallest bool // Min gives null when any value is
	NullIsZero     bool // a null result becomes zero
}

// RulesOf gives the rules that Kettle's variables set for a step, which spills to the folder.
func RulesOf(c *step.Context, folder string) Rules {
	return Rules{
		Ctx: c.Ctx, Env: c.Values, Room: c.Room(folder),
		NullIsSmallest: c.Vars.IsOn("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED"),
		NullIsZero:     c.Vars.IsOn("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO"),
	}
}

// state is an aggregate's work for groups that are numbered from 0.
type state interface {
	grow(groups int)
	add(groups []int32, values *value.Column) error
	// take gives results. Once it has been called, only later groups are taken, and nothing is added until reset.
	// With an error come the results before the faulty one.
	take(from, to int) (*value.Column, error)
	reset()
	size() int
}

// Accumulator works out one aggregate. Those that must see all values again keep them in a sorter, so they spill.
type Accumulator struct {
	spec      Spec
	state     state
	converter *value.Converter
	sorter    *sorter.Sorter
	zero      value.Value
}

// New makes an accumulator, which its holder must Close.
func New(rules Rules, spec Spec) (a *Accumulator, err error) {
	a = &Accumulator{spec: spec}
	if rules.NullIsZero {
		a.zero = zeroOf(spec.Result.Type)
	}
	reads := spec.Subject
	switch kind := spec.Kind; {
	case kind.IsCumulative():
		a.state = nothing{spec.Result.Type}
	case kind == CountValues || kind == CountRows:
		a.state = &counter{env: rules.Env, rows: kind == CountRows}
	case kind.Picks():
		reads.Type = spec.Result.Type
		a.state, err = newPicker(rules, kind, reads)
	case kind.Adds():
		reads.Type = spec.Result.Type
		a.state, err = newSum(reads.Type, kind == Average)
	case kind == Deviation || kind == SampleDeviation || kind == TextbookDeviation:
		reads.Type, a.state = value.Number, &deviation{kind: kind}
	default:
		a.sorter = sorter.New(rules.Ctx, rules.Room)
		reads.Type, a.state, err = newSorted(rules.Env, spec, a.sorter)
	}
	if err == nil && reads.Type != spec.Subject.Type {
		a.converter, err = rules.Env.Converter(spec.Subject, reads)
	}
	return a, a.named(err)
}

func newSorted(env *value.Env, spec Spec, s *sorter.Sorter) (reads value.Type, _ state, err error) {
	percent, values := 50.0, collected{sorter: s}
	switch spec.Kind {
	case CountDistinct:
		s.Unique = true
		return spec.Subject.Type, &distinct{collected: values, env: env, encoder: env.KeyEncoder(value.NewMeta("", spec.Subject.Type))}, nil
	case Concat, ConcatComma:
		if spec.Kind == ConcatComma {
			spec.Argument = ", "
		}
		formatter, err := env.Formatter(spec.Subject)
		return spec.Subject.Type, &concatenation{collected: values, formatter: formatter, separator: spec.Argument}, err
	case Percentile, NearestRank, AveragedRank:
		percent, err = strconv.ParseFloat(strings.TrimSpace(spec.Argument), 64)
		if err != nil || !(percent >= 0 && percent <= 100) {
			return 0, nil, fmt.Errorf("a percentile needs a number from 0 to 100, not %q", spec.Argument)
		}
	case Median:
	default:
		return 0, nil, fmt.Errorf("there is no aggregate %q", spec.Kind)
	}
	return value.Number, &ranked{collected: values, kind: spec.Kind, fraction: percent / 100}, nil
}

func (a *Accumulator) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", a.spec.Result.Name, err)
}

// Add takes values with the numbers of their groups, of which there are count so far. CountRows needs no values.
func (a *Accumulator) Add(groups []int32, count int, values *value.Column) error {
	if a.converter != nil {
		var faults []value.Fault
		if values, faults = a.converter.ConvertColumn(values); len(faults) > 0 {
			return a.named(faults[0].Err)
		}
	}
	a.state.grow(count)
	return a.named(a.state.add(groups, values))
}

// Take gives the results of the groups from one number up to another. Each call goes on where the last ended,
// and nothing is added until Reset. With an error come the results before the faulty one.
func (a *Accumulator) Take(from, to int) (*value.Column, error) {
	a.state.grow(to)
	results, err := a.state.take(from, to)
	for i, null := range results.Nulls {
		if null && !a.zero.IsNull() {
			results.Set(i, a.zero)
		}
	}
	return results, a.named(err)
}

// Reset forgets all groups.
func (a *Accumulator) Reset() { a.state.reset() }

// Close removes any temporary file.
func (a *Accumulator) Close() error {
	if a.sorter == nil {
		return nil
	}
	return a.sorter.Close()
}

// extend adds zero values until s has n. Its room doubles, since a hash table's groups come in their millions.
func extend[T any](s []T, n int) []T {
	if n > cap(s) {
		s = append(make([]T, 0, max(n, 2*cap(s))), s...)
	}
	return append(s, make([]T, max(n-len(s), 0))...)
}
