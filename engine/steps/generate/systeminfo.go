package generate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SystemInfo](spec.About{
		ID: "SystemInfo", Name: "Get system info", Category: "Input", Icon: "input/info",
		Help: "Adds fields with dates, arguments, and facts about the machine, the run and the previous job entry. " +
			"With no hop to it, it makes one row.",
		Differences: []string{"The JVM's memory and CPU figures are those of this process."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// SystemInfo adds facts as fields.
type SystemInfo struct {
	Fields []InfoField `path:"fields/field" label:"Fields"`
}

// InfoField is a field and the fact that it holds.
type InfoField struct {
	Name string   `path:"name" label:"Name" is:"newfield,required" inject:"FIELD_NAME"`
	Kind InfoKind `path:"type" label:"Type" new:"system date (variable)" inject:"FIELD_TYPE"`
}

// InfoKind is Kettle's code for a fact.
type InfoKind string

// fact is one thing that the step can tell.
type fact struct {
	code  string
	typ   value.Type
	value func(c *step.Context) value.Value
}

var facts = sync.OnceValue(func() []fact {
	return slices.Concat(runFacts(), periodFacts(), machineFacts(), previousResultFacts())
})

// Choices lists the facts.
func (InfoKind) Choices() []spec.Choice {
	var choices []spec.Choice
	for _, f := range facts() {
		choices = append(choices, spec.Choice{Code: f.code, Label: strings.Replace(f.code, "exist status", "exit status", 1)})
	}
	return choices
}

func (k InfoKind) fact() fact {
	if at := slices.IndexFunc(facts(), func(f fact) bool { return f.code == string(k) }); at >= 0 {
		return facts()[at]
	}
	return fact{value: func(*step.Context) value.Value { return value.Null }}
}

func (*SystemInfo) Needs() step.Need { return step.NeedsPassed }

func (s *SystemInfo) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Fields {
		if t := f.Kind.fact().typ; t == value.Integer {
			out = out.Add(step.Counter(f.Name))
		} else {
			out = out.Add(value.NewMeta(f.Name, t))
		}
	}
	return out, nil
}

func (s *SystemInfo) Open(c *step.Context) (step.Work, error) {
	return addOrMake(c, func(_, _ *row.Layout) (step.Mapper, error) {
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			columns := b.Plus()
			for _, f := range s.Fields {
				fact := f.Kind.fact()
				columns = append(columns, value.Repeat(fact.typ, fact.value(c), b.Len))
			}
			return columns, nil
		}, nil
	}), nil
}

func textFact(code string, get func(c *step.Context) string) fact {
	return fact{code, value.String, func(c *step.Context) value.Value { return textOrNull(get(c)) }}
}

func countFact(code string, get func(c *step.Context) int64) fact {
	return fact{code, value.Integer, func(c *step.Context) value.Value { return value.OfInt(get(c)) }}
}

func argumentFacts() (list []fact) {
	for nr := 1; nr <= 10; nr++ {
		list = append(list, textFact(fmt.Sprint("command line argument ", nr), func(c *step.Context) string {
			if nr > len(c.Arguments) {
				return ""
			}
			return c.Arguments[nr-1]
		}))
	}
	return list
}
