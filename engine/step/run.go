package step

import (
	"time"

	"spoon/engine/result"
	"spoon/engine/row"
)

// Run is the whole running transformation, as a step copy sees it. Apart from WaitFor and Nest, it is safe for concurrent use.
type Run interface {
	// Previous is the result that the job, or the calling step, handed to the transformation.
	Previous() result.Result
	AddResultRows(b *row.Batch)
	AddResultFile(f result.File)
	// ResultFiles is the files that the run has added so far.
	ResultFiles() []result.File

	// Share gives the one thing with that key in this run, making it on first use. Shared is its typed form.
	Share(key string, create func() (any, error)) (any, error)
	// OnEnd adds something to do when every step has ended. The last added runs first, and an error fails the run.
	OnEnd(do func(ok bool) error)

	// Abort ends the run without an error. Files keep what was written.
	Abort()
	// SafeStop stops the steps that have no input, and lets the others finish the rows under way.
	SafeStop()
	// CountError logs an error and counts it against the step, which goes on.
	CountError(err error)

	// Nest opens another transformation as a part of this step copy. Only the copy's own goroutine may use it.
	Nest(n Nested) (Inner, error)
	// Outer is the step copy that this run is nested in, or nil.
	Outer() *Context

	Metrics() []Metrics
	// WaitFor waits until a copy of another step has ended.
	WaitFor(step string, copyNr int) error
}

// Shared gives the one T with that key in the run, making it on first use.
func Shared[T any](c *Context, key string, create func() (T, error)) (T, error) {
	found, err := c.Run.Share(key, func() (any, error) { return create() })
	shared, _ := found.(T)
	return shared, err
}

// AddResultFile lists a file that the step read or wrote in the transformation's result.
func (c *Context) AddResultFile(name, comment string) {
	c.Run.AddResultFile(result.File{
		Kind: result.GeneralFile, Name: name, Parent: c.Doc.Name(), Origin: c.Name, Comment: comment, Time: time.Now(),
	})
}

// AbortError fails the run as the user meant it to, so files keep what was written.
type AbortError struct {
	Message string
	Custom  bool // the user wrote the message
}

func (e *AbortError) Error() string { return e.Message }

// Quoted is the user's part of the message.
func (e *AbortError) Quoted() string {
	if e.Custom {
		return e.Message
	}
	return ""
}
