package value

// Meta describes a field: its name and type, and how its values turn into text and back.
// It is comparable, and is passed by value.
type Meta struct {
	Name      string
	Type      Type
	Length    int // -1 when not set
	Precision int // -1 when not set

	// Blank text settings mean the defaults of the type and of the Env.
	Mask     string
	Decimal  string
	Group    string
	Currency string
	Encoding string
	Locale   string // for the names in dates, as Java spells it: de_DE
	Zone     string
	Trim     Trim

	LenientDate   bool
	LenientNumber bool
	Padded        bool // text output pads to Length

	Order Order

	Origin   string // the step that made the field
	Comments string

	readAs string // the format that it was read lazily in
}

// Renamed describes a new field like m, under another name and with no origin yet.
func (m Meta) Renamed(name string) Meta {
	m.Name, m.Origin = name, ""
	return m
}

// Order is how a field's values compare. A sort hands it on with the field, as in Kettle.
type Order struct {
	Descending bool
	IgnoreCase bool
	Collated   bool
	Strength   int // the collator's: 0 primary to 3 identical
}

// NewMeta describes a field with no length, precision or mask.
func NewMeta(name string, t Type) Meta {
	return Meta{Name: name, Type: t, Length: -1, Precision: -1}
}
