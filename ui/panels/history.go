package panels

import (
	"maps"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// History lists a document's past runs.
type History struct {
	*List[workspace.Run]
	View fyne.CanvasObject
}

// NewHistory makes an empty history, whose buttons act on the run with the cursor, or else the latest.
func NewHistory(showLog, replay func(workspace.Run)) *History {
	type r = workspace.Run
	list := NewList(lang.L("The runs of a saved file are listed here."),
		TextColumn(lang.L("Started"), 130, func(r r) string { return r.Started.Local().Format(timeLayout) }),
		Column[r]{widgets.Heading{Title: lang.L("Status"), Least: 130}, func(r r) widgets.Cell {
			return widgets.Cell{Text: lang.L(string(r.Status)), Color: StatusColor(r.Status)}
		}},
		durationColumn(lang.L("Time"), func(r r) time.Duration { return r.Elapsed }),
		countColumn(lang.L("Input"), 66, "", func(r r) int64 { return r.Lines.Input }),
		countColumn(lang.L("Output"), 66, "", func(r r) int64 { return r.Lines.Output }),
		countColumn(lang.L("Updated"), 0, "", func(r r) int64 { return r.Lines.Updated }),
		countColumn(lang.L("Rejected"), 0, theme.Warning, func(r r) int64 { return r.Lines.Rejected }),
		countColumn(lang.L("Errors"), 0, theme.Failure, func(r r) int64 { return r.Errors }),
		TextColumn(lang.L("Replay date"), 0, func(r r) string {
			if r.Replayed.IsZero() {
				return ""
			}
			return r.Replayed.Local().Format(timeLayout)
		}),
		TextColumn(lang.L("Parameters"), 160, parametersOf),
	)
	list.OnOpen = showLog
	button := func(label string, do func(r)) fyne.CanvasObject {
		return widgets.NewButton(label, func() {
			row, _ := list.Table.Current()
			list.call(do, max(row, 0))
		})
	}
	return &History{list, withBar(list.Table, nil, button(lang.L("Show log"), showLog), button(lang.L("Replay…"), replay))}
}

func parametersOf(run workspace.Run) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(run.Parameters)) {
		pairs = append(pairs, name+"="+run.Parameters[name])
	}
	return strings.Join(pairs, ", ")
}
