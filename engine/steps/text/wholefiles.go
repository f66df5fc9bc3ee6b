package text

import (
	"errors"
	"fmt"
	"slices"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

// wholeFile is a file for a step that reads it all at once, with what that step needs to make its rows.
type wholeFile struct {
	vfs.Entry
	err     error         // from looking it up
	passed  []value.Value // the row that named it
	parsers []*value.Parser
	layout  *row.Layout
	out     *step.RowWriter
}

// readEachFile is the work of a step that reads the files of its list, or those that a field names.
// The first fields that it adds are parsed from text. read may give errEnough.
func readEachFile(c *step.Context, list files.List, inField bool, field string, parsed int, read func(*wholeFile) error) (step.Work, error) {
	f := new(wholeFile)
	bind := func(in, out *row.Layout) error {
		f.layout = out
		for _, m := range out.Fields[in.Len():][:parsed] {
			parser, err := c.Values.Parser(m)
			if err != nil {
				return fmt.Errorf("field %q: %w", m.Name, err)
			}
			f.parsers = append(f.parsers, parser)
		}
		return nil
	}
	if inField {
		return untilEnough(step.EachRow(c, func(in, out *row.Layout) (step.RowFunc, error) {
			name, err := files.TextOf(c, in, field)
			return func(values []value.Value, out *step.RowWriter) error {
				f.Entry, f.err = files.LookupFile(c.Scope, name(values))
				f.passed, f.out = slices.Clip(values), out
				return read(f)
			}, errors.Join(err, bind(in, out))
		})), nil
	}
	out, err := c.Layout(nil)
	if err != nil {
		return nil, err
	}
	found, err := list.Find(c.Scope)
	f.out = step.NewRowWriter(c, out)
	return untilEnough(func() error {
		for _, f.Entry = range found {
			if err := read(f); err != nil {
				return f.out.Finish(err)
			}
		}
		return f.out.Flush()
	}), errors.Join(err, bind(row.NewLayout(), out))
}

func untilEnough(work step.Work) step.Work {
	return func() error {
		if err := work(); !errors.Is(err, errEnough) {
			return err
		}
		return nil
	}
}
