package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// banner is a bar over an editor's canvas, for a question that need not be answered at once.
type banner struct {
	view *fyne.Container
	e    *Editor
}

func newBanner(e *Editor) banner {
	return banner{&fyne.Container{Layout: layout.NewStackLayout(), Hidden: true}, e}
}

func (b banner) show(text string, buttons ...fyne.CanvasObject) {
	caption := widgets.NewCaption(text, "")
	caption.Shrinks = true
	b.view.Objects = []fyne.CanvasObject{widgets.NewFill(theme.Note), widgets.Inset(5, 8, widgets.Border(nil, nil, nil, container.NewHBox(buttons...), caption))}
	b.view.Show()
	b.e.tab.Content.Refresh()
}

func (b banner) hide() {
	if b.view.Visible() {
		b.view.Hide()
		b.e.tab.Content.Refresh()
	}
}
