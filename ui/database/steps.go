package database

import (
	"context"
	"errors"

	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/compute"
	steps "spoon/engine/steps/database"
	"spoon/graph"
	"spoon/ui/forms"
)

// Equip gives a form its connections, its lists of schemas, tables and columns, and the buttons that the node calls for.
// The node is nil for a form that is not a step's or an entry's.
func (t *Tools) Equip(node *graph.Node, options *forms.Options) {
	options.EditConnection, options.Lookup = t.Edit, lookUp
	add := func(label string, run func(context.Context, forms.Draft) (func(*forms.Form), error)) {
		options.Actions = append(options.Actions, forms.Action{Label: label, Run: run})
	}
	var record spec.Record
	if node != nil {
		var err error
		if _, record, err = analysis.Read(node); err != nil {
			return
		}
		if isSelection(record.Settings()) {
			options.Actions = append(options.Actions, t.Mapping(node))
		}
		if !catalog.HasRole(record.Schema, spec.Connection) {
			return
		}
	}
	scope, names := t.Snapshot(), options.Names
	t.Background(func(context.Context) (func(), error) {
		found, _ := database.Names(scope) // using a connection reports a faulty shared.xml
		return func() { names[spec.Connection] = found }, nil
	})
	if node == nil {
		return
	}
	if record.Schema.WithRole(spec.Table) != nil {
		add(lang.L("Browse tables"), t.picking(setTable))
	}
	if _, ok := record.Settings().(*steps.TableInput); ok {
		add(lang.L("Get SQL select statement"), t.picking(func(settings any, c choice) { settings.(*steps.TableInput).SQL = c.selectSQL() }))
	}
	if _, ok := record.Settings().(steps.TableUser); !ok {
		return
	}
	if mappedList(record.Schema) != nil {
		options.Actions = append(options.Actions, t.Mapping(node))
	}
	add(lang.L("SQL"), t.tableSQL)
}

// Maps reports whether a step pairs fields with a table's columns.
func Maps(node *graph.Node) bool {
	_, record, err := analysis.Read(node)
	if err != nil {
		return false
	}
	if isSelection(record.Settings()) {
		return nextTableUser(node) != nil
	}
	_, writes := record.Settings().(steps.TableUser)
	return writes && mappedList(record.Schema) != nil
}

// Mapping is the action in which such a step's pairs are made.
func (t *Tools) Mapping(node *graph.Node) forms.Action {
	if _, settings, _ := step.Read(node); isSelection(settings) {
		return forms.Action{Label: lang.L("Edit mapping"), Run: t.mapSelection}
	}
	return forms.Action{Label: lang.L("Map fields"), Run: t.mapFields}
}

func isSelection(settings any) bool { _, is := settings.(*compute.SelectValues); return is }

// first is the text of the first setting with a role that applies, or blank.
func first(record spec.Record, role spec.Role) string { return append(record.Texts(role), "")[0] }

// target is the database and table that a step's settings name.
type target struct {
	db            *database.Database
	schema, table string
}

func targetOf(draft forms.Draft) (t target, err error) {
	record := spec.Of(draft.Settings).Expanded(draft.Scope.Vars.Expand)
	t.schema, t.table = first(record, spec.Schemaname), first(record, spec.Table)
	t.db, err = database.Resolve(draft.Scope, first(record, spec.Connection), "")
	return t, err
}

func (t target) columns(ctx context.Context) ([]database.Column, error) {
	if t.table == "" {
		return nil, errChooseTable()
	}
	return ask(ctx, t.db, func(s *database.Session) ([]database.Column, error) {
		return s.Columns(ctx, s.Table(t.schema, t.table))
	})
}

func lookUp(ctx context.Context, draft forms.Draft, role spec.Role) (names []string, err error) {
	t, err := targetOf(draft)
	if err != nil {
		return nil, err
	}
	switch role {
	case spec.Schemaname:
		names, err = ask(ctx, t.db, func(s *database.Session) ([]string, error) { return s.Schemas(ctx) })
	case spec.Table:
		names, err = ask(ctx, t.db, func(s *database.Session) ([]string, error) { return tableNames(ctx, s, t.schema) })
	default:
		var columns []database.Column
		columns, err = t.columns(ctx)
		for _, column := range columns {
			names = append(names, column.Name)
		}
	}
	for i, name := range names {
		names[i] = t.db.SettingFor(name)
	}
	return names, err
}

func tableNames(ctx context.Context, s *database.Session, schema string) (names []string, err error) {
	if schema, err = s.ListedSchema(ctx, schema); err != nil {
		return nil, err
	}
	objects, err := s.Objects(ctx, schema)
	for _, o := range objects {
		if hasRows(o) {
			names = append(names, o.Name)
		}
	}
	return names, err
}

// picking makes the action that lets the user choose a table, and changes the settings by it.
func (t *Tools) picking(change func(settings any, c choice)) func(context.Context, forms.Draft) (func(*forms.Form), error) {
	return func(_ context.Context, draft forms.Draft) (func(*forms.Form), error) {
		chosen, err := targetOf(draft)
		if err != nil {
			return nil, err
		}
		return func(f *forms.Form) {
			t.explore(chosen.db, func(c choice) { f.Change(func(settings any) { change(settings, c) }) })
		}, nil
	}
}

func setTable(settings any, c choice) {
	record, schema := spec.Of(settings), c.db.SettingFor(c.Schema)
	if c.Schema == c.currentSchema {
		schema = ""
	}
	_ = record.SetText(record.Schema.WithRole(spec.Table), c.db.SettingFor(c.Name)) // any text will do
	if s := record.Schema.WithRole(spec.Schemaname); s != nil {
		_ = record.SetText(s, schema)
	}
}

func liveLayouts(ctx context.Context, scope *host.Scope) *analysis.Layouts {
	layouts := analysis.NewLayouts(ctx, scope)
	layouts.Live = true
	return layouts
}

// design gives a step its input's fields, without which no table can be designed for it.
func design(layouts *analysis.Layouts, scope *host.Scope, node *graph.Node, settings any) (*step.Design, error) {
	d, err := layouts.Design(node, spec.Expand(settings.(step.Settings), scope.Vars.Expand))
	if err == nil && len(d.Inputs) == 0 {
		err = errors.New(lang.L("No hop leads to this step yet, so it has no input fields."))
	}
	return d, err
}

// stepSQL is the script that creates or extends a step's table, and the connection to run it on.
func stepSQL(layouts *analysis.Layouts, scope *host.Scope, node *graph.Node, settings steps.TableUser) (connection, script string, err error) {
	d, err := design(layouts, scope, node, settings)
	if err != nil {
		return "", "", err
	}
	return steps.TableSQL(d, settings)
}

func (t *Tools) tableSQL(ctx context.Context, draft forms.Draft) (func(*forms.Form), error) {
	chosen, err := targetOf(draft)
	if err != nil {
		return nil, err
	} else if chosen.table == "" {
		return nil, errors.New(lang.L("Name the table first."))
	}
	_, script, err := stepSQL(liveLayouts(ctx, draft.Scope), draft.Scope, draft.Node, draft.Settings.(steps.TableUser))
	if err != nil {
		return nil, err
	}
	return func(f *forms.Form) {
		if script == "" {
			f.SetStatus(lang.L("The table has all that the step needs."), widget.SuccessImportance)
		} else {
			t.editSQL(chosen.db, script)
		}
	}, nil
}
