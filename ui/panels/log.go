package panels

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/logs"
	"spoon/ui/language"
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
	var text string
	var errorsOnly bool
	filter := func() {
		l.SetFilter(func(line logs.Line) bool {
			return (!errorsOnly || line.Level == logs.Error) && (text == "" || mentions(line, text))
		})
	}
	box := widgets.NewSearchBox(lang.L("Filter the log"), nil, func(typed string) { text = strings.ToLower(typed); filter() })
	l.View = withBar(l.LogView, nil,
		container.NewGridWrap(fyne.NewSize(220, box.MinSize().Height), box),
		widgets.NewCheck(lang.L("Errors only"), false, func(on bool) { errorsOnly = on; filter() }),
		widgets.NewIconButton(fynetheme.ContentCopyIcon(), lang.L("Copy the log"), func() { fyne.CurrentApp().Clipboard().SetContent(l.Text()) }),
		widgets.NewIconButton(fynetheme.DeleteIcon(), lang.L("Clear the log"), l.Clear),
	)
	return l
}

// mentions reports whether a line holds a lower-case text, in English or as it is shown.
func mentions(line logs.Line, text string) bool {
	holds := func(message string) bool { return strings.Contains(strings.ToLower(line.Subject+" "+message), text) }
	// What a translation holds in ASCII, the English holds too.
	isASCII := utf8.RuneCountInString(text) == len(text)
	return holds(line.Message) || !isASCII && holds(language.Logged(line))
}

// withBar puts a caption, which may be nil, and some tools over a panel's content.
func withBar(content, caption fyne.CanvasObject, tools ...fyne.CanvasObject) *fyne.Container {
	bar := widgets.Border(nil, nil, nil, container.NewHBox(tools...), caption)
	if caption == nil {
		bar = container.NewHBox(tools...)
	}
	return widgets.Flush(widgets.Flush(nil, widgets.NewRule(), widgets.Inset(3, 6, bar)), nil, content)
}
