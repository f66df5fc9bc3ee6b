package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/graph"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

func init() {
	commandTables = append(commandTables, func(w *Window) []Command {
		return []Command{{Label: lang.L("Options…"), Menu: ToolsMenu, Group: 99, Run: w.editOptions}}
	})
}

func (w *Window) editOptions() {
	ask := widgets.NewCheck(lang.L("Ask before splitting a hop"), !w.state.SplitUnasked, nil)
	toggles := widgets.NewCheck(lang.L("A click on a hop enables or disables it, as in Kettle"), w.state.ClickToggles, nil)
	minimap := widgets.NewCheck(lang.L("Minimap"), !w.state.HideMinimap, nil)
	widgets.ShowDialog(w.Canvas(), widgets.DialogOptions{
		Title: lang.L("Options"), Size: fyne.NewSize(420, 0), OnClosed: w.focusEditor,
		Content: container.NewVBox(ask, toggles, minimap, widgets.NewCaption(lang.L("The theme and the language are in the View menu."), theme.Muted)),
		OnConfirm: func() error {
			w.state.ClickToggles = toggles.Checked
			if w.state.SplitUnasked = !ask.Checked; minimap.Checked == w.state.HideMinimap {
				w.toggleMinimap()
			}
			return nil
		},
	})
}

// askToSplit is false when the user wants no such question.
func (e *Editor) askToSplit(hop *graph.Hop, node *graph.Node) bool {
	w := e.Window
	if w.state.SplitUnasked {
		return false
	}
	question := lang.L("Split the hop {{.Hop}}, and put {{.Name}} in between?", map[string]string{"Hop": hopName(hop), "Name": node.Name()})
	never := widgets.NewCheck(lang.L("Don't ask again"), false, nil)
	widgets.ShowDialog(w.Canvas(), widgets.DialogOptions{
		Title: lang.L("Split the hop"), Confirm: lang.L("Split"), Size: fyne.NewSize(480, 0), OnClosed: w.focusEditor,
		Content: container.NewVBox(&widget.Label{Text: question, Wrapping: fyne.TextWrapWord}, never),
		OnConfirm: func() error {
			w.state.SplitUnasked = never.Checked
			return hop.Split(node)
		},
	})
	return true
}
