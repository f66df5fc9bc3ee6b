package files

import (
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

// FieldTexts gives one row's text in the field that a setting names, or "" when the setting is blank or does not apply.
type FieldTexts func(field string) string

// SettingTexts binds every field that a step's settings name. A Binary gives its bytes as they are.
func SettingTexts(c *step.Context, in *row.Layout, settings step.Settings) (func([]value.Value) FieldTexts, error) {
	readers := map[string]func([]value.Value) string{}
	for _, name := range spec.Of(settings).Texts(spec.Field) {
		at, err := in.Find(name)
		if err != nil {
			return nil, err
		}
		if in.Fields[at].Type == value.Binary {
			readers[name] = func(values []value.Value) string { return values[at].Text() }
		} else if readers[name], err = TextOf(c, in, name); err != nil {
			return nil, err
		}
	}
	return func(values []value.Value) FieldTexts {
		return func(field string) string {
			if read := readers[field]; read != nil {
				return read(values)
			}
			return ""
		}
	}, nil
}
