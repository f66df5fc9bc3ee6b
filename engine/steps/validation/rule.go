package validation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"spoon/engine/javaregex"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/value"
)

// Rule is what one field must keep to.
type Rule struct {
	Title        string      `path:"validation_name" label:"Validation description" inject:"NAME"`
	Field        string      `path:"name" label:"Name of field to validate" is:"field,required" inject:"FIELD_NAME"`
	Code         string      `path:"error_code" label:"Error code" is:"vars" inject:"ERROR_CODE"`
	Description  string      `path:"error_description" label:"Error description" is:"vars,beside" inject:"ERROR_CODE_DESCRIPTION"`
	VerifyType   bool        `path:"data_type_verified" label:"Verify data type?" group:"Type" inject:"DATA_TYPE_VERIFIED"`
	Type         value.Type  `path:"data_type" label:"Data type" inject:"DATA_TYPE"`
	Mask         string      `path:"conversion_mask" label:"Conversion mask" is:"mask,vars" inject:"CONVERSION_MASK"`
	Decimal      string      `path:"decimal_symbol" label:"Decimal symbol" is:"decimal,vars" inject:"DECIMAL_SYMBOL"`
	Group        string      `path:"grouping_symbol" label:"Grouping symbol" is:"grouping,vars,beside" inject:"GROUPING_SYMBOL"`
	NullAllowed  bool        `path:"null_allowed" label:"Null allowed?" new:"Y" group:"Data" inject:"NULL_ALLOWED"`
	OnlyNull     bool        `path:"only_null_allowed" label:"Only null values allowed?" inject:"ONLY_NULL_ALLOWED" is:"beside"`
	OnlyNumeric  bool        `path:"only_numeric_allowed" label:"Only numeric data expected?" inject:"ONLY_NUMERIC_ALLOWED"`
	MaxLength    spec.Number `path:"max_length" label:"Max string length" inject:"MAX_LENGTH"`
	MinLength    spec.Number `path:"min_length" label:"Min string length" inject:"MIN_LENGTH" is:"beside"`
	Max          string      `path:"max_value" label:"Maximum value" is:"vars" inject:"MAX_VALUE"`
	Min          string      `path:"min_value" label:"Minimum value" is:"vars,beside" inject:"MIN_VALUE"`
	Prefix       string      `path:"start_string" label:"Expected start string" is:"vars" inject:"START_STRING"`
	Suffix       string      `path:"end_string" label:"Expected end string" is:"vars,beside" inject:"END_STRING"`
	BadPrefix    string      `path:"start_string_not_allowed" label:"Not allowed start string" is:"vars" inject:"START_STRING_NOT_ALLOWED"`
	BadSuffix    string      `path:"end_string_not_allowed" label:"Not allowed end string" is:"vars,beside" inject:"END_STRING_NOT_ALLOWED"`
	Pattern      string      `path:"regular_expression" label:"Regular expression expected to match" is:"vars" inject:"REGULAR_EXPRESSION_EXPECTED"`
	BadPattern   string      `path:"regular_expression_not_allowed" label:"Regular expression not allowed to match" is:"vars" inject:"REGULAR_EXPRESSION_NOT_ALLOWED"`
	Allowed      []string    `path:"allowed_value/value" label:"Allowed values" item:"Value" is:"vars"`
	Sourced      bool        `path:"is_sourcing_values" label:"Read allowed values from another step?" inject:"SOURCING_VALUES"`
	Source       string      `path:"sourcing_step" label:"The step to read from" is:"info,required" when:"Sourced" inject:"SOURCING_STEP_NAME"`
	SourcedField string      `path:"sourcing_field" label:"The field to read from" is:"field,required" from:"Source" when:"Sourced" inject:"SOURCING_FIELD"`
}

// check gives the fault of row i, or nil.
type check func(b *row.Batch, i int) *value.Fault

// binder collects a rule's checks for one layout, and what is wrong with the rule itself.
type binder struct {
	*Rule
	env       *value.Env
	at        int
	meta      value.Meta
	formatter *value.Formatter
	checks    []check
	err       error
}

// add adds a check under Kettle's number for its kind of error.
func (r *binder) add(wanted bool, number int, problem string, fails func(v value.Value) bool) {
	if !wanted {
		return
	}
	code := cmp.Or(r.Code, fmt.Sprintf("KVD%03d", number))
	r.checks = append(r.checks, func(b *row.Batch, i int) *value.Fault {
		v := b.Columns[r.at].Value(i)
		if !fails(v) {
			return nil
		}
		message := cmp.Or(r.Description, fmt.Sprintf("the field %q is %s, which %s", r.Field, value.Display(v), problem))
		return &value.Fault{Row: i, Field: r.Field, Code: code, Apart: true, Err: errors.New(message)}
	})
}

func (r *binder) addValue(wanted bool, number int, problem string, fails func(v value.Value) bool) {
	r.add(wanted, number, problem, func(v value.Value) bool { return !r.env.IsNull(v) && fails(v) })
}

func (r *binder) addText(wanted bool, number int, problem string, fails func(text string) bool) {
	r.addValue(wanted, number, problem, func(v value.Value) bool { return fails(r.formatter.Format(v)) })
}

