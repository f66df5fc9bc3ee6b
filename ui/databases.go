package ui

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"github.com/beevik/etree"

	"spoon/engine/analysis"
	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/graph/lossless"
	dialogs "spoon/ui/database"
	"spoon/ui/forms"
	"spoon/ui/widgets"
)

func init() {
	commandTables = append(commandTables, databaseCommands)
	viewSections = slices.Insert(viewSections, 0, (*Editor).connectionSection)
	formHooks = append(formHooks, func(e *Editor, node *graph.Node, options *forms.Options) {
		e.Window.databases(options.Scope).Equip(node, options)
	})
}

func databaseCommands(w *Window) []Command {
	choosing := func(label string, open func(*dialogs.Tools, string)) Command {
		return Command{Label: label, Menu: ToolsMenu, Group: 10, Enabled: w.when(), Run: func() { w.Editor().chooseConnection(open) }}
	}
	wizard := func(label string, keys []Key, open func(*dialogs.Tools)) Command {
		return Command{Label: label, Menu: ToolsMenu, Submenu: lang.L("Wizard"), Group: 10, Keys: keys, Enabled: w.when(), Run: func() { open(w.databases(w.Editor().Scope())) }}
	}
	explore := choosing(lang.L("Explore a database…"), (*dialogs.Tools).Explore)
	explore.Icon, explore.Toolbar = databaseIcon(), 47
	return []Command{
		{Label: lang.L("New database connection…"), Menu: ToolsMenu, Group: 10, Enabled: w.when(), Run: w.editing((*Editor).addConnection)},
		choosing(lang.L("Edit a connection…"), func(t *dialogs.Tools, name string) { t.Edit(name, nil) }),
		explore,
		choosing(lang.L("SQL editor…"), (*dialogs.Tools).EditSQL),
		{Label: lang.L("Clear the database cache"), Menu: ToolsMenu, Group: 10, Enabled: w.when(), Run: w.forgetLearned},
		wizard(lang.L("Create database connection…"), keys(0, fyne.KeyF3), func(t *dialogs.Tools) { t.ConnectionWizard(nil) }),
		wizard(lang.L("Copy table…"), keys(0, fyne.KeyF4), func(t *dialogs.Tools) { t.CopyTableWizard(w.showCopy) }),
		wizard(lang.L("Copy tables…"), keys(ctrl, fyne.KeyF10), func(t *dialogs.Tools) {
			t.CopyTablesWizard(w.folder(), func(job string) { w.Open(job, nil) })
		}),
		{Label: lang.L("Impact"), Menu: ActionMenu, Group: 70, Keys: keys(0, fyne.KeyF6), Icon: impactIcon(), Toolbar: 45, Enabled: w.when(), Run: w.editing((*Editor).showImpact)},
		{Label: lang.L("Get SQL…"), Menu: ActionMenu, Group: 70, Icon: sqlIcon(), Toolbar: 46, Enabled: w.when(), Run: func() { w.databases(w.Editor().Scope()).ShowSQL() }},
		{Label: lang.L("Generate mapping…"), On: OnStep, Group: 50, Enabled: w.when((*Editor).hasNode, func(e *Editor) bool { return dialogs.Maps(e.Node()) }),
			Run: w.editing(func(e *Editor) { e.EditNode(e.Node()).Do(w.databases(e.Scope()).Mapping(e.Node())) })},
	}
}

// showCopy opens a wizard's transformation, and the SQL that its target table needs.
func (w *Window) showCopy(doc *graph.Document, needsSQL bool) {
	if e := w.Edit(doc); needsSQL {
		w.databases(e.Scope()).ShowSQL()
	}
}

func (w *Window) databases(scope *host.Scope) *dialogs.Tools {
	return &dialogs.Tools{Canvas: w.Canvas(), Scope: scope, Repository: w.repository, Background: w.Background, OnShared: w.surroundingsChanged}
}

// surroundingsChanged looks again at the document in front, whose connections may be others now.
func (w *Window) surroundingsChanged() {
	if e := w.Editor(); e != nil {
		e.settled()
	}
	w.Update()
}

func (e *Editor) addConnection() { e.Window.databases(e.Scope()).Edit("", nil) }

