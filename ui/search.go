package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

func init() {
	commandTables = append(commandTables, func(w *Window) []Command {
		return []Command{
			{Label: lang.L("Search the open documents…"), Menu: EditMenu, Group: 85, Keys: keys(ctrl, fyne.KeyF), Enabled: func() bool { return len(w.Editors()) > 0 }, Run: w.searchDocuments},
			{Label: lang.L("Search the project…"), Menu: EditMenu, Group: 85, Keys: keys(ctrl|shift, fyne.KeyF), Run: func() { w.sidebar.search(projectPage) }},
			{Label: lang.L("Commands and steps…"), Menu: ViewMenu, Group: 1, Keys: keys(ctrl, fyne.KeyK, Key{ctrl | shift, fyne.KeyP}), Icon: fynetheme.SearchIcon(), Toolbar: searchButton, Run: w.showPalette},
		}
	})
}

// showPalette offers all that can be done now: the commands, adding a step, going to one, and opening a recent file.
func (w *Window) showPalette() {
	var items []*widgets.Item
	for _, c := range w.commands.all {
		if c.Run == nil || c.Again || c.Menu == NoMenu && c.On == 0 || c.Toolbar == searchButton || !c.enabled() {
			continue
		}
		item := &widgets.Item{Label: c.Label, Alias: language.Source(c.Label), Icon: fynetheme.NavigateNextIcon(), Activate: func() { w.commands.run(c) }}
		if c.Submenu != "" {
			item.Label, item.Alias = c.Submenu+": "+c.Label, language.Source(c.Submenu)+": "+item.Alias
		}
		if len(c.Keys) > 0 {
			item.Aside = c.Keys[0].String()
		}
		items = append(items, item)
	}
	if e := w.Editor(); e != nil {
		for _, item := range e.paletteItems() {
			item.Aside, item.Drag = lang.L("Add"), nil
			items = append(items, item)
		}
		items = append(items, mapped(e.Doc.Nodes(), func(node *graph.Node) *widgets.Item {
			return &widgets.Item{Label: node.Name(), Icon: theme.Icon(catalog.About(node).Icon), Aside: lang.L("Go to"), Activate: func() { e.reveal(node) }}
		})...)
	}
	items = append(items, w.recentFiles()...)
	widgets.QuickPick(w.Canvas(), lang.L("Commands and steps"), lang.L("Type a command, or a step to add"), func(query string) []*widgets.Item {
		return widgets.Matching(items, query)
	})
}

func (w *Window) searchDocuments() {
	const most = 500
	editors := w.editorsFrom(w.Editor())
	hint := lang.L("Find in steps, entries, connections, parameters and notes")
	widgets.QuickPick(w.Canvas(), lang.L("Search the open documents"), hint, func(query string) (items []*widgets.Item) {
		for _, e := range editors {
			if query == "" || len(items) >= most {
				break
			}
			for _, hit := range analysis.Search(e.Doc, query) {
				item := hitItem(hit, func() { w.Select(e.tab); e.reveal(hit.Node) })
				item.Aside = e.Doc.Name()
				items = append(items, item)
			}
		}
		return items
	})
}

func hitItem(hit analysis.Hit, show func()) *widgets.Item {
	item := &widgets.Item{Label: hit.Owner, Detail: forms.Translate(hit.Where) + ": " + strings.Join(strings.Fields(hit.Text), " "), Icon: fynetheme.SearchIcon(), Activate: show}
	if hit.Node != nil {
		item.Icon = theme.Icon(catalog.About(hit.Node).Icon)
	} else if hit.Owner == "Note" || hit.Owner == "Parameter" {
		item.Label = lang.L(hit.Owner)
	}
	return item
}

// choose activates one of some items, and asks only when there is a choice.
func (w *Window) choose(title string, items []*widgets.Item, none func()) {
	switch len(items) {
	case 0:
		none()
	case 1:
		items[0].Activate()
	default:
		widgets.QuickPick(w.Canvas(), title, lang.L("Type to filter."), func(query string) []*widgets.Item { return widgets.Matching(items, query) })
	}
}
