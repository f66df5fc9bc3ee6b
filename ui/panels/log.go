package panels

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/logs"
	"spoon/ui/widgets"
)

// LogLines is how many lines the panel keeps.
const LogLines = 100_000

// Log is a run's log, with a bar that filters it.
type Log struct {
	*widgets.LogView
	View fyne.CanvasObject
}

// NewLog makes an empty log panel.
func NewLog() *Log {
	l := &Log{LogView: widgets.NewLogView()}
	l.Limit = LogLines
	errorsOnly := func(on bool) { l.SetFilter(func(line logs.Line) bool { return !on || line.Level == logs.Error }) }
	box := widgets.NewSearchBox(lang.L("Filter the log"), nil, l.Search)
	l.View = withBar(l.LogView, nil,
		container.NewGridWrap(fyne.NewSize(220, box.MinSize().Height), box),
		widgets.NewCheck(lang.L("Errors only"), false, errorsOnly),
		widgets.NewIconButton(fynetheme.ContentCopyIcon(), lang.L("Copy the log"), func() { fyne.CurrentApp().Clipboard().SetContent(l.Text()) }),
		widgets.NewIconButton(fynetheme.DeleteIcon(), lang.L("Clear the log"), l.Clear),
	)
	return l
}

// withBar puts a caption, which may be nil, and some tools over a panel's content.
func withBar(content, caption fyne.CanvasObject, tools ...fyne.CanvasObject) *fyne.Container {
	bar := widgets.Border(nil, nil, nil, container.NewHBox(tools...), caption)
	if caption == nil {
		bar = container.NewHBox(tools...)
	}
	return widgets.Flush(widgets.Flush(nil, widgets.NewRule(), widgets.Inset(3, 6, bar)), nil, content)
}
