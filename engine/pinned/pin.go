package pinned

import (
	"errors"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/generate"
	"spoon/graph"
)

// recording stands in for a pinned step.
type recording struct{ rows *row.Batch }

func (r *recording) Layout(*step.Design) (*row.Layout, error) { return r.rows.Layout, nil }

func (r *recording) Open(c *step.Context) (step.Work, error) {
	return func() error {
		if err := c.Send(r.rows); err != nil {
			return err
		}
		return c.Each(func(*row.Batch) error { return nil })
	}, nil
}

// pin also makes the node a data grid with the table's fields, because a step below that gets no rows
// asks the document for them, and the original would then ask its database.
func pin(node *graph.Node, table Table) (step.Settings, error) {
	if hasTargets(node) {
		return nil, errors.New("a step that chooses among its hops cannot be pinned")
	}
	rows, err := table.batch()
	if err != nil {
		return nil, err
	}
	grid := new(generate.DataGrid)
	for _, m := range rows.Layout.Fields {
		format := step.FieldFormat{Type: m.Type, Format: m.Mask, Length: m.Length, Precision: m.Precision, Decimal: m.Decimal, Group: m.Group}
		grid.Fields = append(grid.Fields, generate.GridField{Name: m.Name, FieldFormat: format})
	}
	return &recording{rows}, node.Document().Edit("Pin", func() error {
		spec.SetTextAt(node.Element(), "type", "DataGrid")
		spec.Of(grid).WriteAll(node.Element())
		node.SetPartitioning(graph.Partitioning{Method: graph.PartitionNone})
		return node.SetCopies("1")
	})
}
