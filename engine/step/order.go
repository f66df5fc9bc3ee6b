package step

// SortedInput is an input that a step needs sorted.
type SortedInput struct {
	Step    string   // blank for the main input
	Fields  []string // the most significant first
	Grouped bool     // equal keys need only stand together, so any order of the fields will do
}

// SortedReader is a step that gives a wrong result, or fails, when its input is not sorted.
type SortedReader interface {
	SortedInputs() []SortedInput
}

// Orderer is a step that knows the order of the rows that it sends.
type Orderer interface {
	// SortedBy lists the fields that the output is sorted by, most significant first; none when it is in no order.
	// input gives the same for the step with a name, or for the main input when the name is blank.
	SortedBy(input func(step string) []string) []string
}

// KeepsOrder is embedded in the settings of a step that sends rows on in the order of its main input.
type KeepsOrder struct{}

// SortedBy is the main input's order.
func (KeepsOrder) SortedBy(input func(string) []string) []string { return input("") }
