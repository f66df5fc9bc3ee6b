package jdk

import (
	"fmt"
	"runtime"
	"strings"
)

// Throwable is a Java exception.
type Throwable struct {
	Class   *Class
	Message Text
	Cause   *Throwable
	custom  bool // a script gave the message
}

// Halt is a panic that ends a script in a way that it cannot catch, as when the run is stopped.
type Halt struct{ Err error }

func (t *Throwable) JavaClass() *Class { return t.Class }

func (t *Throwable) Error() string {
	if t.Message == nil {
		return t.Class.Name
	}
	return t.Class.Name + ": " + ToString(t.Message)
}

// Quoted is the message, if a script gave it.
func (t *Throwable) Quoted() string {
	if t.custom && t.Message != nil {
		return ToString(t.Message)
	}
	return ""
}

// exceptions holds the exception classes by their simple names.
var exceptions = map[string]*Class{}

// Throw raises the exception with that simple name.
func Throw(class, format string, args ...any) {
	panic(&Throwable{Class: exceptions[class], Message: fmt.Sprintf(format, args...)})
}

// Check raises an exception when err is not nil.
func Check(class string, err error) {
	if err != nil {
		Throw(class, "%v", err)
	}
}

// IO gives v, or raises an IOException.
func IO[T any](v T, err error) T {
	Check("IOException", err)
	return v
}

// Legal gives v, or raises an IllegalArgumentException.
func Legal[T any](v T, err error) T {
	Check("IllegalArgumentException", err)
	return v
}

// NotNull gives v, or raises a NullPointerException.
func NotNull(v any) any {
	if v == nil {
		Throw("NullPointerException", "a value is null")
	}
	return v
}

// Caught gives the exception that a recovered panic stands for. Any other panic goes on.
// Go's own checks of indexes and divisors serve as Java's.
func Caught(cause any) *Throwable {
	switch cause := cause.(type) {
	case *Throwable:
		return cause
	case runtime.Error:
		text := strings.TrimPrefix(cause.Error(), "runtime error: ")
		if strings.Contains(text, "out of range") {
			return &Throwable{Class: exceptions["ArrayIndexOutOfBoundsException"], Message: text}
		}
		if strings.Contains(text, "divide by zero") {
			return &Throwable{Class: exceptions["ArithmeticException"], Message: "/ by zero"}
		}
	}
	panic(cause)
}

// Recover turns an exception or a Halt into *err. It must be deferred.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Halt:
		*err = cause.Err
	default:
		*err = Caught(cause)
	}
}

// DeclareExceptions declares classes of a package that extend the exception with the simple name super.
func DeclareExceptions(super, pkg string, names ...string) {
	for _, name := range names {
		class := declared(pkg + "." + name)
		if exceptions[name] = class; super != "" {
			class.Supers = []*Class{exceptions[super]}
		}
		Declare(Decl{Name: class.Name, Members: func() Members { return throwableMembers(class) }})
	}
}

func throwableMembers(class *Class) Members {
	m := Members{New: Overloads{
		func() *Throwable { return &Throwable{Class: class} },
		func(message Text) *Throwable { return &Throwable{class, message, nil, true} },
		func(message Text, cause *Throwable) *Throwable { return &Throwable{class, message, cause, true} },
		func(cause *Throwable) *Throwable { return &Throwable{class, cause.Error(), cause, false} },
	}}
	if class.Supers == nil {
		m.Methods = Funcs{
			"getMessage getLocalizedMessage": func(t *Throwable) Text { return t.Message },
			"getCause":                       func(t *Throwable) *Throwable { return t.Cause },
			"printStackTrace":                func(env *Env, t *Throwable) { env.Log.Minimalf("%v", t) },
		}
	}
	return m
}

func init() {
	Declare(Decl{Name: "java.lang.Throwable", Go: []any{(*Throwable)(nil)}})
	DeclareExceptions("", "java.lang", "Throwable")
	DeclareExceptions("Throwable", "java.lang", "Exception", "Error")
	DeclareExceptions("Error", "java.lang", "StackOverflowError", "OutOfMemoryError")
	DeclareExceptions("Exception", "java.lang", "RuntimeException", "InterruptedException")
	DeclareExceptions("RuntimeException", "java.lang", "NullPointerException", "IllegalArgumentException", "IllegalStateException",
		"ArithmeticException", "ClassCastException", "IndexOutOfBoundsException", "UnsupportedOperationException", "NegativeArraySizeException")
	DeclareExceptions("IndexOutOfBoundsException", "java.lang", "ArrayIndexOutOfBoundsException", "StringIndexOutOfBoundsException")
	DeclareExceptions("IllegalArgumentException", "java.lang", "NumberFormatException")
	DeclareExceptions("IllegalArgumentException", "java.util", "IllegalFormatException")
	DeclareExceptions("IllegalArgumentException", "java.util.regex", "PatternSyntaxException")
	DeclareExceptions("RuntimeException", "java.util", "NoSuchElementException")
	DeclareExceptions("Exception", "java.text", "ParseException")
	DeclareExceptions("Exception", "java.security", "NoSuchAlgorithmException")
	DeclareExceptions("Exception", "java.io", "IOException")
	DeclareExceptions("IOException", "java.io", "UnsupportedEncodingException", "FileNotFoundException")
}
