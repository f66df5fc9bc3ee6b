package spec

import (
	"errors"
	"fmt"
)

// Validator is a settings struct, or a list's item, with rules of its own.
// They are checked before variables are expanded, and touch nothing outside the settings.
type Validator interface {
	Validate() error
}

// SettingError is a fault in one setting.
type SettingError struct {
	Setting *Setting
	Problem string
}

func (e *SettingError) Error() string { return fmt.Sprintf("%q %s", e.Setting.Title(), e.Problem) }

// Validate lists what would keep the settings from running.
func (r Record) Validate() error {
	var faults []error
	for _, s := range r.Schema.Settings {
		if !r.Applies(s) {
			continue
		}
		if problem := r.problem(s); problem != "" {
			faults = append(faults, &SettingError{Setting: s, Problem: problem})
		}
		if s.Kind != List {
			continue
		}
		for i, item := range r.Items(s) {
			if err := item.Validate(); err != nil {
				faults = append(faults, fmt.Errorf("%s, row %d: %w", s.Title(), i+1, err))
			}
		}
	}
	if validator, ok := r.Settings().(Validator); ok {
		faults = append(faults, validator.Validate())
	}
	return errors.Join(faults...)
}

func (r Record) problem(s *Setting) string {
	if s.Kind == List {
		switch n := r.field(s).Len(); {
		case s.Required && n == 0:
			return "needs at least one row"
		case s.Unsupported != "" && n > 0:
			return "is not supported: " + s.Unsupported
		}
		return ""
	}
	text := r.Text(s)
	_, known := s.Choice(text)
	switch {
	case s.Required && text == "":
		return "is not set"
	case s.Unsupported != "" && text != s.Default:
		return "is not supported: " + s.Unsupported
	case len(s.Choices) > 0 && !known && !s.Open && text != "":
		return fmt.Sprintf("is %q, which is not one of its choices", text)
	}
	return ""
}
