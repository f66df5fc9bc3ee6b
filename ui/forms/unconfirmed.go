package forms

import (
	"slices"

	"spoon/engine/spec"
	"spoon/graph"
)

// Edited reports whether the settings differ from those that the form opened with.
func (f *Form) Edited() bool { return !f.sheet.record.Equal(f.original) }

// Changes grows with each change to the form.
func (f *Form) Changes() int { return f.changes }

// Unconfirmed is a copy of a step's or entry's document with the settings as they stand, but for passwords that were typed.
func (f *Form) Unconfirmed() *graph.Document {
	doc, edited := f.node.Document().Clone(), f.sheet.record.Clone()
	for _, s := range typedSecrets(f.original, edited) {
		before := ""
		if s.record.Schema == f.original.Schema {
			before = f.original.Text(s.setting)
		}
		_ = s.record.SetText(s.setting, before) // a secret is text
	}
	f.writeIn(doc, edited)
	return doc
}

func (f *Form) differs(role spec.Role) bool {
	return !slices.Equal(f.original.Texts(role), f.sheet.record.Texts(role))
}

// mayCancel asks before edited code is thrown away.
func (f *Form) mayCancel() bool {
	for role := range languages {
		if role != spec.Lines && f.differs(role) {
			return f.AskToDiscard()
		}
	}
	return true
}

// mayEscape asks about edited texts, grids and conditions too, since one Esc more than a list or a cell's editor needs would lose them.
func (f *Form) mayEscape() bool {
	lengthy := func(s *spec.Setting) bool {
		if s.Kind == spec.List {
			return !slices.EqualFunc(f.original.Items(s), f.sheet.record.Items(s), spec.Record.Equal)
		}
		return s.Editor != "" && f.Edited()
	}
	if f.differs(spec.Lines) || slices.ContainsFunc(f.original.Schema.Settings, lengthy) {
		return f.AskToDiscard()
	}
	return true
}
