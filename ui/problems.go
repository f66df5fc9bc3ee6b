package ui

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/analysis"
	"spoon/engine/analysis/check"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/canvas"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// check looks for problems in the background, and shows them unless the document has changed meanwhile.
func (e *Editor) check() {
	e.checks++
	revision, turn, findShared, learned := e.revision, e.checks, e.sharedFinder(), e.learned
	e.Background(func(ctx context.Context, scope *host.Scope) (func(), error) {
		e.do(e.findServers(scope))
		e.do(findShared(scope))
		problems := check.With(ctx, scope, func(layouts *analysis.Layouts) { layouts.Known = learned.known(scope) })
		return func() {
			if revision == e.revision && turn == e.checks {
				e.showProblems(problems)
			}
		}, nil
	})
}

func (e *Editor) showProblems(problems []check.Problem) {
	marks, tab := map[*graph.Node]canvas.Problem{}, &e.results.problemsPage.Tab
	var items []*widgets.Item
	tab.Badge, tab.BadgeColor = "", theme.Warning
	for i, problem := range problems {
		problem.Message = language.Message(problem.Message)
		item := &widgets.Item{Label: problem.Message, Icon: fynetheme.NewWarningThemedResource(fynetheme.WarningIcon()), Activate: e.editSettings}
		severity := scene.Warning
		if problem.Severity == check.Error {
			item.Icon, severity, tab.BadgeColor = fynetheme.NewErrorThemedResource(fynetheme.ErrorIcon()), scene.Error, theme.Failure
		}
		node := e.own(problem.Node)
		if node != nil {
			item.Label, item.Select, item.Activate = node.Name()+": "+problem.Message, func() { e.reveal(node) }, func() { e.EditNode(node) }
			mark := marks[node]
			marks[node] = canvas.Problem{Severity: max(mark.Severity, severity), Message: strings.TrimSpace(mark.Message + "\n" + problem.Message)}
		}
		if e.verified == nil || slices.Contains(e.verified, node) {
			items = append(items, item)
		}
		tab.Badge = strconv.Itoa(i + 1)
	}
	e.problems = problems
	e.results.problems.SetItems(items)
	e.results.updateTabs()
	e.Canvas.ShowProblems(marks)
}

// listProblemsOf shows the Problems panel with the findings of some steps only or, for nil, with all.
func (e *Editor) listProblemsOf(nodes []*graph.Node) {
	if e.verified = nodes; nodes == nil {
		e.results.problemsBanner.hide()
	} else {
		e.results.problemsBanner.show(lang.L("Only the findings of: {{.Name}}", named(strings.Join(mapped(nodes, (*graph.Node).Name), ", "))),
			widgets.NewButton(lang.L("Show all"), func() { e.listProblemsOf(nil) }))
	}
	e.showProblems(e.problems)
	e.results.show(e.results.problemsPage)
}

func (e *Editor) verify(only []*graph.Node) {
	e.check()
	e.listProblemsOf(only)
	if e.isTrans() && len(e.Doc.Connections()) > 0 {
		e.Window.Notify(lang.L("This connects to nothing. Ctrl+F11 also asks the databases for their fields."))
	} else {
		e.Window.Notify(lang.L("The checks also run by themselves after each change."))
	}
}

// verifyLive checks with the fields that files and databases give, and keeps those for the checks to come.
func (e *Editor) verifyLive() {
	revision := e.revision
	e.listProblemsOf(nil)
	e.Window.Notify(lang.L("Asking the database…"))
	e.Background(func(ctx context.Context, scope *host.Scope) (func(), error) {
		var live *analysis.Layouts
		problems := check.With(ctx, scope, func(layouts *analysis.Layouts) { live, layouts.Live = layouts, true })
		found := learn(ctx, scope, func(source *graph.Node) *row.Layout { layout, _ := live.Output(source); return layout })
		return func() {
			e.Window.Notify("")
			if e.learned = found; revision == e.revision {
				e.checks++
				e.showProblems(problems)
			} else {
				e.check()
			}
		}, nil
	})
}
