package step

// Need is which of its input's fields a step must be given. In a long run the others are omitted: see value.Omit.
type Need uint8

const (
	// NeedsAll is for a step that goes by place, by type or by a script. It is that of every step which is no Needer.
	NeedsAll Need = iota
	// NeedsPassed is the fields whose names are settings or stand in a formula or Java expression, and those that later steps need.
	// The step only passes the others on, under their names or with a number added as Layout.Add does.
	NeedsPassed
	// NeedsNamed is the fields whose names are settings. The step passes no other on.
	NeedsNamed
)

// Needer is a step that does without some fields.
type Needer interface {
	Needs() Need
}

// NeedsListed is the Need of a step that uses all fields unless some are listed.
func NeedsListed(listed bool) Need {
	if listed {
		return NeedsPassed
	}
	return NeedsAll
}