// chooseConnection asks only when there is a choice.
func (e *Editor) chooseConnection(open func(*dialogs.Tools, string)) {
	e.Background(func(_ context.Context, scope *host.Scope) (func(), error) {
		all, err := database.All(scope)
		if err != nil {
			return nil, err
		}
		return func() {
			tools := e.Window.databases(e.Scope())
			items := mapped(all, func(stored sharing.Stored) *widgets.Item {
				item := tools.Item(stored)
				item.Activate, item.Menu = func() { open(tools, stored.Name()) }, nil
				return item
			})
			e.Window.choose(lang.L("Database connections"), items, func() { tools.Edit("", nil) })
		}, nil
	})
}

// connectionSection shows the connections that were last found, and looks again meanwhile.
func (e *Editor) connectionSection() *widgets.Item {
	e.Background(func(_ context.Context, scope *host.Scope) (func(), error) {
		all, _ := database.All(scope) // using a connection reports a faulty shared.xml
		return func() {
			same := slices.EqualFunc(all, e.connections, func(a, b sharing.Stored) bool { return a.Name() == b.Name() && a.Origin == b.Origin })
			if e.connections = all; !same {
				e.Window.sidebar.update()
			}
		}, nil
	})
	return &widgets.Item{
		Label: lang.L("Database connections"), Open: true, Activate: e.addConnection,
		Children: mapped(e.connections, e.connectionItem),
		Menu: func() []*fyne.MenuItem {
			return []*fyne.MenuItem{
				fyne.NewMenuItem(lang.L("New…"), e.addConnection),
				fyne.NewMenuItem(lang.L("New with the wizard…"), func() { e.Window.databases(e.Scope()).ConnectionWizard(nil) }),
			}
		},
	}
}

func (e *Editor) connectionItem(stored sharing.Stored) *widgets.Item {
	item := e.Window.databases(e.Scope()).Item(stored)
	usual := item.Menu
	item.Menu = func() []*fyne.MenuItem {
		return append(usual(), fyne.NewMenuItemSeparator(),
			fyne.NewMenuItem(lang.L("Show dependencies"), func() { e.showUsers(stored.Name()) }),
			fyne.NewMenuItem(lang.L("Clear the database cache"), e.Window.forgetLearned),
			fyne.NewMenuItem(lang.L("Copy as XML"), func() {
				xml, err := lossless.Format(stored.Element.Copy())
				e.Window.Fail(err)
				setClipboard(string(xml))
			}))
	}
	return item
}

// copied is the steps or entries that were last copied, and the connections of their document that they use. Kettle's XML has no place for those.
type copied struct {
	xml         string
	connections []*etree.Element
}

func (e *Editor) noteCopy(xml string) {
	selected := e.Canvas.Selection().Nodes
	e.Window.copied = copied{xml: xml}
	for _, el := range e.Doc.Connections() {
		users, _ := analysis.ConnectionUsers(e.Doc, spec.TextAt(el, "name"))
		if slices.ContainsFunc(users, func(node *graph.Node) bool { return slices.Contains(selected, node) }) {
			e.Window.copied.connections = append(e.Window.copied.connections, el.Copy())
		}
	}
}

// pasteConnections adds those of the copied steps' connections that the document lacks.
func (e *Editor) pasteConnections(xml string) {
	if xml != e.Window.copied.xml {
		return
	}
	var added []string
	for _, el := range e.Window.copied.connections {
		if name := spec.TextAt(el, "name"); e.Doc.Connection(name) == nil {
			e.Doc.AddConnection(el.Copy())
			added = append(added, name)
		}
	}
	if added != nil {
		e.Window.Notify(lang.L("These connections came along: {{.Name}}", named(strings.Join(added, ", "))))
	}
}

func (e *Editor) showImpact() {
	e.Window.Notify(lang.L("Finding the fields…"))
	e.Background(func(ctx context.Context, scope *host.Scope) (func(), error) {
		impacts := dialogs.Impacts(ctx, scope)
		return func() {
			e.Window.Notify("")
			e.ShowPanel(lang.L("Impact"), dialogs.ImpactView(impacts, func(node string) { e.reveal(e.Doc.Node(node)) }), nil)
		}, nil
	})
}
