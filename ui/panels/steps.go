package panels

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/step"
	"spoon/ui/widgets"
)

// Steps is the step metrics, with a bar that filters them.
type Steps struct {
	List *List[step.Metrics]
	View fyne.CanvasObject

	all                        []step.Metrics
	hideInactive, selectedOnly *widgets.Check
	isSelected                 func(step string) bool
	sortBy, direction          int // a direction of 0 leaves the run's order
}

// NewSteps makes an empty panel.
func NewSteps(isSelected func(step string) bool) *Steps {
	s := &Steps{List: NewStepMetrics(), isSelected: isSelected}
	s.hideInactive = widgets.NewCheck(lang.L("Hide inactive steps"), false, func(bool) { s.Filter() })
	s.selectedOnly = widgets.NewCheck(lang.L("Only the selected steps"), false, func(bool) { s.Filter() })
	s.List.Table.OnHeading = s.sort
	s.View = withBar(s.List.Table, nil, s.hideInactive, s.selectedOnly)
	return s
}

// sort goes from ascending to descending, and back to no sorting. A column of numbers starts with the greatest.
func (s *Steps) sort(column int) {
	first := 1
	if s.List.columns[column].Right {
		first = -1
	}
	switch {
	case column != s.sortBy || s.direction == 0:
		s.sortBy, s.direction = column, first
	case s.direction == first:
		s.direction = -first
	default:
		s.direction = 0
	}
	s.Filter()
}

// Items are all the metrics, shown or not.
func (s *Steps) Items() []step.Metrics { return s.all }

// Show replaces the metrics.
func (s *Steps) Show(metrics []step.Metrics) {
	s.all = metrics
	s.Filter()
}

// Filter follows a change of the selection. A step with errors does not count as inactive.
func (s *Steps) Filter() {
	if s.List.Table.Placeholder = noStepMetrics(); len(s.all) > 0 {
		s.List.Table.Placeholder = lang.L("All steps are hidden.")
	}
	shown := slices.DeleteFunc(slices.Clone(s.all), func(m step.Metrics) bool {
		return s.hideInactive.Checked && m.Status.Ended() && m.Errors == 0 || s.selectedOnly.Checked && !s.isSelected(m.Step)
	})
	if cell := s.List.columns[s.sortBy].Cell; s.direction != 0 {
		slices.SortStableFunc(shown, func(a, b step.Metrics) int {
			x, y := cell(a), cell(b)
			return s.direction * cmp.Or(cmp.Compare(x.Rank, y.Rank), cmp.Compare(strings.ToLower(x.Text), strings.ToLower(y.Text)))
		})
	}
	s.List.Show(shown)
}

func noStepMetrics() string { return lang.L("Run the transformation (F9) to see how its steps do.") }