func (r *Rule) bind(env *value.Env, in *row.Layout, sourced []*row.Batch) ([]check, error) {
	at, err := in.Find(r.Field)
	if err != nil {
		return nil, err
	}
	b := &binder{Rule: r, env: env, at: at, meta: in.Fields[at]}
	b.meta.Order.Descending = false
	b.formatter, b.err = env.Formatter(b.meta)
	b.add(!r.NullAllowed, 1, "is not allowed", env.IsNull)
	b.addValue(r.OnlyNull, 15, "is not null", func(value.Value) bool { return true })
	b.add(r.VerifyType && r.Type != value.None && r.Type != b.meta.Type, 4, "is not of the type "+r.Type.String(), func(value.Value) bool { return true })
	b.addLengths()
	b.addBound(r.Min, -1, 5, "is below the minimum ")
	b.addBound(r.Max, 1, 6, "is above the maximum ")
	b.addList(sourced)
	b.addTexts()
	if b.err != nil {
		return nil, fmt.Errorf("the validation of %q: %w", r.Field, b.err)
	}
	return b.checks, nil
}

func (r *binder) addLengths() {
	shortest, badMin := r.MinLength.Or(-1)
	longest, badMax := r.MaxLength.Or(-1)
	r.err = cmp.Or(r.err, badMin, badMax)
	length := func(text string) int64 { return int64(utf8.RuneCountInString(text)) }
	r.addText(shortest >= 0, 3, fmt.Sprint("is shorter than ", shortest), func(text string) bool { return length(text) < shortest })
	r.addText(longest >= 0, 2, fmt.Sprint("is longer than ", longest), func(text string) bool { return length(text) > longest })
}

// constant reads one of the rule's values, which have the field's type unless the rule gives another.
func (r *binder) constant(text string) (value.Value, value.Meta) {
	m := value.NewMeta(r.Field, cmp.Or(r.Type, r.meta.Type))
	m.Mask, m.Decimal, m.Group = r.Mask, r.Decimal, r.Group
	v, err := r.env.FromText(text, m, m.Type)
	r.err = cmp.Or(r.err, err)
	return v, m
}

func (r *binder) addBound(text string, side, number int, problem string) {
	bound, meta := r.constant(text)
	comparer, err := r.env.Comparer(r.meta, meta)
	r.err = cmp.Or(r.err, err)
	r.addValue(text != "", number, problem+text, func(v value.Value) bool {
		order, err := comparer.Compare(v, bound)
		return err != nil || order*side > 0
	})
}

func (r *binder) addList(sourced []*row.Batch) {
	keys, allowed := r.env.KeyEncoder(r.meta), map[string]bool{}
	allow := func(column *value.Column, meta value.Meta) {
		converter, err := r.env.Converter(meta, r.meta)
		if r.err = cmp.Or(r.err, err); err != nil {
			return
		}
		column, _ = converter.ConvertColumn(column) // a value of another type that does not convert equals none
		for i := range column.Len() {
			allowed[string(keys.Append(nil, column, i))] = true
		}
	}
	for i := 0; !r.Sourced && i < len(r.Allowed); i++ {
		v, meta := r.constant(r.Allowed[i])
		allow(value.Repeat(meta.Type, v, 1), meta)
	}
	for i := 0; r.Sourced && i < len(sourced); i++ {
		at, err := sourced[i].Layout.Find(r.SourcedField)
		if r.err = cmp.Or(r.err, err); err == nil {
			allow(sourced[i].Columns[at], sourced[i].Layout.Fields[at])
		}
	}
	r.addValue(r.Sourced || len(r.Allowed) > 0, 7, "is not among the allowed values", func(v value.Value) bool {
		var room [64]byte
		return !allowed[string(keys.AppendValue(room[:0], v))]
	})
}

func (r *binder) addTexts() {
	r.addText(r.OnlyNumeric && !r.meta.Type.IsNumeric(), 8, "is not only digits", func(text string) bool {
		return strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
	})
	r.addText(r.Prefix != "", 9, "does not start with "+r.Prefix, func(text string) bool { return !strings.HasPrefix(text, r.Prefix) })
	r.addText(r.Suffix != "", 10, "does not end with "+r.Suffix, func(text string) bool { return !strings.HasSuffix(text, r.Suffix) })
	r.addText(r.BadPrefix != "", 11, "starts with "+r.BadPrefix, func(text string) bool { return strings.HasPrefix(text, r.BadPrefix) })
	r.addText(r.BadSuffix != "", 12, "ends with "+r.BadSuffix, func(text string) bool { return strings.HasSuffix(text, r.BadSuffix) })
	r.addPattern(r.Pattern, true, 13, "does not match ")
	r.addPattern(r.BadPattern, false, 14, "matches ")
}

func (r *binder) addPattern(text string, wanted bool, number int, problem string) {
	pattern, err := javaregex.Compile(text, 0)
	r.err = cmp.Or(r.err, err)
	r.addText(text != "", number, problem+text, func(text string) bool {
		matches, err := pattern.Matches(text)
		return err != nil || matches != wanted
	})
}
