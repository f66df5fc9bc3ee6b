package sorting

import (
	"cmp"
	"errors"
	"strings"

	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// Duplicates says what becomes of the rows that are not the first with their key.
type Duplicates struct {
	Redirect    bool   `path:"reject_duplicate_row" label:"Redirect duplicate row" help:"Sends them down the error hop."`
	Description string `path:"error_description" label:"Error description" is:"vars,beside" when:"Redirect"`
}

// sifter sends first rows on, and drops or redirects the others.
type sifter struct {
	c        *step.Context
	redirect bool
	fault    value.Fault
}

func (d Duplicates) sifter(c *step.Context, fields []string, code string) sifter {
	reason := errors.New(cmp.Or(d.Description, "an earlier row has the same key"))
	return sifter{c, d.Redirect && c.HasErrorHop(), value.Fault{Field: strings.Join(fields, ","), Code: code, Err: reason}}
}

// faults names the rows of b that are not among the firsts, which ascend.
func (s sifter) faults(b *row.Batch, firsts []int32) (faults []value.Fault) {
	for i := 0; i < b.Len && s.redirect; i++ {
		if len(firsts) > 0 && int(firsts[0]) == i {
			firsts = firsts[1:]
			continue
		}
		s.fault.Row = i
		faults = append(faults, s.fault)
	}
	return faults
}

func (s sifter) send(b *row.Batch, out *row.Layout, firsts []int32) error {
	if s.redirect {
		return s.c.Deliver(b, b.As(out), s.faults(b, firsts))
	}
	return s.c.Send(b.As(out).Keep(firsts))
}

// keyOf encodes the named fields, or the whole row when none is named.
func keyOf(c *step.Context, layout *row.Layout, names []string) (*keys.Encoder, error) {
	if len(names) == 0 {
		return keys.NewEncoder(c.Values, layout, layout.Others()), nil
	}
	return keys.Named(c.Values, layout, names)
}
