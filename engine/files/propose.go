package files

import (
	"fmt"
	"strings"

	"spoon/engine/step"
	"spoon/engine/vfs"
)

// Proposer makes the settings of a step that reads the named file, which it may look into.
type Proposer func(d *step.Design, name string) (step.Settings, error)

var proposers = map[string]Proposer{}

// RegisterProposer says which step reads files with the extensions, given in lower case and without a dot.
func RegisterProposer(propose Proposer, extensions ...string) {
	for _, extension := range extensions {
		proposers[extension] = propose
	}
}

// Propose gives a step that is set up to read a data file, such as one dropped on the canvas.
// The name may hold variables, and goes into the settings as it is.
func Propose(d *step.Design, name string) (*step.Type, step.Settings, error) {
	file, err := vfs.Resolve(d.Vars, d.Vars.Expand(name))
	if err != nil {
		return nil, nil, err
	}
	propose, ok := proposers[strings.ToLower(file.Ext())]
	if !ok {
		return nil, nil, fmt.Errorf("no step is known to read files like %s", file.Base())
	}
	settings, err := propose(d, name)
	if err != nil {
		return nil, nil, err
	}
	for _, t := range step.Types.All() {
		if t.Declares(settings) && !t.Hidden {
			return t, settings, nil
		}
	}
	return nil, nil, fmt.Errorf("the step proposed for %s is not registered", file.Base())
}
