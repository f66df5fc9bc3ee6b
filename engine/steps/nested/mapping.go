package nested

import (
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

func init() {
	step.Register[Mapping](spec.About{
		ID: "Mapping", Name: "Mapping (sub-transformation)", Category: "Mapping", Icon: "mapping/mapping",
		Help: "Streams rows through another transformation, from its Mapping input steps to its Mapping output steps.",
	}, step.Traits{SeparateInputs: true})
	step.Register[SimpleMapping](spec.About{
		ID: "SimpleMapping", Name: "Simple mapping (sub-transformation)", Category: "Mapping", Icon: "mapping/mapping",
		Help: "Streams rows through another transformation that has one Mapping input and one Mapping output step.",
	}, step.Traits{})
}

// MappingParameters is the values that a mapping hands to its transformation.
type MappingParameters struct {
	Parameters []Passed `path:"mappings/parameters/variablemapping" label:"Parameters" tab:"Parameters"`
	Inherit    bool     `path:"mappings/parameters/inherit_all_vars" label:"Inherit all variables from the parent transformation" new:"Y"`
}

// Mapping streams rows through a sub-transformation.
type Mapping struct {
	Subtransformation
	MappingParameters
	Inputs  []Inlet  `path:"mappings/input/mapping" label:"Inputs" tab:"Input"`
	Outputs []Outlet `path:"mappings/output/mapping" label:"Outputs" tab:"Output"`
}

// Inlet leads rows to a Mapping input step.
type Inlet struct {
	From        string   `path:"input_step" label:"Source step" is:"info" help:"Blank for the main input."`
	To          string   `path:"output_step" label:"Mapping input step" help:"Blank when there is only one." is:"suggested"`
	Main        bool     `path:"main_path" new:"Y" inert:"A blank step name means the main path."`
	RenameBack  bool     `path:"rename_on_output" label:"Update mapped field names downstream" new:"Y"`
	Description string   `path:"description" label:"Description"`
	Renames     []Rename `path:"connector" label:"Renamed fields"`
}

// Outlet leads rows from a Mapping output step.
type Outlet struct {
	From        string   `path:"input_step" label:"Mapping output step" help:"Blank when there is only one." is:"suggested"`
	To          string   `path:"output_step" label:"Target step" is:"target" help:"Blank for all the next steps."`
	Main        bool     `path:"main_path" new:"Y" inert:"A blank step name means the main path."`
	Description string   `path:"description" label:"Description"`
	Renames     []Rename `path:"connector" label:"Renamed fields"`
}

// Rename gives a field another name as it enters or leaves.
type Rename struct {
	From string `path:"parent" label:"Field" is:"suggested"`
	To   string `path:"child" label:"New name" is:"suggested"`
}

func (s *Mapping) Start() {
	s.Inputs, s.Outputs = []Inlet{{Main: true, RenameBack: true}}, []Outlet{{Main: true}}
}

// AfterRead takes the one input and output of the documents that Kettle 2 wrote.
func (s *Mapping) AfterRead(el *etree.Element) {
	if spec.ElementAt(el, "mappings") != nil {
		return
	}
	s.Inputs, s.Outputs, s.Inherit = []Inlet{{Main: true}}, []Outlet{{Main: true}}, true
	for _, old := range el.FindElements("input/connector") {
		s.Inputs[0].Renames = append(s.Inputs[0].Renames, Rename{spec.TextAt(old, "field"), spec.TextAt(old, "mapping")})
	}
	for _, old := range el.FindElements("output/connector") {
		s.Outputs[0].Renames = append(s.Outputs[0].Renames, Rename{spec.TextAt(old, "mapping"), spec.TextAt(old, "field")})
	}
}

// AfterWrite completes today's tags once an edit has begun them in such a document.
func (s *Mapping) AfterWrite(el *etree.Element) {
	if spec.ElementAt(el, "mappings") != nil && (spec.ElementAt(el, "mappings/input") == nil || spec.ElementAt(el, "mappings/output") == nil) {
		spec.Of(s).WriteAll(el)
	}
}

// endOf finds the step of a type that a name means, or the only one when the name is blank.
func endOf(doc *graph.Document, typeID, name string) (*graph.Node, error) {
	ends := slices.DeleteFunc(slices.Clone(analysis.Running(doc)), func(n *graph.Node) bool {
		return n.Type() != typeID || name != "" && !strings.EqualFold(n.Name(), name)
	})
	switch {
	case len(ends) == 1:
		return ends[0], nil
	case len(ends) > 1:
		return nil, fmt.Errorf("%q has %d %s steps: name the one to use", doc.Name(), len(ends), typeID)
	case name != "":
		return nil, fmt.Errorf("%q has no %s step %q", doc.Name(), typeID, name)
	}
	return nil, fmt.Errorf("%q has no %s step", doc.Name(), typeID)
}

// outputEnd follows Kettle, which falls back on the only output when a name is out of date.
func outputEnd(doc *graph.Document, name string) (*graph.Node, error) {
	if end, err := endOf(doc, mappingOutputID, name); err == nil {
		return end, nil
	}
	return endOf(doc, mappingOutputID, "")
}

func renamed(layout *row.Layout, renames []Rename, required bool) (*row.Layout, error) {
	out := layout
	for _, r := range renames {
		at, err := layout.Find(r.From)
		if err != nil && required {
			return nil, err
		} else if err == nil {
			field := layout.Fields[at]
			field.Name = r.To
			out = out.With(at, field)
		}
	}
	return out, nil
}

// leaving gives the fields that entered their names back, and then the outlet's.
func (s *Mapping) leaving(layout *row.Layout, outlet Outlet) (*row.Layout, error) {
	var back []Rename
	for _, inlet := range s.Inputs {
		for _, r := range inlet.Renames {
			if inlet.RenameBack {
				back = append(back, Rename{r.To, r.From})
			}
		}
	}
	layout, _ = renamed(layout, back, false)
	return renamed(layout, outlet.Renames, false)
}

func (s *Mapping) Layout(d *step.Design) (*row.Layout, error) { return s.TargetLayout(d, "") }

func (s *Mapping) TargetLayout(d *step.Design, target string) (*row.Layout, error) {
	at := slices.IndexFunc(s.Outputs, func(o Outlet) bool { return strings.EqualFold(o.To, target) })
	if at < 0 {
		at = slices.IndexFunc(s.Outputs, func(o Outlet) bool { return o.To == "" || o.Main })
	}
	if at < 0 {
		return row.NewLayout(), nil
	}
	scope, err := s.enter(d.Scope, s.Parameters, s.Inherit)
	if err != nil {
		return nil, err
	}
	fed := map[*graph.Node]*row.Layout{}
	for _, inlet := range s.Inputs {
		if err := inlet.design(d, scope, fed); err != nil {
			return nil, err
		}
	}
	end, err := outputEnd(scope.Doc, s.Outputs[at].From)
	if err != nil {
		return nil, err
	}
	layout, err := layoutsFed(d, scope, fed).Input(end)
	if err != nil {
		return nil, err
	}
	return s.leaving(layout, s.Outputs[at])
}

// layoutsFed finds the fields in a sub-transformation, some of whose steps send those given.
func layoutsFed(d *step.Design, scope *host.Scope, fed map[*graph.Node]*row.Layout) *analysis.Layouts {
	layouts := analysis.NewLayouts(d.Ctx, scope)
	layouts.Live, layouts.Known = d.Live, func(from, _ *graph.Node) *row.Layout { return fed[from] }
	return layouts
}

// design notes the fields that the inlet's Mapping input step will send.
func (in Inlet) design(d *step.Design, scope *host.Scope, fed map[*graph.Node]*row.Layout) (err error) {
	layout := d.In
	if in.From != "" {
		layout, err = d.From(in.From)
	}
	if err != nil || layout.Len() == 0 {
		return err
	}
	end, err := endOf(scope.Doc, mappingInputID, in.To)
	if err != nil {
		return err
	}
	if layout, err = renamed(layout, in.Renames, true); err != nil {
		return err
	}
	_, settings, err := step.Read(end)
	if err == nil {
		fed[end], err = settings.Layout(&step.Design{In: layout})
	}
	return err
}

func (s *Mapping) Open(c *step.Context) (step.Work, error) {
	scope, err := s.enter(c.Scope, s.Parameters, s.Inherit)
	if err != nil {
		return nil, err
	}
	n := step.Nested{Scope: scope, Inputs: map[string]step.Stream{}, Outputs: map[string]func(*row.Batch) error{}}
	for _, inlet := range s.Inputs {
		if err := inlet.connect(c, n); err != nil {
			return nil, err
		}
	}
	for _, outlet := range s.Outputs {
		end, err := outputEnd(scope.Doc, outlet.From)
		if err != nil {
			return nil, err
		}
		n.Outputs[end.Name()] = s.sender(c, outlet, n.Outputs[end.Name()])
	}
	return nest(c, n)
}

func (in Inlet) connect(c *step.Context, n step.Nested) (err error) {
	source := c.Main()
	if in.From != "" {
		if source, err = c.From(in.From); err != nil {
			return err
		}
	} else if !c.HasInput() {
		return nil
	}
	end, err := endOf(n.Scope.Doc, mappingInputID, in.To)
	if err != nil {
		return err
	}
	if n.Inputs[end.Name()] != nil {
		return fmt.Errorf("two inputs lead to the step %q: join them in a step before this one", end.Name())
	}
	n.Inputs[end.Name()] = &renaming{Stream: source, renames: in.Renames}
	return nil
}

// sender first calls the sender of another outlet from the same step, if there is one.
func (s *Mapping) sender(c *step.Context, outlet Outlet, before func(*row.Batch) error) func(*row.Batch) error {
	var out *row.Layout
	return func(b *row.Batch) (err error) {
		if out == nil {
			out, err = s.leaving(b.Layout, outlet)
		}
		if before != nil && err == nil {
			err = before(b)
		}
		switch {
		case err != nil:
			return err
		case outlet.To == "":
			return c.Send(b.As(out))
		}
		return sendIfLinked(c, outlet.To, b.As(out))
	}
}

// sendIfLinked drops the rows for a target whose hop is disabled, and fails for a target that does not exist.
func sendIfLinked(c *step.Context, target string, b *row.Batch) error {
	if !c.HasTarget(target) && c.Doc.Node(target) != nil {
		return nil
	}
	return c.SendTo(target, b)
}

// renaming is a stream with some of its fields renamed.
type renaming struct {
	step.Stream
	renames []Rename
	layout  *row.Layout
}

func (r *renaming) Layout() (*row.Layout, error) {
	if r.layout != nil {
		return r.layout, nil
	}
	in, err := r.Stream.Layout()
	if err != nil {
		return nil, err
	}
	return renamed(in, r.renames, true)
}

func (r *renaming) Next() (*row.Batch, error) {
	b, err := r.Stream.Next()
	if err == nil && r.layout == nil {
		r.layout, err = renamed(b.Layout, r.renames, true)
	}
	if err != nil {
		return nil, err
	}
	return b.As(r.layout), nil
}

// SimpleMapping is a Mapping with one input and one output.
type SimpleMapping struct {
	Subtransformation
	MappingParameters
	RenameBack    bool     `path:"mappings/input/mapping/rename_on_output" label:"Update mapped field names downstream" new:"Y" tab:"Input"`
	InputRenames  []Rename `path:"mappings/input/mapping/connector" label:"Fields renamed on the way in"`
	OutputRenames []Rename `path:"mappings/output/mapping/connector" label:"Fields renamed on the way out" tab:"Output"`
}

func (s *SimpleMapping) general() *Mapping {
	return &Mapping{s.Subtransformation, s.MappingParameters,
		[]Inlet{{RenameBack: s.RenameBack, Renames: s.InputRenames}}, []Outlet{{Renames: s.OutputRenames}}}
}

func (s *SimpleMapping) Layout(d *step.Design) (*row.Layout, error) { return s.general().Layout(d) }
func (s *SimpleMapping) Open(c *step.Context) (step.Work, error)    { return s.general().Open(c) }
