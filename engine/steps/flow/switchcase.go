package flow

import (
	"fmt"
	"slices"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SwitchCase](spec.About{
		ID: "SwitchCase", Name: "Switch / case", Category: "Flow", Icon: "flow/switch",
		Help: "Sends each row to the step that is listed for a field's value. A blank value stands for null. " +
			"Rows with no case go to the default step, or are dropped when there is none.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// SwitchCase routes rows by a field's value.
type SwitchCase struct {
	step.SameLayout
	Field    string     `path:"fieldname" label:"Field name to switch" is:"field,required" inject:"FIELD_NAME"`
	Contains bool       `path:"use_contains" label:"Use string contains comparison" inject:"CONTAINS"`
	Type     value.Type `path:"case_value_type" label:"Case value data type" new:"String" inject:"VALUE_TYPE"`
	Mask     string     `path:"case_value_format" label:"Case value conversion mask" is:"mask" inject:"VALUE_FORMAT"`
	Decimal  string     `path:"case_value_decimal" label:"Case value decimal symbol" is:"decimal" inject:"VALUE_DECIMAL"`
	Group    string     `path:"case_value_group" label:"Case value grouping symbol" is:"grouping" inject:"VALUE_GROUP"`
	Cases    []Case     `path:"cases/case" label:"Case values"`
	Default  string     `path:"default_target_step" label:"Default target step" is:"target" inject:"DEFAULT_TARGET_STEP_NAME"`
}

// Case is a value and where its rows go.
type Case struct {
	Value  string `path:"value" label:"Value" inject:"CASE_VALUE"`
	Target string `path:"target_step" label:"Target step" is:"target,required" inject:"CASE_TARGET_STEP_NAME"`
}

// switchboard knows targets by their place in its list.
type switchboard struct {
	env       *value.Env
	at        int
	converter *value.Converter
	keys      *value.KeyEncoder

	targets         []string
	byKey           map[string][]int
	parts           []string // the values in order, when they are looked for inside the field
	onNull, onOther []int
}

func (s *SwitchCase) bind(c *step.Context, in *row.Layout) (*switchboard, error) {
	at, err := in.Find(s.Field)
	if err != nil {
		return nil, err
	}
	meta := value.NewMeta(s.Field, s.Type)
	meta.Mask, meta.Decimal, meta.Group = s.Mask, s.Decimal, s.Group
	if s.Contains {
		meta.Type = value.String
	} else if s.Type == value.None {
		meta.Type = in.Fields[at].Type
	}
	w := &switchboard{env: c.Values, at: at, keys: c.Values.KeyEncoder(meta), byKey: map[string][]int{}}
	for _, one := range s.Cases {
		v, err := c.Values.FromText(one.Value, meta, meta.Type)
		switch {
		case err != nil:
			return nil, fmt.Errorf("the case for %q: %w", one.Target, err)
		case v.IsNull() || strings.Trim(one.Value, " ") == "":
			w.onNull = w.with(w.onNull, one.Target)
		default:
			key := string(w.keys.AppendValue(nil, v))
			w.byKey[key] = w.with(w.byKey[key], one.Target)
			if s.Contains {
				w.parts = append(w.parts, one.Value)
			}
		}
	}
	if c.HasTarget(s.Default) {
		if w.onOther = w.with(nil, s.Default); w.onNull == nil {
			w.onNull = w.onOther
		}
	}
	w.converter, err = c.Values.Converter(in.Fields[at], meta)
	return w, err
}

func (w *switchboard) with(list []int, target string) []int {
	if !slices.Contains(w.targets, target) {
		w.targets = append(w.targets, target)
	}
	if nr := slices.Index(w.targets, target); !slices.Contains(list, nr) {
		return append(list, nr)
	}
	return list
}

// targetsOf uses key as room for the value's key.
func (w *switchboard) targetsOf(column *value.Column, i int, key *[]byte) []int {
	switch {
	case w.env.IsNullAt(column, i):
		return w.onNull
	case w.parts == nil:
		*key = w.keys.Append((*key)[:0], column, i)
	default:
		found := slices.IndexFunc(w.parts, func(part string) bool { return strings.Contains(column.Strings[i], part) })
		if found < 0 {
			return w.onOther
		}
		*key = w.keys.AppendValue((*key)[:0], value.OfString(w.parts[found]))
	}
	if targets, ok := w.byKey[string(*key)]; ok {
		return targets
	}
	return w.onOther
}

// share sorts the rows before the first whose value is not of the cases' type.
func (w *switchboard) share(b *row.Batch) (shares []step.Share, failure error) {
	column, faults := w.converter.ConvertColumn(b.Columns[w.at])
	end := b.Len
	if len(faults) > 0 {
		end, failure = faults[0].Row, faults[0].Err
	}
	shares = make([]step.Share, len(w.targets))
	for nr, target := range w.targets {
		shares[nr].Target = target
	}
	var key []byte
	for i := range end {
		for _, nr := range w.targetsOf(column, i, &key) {
			shares[nr].Places = append(shares[nr].Places, int32(i))
		}
	}
	return shares, failure
}

func (*SwitchCase) Needs() step.Need { return step.NeedsPassed }

func (s *SwitchCase) Open(c *step.Context) (step.Work, error) {
	return step.Parallel(c, func(in, _ *row.Layout) (step.Handler, error) {
		w, err := s.bind(c, in)
		return func(b *row.Batch) step.Sending {
			shares, failure := w.share(b)
			return c.Routing(b, shares, failure)
		}, err
	}), nil
}
