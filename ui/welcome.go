package ui

import (
	"context"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"

	"spoon/assets/samples"
	"spoon/graph"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

func (w *Window) showWelcome() {
	title := lang.L("Welcome")
	if i := slices.IndexFunc(w.tabs, func(tab *Tab) bool { return tab.Title == title }); i >= 0 {
		w.tabs[i].Content = w.welcomePage()
		w.Select(w.tabs[i])
	} else {
		w.Add(&Tab{Title: title, Icon: theme.AppIcon(), Content: w.welcomePage()})
	}
}

func (w *Window) welcomePage() fyne.CanvasObject {
	logo := fynecanvas.NewImageFromResource(theme.AppIcon())
	logo.SetMinSize(fyne.NewSquareSize(56))
	name := widgets.NewCaption("Spoon", "")
	name.TextSize, name.Bold = 26, true
	heading := func(text string) fyne.CanvasObject {
		caption := widgets.NewCaption(text, "")
		caption.TextSize, caption.Bold = 15, true
		return container.New(layout.NewCustomPaddedLayout(20, 4, 0, 0), caption)
	}
	cards := func(columns int, items ...*widgets.Item) fyne.CanvasObject {
		return container.NewGridWithColumns(columns, mapped(items, widgets.NewCard)...)
	}
	column := container.NewVBox(
		container.NewHBox(container.NewCenter(logo), widgets.Inset(0, 8, container.NewVBox(name,
			widgets.NewCaption(lang.L("Design, preview and run transformations and jobs. Kettle's files open as they are."), theme.Muted)))),
		heading(lang.L("Start")),
		cards(3,
			&widgets.Item{Label: lang.L("New transformation"), Detail: Key{ctrl, fyne.KeyN}.String(), Icon: iconOf(graph.Transformation), Activate: func() { w.create(graph.Transformation) }},
			&widgets.Item{Label: lang.L("New job"), Detail: Key{ctrl | alt, fyne.KeyN}.String(), Icon: iconOf(graph.Job), Activate: func() { w.create(graph.Job) }},
			&widgets.Item{Label: lang.L("Open…"), Detail: Key{ctrl, fyne.KeyO}.String(), Icon: theme.Icon("files/folder"), Activate: w.pickAndOpen}),
		heading(lang.L("Open a sample, and press F9")),
		cards(2, mapped(samples.All, w.sampleItem)...),
	)
	if recent := w.recentFiles(); len(recent) > 0 {
		column.Objects = append(column.Objects, heading(lang.L("Recent files")), cards(2, recent[:min(len(recent), 4)]...))
	}
	return container.NewStack(widgets.NewFill(theme.Canvas), container.NewVScroll(container.New(readingColumn{}, column)))
}

// readingColumn centres its one object, at no more than a comfortable width.
type readingColumn struct{}

const welcomeMargin = 32

func (readingColumn) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, objects[0].MinSize().Height+2*welcomeMargin)
}

func (readingColumn) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(880, size.Width-2*welcomeMargin)
	objects[0].Resize(fyne.NewSize(width, objects[0].MinSize().Height))
	objects[0].Move(fyne.NewPos(float32(int(size.Width-width)/2), welcomeMargin))
}

func (w *Window) sampleItem(sample samples.Sample) *widgets.Item {
	return &widgets.Item{Label: lang.L(sample.Title), Detail: lang.L(sample.About), Icon: theme.Icon(sample.Icon), Activate: func() {
		w.Background(func(context.Context) (func(), error) {
			folder := filepath.Join(workspace.Folder(), "samples")
			if err := samples.UnpackTranslated(folder, language.Text); err != nil {
				return nil, err
			}
			return func() { w.Open(filepath.Join(folder, sample.File), nil) }, nil
		})
	}}
}

func (w *Window) recentFiles() []*widgets.Item {
	return mapped(w.state.Recent, func(name string) *widgets.Item {
		kind, _ := workspace.KindOf(name)
		return &widgets.Item{Label: filepath.Base(name), Detail: filepath.Dir(name), Aside: lang.L("Open"), Icon: iconOf(kind), Activate: func() { w.Open(name, nil) }}
	})
}
