package general

import (
	"cmp"
	"maps"
	"strings"

	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/graph"
)

func init() {
	entry.Register[Job](spec.About{
		ID: "JOB", Name: "Job", Category: "General", Icon: "general/job", SideEffects: true,
		Help: "Runs another job, once or for every result row. A parameter that is not listed takes this job's parameter " +
			"of that name when values are passed down, and else its default.",
		Differences: []string{"With Execute for every input row and no rows, the job does not run; Kettle runs it once."},
	}, entry.Traits{})
}

// Job runs another job.
type Job struct {
	Method    string `path:"specification_method" label:"Find it by" is:"loose" default:"filename" choices:"filename=File name|rep_name=Name in the repository|rep_ref=Repository reference"`
	Filename  string `path:"filename" label:"Job" is:"kjb,vars" when:"!Method=rep_name"`
	Directory string `path:"directory" label:"Repository directory" is:"vars" when:"!Method=filename"`
	Name      string `path:"jobname" label:"Job name" is:"vars,beside" when:"!Method=filename"`
	ObjectID  string `path:"job_object_id" label:"Repository reference" when:"Method=rep_ref" after:"Method" is:"beside"`
	Child
}

func (s *Job) Refers() host.Reference {
	return host.Refer(graph.Job, s.Method, s.Filename, s.Directory, s.Name, s.ObjectID)
}

func (s *Job) Run(c *entry.Context) (bool, error) {
	return s.run(c, s.Refers(), func(doc *graph.Document, r *entry.Row) error {
		given, err := s.parameters(c, r)
		if err != nil {
			return err
		}
		scope := c.Enter(doc, given)
		outcome, err := s.start(c, scope, r)
		if err != nil {
			return err
		}
		if absorb(c, outcome); row.Count(outcome.Rows) > 0 {
			c.Result.Rows = outcome.Rows
		}
		if !outcome.OK {
			c.Result.Errors++
		}
		// As in Kettle, the next row's run starts with the variables that this one left.
		left := scope.Vars.All()
		maps.DeleteFunc(left, func(name, _ string) bool { return strings.HasPrefix(name, "Internal.") })
		c.Vars.SetAll(left)
		return nil
	})
}

func (s *Job) parameters(c *entry.Context, r *entry.Row) (given map[string]string, err error) {
	given = map[string]string{}
	if s.RowParameters {
		for name, text := range c.Given {
			given[name] = c.Vars.Parameter(name, text)
		}
	}
	for _, p := range s.Parameters {
		if given[p.Name], err = p.text(c, r); err != nil {
			return nil, err
		}
	}
	if s.PassAll {
		for _, own := range c.Doc.Parameters() {
			given[own.Name] = cmp.Or(given[own.Name], c.Vars.Parameter(own.Name, c.Given[own.Name]), own.Default)
		}
	}
	return given, nil
}
