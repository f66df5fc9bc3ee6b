package js

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"spoon/engine/row"
	"spoon/engine/script/kettle"
	"spoon/engine/step"
	"spoon/engine/value"
)

// parallel runs a script whose rows are independent on all cores. There it is the body of a function,
// whose variables are much quicker than global ones.
type parallel struct {
	step    *kettle.Step
	program *goja.Program
	used    []int
	outputs []Output
	queue   *step.Ordered[mapped]
	idle    chan *worker
}

type mapped struct {
	in, out *row.Batch
	faults  []value.Fault
}

type worker struct {
	*Runtime
	body    goja.Callable
	fields  []*kettle.Field
	columns []*value.Column
	at      int
}

func (t *Transform) inParallel(s *kettle.Step, used []int, outputs []Output) *parallel {
	var fields, results []string
	for _, f := range used {
		fields = append(fields, s.In().Field(f).Name)
	}
	for _, o := range outputs {
		results = append(results, o.Variable)
	}
	c := s.Context()
	variables, independent := t.Each.independentVariables(fields, results)
	if !independent || t.Compatible || t.Start != nil || t.End != nil || c.HasErrorHop() {
		return nil
	}
	tree, err := parseRhino(t.Each.name, fmt.Sprintf("(function (%s) { var %s; %s\n;__send(%s)})",
		strings.Join(fields, ","), strings.Join(append(variables, "__none"), ","), t.Each.source, strings.Join(results, ",")))
	if err != nil {
		return nil
	}
	program, err := goja.CompileAST(tree, false)
	if err != nil {
		return nil
	}
	p := &parallel{step: s, program: program, used: used, outputs: outputs, idle: make(chan *worker, 64)}
	p.queue = step.NewOrdered(c, func(m mapped) error { return c.Deliver(m.in, m.out, m.faults) })
	return p
}

func (p *parallel) finish(err error) error { return p.queue.Finish(err) }

func (p *parallel) handle(b *row.Batch) error {
	return p.queue.Go(func() (m mapped, err error) {
		var w *worker
		select {
		case w = <-p.idle:
		default:
			w = p.newWorker()
		}
		m, err = p.mapBatch(w, b)
		select {
		case p.idle <- w:
		default:
		}
		return m, err
	})
}

func (p *parallel) newWorker() *worker {
	w := &worker{Runtime: newStepRuntime(p.step)}
	for _, o := range p.outputs {
		w.fields = append(w.fields, kettle.NewField(w.env.Values, p.step.Out().Field(o.At).Meta))
	}
	w.set("__send", w.native(func(call goja.FunctionCall) goja.Value {
		for i, v := range call.Arguments {
			w.columns[p.outputs[i].At].Set(w.at, w.output(v, w.fields[i]))
		}
		return goja.Undefined()
	}))
	return w
}

func (p *parallel) mapBatch(w *worker, b *row.Batch) (mapped, error) {
	layout := p.step.Out().Layout()
	w.columns = make([]*value.Column, layout.Len())
	copy(w.columns, b.Columns)
	for _, o := range p.outputs {
		w.columns[o.At] = value.NewColumn(layout.Fields[o.At].Type, b.Len)
	}
	m := mapped{in: b, out: &row.Batch{Layout: layout, Columns: w.columns, Len: b.Len}}
	err := w.guard(func() {
		if w.body == nil {
			w.body, _ = goja.AssertFunction(rethrown(w.vm.RunProgram(p.program)))
		}
		args := make([]goja.Value, len(p.used))
		for w.at = 0; w.at < b.Len; w.at++ {
			for i, f := range p.used {
				args[i] = w.field(b.Columns[f], w.at)
			}
			rethrown(w.body(goja.Undefined(), args...))
		}
	})
	if _, ok := errors.AsType[*scriptError](err); ok {
		m.faults, err = []value.Fault{{Row: w.at, Code: faultCode, Err: err}}, nil
	}
	return m, err
}
