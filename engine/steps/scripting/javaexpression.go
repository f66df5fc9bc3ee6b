package scripting

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"spoon/engine/row"
	"spoon/engine/script/java"
	"spoon/engine/script/jdk"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

var javaDifferences = []string{
	"`==` compares two Strings, or two Longs, by value. In Kettle it tells whether they are one object, which is seldom meant.",
	"Java classes outside the supported set are refused before the run starts.",
}

func init() {
	step.Register[JavaExpressions](spec.About{
		ID: "Janino", Name: "User defined Java expression", Category: "Scripting", Icon: "scripting/java",
		Help: "Calculates fields with Java expressions, such as `name == null ? \"unknown\" : name.trim()`. " +
			"An expression may use the results of those above it, and must give the value type exactly: a `long` or `int` for an Integer, a `double` for a Number. " +
			"The manual's page on scripts lists the Java classes.",
		Differences: append([]string{"Fields are unboxed wherever Java does so, as in `a & 6`. Kettle's compiler refuses some of these."}, javaDifferences...),
	}, step.Traits{ErrorHop: true})
}

// JavaExpressions calculates fields with Java.
type JavaExpressions struct {
	Fields []JavaField `path:"formula" label:"Fields"`
}

// JavaField is one expression.
type JavaField struct {
	Name       string `path:"field_name" label:"New field" is:"newfield,required" inject:"NEW_FIELDNAME"`
	Expression string `path:"formula_string" label:"Java expression" is:"java,required" inject:"JAVA_EXPRESSION"`
	Calculated
}

func (f JavaField) target() (string, Calculated) { return f.Name, f.Calculated }

func (f *JavaField) Validate() (err error) {
	if f.Expression != "" {
		_, err = java.ParseExpression(f.Expression)
	}
	return errors.Join(err, f.check())
}

func hasEffects(expression string) bool {
	parsed, err := java.ParseExpression(expression)
	return err == nil && parsed.Effects
}

func (s *JavaExpressions) HasSideEffects() bool {
	return slices.ContainsFunc(s.Fields, func(f JavaField) bool { return hasEffects(f.Expression) })
}

func (*JavaExpressions) Needs() step.Need { return step.NeedsPassed }

func (s *JavaExpressions) Layout(d *step.Design) (*row.Layout, error) {
	out, _, err := calculatedLayout(d.In, d.Name, s.Fields)
	return out, err
}

func bindJava(env *jdk.Env, expression string, layout *row.Layout, t value.Type) (java.Evaluator, error) {
	parsed, err := java.ParseExpression(expression)
	if err != nil {
		return nil, err
	}
	return parsed.Bind(env, layout, t)
}

func (f JavaField) bind(env *jdk.Env, layout *row.Layout, to value.Meta) (calculate, error) {
	t := cmp.Or(f.Type, to.Type)
	evaluate, err := bindJava(env, f.Expression, layout, t)
	if err != nil {
		return nil, fmt.Errorf("field %q, %w", f.Name, err)
	}
	toField, err := env.Values.Converter(value.NewMeta(to.Name, t), to)
	return func(columns []*value.Column, n int, faulty []bool) (*value.Column, []value.Fault) {
		column, faults := evaluate(columns, n, faulty)
		if t != to.Type {
			var more []value.Fault
			column, more = toField.ConvertColumn(column)
			faults = append(faults, more...)
		}
		for i, fault := range faults {
			faulty[fault.Row] = true
			faults[i] = value.Fault{Row: fault.Row, Code: "UJE001", Err: fmt.Errorf("field %q: %w", f.Name, fault.Err)}
		}
		return column, faults
	}, err
}

func (s *JavaExpressions) Open(c *step.Context) (step.Work, error) {
	env, mapping := jdk.NewEnv(c.Ctx, c.Scope), step.MapParallel
	if c.Closing(env); s.HasSideEffects() {
		mapping = step.Map
	}
	return mapping(c, func(in, _ *row.Layout) (step.Mapper, error) {
		out, places, err := calculatedLayout(in, c.Name, s.Fields)
		all := make([]calculate, len(s.Fields))
		for i := 0; err == nil && i < len(all); i++ {
			all[i], err = s.Fields[i].bind(env, out, out.Fields[places[i]])
		}
		return inTurn(out, places, all), err
	}), nil
}
