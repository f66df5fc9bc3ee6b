package ui

import (
	"context"
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"spoon/delegates"
	"spoon/engine/carte/client"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/graph"
	dialogs "spoon/ui/database"
	"spoon/ui/forms"
	"spoon/ui/servers"
	"spoon/ui/widgets"
)

func init() {
	commandTables = append(commandTables, serverCommands)
	viewSections = append(viewSections, (*Editor).serverSection)
	runTargets = append(runTargets, (*Editor).serverTargets)
	formHooks = append(formHooks, func(e *Editor, _ *graph.Node, options *forms.Options) {
		if e.isJob() {
			if options.Names == nil {
				options.Names = map[spec.Role][]string{}
			}
			options.Names[spec.Server] = e.serverNames()
		}
	})
}

func serverCommands(w *Window) []Command {
	return []Command{
		{Label: lang.L("New slave server…"), Menu: ToolsMenu, Group: 15, Run: func() { w.serverTools().Add() }},
		{Label: lang.L("Edit a slave server…"), Menu: ToolsMenu, Group: 15, Run: func() { w.chooseServer(w.serverTools().Edit) }},
		{Label: lang.L("Monitor a slave server…"), Menu: ToolsMenu, Group: 15, Run: func() { w.chooseServer(w.monitor) }},
	}
}

// serverScope is that of the document in front, or of none.
func (w *Window) serverScope() *host.Scope {
	if e := w.Editor(); e != nil {
		return e.Scope()
	}
	space := vars.New(maps.Clone(w.system))
	space.SetAll(w.variables)
	return host.Root(space, logs.Discard(), nil)
}

func (w *Window) serverTools() *servers.Tools {
	return &servers.Tools{Canvas: w.Canvas(), Scope: w.serverScope(), Background: w.Background, OnChanged: func() {
		w.Background(func(context.Context) (func(), error) {
			system, _ := systemVariables() // a password that was typed is a variable now
			return func() { w.setSystem(system); w.surroundingsChanged() }, nil
		})
	}}
}

// chooseServer asks only when there is a choice.
func (w *Window) chooseServer(open func(sharing.Stored)) {
	scope := w.serverTools().Snapshot()
	w.Background(func(context.Context) (func(), error) {
		all, err := client.Servers(scope)
		if err != nil {
			return nil, err
		}
		return func() {
			items := mapped(all, func(stored sharing.Stored) *widgets.Item {
				item := w.serverItem(stored)
				item.Activate, item.Menu = func() { open(stored) }, nil
				return item
			})
			w.choose(lang.L("Slave servers"), items, w.serverTools().Add)
		}, nil
	})
}

func (w *Window) serverItem(stored sharing.Stored) *widgets.Item {
	edit := func() { w.serverTools().Edit(stored) }
	return &widgets.Item{Label: stored.Name(), Detail: dialogs.OriginText(stored), Icon: servers.Icon(), Activate: edit, Menu: func() []*fyne.MenuItem {
		return []*fyne.MenuItem{
			fyne.NewMenuItem(lang.L("Edit…"), edit),
			fyne.NewMenuItem(lang.L("Monitor"), func() { w.monitor(stored) }),
			fyne.NewMenuItemSeparator(),
			fyne.NewMenuItem(lang.L("Delete"), func() { w.serverTools().Delete(stored) }),
		}
	}}
}

// findServers keeps them at hand, so that the run options and dialogs open without a wait.
func (e *Editor) findServers(scope *host.Scope) (then func()) {
	all, _ := client.Servers(scope) // using a server reports a faulty shared.xml
	return func() {
		same := slices.EqualFunc(all, e.servers, func(a, b sharing.Stored) bool {
			return a.Origin == b.Origin && client.Read(a.Element) == client.Read(b.Element)
		})
		if e.servers = all; !same {
			e.Window.sidebar.update()
		}
	}
}

func (e *Editor) serverSection() *widgets.Item {
	add := func() { e.Window.serverTools().Add() }
	return &widgets.Item{
		Label: lang.L("Slave servers"), Open: true, Activate: add, Children: mapped(e.servers, e.Window.serverItem),
		Menu: newMenu(add),
	}
}

func (e *Editor) serverNames() []string { return mapped(e.servers, sharing.Stored.Name) }

// serverTargets go by name, so that a run takes the server as it is by then.
func (e *Editor) serverTargets() []RunTarget {
	return mapped(e.serverNames(), func(name string) RunTarget {
		server := client.SlaveServer{Name: name}
		return RunTarget{
			Label: lang.L("The server {{.Name}}", named(name)), Target: delegates.Remote{Server: server, Export: true},
			Option: lang.L("Send the documents that it refers to along"), Without: delegates.Remote{Server: server},
		}
	})
}

// monitor opens a tab with a server's runs, in place of an earlier one.
func (w *Window) monitor(stored sharing.Stored) {
	scope, server := w.serverTools().Snapshot(), client.Read(stored.Element)
	w.Background(func(context.Context) (func(), error) {
		c, err := client.New(scope, server) // it may read certificates
		if err != nil {
			return nil, err
		}
		return func() { w.showMonitor(c, server.Name) }, nil
	})
}

func (w *Window) showMonitor(c *client.Client, name string) {
	monitor, title := servers.NewMonitor(w.Canvas(), c, w.Background), lang.L("Server {{.Name}}", named(name))
	release := context.AfterFunc(w.ctx, monitor.Close)
	earlier := slices.IndexFunc(w.tabs, func(tab *Tab) bool { return tab.editor == nil && tab.Title == title })
	if w.Add(&Tab{Title: title, Icon: servers.Icon(), Content: monitor.View, OnClosed: func() { release(); monitor.Close() }}); earlier >= 0 {
		w.remove(w.tabs[earlier])
	}
}
