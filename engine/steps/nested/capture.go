package nested

import (
	"slices"

	"spoon/engine/row"
)

// Captured gives the fields the names that they have inside the sub-transformation.
func (s *SimpleMapping) Captured(sent *row.Layout) *row.Layout {
	var undone []Rename
	for _, r := range slices.Backward(s.OutputRenames) {
		undone = append(undone, Rename{r.To, r.From})
	}
	if sent, _ = renamed(sent, undone, false); s.RenameBack {
		sent, _ = renamed(sent, s.InputRenames, false)
	}
	return sent
}
