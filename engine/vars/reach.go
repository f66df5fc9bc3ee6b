package vars

import (
	"fmt"
	"math"
)

// Reach says how many of the jobs around a step or entry see a variable that it sets.
type Reach int

const (
	OwnJob         Reach = 1 // the job that holds the entry, or runs the transformation
	ParentJob      Reach = 2
	RootJob        Reach = math.MaxInt - 1
	WholeRun       Reach = math.MaxInt // Kettle's "Java virtual machine"
	Transformation Reach = 0
)

// SetIn sets a variable in s and in the spaces above it, as far as reach.
// When there are too few jobs it fails, having set the variable in those that there are.
func (s *Space) SetIn(reach Reach, name, text string) error {
	return s.upTo(reach, name, func(space *Space) { space.Set(name, text) })
}

// UnsetIn is SetIn for removing a variable.
func (s *Space) UnsetIn(reach Reach, name string) error {
	return s.upTo(reach, name, func(space *Space) { space.Unset(name) })
}

func (s *Space) upTo(reach Reach, name string, change func(*Space)) error {
	var jobs Reach
	for space := s; space != nil && (space.owner != OwnedBySystem || reach == WholeRun); space = space.parent {
		change(space)
		if space.owner == OwnedByJob {
			jobs++
		}
		if jobs >= reach && space.owner != OwnedByNode {
			return nil
		}
	}
	if reach >= RootJob {
		return nil
	}
	return fmt.Errorf("the variable %s cannot reach the job that it is meant for: no such job is running", name)
}
