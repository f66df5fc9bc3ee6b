package nested

import (
	"slices"

	"spoon/engine/row"
)

// Captured gives the fields the names that they have inside the sub-transformation.
func (s *Mapping) Captured(sent *row.Layout) *row.Layout {
	for _, outlet := range s.Outputs {
		var undone []Rename
		for _, r := range slices.Backward(outlet.Renames) {
			undone = append(undone, Rename{r.To, r.From})
		}
		sent, _ = renamed(sent, undone, false)
	}
	for _, inlet := range s.Inputs {
		if inlet.RenameBack {
			sent, _ = renamed(sent, inlet.Renames, false)
		}
	}
	return sent
}

func (s *SimpleMapping) Captured(sent *row.Layout) *row.Layout { return s.general().Captured(sent) }
