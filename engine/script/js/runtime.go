package js

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"spoon/engine/database"
	"spoon/engine/script/jdk"
	"spoon/engine/script/kettle"
)

const maxCallDepth = 5000

// Runtime is one set of JavaScript variables. It is not safe for concurrent use.
type Runtime struct {
	vm     *goja.Runtime
	global *goja.Object
	env    *jdk.Env
	step   *kettle.Step // nil in a job entry
	unhook func() bool

	javaProto, exactProto *goja.Object
	classes               map[*jdk.Class]*goja.Object
	methods               map[member]goja.Value
	loaded                map[string]*Script
	sessions              map[string]*database.Session
	dates                 map[dateKey]*jdk.DateFormat
	enter                 goja.Callable
	remembersMatches      bool
}

// NewRuntime makes a runtime whose scripts end when env.Ctx does. Close releases it.
func NewRuntime(env *jdk.Env) *Runtime {
	r := &Runtime{
		vm: goja.New(), env: env, classes: map[*jdk.Class]*goja.Object{}, methods: map[member]goja.Value{},
		loaded: map[string]*Script{}, sessions: map[string]*database.Session{}, dates: map[dateKey]*jdk.DateFormat{},
	}
	r.global = r.vm.GlobalObject()
	r.vm.SetMaxCallStackSize(maxCallDepth)
	r.vm.SetParserOptions(parser.WithDisableSourceMaps)
	r.unhook = context.AfterFunc(env.Ctx, func() { r.vm.Interrupt(env.Ctx.Err()) })
	r.addJava()
	r.addRhino()
	r.followZone()
	return r
}

// Close ends the runtime's database connections.
func (r *Runtime) Close() error {
	r.unhook()
	var faults []error
	for _, session := range r.sessions {
		faults = append(faults, session.Close())
	}
	return errors.Join(faults...)
}

// Set gives a variable a Java value.
func (r *Runtime) Set(name string, v any) { r.set(name, r.fromJava(v)) }

func (r *Runtime) set(name string, v goja.Value) {
	_ = r.global.Set(name, v) // it fails only for a name such as NaN, which then keeps its meaning
}

func (r *Runtime) hidden(on *goja.Object, name string, v goja.Value) {
	_ = on.DefineDataProperty(name, v, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE) // these objects take any property
}

// Evaluate runs a script, and tells whether its last value is true.
func (r *Runtime) Evaluate(s *Script) (yes bool, err error) {
	err = r.guard(func() { yes = r.run(s).ToBoolean() })
	return yes, err
}

func (r *Runtime) run(s *Script) goja.Value {
	if !r.remembersMatches && s.names["RegExp"] && strings.Contains(s.source, "RegExp.") {
		r.rememberMatches()
	}
	return rethrown(r.vm.RunProgram(s.program))
}

func rethrown(v goja.Value, err error) goja.Value {
	if err != nil {
		panic(err)
	}
	return v
}

// scriptError is the fault of a script, as opposed to one of the run.
type scriptError struct {
	message string
	custom  string // the part that the script worded
}

func (e *scriptError) Error() string  { return e.message }
func (e *scriptError) Quoted() string { return e.custom }

func (r *Runtime) thrownAt(place string, thrown goja.Value) error {
	text := r.describe(thrown)
	if _, isObject := thrown.(*goja.Object); isObject && !strings.HasPrefix(text, "Error: ") {
		return &scriptError{message: place + text}
	}
	return &scriptError{place + text, text}
}

// guard turns whatever ends do into an error.
func (r *Runtime) guard(do func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case jdk.Halt:
			err = cause.Err
		case *goja.InterruptedError:
			err = r.env.Ctx.Err()
		case *goja.StackOverflowError:
			err = &scriptError{message: fmt.Sprintf("the script's functions call each other more than %d deep", maxCallDepth)}
		case *goja.Exception:
			err = r.thrownAt(placeOf(cause), cause.Value())
		case goja.Value:
			err = r.thrownAt("", cause)
		default:
			err = &scriptError{message: jdk.Caught(cause).Error()}
		}
	}()
	if thrown := r.vm.Try(do); thrown != nil {
		panic(thrown)
	}
	return nil
}

// keepingStack calls do from inside a script, because goja frees its stack whenever the outermost script ends.
func (r *Runtime) keepingStack(do func() error) (err error) {
	fault := r.guard(func() {
		if r.enter == nil {
			r.enter, _ = goja.AssertFunction(rethrown(r.vm.RunScript("", "(function (f) { f(); })")))
		}
		rethrown(r.enter(goja.Undefined(), r.vm.ToValue(func(goja.FunctionCall) goja.Value { err = do(); return goja.Undefined() })))
	})
	return cmp.Or(err, fault)
}

func placeOf(e *goja.Exception) string {
	for _, frame := range e.Stack() {
		if at := frame.Position(); at.Line > 0 && at.Filename != "" {
			return fmt.Sprintf("%s, line %d: ", at.Filename, at.Line)
		}
	}
	return ""
}

func (r *Runtime) describe(thrown goja.Value) (text string) {
	if r.vm.Try(func() { text = strings.TrimPrefix(thrown.String(), "JavaException: ") }) != nil {
		return "the script threw an object"
	}
	return text
}

// native makes a JavaScript function, whose Java exceptions a script can catch.
func (r *Runtime) native(do func(goja.FunctionCall) goja.Value) goja.Value {
	return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		defer r.rethrow()
		return do(call)
	})
}

func (r *Runtime) rethrow() {
	cause := recover()
	if cause == nil {
		return
	}
	thrown := jdk.Caught(cause)
	e, _ := r.vm.New(r.global.Get("Error"), r.vm.ToValue(thrown.Error()))
	r.hidden(e, "name", r.vm.ToValue("JavaException"))
	r.hidden(e, "javaException", r.fromJava(thrown))
	panic(e)
}

func absent(v goja.Value) bool { return v == nil || goja.IsNull(v) || goja.IsUndefined(v) }
