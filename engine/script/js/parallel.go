package js

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"spoon/engine/row"
	"spoon/engine/script/jdk"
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
	direct  statement      // nil unless the script can do without goja
	slots   map[string]int // the places of its variables, the fields first
	results []int          // those of the outputs
	queue   *step.Ordered[mapped]
	idle    chan *worker
}

type mapped struct {
	in, out *row.Batch
	faults  []value.Fault
}

type worker struct {
	machine
	job     *parallel
	body    goja.Callable
	args    []goja.Value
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
	if !independent || t.Compatible || t.Start != nil || t.End != nil {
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
	p.slots = map[string]int{}
	for _, name := range slices.Concat(fields, variables) {
		if _, ok := p.slots[name]; !ok {
			p.slots[name] = len(p.slots)
		}
	}
	for _, name := range results {
		p.results = append(p.results, p.slots[name])
	}
	p.direct = t.Each.direct(p.slots)
	p.queue = step.NewOrdered(c, func(m mapped) error { return c.Deliver(m.in, m.out, m.faults) })
	return p
}

func (p *parallel) finish(err error) error { return p.queue.Finish(err) }

func (p *parallel) handle(b *row.Batch) error {
	err := p.queue.Go(func() (mapped, error) {
		var w *worker
		select {
		case w = <-p.idle:
		default:
			w = p.newWorker()
		}
		defer func() {
			select {
			case p.idle <- w:
			default:
			}
		}()
		return w.mapBatch(b)
	})
	if err == nil && !p.step.Context().MayReadAhead() {
		return p.queue.Flush()
	}
	return err
}

func (p *parallel) newWorker() *worker {
	w := &worker{job: p, machine: machine{Runtime: newStepRuntime(p.step), variables: make([]plain, len(p.slots))}}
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

func (w *worker) mapBatch(b *row.Batch) (mapped, error) {
	layout := w.job.step.Out().Layout()
	w.columns = make([]*value.Column, layout.Len())
	copy(w.columns, b.Columns)
	for _, o := range w.job.outputs {
		w.columns[o.At] = value.NewColumn(layout.Fields[o.At].Type, b.Len)
	}
	m := mapped{in: b, out: &row.Batch{Layout: layout, Columns: w.columns, Len: b.Len}}
	err := w.keepingStack(func() error {
		for w.at = 0; w.at < b.Len; w.at++ {
			if w.runDirectly(b); w.at == b.Len {
				break
			}
			err := w.guard(func() { w.runInGoja(b) })
			if _, ok := errors.AsType[*scriptError](err); ok {
				m.faults = append(m.faults, value.Fault{Row: w.at, Code: faultCode, Err: err})
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	return m, err
}

func (w *worker) runInGoja(b *row.Batch) {
	if w.body == nil {
		w.body, _ = goja.AssertFunction(rethrown(w.vm.RunProgram(w.job.program)))
	}
	w.args = w.args[:0]
	for _, f := range w.job.used {
		w.args = append(w.args, w.field(b.Columns[f], w.at))
	}
	rethrown(w.body(goja.Undefined(), w.args...))
}

// runDirectly goes on to the first row that needs goja. That includes a faulty one, whose error goja then words.
func (w *worker) runDirectly(b *row.Batch) {
	if w.job.direct == nil {
		return
	}
	var fault error
	defer jdk.Recover(&fault)
	for w.stack, w.gaveUp = w.stack[:0], false; w.at < b.Len; w.at++ {
		for i, f := range w.job.used {
			w.variables[i] = w.known(plainField(b.Columns[f], w.at))
		}
		if w.job.direct(&w.machine); w.gaveUp {
			return
		}
		for i, at := range w.job.results {
			w.store(w.columns[w.job.outputs[i].At], w.variables[at], w.fields[i])
		}
	}
}

func (w *worker) store(column *value.Column, v plain, field *kettle.Field) {
	switch {
	case v.kind == textKind && field.Type == value.String:
		column.Set(w.at, value.OfString(v.s))
	case v.kind == numberKind:
		column.Set(w.at, fromNumber(v.n, field))
	case v.kind == dateKind && field.Type == value.Date:
		column.Set(w.at, value.OfMillis(int64(v.n)))
	default:
		column.Set(w.at, w.output(w.fromPlain(v), field))
	}
}
