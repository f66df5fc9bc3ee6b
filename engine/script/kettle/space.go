package kettle

import (
	"maps"
	"path"
	"slices"
	"strings"

	"spoon/engine/logs"
	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/vars"
)

// Place is a job, a transformation or a job entry, as far as a script sees them: variables, a name and a log.
type Place struct {
	space *vars.Space
	name  string
}

// placed is what has variables.
type placed interface{ variables() *vars.Space }

func (p *Place) variables() *vars.Space { return p.space }
func (p *Place) String() string         { return p.name }

// EntryPlace is the job entry that runs a script.
func EntryPlace(space *vars.Space, name string) *Place { return &Place{space, name} }

// Around finds the nearest job or transformation around a space, or gives nil.
func Around(space *vars.Space, owner vars.Owner) *Place {
	for space = space.Parent(); space != nil; space = space.Parent() {
		if space.Owner() == owner {
			p := &Place{space: space}
			p.name = p.internal("Name")
			return p
		}
	}
	return nil
}

func (p *Place) internal(name string) string {
	if p.space.Owner() == vars.OwnedByTransformation {
		return p.space.Get("Internal.Transformation." + name)
	}
	return p.space.Get("Internal.Job." + name)
}

func variableSpaceMembers() jdk.Members {
	around := func(owner vars.Owner) func(placed) *Place {
		return func(p placed) *Place { return Around(p.variables(), owner) }
	}
	get := func(p placed, name string, otherwise jdk.Text) jdk.Text {
		return jdk.Variable(p.variables(), name, otherwise)
	}
	methods := jdk.Funcs{
		"getVariable getParameterValue": jdk.Overloads{get, func(p placed, name string) jdk.Text { return get(p, name, nil) }},
		"setParameterValue": func(p placed, name string, text jdk.Text) {
			if text == nil {
				text = ""
			}
			p.variables().ChangeParameter(name, jdk.ToString(text))
		},
		"setVariable": func(p placed, name string, text jdk.Text) {
			if text == nil {
				p.variables().Unset(name)
			} else {
				p.variables().Set(name, jdk.ToString(text))
			}
		},
		"environmentSubstitute": func(p placed, text jdk.Text) jdk.Text {
			if text == nil {
				return nil
			}
			return p.variables().Expand(jdk.ToString(text))
		},
		"getBooleanValueOfVariable": func(p placed, name string, otherwise bool) bool {
			yes, known := value.ParseBool(p.variables().Get(name))
			return yes || !known && otherwise
		},
		"listVariables": func(p placed) []string { return slices.Sorted(maps.Keys(p.variables().All())) },
		"getParentJob":  around(vars.OwnedByJob), "getParentTrans getTrans": around(vars.OwnedByTransformation),
		"getParentVariableSpace": func(p placed) *Place {
			if p.variables().Parent() == nil {
				return nil
			}
			return &Place{space: p.variables().Parent()}
		},
		"getLogChannel getLog": func(p placed) placed { return p },
		"getLogLevel":          func(env *jdk.Env, _ placed) string { return strings.ToUpper(env.Log.Level().String()) },
	}
	maps.Copy(methods, logMethods(func(env *jdk.Env, _ placed) *logs.Channel { return env.Log }))
	return jdk.Members{Methods: methods, Fields: jdk.Funcs{"log": func(p placed) placed { return p }}}
}

func placeMembers() jdk.Members {
	return jdk.Members{Methods: jdk.Funcs{
		"getName getJobname":      (*Place).String,
		"getJobMeta getTransMeta": func(p *Place) *Place { return p },
		"getFilename": func(p *Place) string {
			return strings.TrimRight(p.internal("Filename.Directory"), "/") + "/" + path.Base(p.internal("Filename.Name"))
		},
		"activateParameters": func(*Place) {}, // setParameterValue has set the variable already
		"isStopped":          func(env *jdk.Env, _ *Place) bool { return env.Ctx.Err() != nil },
	}}
}

const variableSpace = core + "variables.VariableSpace"

func init() {
	jdk.Declare(jdk.Decl{
		Name: variableSpace, Also: []string{core + "logging.LogChannelInterface"}, Go: []any{(*placed)(nil)}, Members: variableSpaceMembers,
	})
	jdk.Declare(jdk.Decl{
		Name: "org.pentaho.di.job.Job", Also: []string{"org.pentaho.di.job.JobMeta", "org.pentaho.di.trans.Trans", "org.pentaho.di.trans.TransMeta"},
		Extends: []string{variableSpace}, Go: []any{(*Place)(nil)}, Members: placeMembers,
	})
}
