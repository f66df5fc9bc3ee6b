package database

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/ui/language"
	"spoon/ui/panels"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// mostRows is how many rows of a query are fetched.
const mostRows = 1000

var queryVerbs = []string{"SELECT", "WITH", "VALUES", "TABLE", "SHOW", "EXPLAIN", "DESCRIBE", "DESC", "PRAGMA"}

// outcome is what became of one statement.
type outcome struct {
	sql     string
	rows    *row.Batch // nil unless it gave a result
	more    bool       // the result was cut short
	changed int64
	took    time.Duration
	err     error
}

func (o outcome) cell() widgets.Cell {
	switch {
	case o.err != nil:
		return widgets.Cell{Text: oneLine(language.Error(o.err)), Tip: language.Error(o.err), Color: theme.Failure}
	case o.more:
		return widgets.Cell{Text: lang.L("The first {{.Name}}", named(panels.RowCount(o.rows.Len)))}
	case o.rows != nil:
		return widgets.Cell{Text: panels.RowCount(o.rows.Len)}
	case o.changed > 0:
		return widgets.Cell{Text: lang.L("{{.Name}} changed", named(panels.RowCount(int(o.changed)))), Color: theme.Success}
	}
	return widgets.Cell{Text: lang.L("Done"), Color: theme.Success}
}

func oneLine(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > 90 {
		return string(runes[:90]) + "…"
	}
	return string(runes)
}

// console keeps one session from script to script, so that a transaction or temporary table lasts.
type console struct {
	db      *database.Database
	mu      sync.Mutex
	session *database.Session
}

// run executes statements until one fails.
func (c *console) run(ctx context.Context, script string) (outcomes []outcome, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == nil {
		if c.session, err = c.db.Open(ctx); err != nil {
			return nil, err
		}
	}
	for _, sql := range c.db.Split(script) {
		o := c.execute(ctx, sql)
		if outcomes = append(outcomes, o); o.err == nil {
			continue
		}
		if ctx.Err() != nil || !database.Refused(o.err) {
			c.disconnect()
			return outcomes, errors.Join(o.err, errors.New(lang.L("The connection was closed, and what was not committed is undone.")))
		}
		return outcomes, o.err
	}
	return outcomes, nil
}

func (c *console) execute(ctx context.Context, sql string) (o outcome) {
	o.sql = sql
	defer func(began time.Time) { o.took = time.Since(began) }(time.Now())
	verb := c.db.Verb(sql)
	if !slices.Contains(queryVerbs, verb) {
		// After any other statement, SQLite repeats the count of the last change.
		if o.changed, o.err = c.session.Exec(ctx, sql); !slices.Contains([]string{"INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE"}, verb) {
			o.changed = 0
		}
		return o
	}
	rows, err := c.session.Rows(ctx, c.db.Once(sql, nil), mostRows+1)
	if o.err = err; err == nil && rows.Layout.Len() > 0 {
		o.rows, o.more = rows.Slice(0, min(rows.Len, mostRows)), rows.Len > mostRows
	}
	return o
}

func (c *console) disconnect() {
	if c.session != nil {
		_ = c.session.Close()
		c.session = nil
	}
}

func (c *console) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.disconnect()
}

// sqlEditor runs what the user types, and shows the results.
type sqlEditor struct {
	*widgets.Dialog
	tools   *Tools
	console console
	code    *widgets.CodeEditor
	start   *widgets.Button
	stop    *widgets.Button
	cancel  context.CancelFunc // nil unless a script is running
	settled string             // the text as it came, or as it was last executed

	pages      *widgets.Pages
	statements *panels.List[outcome]
	rows       *panels.Rows
}

func (t *Tools) editSQL(db *database.Database, script string) *sqlEditor {
	e := &sqlEditor{tools: t, console: console{db: db}, code: widgets.NewCodeEditor(script, widgets.SQL, widgets.Assist{}), rows: panels.NewRows()}
	e.statements = panels.NewList(lang.L("Ctrl+Enter executes the selected text, or else all of it."),
		panels.TextColumn(lang.L("Statement"), 300, func(o outcome) string { return oneLine(o.sql) }),
		panels.Column[outcome]{Heading: widgets.Heading{Title: lang.L("Result"), Least: 200}, Cell: outcome.cell},
		panels.TextColumn(lang.L("Time"), 60, func(o outcome) string { return panels.Duration(o.took) }))
	e.statements.OnOpen = e.showRows
	e.pages = widgets.NewPages([]string{lang.L("Statements"), lang.L("Rows")}, e.statements.Table, e.rows.View)
	e.start, e.stop = widgets.NewButton(lang.L("Execute"), e.execute), widgets.NewButton(lang.L("Stop"), func() { e.cancel() })
	e.start.Importance, e.start.Icon = widget.HighImportance, fynetheme.MediaPlayIcon()
	e.stop.Disable()
	height := float32(250)
	e.Dialog = widgets.ShowDialog(t.Canvas, widgets.DialogOptions{
		Title: lang.L("SQL editor: {{.Name}}", named(db.Name())), Icon: theme.Icon("database/sql"), Size: fyne.NewSize(900, 640),
		Content: widgets.NewDock(e.code, e.pages.View, true, &height).View, Focus: e.code.Input(), Buttons: []fyne.CanvasObject{e.start, e.stop},
		OnExecute: e.execute, OnClosed: func() { go e.console.close() },
		OnCancel: e.mayClose,
	})
	e.settled = script
	return e
}

// mayClose asks before a stray Esc ends a statement, or throws away SQL that was typed and never executed.
func (e *sqlEditor) mayClose() bool {
	switch {
	case e.cancel != nil:
		widgets.Ask(e.tools.Canvas, e.Title(), lang.L("A statement is still running."), widgets.Answer{Label: lang.L("Stop and close"), Action: e.Close})
	case e.code.Text() != e.settled:
		e.AskToDiscard()
	default:
		return true
	}
	return false
}

func (e *sqlEditor) execute() {
	if e.cancel != nil {
		return
	}
	script := e.code.Selection()
	if strings.TrimSpace(script) == "" {
		script = e.code.Text()
	}
	running, cancel := context.WithCancel(context.Background())
	e.cancel, e.settled = cancel, e.code.Text()
	e.start.Disable()
	e.stop.Enable()
	e.Run(lang.L("Executing…"), func(closed context.Context) (func(), error) {
		defer context.AfterFunc(closed, cancel)()
		outcomes, err := e.console.run(running, script)
		return func() { e.finish(outcomes, err == nil) }, err
	})
}

func (e *sqlEditor) finish(outcomes []outcome, ok bool) {
	e.cancel()
	e.cancel = nil
	e.start.Enable()
	e.stop.Disable()
	e.tools.Canvas.Focus(e.code.Input())
	e.statements.Show(nil)
	e.statements.Show(outcomes)
	e.rows.Show(panels.Sample{})
	if e.pages.Show(0); ok && len(outcomes) > 0 {
		e.showRows(outcomes[len(outcomes)-1])
	}
}

func (e *sqlEditor) showRows(o outcome) {
	if o.rows == nil {
		return
	}
	sample := panels.Sample{Title: oneLine(o.sql), Rows: []*row.Batch{o.rows}, Env: e.tools.Scope.Values, Empty: lang.L("The query found no rows.")}
	if o.more {
		sample.Title = lang.L("There are more rows than these")
	}
	e.rows.Show(sample)
	e.pages.Show(1)
}
