package js

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"spoon/engine/script/jdk"
)

// packageRoots are the variables through which a script reaches Java.
var packageRoots = []string{"Packages", "java", "javax", "org", "com", "net", "edu"}

// hostClasses are the classes of the variables that Kettle provides.
var hostClasses = map[string]string{
	"_step_": "org.pentaho.di.trans.step.StepInterface", "parent_job": "org.pentaho.di.job.Job", "_entry_": "org.pentaho.di.job.Job",
	"previous_result": "org.pentaho.di.core.Result", "rowMeta": "org.pentaho.di.core.row.RowMetaInterface",
	"getInputRowMeta()": "org.pentaho.di.core.row.RowMetaInterface", "getOutputRowMeta()": "org.pentaho.di.core.row.RowMetaInterface",
}

// checker finds the Java that a script uses, as far as its text tells.
type checker struct {
	*Script
	assigned map[string][]ast.Expression // nil stands for a value that cannot be known
	first    map[string]file.Idx         // where each name first stands, unless as the target of an assignment
	visiting map[string]bool
	faults   []error
}

// known is what an expression stands for: a package or a class by its name, or an instance.
type known struct {
	path     string
	class    *jdk.Class
	instance bool
}

func (s *Script) newChecker() *checker {
	c := &checker{Script: s, assigned: map[string][]ast.Expression{}, first: map[string]file.Idx{}, visiting: map[string]bool{}}
	targets := map[*ast.Identifier]bool{}
	note := func(target ast.Node, value ast.Expression) {
		if name, ok := target.(*ast.Identifier); ok && name != nil {
			targets[name] = true
			c.assigned[name.Name.String()] = append(c.assigned[name.Name.String()], value)
		}
	}
	walk(s.tree, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Identifier:
			if name := node.Name.String(); !targets[node] && c.first[name] == 0 {
				c.first[name] = node.Idx
			}
		case *ast.Binding:
			note(node.Target, node.Initializer)
		case *ast.FunctionLiteral:
			note(node.Name, nil)
		case *ast.AssignExpression:
			if node.Operator == token.ASSIGN {
				note(node.Left, node.Right)
			} else {
				note(node.Left, nil)
			}
		}
	})
	return c
}

func (s *Script) check() error {
	c := s.newChecker()
	walk(s.tree, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Identifier:
			if name := node.Name.String(); (name == "XML" || name == "XMLList") && c.assigned[name] == nil && c.isCalled(node) {
				c.refuse(node, "E4X (%s) is not supported; use the step Get data from XML", name)
			}
		case *ast.DotExpression:
			c.checkName(node)
		case *ast.CallExpression:
			c.checkCall(node)
		case *ast.NewExpression:
			if callee := c.resolve(node.Callee); callee.class != nil && !callee.instance && callee.class.Constructors() == nil && !jdk.IsInterface(callee.class) {
				c.refuse(node, "new %s is not supported", callee.path)
			}
		}
	})
	return errors.Join(c.faults...)
}

func (c *checker) isCalled(name *ast.Identifier) (called bool) {
	walk(c.tree, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.CallExpression:
			called = called || node.Callee == name
		case *ast.NewExpression:
			called = called || node.Callee == name
		}
	})
	return called
}

// unsupported is an errors.ErrUnsupported with its own words.
type unsupported struct{ error }

func (unsupported) Is(target error) bool { return target == errors.ErrUnsupported }

func (c *checker) refuse(node ast.Node, format string, args ...any) {
	fault := unsupported{c.faultAt(node, format, args...)}
	if !slices.ContainsFunc(c.faults, func(other error) bool { return other.Error() == fault.Error() }) {
		c.faults = append(c.faults, fault)
	}
}

func (c *checker) checkName(dot *ast.DotExpression) {
	owner, name := c.resolve(dot.Left), dot.Identifier.Name.String()
	switch {
	case owner.instance || owner.path == "" || c.resolve(dot).class != nil:
	case owner.class != nil:
		if owner.class.Constant(name) == nil && owner.class.Methods(name) == nil {
			c.refuse(dot, "%s.%s is not supported", owner.path, name)
		}
	// A field may be called org or net, so only org.something.Upper is taken for a class.
	case unicode.IsUpper([]rune(name)[0]) && (strings.Contains(owner.path, ".") || owner.path == "Packages"):
		c.refuse(dot, "the Java class %s is not supported", strings.TrimPrefix(owner.path+"."+name, "Packages."))
	}
}

