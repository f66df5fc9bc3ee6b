package steptest

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/spill"
	"spoon/engine/step"
	"spoon/engine/trans"
	"spoon/engine/vars"
	"spoon/graph"
)

// Flow builds a transformation, as XML, and runs it on the real engine.
type Flow struct {
	Vars    map[string]string
	Host    host.Host
	Memory  int64 // a budget in bytes, to force spilling
	Options trans.Options

	tb      testing.TB
	xml     *etree.Document
	unsaved map[string]step.Settings
}

// NewFlow starts an empty transformation.
func NewFlow(tb testing.TB) *Flow {
	f := &Flow{tb: tb, xml: etree.NewDocument(), unsaved: map[string]step.Settings{}}
	root := f.xml.CreateElement("transformation")
	spec.SetTextAt(root, "info/name", "test")
	root.CreateElement("order")
	return f
}

// Root is the <transformation> element.
func (f *Flow) Root() *etree.Element { return f.xml.Root() }

// Step adds a step and gives its element. Settings of no registered type, such as Rows, are run as they are.
func (f *Flow) Step(name string, settings step.Settings) *etree.Element {
	el := f.Root().CreateElement("step")
	spec.SetTextAt(el, "name", name)
	spec.SetTextAt(el, "GUI/draw", "Y")
	if t := typeOf(settings); t != nil {
		spec.SetTextAt(el, "type", t.ID)
		spec.Of(settings).WriteAll(el)
	} else {
		spec.SetTextAt(el, "type", "Test")
		f.unsaved[name] = settings
	}
	return el
}

func typeOf(settings step.Settings) *step.Type {
	for _, t := range step.Types.All() {
		if t.Declares(settings) {
			return t
		}
	}
	return nil
}

// Hops joins each step to the next.
func (f *Flow) Hops(names ...string) {
	for i := 1; i < len(names); i++ {
		hop := f.Root().SelectElement("order").CreateElement("hop")
		spec.SetTextAt(hop, "from", names[i-1])
		spec.SetTextAt(hop, "to", names[i])
		spec.SetTextAt(hop, "enabled", "Y")
	}
}

// ErrorHop adds a hop for rejected rows, and gives the element that takes its field names and limits.
func (f *Flow) ErrorHop(from, to string) *etree.Element {
	f.Hops(from, to)
	if f.Root().SelectElement("step_error_handling") == nil {
		f.Root().CreateElement("step_error_handling")
	}
	el := f.Root().SelectElement("step_error_handling").CreateElement("error")
	spec.SetTextAt(el, "source_step", from)
	spec.SetTextAt(el, "target_step", to)
	spec.SetTextAt(el, "is_enabled", "Y")
	return el
}

// Outcome is what a run did.
type Outcome struct {
	Trans  *trans.Trans // nil when the run was refused
	Scope  *host.Scope
	Result result.Result

	mu   sync.Mutex
	sent map[string][]*row.Batch
	log  strings.Builder
}

// Sent is the batches that a step has sent.
func (o *Outcome) Sent(step string) []*row.Batch {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.sent[step]
}

// Log is the log so far.
func (o *Outcome) Log() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.log.String()
}

// Scope saves the document, opens it again and enters it.
func (f *Flow) Scope(sinks ...logs.Sink) *host.Scope {
	f.tb.Helper()
	f.xml.WriteSettings.CanonicalText = true
	data, err := f.xml.WriteToBytes()
	if err != nil {
		f.tb.Fatal(err)
	}
	doc, err := graph.Parse(data, "")
	if err != nil {
		f.tb.Fatal(err)
	}
	space := vars.New(map[string]string{"user.timezone": "UTC", "user.language": "en", "user.country": "US"})
	space.SetAll(f.Vars)
	root := host.Root(space, logs.New("test", logs.Basic, sinks...), f.Host)
	if f.Memory > 0 {
		root.Memory = spill.NewBudget(f.Memory)
	}
	return root.Enter(doc, nil)
}

// Run runs the transformation to its end.
func (f *Flow) Run() *Outcome {
	f.tb.Helper()
	return f.RunWhile(func(*Outcome) {})
}

// RunWhile is Run, calling meanwhile once the steps have started.
func (f *Flow) RunWhile(meanwhile func(*Outcome)) *Outcome {
	f.tb.Helper()
	o := &Outcome{sent: map[string][]*row.Batch{}, Result: result.Result{Errors: 1}}
	o.Scope = f.Scope(func(line logs.Line) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.log.WriteString(line.String() + "\n")
	})
	options := f.Options
	options.Scope = o.Scope
	options.Replace = func(node *graph.Node) step.Settings { return f.unsaved[node.Name()] }
	if options.Tap == nil {
		options.Tap = func(name string, _ int, b *row.Batch) {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.sent[name] = append(o.sent[name], b)
		}
	}
	var err error
	if o.Trans, err = trans.New(options); err != nil {
		o.Scope.Log.Errorf("%v", err)
		return o
	}
	const hung = 2 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), hung)
	defer cancel()
	if o.Trans.Start(ctx) == nil {
		meanwhile(o)
	}
	o.Result = o.Trans.Wait()
	if err := cmp.Or(ctx.Err(), bugIn(o.Log())); err != nil {
		f.tb.Fatalf("%v\n%s", err, o.Log())
	}
	return o
}
