package ui

import (
	"fyne.io/fyne/v2/lang"

	"spoon/ui/language"
	"spoon/ui/widgets"
)

func init() { commandTables = append(commandTables, languageCommands) }

// languageCommands are named in their own languages, for the user who cannot read the current one.
func languageCommands(w *Window) []Command {
	shown := w.state.Language.Resolve()
	choice := func(label string, tag language.Tag) Command {
		return Command{Label: label, Menu: ViewMenu, Submenu: "Language / 语言", Group: 90, Checked: func() bool { return w.state.Language == tag }, Run: func() {
			if w.state.Language = tag; tag.Resolve() != shown {
				widgets.Ask(w.Canvas(), "Language / 语言", "The language changes when Spoon next starts.\n重新启动 Spoon 后将切换语言。")
			}
		}}
	}
	return []Command{choice(lang.L("As the system"), language.System), choice("English", language.English), choice("简体中文", language.Chinese)}
}