func (c *checker) checkCall(call *ast.CallExpression) {
	dot, ok := call.Callee.(*ast.DotExpression)
	if !ok {
		return
	}
	owner, name := c.resolve(dot.Left), dot.Identifier.Name.String()
	if owner.instance && !owner.class.MayHave(name) && name != "valueOf" {
		c.refuse(dot, "the method %s of %s is not supported", name, owner.class.Name)
	}
}

func instanceOf(class *jdk.Class) known {
	// These reach a script as its own values, or may be anything.
	if class == nil || class == jdk.Object || class == jdk.Void || class.Elem != nil || class.Primitive().IsPrimitive() ||
		jdk.String.Is(class) || jdk.Long.Box.Is(class) {
		return known{}
	}
	return known{class: class, instance: true}
}

func (c *checker) resolve(e ast.Expression) known {
	switch e := e.(type) {
	case *ast.Identifier:
		return c.variable(e.Name.String())
	case *ast.DotExpression:
		owner := c.resolve(e.Left)
		if owner.path == "" {
			return known{}
		}
		path := strings.TrimPrefix(owner.path+"."+e.Identifier.Name.String(), "Packages.")
		if class := jdk.Lookup(path); class != nil || owner.class == nil && !unicode.IsUpper([]rune(e.Identifier.Name.String())[0]) {
			return known{path: path, class: class}
		}
	case *ast.NewExpression:
		return instanceOf(c.resolve(e.Callee).class)
	case *ast.CallExpression:
		return c.result(e.Callee)
	}
	return known{}
}

func (c *checker) result(callee ast.Expression) known {
	switch callee := callee.(type) {
	case *ast.Identifier:
		if name := callee.Name.String(); c.assigned[name] == nil {
			return instanceOf(jdk.Lookup(hostClasses[name+"()"]))
		}
	case *ast.DotExpression:
		if owner := c.resolve(callee.Left).class; owner != nil {
			methods := owner.Methods(callee.Identifier.Name.String())
			if len(methods) > 0 && !slices.ContainsFunc(methods, func(m *jdk.Method) bool { return m.Result != methods[0].Result }) {
				return instanceOf(methods[0].Result)
			}
		}
	}
	return known{}
}

func isNull(e ast.Expression) bool {
	_, ok := e.(*ast.NullLiteral)
	return ok
}

// variable knows a variable when all that is assigned to it, apart from null, is the same.
func (c *checker) variable(name string) known {
	values := c.assigned[name]
	switch {
	case values == nil && slices.Contains(packageRoots, name):
		return known{path: name}
	case values == nil:
		return instanceOf(jdk.Lookup(hostClasses[name]))
	case c.visiting[name] || len(values) > 8:
		return known{}
	}
	c.visiting[name] = true
	defer delete(c.visiting, name)
	values = slices.DeleteFunc(slices.Clone(values), isNull)
	if len(values) == 0 || values[0] == nil || c.first[name] < values[0].Idx1() { // one that is read first may be a field
		return known{}
	}
	first := c.resolve(values[0])
	if first == (known{}) || slices.ContainsFunc(values[1:], func(e ast.Expression) bool { return c.resolve(e) != first }) {
		return known{}
	}
	return first
}

// HasEffects reports whether the script may write, send, run or delete something.
func (s *Script) HasEffects() bool {
	for name, f := range functions() {
		if f.effects && s.Mentions(name) {
			return true
		}
	}
	effects := s.names["JavaImporter"]
	c := s.newChecker()
	walk(s.tree, func(node ast.Node) {
		if dot, ok := node.(*ast.DotExpression); ok {
			class := c.resolve(dot).class
			effects = effects || class != nil && class.Effects
		}
	})
	return effects
}
