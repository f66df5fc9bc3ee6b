package general

import (
	"strings"

	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/graph"
)

func init() {
	entry.Register[Trans](spec.About{
		ID: "TRANS", Name: "Transformation", Category: "General", Icon: "general/transformation", SideEffects: true,
		Help: "Runs a transformation, once or for every result row. A parameter that is not listed takes the job's variable " +
			"of that name when values are passed down, and else its default.",
		Differences: []string{"The transformation sees the job's variables even when parameter values are not passed down."},
	}, entry.Traits{})
}

// Trans runs a transformation.
type Trans struct {
	Method     string `path:"specification_method" label:"Find it by" is:"loose" default:"filename" choices:"filename=File name|rep_name=Name in the repository|rep_ref=Repository reference"`
	Filename   string `path:"filename" label:"Transformation" is:"ktr,vars" when:"!Method=rep_name"`
	Directory  string `path:"directory" label:"Repository directory" is:"vars" when:"!Method=filename"`
	Name       string `path:"transname" label:"Transformation name" is:"vars,beside" when:"!Method=filename"`
	ObjectID   string `path:"trans_object_id" label:"Repository reference" when:"Method=rep_ref" after:"Method" is:"beside"`
	Child      `label.Wait:"Wait for remote transformation to complete" label.FollowAbort:"Follow local abort to remote transformation" label.PassAll:"Pass parameter values to sub transformation"`
	ClearRows  bool `path:"clear_rows" label:"Clear results rows before execution" tab:"Options" after:"EveryRow"`
	ClearFiles bool `path:"clear_files" label:"Clear results files before execution" after:"ClearRows"`
	Clustered  bool `path:"cluster" unsupported:"Kettle's socket clusters are not used; run the whole job on a cluster instead"`
}

func (s *Trans) Refers() host.Reference {
	return host.Refer(graph.Transformation, s.Method, s.Filename, s.Directory, s.Name, s.ObjectID)
}

func (s *Trans) Run(c *entry.Context) (bool, error) {
	return s.run(c, s.Refers(), func(doc *graph.Document, r *entry.Row) error {
		if s.ClearRows {
			c.Result.Rows = nil
		}
		if s.ClearFiles {
			c.Result.Files = nil
		}
		scope, err := s.enter(c, doc, r)
		if err != nil {
			return err
		}
		outcome, err := s.start(c, scope, r)
		if err != nil {
			return err
		}
		if absorb(c, outcome); outcome.Rows != nil {
			c.Result.Rows = outcome.Rows
		}
		if outcome.Stopped && c.Ctx.Err() != nil {
			return c.Ctx.Err()
		}
		return nil
	})
}

// enter follows Kettle: a listed parameter becomes a variable whether or not it is declared,
// its value wins over its field, and with neither it takes the variable of its name.
func (s *Trans) enter(c *entry.Context, doc *graph.Document, r *entry.Row) (*host.Scope, error) {
	var listed []string
	for _, p := range s.Parameters {
		text, err := p.text(c, r)
		if err != nil {
			return nil, err
		}
		if fixed := c.Vars.Expand(p.Value); strings.TrimSpace(fixed) != "" {
			c.Vars.Set(p.Name, fixed)
		} else if p.fromRow() {
			c.Vars.Set(p.Name, text)
		}
		listed = append(listed, p.Name)
	}
	return c.EnterPassing(doc, listed, s.PassAll), nil
}
