package files

import (
	"io"
	"os"

	"spoon/engine/step"
)

// Sink is a file, or the servlet.
type Sink interface {
	io.Writer
	Size() int64
	Release() error
}

// CreateOrServe is Create for a step that can pass its output to the servlet instead:
// the answer to Carte's executeTrans request or, as in Kettle, the standard output.
func CreateOrServe(c *step.Context, toServlet bool, name string, how Writing) (Sink, error) {
	switch {
	case toServlet && c.Servlet == nil:
		return servlet{os.Stdout}, nil
	case toServlet:
		return servlet{c.Servlet}, nil
	}
	out, err := Create(c, name, how)
	if err != nil {
		return nil, err
	}
	return out, nil
}

type servlet struct{ io.Writer }

func (servlet) Size() int64    { return 0 }
func (servlet) Release() error { return nil }
