package fields

import (
	"fmt"
	"slices"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[ClosureGenerator](spec.About{
		ID: "ClosureGenerator", Name: "Closure generator", Category: "Transform", Icon: "transform/tree",
		Help:        "Turns parent and child pairs into a row for each child and each of its ancestors, itself included, with their distance. The rows are in order of child and ancestor.",
		Differences: []string{"A tree may be deeper than 50 levels; only a real loop is an error."},
	}, step.Traits{})
}

// ClosureGenerator makes a closure table.
type ClosureGenerator struct {
	Parent     string `path:"parent_id_field" label:"Parent ID field" is:"field,required"`
	Child      string `path:"child_id_field" label:"Child ID field" is:"field,required"`
	Distance   string `path:"distance_field" label:"Distance field name" is:"newfield,required"`
	RootIsZero bool   `path:"is_root_zero" label:"Root is zero (Integer)?"`
}

func (s *ClosureGenerator) Layout(d *step.Design) (*row.Layout, error) {
	places, err := d.In.FindAll([]string{s.Parent, s.Child})
	if err != nil {
		return nil, err
	}
	if parent, child := d.In.Fields[places[0]].Type, d.In.Fields[places[1]].Type; parent != child {
		return nil, fmt.Errorf("the parent and child ids must have one type, not %s and %s", parent, child)
	}
	return d.In.Select(places).Add(step.Counter(s.Distance)), nil
}

// tree knows each child's parent. Of two rows for one child the later wins.
type tree struct {
	keys     *value.KeyEncoder
	children []value.Value
	parents  map[string]value.Value
}

func (t *tree) key(v value.Value) string { return string(t.keys.AppendValue(nil, v)) }

func (t *tree) compare(a, b value.Value) int { return strings.Compare(t.key(a), t.key(b)) }

func (s *ClosureGenerator) Open(c *step.Context) (step.Work, error) {
	return func() error {
		var out *row.Layout
		t := &tree{parents: map[string]value.Value{}}
		err := c.Each(func(b *row.Batch) (err error) {
			if out == nil {
				if out, err = c.Layout(b.Layout); err != nil {
					return err
				}
				t.keys = c.Values.KeyEncoder(value.NewMeta("", out.Fields[0].Type))
			}
			parents, children := b.Columns[b.Layout.Index(s.Parent)].Detach(), b.Columns[b.Layout.Index(s.Child)].Detach()
			for i := range b.Len {
				key := t.key(children.Value(i))
				if _, known := t.parents[key]; !known {
					t.children = append(t.children, children.Value(i))
				}
				t.parents[key] = parents.Value(i)
			}
			return nil
		})
		if err != nil || out == nil {
			return err
		}
		w := step.NewRowWriter(c, out)
		slices.SortFunc(t.children, t.compare)
		for i := 0; i < len(t.children) && err == nil; i++ {
			err = s.climb(t, t.children[i], w)
		}
		return w.Finish(err)
	}, nil
}

func (s *ClosureGenerator) climb(t *tree, child value.Value, w *step.RowWriter) error {
	ancestors := []value.Value{child}
	for {
		parent := t.parents[t.key(ancestors[len(ancestors)-1])]
		if parent.IsNull() || s.RootIsZero && parent == value.OfInt(0) {
			break
		}
		if ancestors = append(ancestors, parent); len(ancestors) > len(t.children)+1 {
			return fmt.Errorf("the parents of %s form a loop", value.Display(child))
		}
	}
	for _, ancestor := range slices.SortedFunc(slices.Values(ancestors), t.compare) {
		if err := w.Add(ancestor, child, value.OfInt(int64(slices.Index(ancestors, ancestor)))); err != nil {
			return err
		}
	}
	return nil
}
