package java

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"spoon/engine/script/jdk"
	"spoon/engine/script/kettle"
)

// Source is the body of one class of a User defined Java class.
type Source struct {
	Name, Text string
	Main       bool // it has processRow
}

// Program is compiled classes. It holds their static fields, so it runs once.
type Program struct {
	// Effects reports whether it names a class that can change something outside the run.
	Effects bool

	classes []*class
	main    *class
}

// CompileClasses compiles class bodies, and refuses what is outside the subset.
func CompileClasses(sources []Source) (_ *Program, err error) {
	p := &Program{}
	current := ""
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s, %w", current, err)
		}
	}()
	defer recoverError(&err)
	named, byType, origin := map[string]*class{}, map[*jdk.Class]*class{}, map[*unit]string{}
	for _, source := range sources {
		current = source.Name
		u := &unit{classes: named, byType: byType, effects: &p.Effects}
		all := u.newClass(u.parseBody(source), nil)
		if source.Main {
			p.main, all[0].Supers = all[0], []*jdk.Class{kettle.TransformClass()}
		}
		named[source.Name], origin[u], p.classes = all[0], source.Name, append(p.classes, all...)
	}
	for _, k := range p.classes {
		current = origin[k.unit]
		k.declareMembers()
	}
	for _, k := range p.classes {
		current = origin[k.unit]
		k.compileMethods(nil)
	}
	return p, nil
}

func (u *unit) parseBody(source Source) *classDecl {
	p := &parser{tokens: scan(source.Text)}
	u.imports = p.imports()
	for _, path := range kettle.ClassImports {
		u.imports = append(u.imports, importDecl{path: path})
	}
	decl := &classDecl{position: 1, id: source.Name, static: true}
	if source.Main {
		first := &variable{class: typeName{name: "boolean"}, id: "first", init: &literal{value: true}}
		decl.members = []node{&variables{list: []*variable{first}}}
	}
	decl.members = append(decl.members, p.members("")...)
	return decl
}

// hook gives the main class's own init, processRow or dispose, or nil.
func (p *Program) hook(id string) *jdk.Method {
	methods := p.main.own(id)
	at := slices.IndexFunc(methods, func(m *jdk.Method) bool { return len(m.Params) == 2 && m.Params[0] == kettle.TransformClass() })
	if at < 0 {
		return nil
	}
	return methods[at]
}

// Check tells why the classes cannot be a step.
func (p *Program) Check() error {
	if p.main == nil {
		return errors.New("no class is marked as the transformation's")
	}
	if m := p.hook("processRow"); m == nil || m.Result != jdk.Boolean {
		return fmt.Errorf("%s has no method boolean processRow(StepMetaInterface, StepDataInterface)", p.main.Name)
	}
	return nil
}

// Running is a Program in a step copy.
type Running struct {
	program *Program
	step    *kettle.Step
	this    *instance
	frame   *frame
}

// Start makes the main class's object, and calls its init.
func (p *Program) Start(s *kettle.Step) (*Running, error) {
	t := &thread{env: s.Env}
	r := &Running{p, s, &instance{class: p.main, thread: t, base: s}, &frame{thread: t}}
	ready := true
	err := r.guard(func() {
		// The other classes come first, because it is the main one that uses them.
		for _, k := range append(slices.DeleteFunc(slices.Clone(p.classes), func(k *class) bool { return k == p.main }), p.main) {
			for _, m := range k.setUpStatic {
				m.call(r.frame, nil, nil)
			}
		}
		r.this.initialize()
		ready = r.bound("init")()
	})
	if !ready {
		err = cmp.Or(err, errors.New("the class's init returned false"))
	}
	return r, err
}

// bound gives what calls a hook, and tells whether that returned true. One that the class lacks does.
func (r *Running) bound(id string) func() bool {
	m := r.program.hook(id)
	if m == nil {
		return func() bool { return true }
	}
	self := func(*frame) slot { return slot{object: r.step} }
	code, args := m.Func.(*method), []func(*frame) slot{self, self}
	return func() bool { return code.call(r.frame, r.this, args).bits != 0 }
}

func (r *Running) guard(do func()) (err error) {
	defer func() {
		if _, thrown := errors.AsType[*jdk.Throwable](err); thrown {
			err = fmt.Errorf("line %d: %w", r.frame.line, err)
		}
		r.frame.depth = 0
	}()
	defer jdk.Recover(&err)
	do()
	return nil
}

// Run calls processRow until it returns false.
func (r *Running) Run() error {
	processRow := r.bound("processRow")
	return r.step.Finish(r.guard(func() {
		for more := true; more && !r.step.Stopped(); {
			more = processRow()
		}
	}))
}

// Dispose calls dispose. After a stop it has a little time, so that it can close what the class opened.
func (r *Running) Dispose() error {
	const grace = time.Second
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.step.Env.Ctx))
	defer cancel()
	defer context.AfterFunc(r.step.Env.Ctx, func() { time.AfterFunc(grace, cancel) })()
	r.step.Env.Ctx = ctx
	return r.guard(func() { r.bound("dispose")() })
}
