package ui

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/delegates"
	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/engine/host"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/panels"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

func init() { commandTables = append(commandTables, toolCommands) }

func toolCommands(w *Window) []Command {
	export := func(label, extension string, write func(io.Writer, *host.Scope) error) Command {
		return Command{Label: label, Menu: FileMenu, Submenu: lang.L("Export"), Group: 5, Enabled: w.when(), Run: func() { w.Editor().export(extension, write) }}
	}
	return []Command{
		export(lang.L("As a PNG picture…"), ".png", func(out io.Writer, s *host.Scope) error { return scene.WritePNG(out, s.Doc, catalog.Look(), 2) }),
		export(lang.L("As an SVG drawing…"), ".svg", func(out io.Writer, s *host.Scope) error { return scene.WriteSVG(out, s.Doc, catalog.Look()) }),
		export(lang.L("As XML…"), ".xml", writeXML),
		export(lang.L("With all linked documents, as ZIP…"), ".zip", func(out io.Writer, s *host.Scope) error {
			zipped, _, err := delegates.Export(s)
			if err == nil {
				_, err = out.Write(zipped)
			}
			return err
		}),
		{Label: lang.L("Copy the whole file"), Menu: EditMenu, Group: 35, Enabled: w.when(), Run: func() {
			var text strings.Builder
			w.Fail(writeXML(&text, w.Editor().Scope()))
			setClipboard(text.String())
		}},
		{Label: lang.L("Copy the canvas as a picture"), Menu: EditMenu, Group: 35, Keys: keys(ctrl|alt, fyne.KeyI), Enabled: w.when(), Run: w.editing((*Editor).copyPicture)},
		{Label: lang.L("Set variables…"), Menu: EditMenu, Group: 90, Keys: keys(ctrl|alt, fyne.KeyJ), Run: w.setVariables},
		{Label: lang.L("Show variables"), Menu: EditMenu, Group: 90, Keys: keys(ctrl, fyne.KeyL), Run: w.showVariables},
		{Label: lang.L("Arguments…"), Menu: EditMenu, Group: 90, Keys: keys(ctrl|alt, fyne.KeyU), Enabled: w.when(), Run: w.editing((*Editor).editArguments)},
		{Label: lang.L("Edit kettle.properties…"), Menu: ToolsMenu, Group: 90, Keys: keys(ctrl|alt, fyne.KeyP), Run: w.editProperties},
		{Label: lang.L("kettle.properties, with no step selected"), Group: 90, Keys: keys(0, fyne.KeyF2), Enabled: w.when(func(e *Editor) bool { return !e.hasNodes() }), Run: w.editProperties},
		{Label: lang.L("Welcome"), Menu: HelpMenu, Group: 100, Run: w.showWelcome},
		{Label: lang.L("Keyboard shortcuts"), Menu: HelpMenu, Group: 100, Keys: keys(0, fyne.KeyF1), Run: w.showKeys},
		{Label: lang.L("About Spoon"), Menu: HelpMenu, Group: 101, Run: w.showAbout},
	}
}

