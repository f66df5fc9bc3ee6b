package ui

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/ui/canvas"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

func init() { commandTables = append(commandTables, viewCommands) }

func viewCommands(w *Window) []Command {
	look := func(label string, mode theme.Mode) Command {
		return Command{Label: label, Menu: ViewMenu, Submenu: lang.L("Theme"), Group: 90, Checked: func() bool { return w.state.Theme == mode }, Run: func() { w.setTheme(mode) }}
	}
	side := func(label string, key fyne.KeyName, page sidePage) Command {
		return Command{Label: label, Menu: ViewMenu, Group: 85, Keys: keys(ctrl, key), Run: func() { w.sidebar.search(page) }}
	}
	panel := func(label string, of func(*results) *page) Command {
		return Command{Label: label, Menu: ViewMenu, Submenu: lang.L("Panels"), Group: 85, Enabled: w.when(func(e *Editor) bool { return of(e.results) != nil }),
			Run: w.editing(func(e *Editor) { e.results.show(of(e.results)) })}
	}
	commands := []Command{
		{Label: lang.L("Zoom in"), Menu: ViewMenu, Group: 80, Keys: keys(0, fyne.KeyPageUp), CanvasKey: true, Icon: fynetheme.ZoomInIcon(), Toolbar: 52, Enabled: w.when(), Run: w.drawing((*canvas.Graph).ZoomIn)},
		{Label: lang.L("Zoom out"), Menu: ViewMenu, Group: 80, Keys: keys(0, fyne.KeyPageDown), CanvasKey: true, Icon: fynetheme.ZoomOutIcon(), Toolbar: 51, Enabled: w.when(), Run: w.drawing((*canvas.Graph).ZoomOut)},
		{Label: lang.L("Actual size"), Menu: ViewMenu, Group: 80, Keys: keys(0, fyne.KeyHome), CanvasKey: true, Enabled: w.when(), Run: func() { w.Editor().Canvas.SetZoom(1) }},
		{Label: lang.L("Fit to the window"), Menu: ViewMenu, On: OnBackground, Group: 80, Keys: keys(0, fyne.KeyF), CanvasKey: true, Icon: fynetheme.ZoomFitIcon(), Toolbar: 53, Enabled: w.when(), Run: w.drawing((*canvas.Graph).Fit)},
		side(lang.L("Design"), fyne.Key1, designPage),
		side(lang.L("View"), fyne.Key2, viewPage),
		side(lang.L("Project"), fyne.Key3, projectPage),
		{Label: lang.L("Side bar"), Menu: ViewMenu, Group: 90, Keys: keys(ctrl, fyne.Key0), Checked: func() bool { return !w.dock.Folded() }, Run: w.toggleSidebar},
		{Label: lang.L("Results"), Menu: ViewMenu, Group: 90, Keys: keys(ctrl, fyne.KeyR), Icon: resultsIcon(), Toolbar: 55, Enabled: w.when(), Checked: func() bool { return !w.Editor().results.dock.Folded() }, Run: func() { w.Editor().results.toggleFolded() }},
		{Label: lang.L("Minimap"), Menu: ViewMenu, Group: 90, Checked: func() bool { return !w.state.HideMinimap }, Run: w.toggleMinimap},
		look(lang.L("As the system"), theme.System),
		look(lang.L("Light"), theme.Light),
		look(lang.L("Dark"), theme.Dark),
		{Label: lang.L("Next tab"), Menu: ViewMenu, Group: 95, Keys: keys(ctrl, fyne.KeyPageDown, Key{fyne.KeyModifierControl, fyne.KeyTab}), Run: func() { w.cycle(1) }},
		{Label: lang.L("Previous tab"), Menu: ViewMenu, Group: 95, Keys: keys(ctrl, fyne.KeyPageUp, Key{fyne.KeyModifierControl | shift, fyne.KeyTab}), Run: func() { w.cycle(-1) }},
		panel(lang.L("Logging"), func(r *results) *page { return r.logPage }),
		panel(lang.L("Step metrics"), func(r *results) *page { return map[bool]*page{true: r.metricsPage}[r.steps != nil] }),
		panel(lang.L("Job metrics"), func(r *results) *page { return map[bool]*page{true: r.metricsPage}[r.steps == nil] }),
		panel(lang.L("Preview data"), func(r *results) *page { return r.rowsPage }),
		panel(lang.L("Performance graph"), func(r *results) *page { return r.performancePage }),
		panel(lang.L("Metrics"), func(r *results) *page { return r.timelinePage }),
		panel(lang.L("History"), func(r *results) *page { return r.historyPage }),
		panel(lang.L("Problems"), func(r *results) *page { return r.problemsPage }),
	}
	for _, percent := range []float32{25, 50, 75, 100, 150, 200} {
		commands = append(commands, Command{Label: fmt.Sprintf("%.0f%%", percent), Menu: ViewMenu, Submenu: lang.L("Zoom"), Group: 80, Enabled: w.when(), Run: func() { w.Editor().Canvas.SetZoom(percent / 100) }})
	}
	return append(commands, Command{Label: lang.L("Other…"), Menu: ViewMenu, Submenu: lang.L("Zoom"), Group: 80, Enabled: w.when(), Run: w.editing((*Editor).askZoom)})
}

func (e *Editor) askZoom() {
	widgets.AskText(e.Window.Canvas(), lang.L("Zoom"), fmt.Sprintf("%.0f%%", 100*e.Canvas.Zoom()), func(text string) error {
		percent, err := strconv.Atoi(strings.Trim(text, " %"))
		if err != nil || percent < 10 || percent > 400 {
			return errors.New(lang.L("Type a whole number from 10 to 400."))
		}
		e.Canvas.SetZoom(float32(percent) / 100)
		return nil
	})
}

func (w *Window) toggleSidebar() {
	if w.dock.Folded() {
		w.dock.Unfold()
	} else {
		w.dock.Fold(0)
	}
}

func (w *Window) toggleMinimap() {
	w.state.HideMinimap = !w.state.HideMinimap
	for _, e := range w.Editors() {
		e.Canvas.ShowMinimap(!w.state.HideMinimap)
	}
}
