package ui

import (
	"context"
	"errors"
	"maps"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/engine/host"
	"spoon/engine/logtable"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/settings"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// formHooks is where each file adds, in its init, to the dialog of a step or entry or, with a nil node, of the document.
var formHooks = []func(e *Editor, node *graph.Node, options *forms.Options){
	func(e *Editor, node *graph.Node, options *forms.Options) {
		if node != nil && e.isTrans() {
			options.Actions = append(options.Actions, e.previewAction())
		}
	},
}

func (e *Editor) formOptions(node *graph.Node) forms.Options {
	options := forms.Options{Scope: e.Scope(), Folder: e.Window.folder(), Names: map[spec.Role][]string{}, OnClosed: e.Window.focusEditor}
	for _, hook := range formHooks {
		hook(e, node, &options)
	}
	return options
}

// EditNode opens the dialog of a step or entry.
func (e *Editor) EditNode(node *graph.Node) *forms.Form {
	w, options, kind := e.Window, e.formOptions(node), node.Type()
	options.Size, options.Maximised = w.state.Dialogs[kind].Size, w.state.Dialogs[kind].Maximised
	options.OnResized = func(size fyne.Size, maximised bool) {
		sizes := map[string]workspace.DialogSize{}
		maps.Copy(sizes, w.state.Dialogs)
		sizes[kind], w.state.Dialogs = workspace.DialogSize{Size: size, Maximised: maximised}, sizes
	}
	e.Canvas.MouseOut() // or its tooltip would stay, behind the dialog
	e.form = forms.EditNode(w.Canvas(), node, options)
	return e.form
}

func (e *Editor) editSettings()   { e.editSettingsAt("") }
func (e *Editor) editParameters() { e.editSettingsAt(lang.L("Parameters")) }

func (e *Editor) editSettingsAt(tab string) {
	options := e.formOptions(nil)
	options.FirstTab, options.TabsAt = tab, 2
	options.Title, options.Icon, options.Strict = lang.L("Transformation settings"), iconOf(e.Doc.Kind()), true
	if e.isJob() {
		options.Title, options.TabsAt = lang.L("Job settings"), 0
	}
	options.Tabs = append(options.Tabs, container.NewTabItem(lang.L("Logging"), e.logTables()))
	forms.Show(e.Window.Canvas(), settings.Of(e.Doc), options, func(edited any) error { return settings.Apply(e.Doc, edited) })
}

// logTables lists the tables that runs can be logged in. Each has a dialog, and is an edit, of its own.
func (e *Editor) logTables() fyne.CanvasObject {
	list := widgets.NewOutline()
	list.OneClick = true
	var fill func()
	fill = func() {
		list.SetItems(mapped(logtable.KindsOf(e.Doc.Kind()), func(kind *logtable.Kind) *widgets.Item {
			table, options := kind.Read(e.Doc), e.formOptions(nil)
			options.Title, options.Icon = forms.Translate(kind.Title), theme.Icon("database/log")
			item := &widgets.Item{Label: options.Title, Icon: options.Icon, Detail: lang.L("not logged"), Aside: lang.L("Edit…"), Activate: func() {
				forms.Show(e.Window.Canvas(), table, options, func(edited *logtable.Table) error {
					defer fill()
					return settings.ApplyLogTable(e.Doc, kind, edited)
				})
			}}
			if table.Name != "" {
				item.Detail = table.Connection + ": " + table.Name
			}
			return item
		}))
	}
	fill()
	return widgets.Border(widget.NewLabel(lang.L("Runs can be recorded in these database tables.")), nil, nil, nil, list)
}

// partOptions are those of the dialog of some part of the document.
func (e *Editor) partOptions(title, icon string) forms.Options {
	return forms.Options{Title: title, Icon: theme.Icon(icon), Strict: true, Scope: e.Scope(), OnClosed: e.Window.focusEditor}
}

func (e *Editor) editErrorHandling(node *graph.Node) {
	handling, defined := e.trans().ErrorHandling(node)
	handling.Enabled = handling.Enabled || !defined
	options := e.partOptions(lang.L("Error handling of {{.Name}}", named(node.Name())), catalog.About(node).Icon)
	forms.Show(e.Window.Canvas(), (*settings.ErrorHandling)(&handling), options, func(edited *settings.ErrorHandling) error {
		if edited.Enabled && e.Doc.Node(edited.Target) == nil {
			return errors.New(lang.L("There is no step called {{.Name}}.", named(edited.Target)))
		}
		return e.trans().SetErrorHandling(node, graph.ErrorHandling(*edited))
	})
}

func (e *Editor) editCopies() {
	nodes := e.Canvas.Selection().Nodes
	widgets.AskText(e.Window.Canvas(), lang.L("Number of copies to start"), nodes[0].Copies(), func(copies string) error {
		return e.forEach("Copies", nodes, func(node *graph.Node) error { return node.SetCopies(copies) })
	})
}

// forEach changes several nodes as one edit.
func (e *Editor) forEach(label string, nodes []*graph.Node, change func(*graph.Node) error) error {
	return e.Doc.Edit(label, func() error { return errors.Join(mapped(nodes, change)...) })
}

func (e *Editor) editPartitioning() {
	node := e.Node()
	schemas := mapped(e.trans().PartitionSchemas(), func(s graph.PartitionSchema) string { return s.Name })
	if len(schemas) == 0 && node.Partitioning().Method == graph.PartitionNone {
		e.editPartitionSchemas(e.editPartitioning)
		return
	}
	name, partitioning := node.Name(), settings.Partitioning(node.Partitioning())
	options := e.partOptions(lang.L("Partitioning of {{.Name}}", named(name)), catalog.About(node).Icon)
	options.Lookup = func(context.Context, forms.Draft, spec.Role) ([]string, error) { return schemas, nil }
	options.Fields = func(ctx context.Context, draft forms.Draft, _ string, live bool) (*row.Layout, error) {
		return layoutsOf(ctx, draft.Scope, live).Input(draft.Scope.Doc.Node(name))
	}
	forms.Show(e.Window.Canvas(), &partitioning, options, func(edited *settings.Partitioning) error { return edited.Apply(node, schemas) })
}

func layoutsOf(ctx context.Context, scope *host.Scope, live bool) *analysis.Layouts {
	layouts := analysis.NewLayouts(ctx, scope)
	layouts.Live = live
	return layouts
}

// editPartitionSchemas calls then, which may be nil, when there is at least one.
func (e *Editor) editPartitionSchemas(then func()) {
	forms.Show(e.Window.Canvas(), settings.PartitionSchemasOf(e.trans()), e.partOptions(lang.L("Partition schemas"), "utility/columns"), func(edited *settings.PartitionSchemas) error {
		for _, schema := range edited.Schemas {
			if stored, is := e.sharedOne(graph.SchemaTag, schema.Name); is && e.Doc.CopyOf(stored.Element) == nil {
				return errors.New(lang.L("{{.Name}} is shared. Add it from the View tree, or choose another name.", named(schema.Name)))
			}
		}
		if edited.Apply(e.trans()); then != nil && len(edited.Schemas) > 0 {
			then()
		}
		return nil
	})
}

func (e *Editor) editDescription() {
	node := e.Node()
	forms.Show(e.Window.Canvas(), &settings.Description{Text: node.Description()}, e.partOptions(node.Name(), catalog.About(node).Icon), func(edited *settings.Description) error {
		node.SetDescription(edited.Text)
		return nil
	})
}

func (e *Editor) rename() {
	node := e.Node()
	widgets.AskText(e.Window.Canvas(), lang.L("Rename"), node.Name(), func(name string) error { return e.Doc.Rename(node, name) })
}

func (e *Editor) editHop(hop *graph.Hop) {
	forms.Show(e.Window.Canvas(), settings.HopOf(hop), e.partOptions(lang.L("Hop"), "utility/mapping"), func(edited *settings.Hop) error { return edited.Apply(hop) })
}

func (e *Editor) addHop() {
	forms.Show(e.Window.Canvas(), &settings.Hop{Enabled: true}, e.partOptions(lang.L("Hop"), "utility/mapping"), func(edited *settings.Hop) error { return edited.Add(e.Doc) })
}

func (e *Editor) showNodeHelp() {
	about := catalog.About(e.Node())
	widgets.ShowHelp(e.Window.Canvas(), forms.Translate(about.Name), forms.Help(about))
}

func (e *Editor) editNote(note *graph.Note) {
	forms.Show(e.Window.Canvas(), settings.NoteOf(note.Text(), note.Style()), e.partOptions(lang.L("Note"), "files/note"), func(edited *settings.Note) error {
		return edited.Apply(e.Doc, note)
	})
}

func (e *Editor) addNote() {
	at := e.place()
	forms.Show(e.Window.Canvas(), settings.NoteOf("", graph.DefaultNoteStyle()), e.partOptions(lang.L("Note"), "files/note"), func(edited *settings.Note) error {
		return e.Doc.Edit("Add note", func() error { return edited.Apply(e.Doc, e.Doc.AddNote(edited.Text, at)) })
	})
}

func (e *Editor) refers() bool {
	if !e.hasNode() {
		return false
	}
	_, record, err := analysis.Read(e.Node())
	if err != nil {
		return false
	}
	_, refers := record.Settings().(host.Referrer)
	return refers
}

// openReferenced opens the document that the selected step or entry runs.
func (e *Editor) openReferenced() {
	_, record, _ := analysis.Read(e.Node())
	read := e.Window.reader()
	e.Background(func(_ context.Context, scope *host.Scope) (func(), error) {
		child, err := scope.Host.Load(scope, record.Expanded(scope.Vars.Expand).Settings().(host.Referrer).Refers())
		if err != nil {
			return nil, err
		}
		doc, version, err := read(child.Filename())
		if err != nil {
			return nil, err
		}
		return func() { e.Window.showFile(doc, version) }, nil
	})
}
