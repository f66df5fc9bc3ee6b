package database

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/analysis"
	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/logtable"
	steps "spoon/engine/steps/database"
	"spoon/ui/forms"
	"spoon/ui/language"
	"spoon/ui/panels"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// need is the SQL that a step or log table needs, or why that is not known.
type need struct {
	owner  string
	db     *database.Database // nil with an error
	script string
	err    error
}

// survey gathers the needs of a document, and of those that it runs.
type survey struct {
	ctx   context.Context
	seen  map[string]bool
	needs []need
}

func (s *survey) visit(scope *host.Scope, prefix string) {
	s.seen[scope.Doc.Filename()] = true
	layouts := liveLayouts(s.ctx, scope)
	for _, node := range scope.Doc.Nodes() {
		_, record, err := analysis.Read(node)
		if err != nil || !node.Drawn() || s.ctx.Err() != nil {
			continue
		}
		switch settings := record.Expanded(scope.Vars.Expand).Settings().(type) {
		case steps.TableUser:
			connection, script, err := stepSQL(layouts, scope, node, record.Settings().(steps.TableUser))
			s.add(scope, prefix+node.Name(), connection, script, err)
		case host.Referrer:
			if child, err := scope.Host.Load(scope, settings.Refers()); err != nil {
				s.add(scope, prefix+node.Name(), "", "", err)
			} else if !s.seen[child.Filename()] {
				s.visit(scope.EnterPassing(child, nil, true), child.Name()+" › ")
			}
		}
	}
	for _, kind := range logtable.KindsOf(scope.Doc.Kind()) {
		connection, script, err := kind.SQL(s.ctx, scope)
		s.add(scope, prefix+forms.Translate(kind.Title), connection, script, err)
	}
}

func (s *survey) add(scope *host.Scope, owner, connection, script string, err error) {
	n := need{owner: owner, script: strings.TrimSpace(script), err: err}
	if err == nil && n.script != "" {
		n.db, n.err = database.Resolve(scope, connection, "")
	}
	if n.err != nil || n.db != nil {
		s.needs = append(s.needs, n)
	}
}

// scriptFor joins the scripts for one connection's database, each once.
func scriptFor(needs []need, db *database.Database) string {
	var scripts []string
	for _, n := range needs {
		if n.db != nil && n.db.Name() == db.Name() && n.db.Location() == db.Location() && !slices.Contains(scripts, n.script) {
			scripts = append(scripts, n.script)
		}
	}
	return strings.Join(scripts, "\n\n") + "\n"
}

// ShowSQL lists the SQL that the document, and those that it runs, need in order to have their tables. It executes none.
func (t *Tools) ShowSQL() *widgets.Dialog {
	code := widgets.NewCodeEditor("", widgets.SQL, widgets.Assist{})
	list := panels.NewList("",
		panels.TextColumn(lang.L("Needed by"), 140, func(n need) string { return n.owner }),
		panels.TextColumn(lang.L("Connection"), 0, func(n need) string {
			if n.db == nil {
				return ""
			}
			return n.db.Name()
		}),
		panels.Column[need]{Heading: widgets.Heading{Title: lang.L("SQL"), Least: 300}, Cell: func(n need) widgets.Cell {
			if n.err != nil {
				return outcome{err: n.err}.cell()
			}
			return widgets.Cell{Text: oneLine(n.script)}
		}})
	list.OnSelect = func(n need) {
		if code.SetText(n.script); n.err != nil {
			code.SetText("-- " + strings.ReplaceAll(language.Error(n.err), "\n", "\n-- "))
		}
	}
	opening := func(label string, script func(need) string) *widgets.Button {
		return widgets.NewButton(label, func() {
			if n, ok := list.Current(); ok && n.db != nil {
				t.editSQL(n.db, script(n))
			}
		})
	}
	one := opening(lang.L("Open in the SQL editor"), func(need) string { return code.Text() })
	all := opening(lang.L("Open all for this connection"), func(n need) string { return scriptFor(list.Items(), n.db) })
	list.OnOpen = func(need) { one.OnTapped() }
	scope, height := t.Snapshot(), float32(260)
	dialog := widgets.ShowDialog(t.Canvas, widgets.DialogOptions{
		Title: lang.L("SQL for {{.Name}}", named(scope.Doc.Name())), Icon: theme.Icon("database/sql"), Size: fyne.NewSize(900, 600),
		Content: widgets.NewDock(list.Table, code, true, &height).View, Focus: list.Table, Buttons: []fyne.CanvasObject{one, all},
	})
	dialog.Run(lang.L("Asking the databases…"), func(ctx context.Context) (func(), error) {
		s := survey{ctx: ctx, seen: map[string]bool{}}
		s.visit(scope, "")
		return func() {
			list.Table.Placeholder = lang.L("The databases have all the tables and columns that are needed.")
			if list.Show(s.needs); len(s.needs) > 0 {
				list.Table.Select(0, 0)
				list.OnSelect(s.needs[0])
			}
		}, nil
	})
	return dialog
}
