package forms

import (
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/spec"
	"spoon/ui/language"
)

// sheet is the controls of one record: a form's settings, or an item of one of its lists.
type sheet struct {
	form       *Form
	record     spec.Record
	controls   []*control
	changed    func()
	loading    bool
	firstInput fyne.Focusable
	tabs       *container.AppTabs
}

// control shows one setting, and changes it in the sheet's record as the user does.
type control struct {
	setting *spec.Setting
	title   string // beside or over the object; blank when that shows it itself
	object  fyne.CanvasObject
	input   fyne.Focusable
	width   float32 // that it would like; 0 for a line of text
	room    float32 // the height that it would like beyond its least, if it grows
	grows   bool    // it spans the page, and shares the spare height

	load    func()        // shows the record's value
	commit  func() error  // finishes what is being typed, or says why the record cannot hold it
	problem func() string // what else is wrong, for an editor of several settings
	review  func()
	enables []fyne.Disableable

	caption *widget.Label
	page    *page
}

func newSheet(f *Form, record spec.Record, changed func()) *sheet {
	sh := &sheet{form: f, record: record, changed: changed}
	for _, s := range record.Schema.Settings {
		if only := f.options.Only; only != nil && record.Schema == f.original.Schema && !slices.Contains(only, s.Name) {
			continue
		}
		if c := sh.controlFor(s); c != nil {
			c.setting = s
			sh.controls = append(sh.controls, c)
		}
	}
	return sh
}

func (sh *sheet) controlFor(s *spec.Setting) *control {
	_, isCode := languages[s.Role]
	switch {
	case s.Editor == "condition":
		return sh.conditionControl(s)
	case s.Editor == "datagrid":
		return sh.dataControl(s)
	case s.Label == "" && !sh.mustBeUndone(s), sh.ruledOut(s):
		return nil
	case s.Kind == spec.List && wantsDetail(s):
		return sh.detailControl(s)
	case s.Kind == spec.List:
		return sh.listControl(s)
	case s.Kind == spec.Flag:
		return sh.flagControl(s)
	case isClosed(s):
		return sh.choiceControl(s)
	case isCode:
		return sh.codeControl(s)
	}
	return sh.textControl(s)
}

// mustBeUndone reports whether a setting keeps the step from running. Even one without a label is then shown.
func (sh *sheet) mustBeUndone(s *spec.Setting) bool {
	return s.Unsupported != "" && s.Kind != spec.List && sh.record.Text(s) != s.Default
}

// ruledOut reports whether nothing that the user can change would make a setting apply.
func (sh *sheet) ruledOut(s *spec.Setting) bool {
	return slices.ContainsFunc(s.When, func(when spec.When) bool {
		on := sh.record.Schema.Named(when.Setting)
		return !sh.record.Holds(when) && (on.Label == "" || sh.ruledOut(on))
	})
}

func (sh *sheet) controlOf(s *spec.Setting) *control {
	if i := slices.IndexFunc(sh.controls, func(c *control) bool { return c.setting == s }); i >= 0 {
		return sh.controls[i]
	}
	return nil
}

// set takes what the user typed or chose. What a control is merely told to show does not come back.
func (sh *sheet) set(s *spec.Setting, text string) error {
	if sh.loading {
		return nil
	}
	err := sh.record.SetText(s, text)
	if other := sh.controlOf(sh.record.Schema.Named(s.Excludes)); other != nil && text == "Y" {
		_ = sh.record.SetText(other.setting, "N") // any text is a flag
		other.load()
	}
	sh.changed()
	return err
}

func (sh *sheet) setItems(s *spec.Setting, items []spec.Record) {
	if !sh.loading {
		sh.record.SetItems(s, items)
		sh.changed()
	}
}

// merge takes the settings that differ between two copies, and keeps what the user did to others meanwhile.
func (sh *sheet) merge(before, after spec.Record) {
	sh.loading = true
	for _, s := range sh.record.Schema.Settings {
		switch {
		case s.Kind == spec.List && !slices.EqualFunc(before.Items(s), after.Items(s), spec.Record.Equal):
			sh.record.SetItems(s, after.Items(s))
		case s.Kind != spec.List && before.Text(s) != after.Text(s):
			_ = sh.record.SetText(s, after.Text(s)) // a record's own text always reads
		case s.Editor == "":
			continue
		}
		if c := sh.controlOf(s); c != nil {
			c.load()
		}
	}
	sh.loading = false
	sh.changed()
}

func (sh *sheet) commit() error {
	for _, c := range sh.controls {
		if c.commit != nil && sh.record.Applies(c.setting) {
			if err := c.commit(); err != nil {
				return err
			}
		}
	}
	return nil
}

// review enables the controls that apply, marks the faulty ones, and lists the problems.
// A required setting that is still blank is only marked.
func (sh *sheet) review() (problems []string) {
	faulty := map[*spec.Setting]bool{}
	if joined, ok := sh.record.Validate().(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			fault, own := errors.AsType[*spec.SettingError](err)
			if own = own && error(fault) == err; own { //nolint:errorlint // a wrapped one is about a list's item
				faulty[fault.Setting] = true
			}
			if !own || !sh.isBlank(fault.Setting) {
				problems = append(problems, language.Error(err))
			}
		}
	}
	for _, c := range sh.controls {
		applies := sh.record.Applies(c.setting)
		if applies {
			problem, invalid := sh.problemOf(c)
			if faulty[c.setting] = faulty[c.setting] || invalid || problem != ""; problem != "" {
				problems = append(problems, problem)
			}
		}
		c.show(applies, faulty[c.setting])
	}
	sh.markTabs(faulty)
	return problems
}

// problemOf is the first thing wrong with a control that validation does not see. invalid says that validation refuses one of a list's rows.
func (sh *sheet) problemOf(c *control) (problem string, invalid bool) {
	if c.setting.Kind != spec.List {
		return sh.scalarProblem(c), false
	}
	for _, item := range sh.record.Items(c.setting) {
		for owner, s := range item.Active() {
			if problem := sh.form.valueProblem(owner, s); problem != "" {
				return problem, true
			}
		}
		invalid = invalid || item.Validate() != nil
	}
	return "", invalid
}

func (sh *sheet) scalarProblem(c *control) string {
	if c.commit != nil {
		if err := c.commit(); err != nil {
			return language.Error(err)
		}
	}
	if c.problem != nil {
		return c.problem()
	}
	return sh.form.valueProblem(sh.record, c.setting)
}

func (sh *sheet) isBlank(s *spec.Setting) bool {
	if s.Kind == spec.List {
		return len(sh.record.Items(s)) == 0
	}
	return sh.record.Text(s) == ""
}

func (c *control) show(applies, faulty bool) {
	for _, part := range c.enables {
		if applies && part.Disabled() {
			part.Enable()
		} else if !applies && !part.Disabled() {
			part.Disable()
		}
	}
	importance := widget.MediumImportance
	if !applies {
		importance = widget.LowImportance
	} else if faulty {
		importance = widget.DangerImportance
	}
	if c.caption != nil && c.caption.Importance != importance {
		c.caption.Importance = importance
		c.caption.Refresh()
	}
	if c.review != nil {
		c.review()
	}
}