func writeXML(out io.Writer, scope *host.Scope) error {
	data, err := scope.Doc.Bytes()
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

func (e *Editor) export(extension string, write func(io.Writer, *host.Scope) error) {
	w := e.Window
	options := widgets.PickOptions{Title: lang.L("Export"), Mode: widgets.PickToSave, Start: filepath.Join(w.folder(), e.Doc.Name()+extension), Extensions: []string{extension}}
	widgets.PickFile(w.Canvas(), options, func(path string) {
		e.Background(func(_ context.Context, scope *host.Scope) (func(), error) {
			var out bytes.Buffer
			err := write(&out, scope)
			if err == nil {
				err = graph.WriteFile(path, out.Bytes())
			}
			if err != nil {
				return nil, err
			}
			return func() { w.Notify(lang.L("Saved {{.Name}}", named(path))) }, nil
		})
	})
}

func (w *Window) setVariables() {
	var names []string
	for _, e := range w.Editors() {
		names = append(names, e.usedVariables()...)
	}
	grid := w.variableGrid(names, w.variables, nil)
	widgets.ShowDialog(w.Canvas(), widgets.DialogOptions{
		Title: lang.L("Set variables"), Icon: theme.Icon("job/variable-set"), Focus: grid, Size: fyne.NewSize(680, 440),
		Content: widgets.Border(widget.NewLabel(lang.L("Every run gets these until Spoon is closed.")), nil, nil, nil, grid),
		OnConfirm: func() error {
			if err := grid.Commit(); err != nil {
				return err
			}
			if w.variables = valuesOf(grid); w.Editor() != nil {
				w.Editor().check()
			}
			return nil
		},
	})
}

func (w *Window) showVariables() {
	values := map[string]string{}
	maps.Copy(values, w.system)
	if maps.Copy(values, w.variables); w.Editor() != nil {
		values = w.Editor().Scope().Vars.All()
	}
	var items []*widgets.Item
	for _, name := range slices.Sorted(maps.Keys(values)) {
		item := &widgets.Item{Label: name, Detail: values[name], Activate: func() { setClipboard("${" + name + "}") }}
		if analysis.IsSecretName(name) {
			item.Detail = "••••••"
		}
		items = append(items, item)
	}
	widgets.QuickPick(w.Canvas(), lang.L("Variables"), lang.L("Type to filter. Enter copies the variable's name."), func(query string) []*widgets.Item {
		return widgets.Matching(items, query)
	})
}

func (w *Window) editProperties() {
	w.Background(func(context.Context) (func(), error) {
		text, err := workspace.ReadProperties()
		if err != nil {
			return nil, err
		}
		return func() { w.showProperties(text) }, nil
	})
}

func (w *Window) showProperties(text string) {
	code := widgets.NewCodeEditor(text, "properties", widgets.Assist{})
	var dialog *widgets.Dialog
	dialog = widgets.ShowDialog(w.Canvas(), widgets.DialogOptions{
		Title: vars.PropertiesFile(), Icon: theme.Icon("job/file-properties"), Content: code, Focus: code.Input(), Confirm: lang.L("Save"), Size: fyne.NewSize(820, 560),
		OnCancel: func() bool { return code.Text() == text || dialog.AskToDiscard() },
		OnConfirm: func() error {
			edited := code.Text()
			if edited == text {
				return nil
			}
			dialog.Run("", func(context.Context) (func(), error) {
				if err := workspace.WriteProperties(edited); err != nil {
					return nil, err
				}
				system, err := systemVariables()
				return func() { w.setSystem(system); dialog.Close() }, err
			})
			return widgets.ErrStayOpen
		},
	})
}

func (w *Window) showKeys() {
	list := panels.NewList("",
		panels.TextColumn(lang.L("Command"), 0, func(c *Command) string { return strings.TrimSuffix(c.Label, "…") }),
		panels.TextColumn(lang.L("Keys"), 0, func(c *Command) string { return strings.Join(mapped(c.Keys, Key.String), ", ") }))
	list.Table.NoNumbers = true
	commands := slices.DeleteFunc(slices.Clone(w.commands.all), func(c *Command) bool { return len(c.Keys) == 0 })
	slices.SortStableFunc(commands, func(a, b *Command) int { return cmp.Compare(uint(a.Menu-1), uint(b.Menu-1)) })
	list.Show(commands)
	widgets.ShowDialog(w.Canvas(), widgets.DialogOptions{Title: lang.L("Keyboard shortcuts"), Content: list.Table, Focus: list.Table, Size: fyne.NewSize(560, 620)})
}

func (w *Window) showAbout() {
	text := lang.L("Spoon designs and runs Kettle's transformations and jobs.")
	if info, ok := debug.ReadBuildInfo(); ok {
		text += "\n\n" + lang.L("Version") + " " + info.Main.Version
	}
	widgets.Ask(w.Canvas(), lang.L("About Spoon"), text)
}
