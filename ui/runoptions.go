package ui

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/beevik/etree"

	"spoon/engine/analysis"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/ui/widgets"
)

// RunTarget is a place to run. Its Target is nil for this machine.
type RunTarget struct {
	Label  string
	Target execution.Target
	// Option, unless it is blank, labels a check box. Without is the target when that is cleared.
	Option  string
	Without execution.Target
}

// runTargets is where each file adds, in its init, the places that the run options offer.
var runTargets = []func(*Editor) []RunTarget{
	func(*Editor) []RunTarget { return []RunTarget{{Label: lang.L("This machine")}} },
}

// runOptions are those that an editor remembers from run to run. Their maps are replaced, never changed.
type runOptions struct {
	target                RunTarget
	optionOff             bool
	level                 logs.Level
	safeMode              bool
	parameters, variables map[string]string
	arguments             []string
}

// once is a run with these options, and with what change, which may be nil, adds.
func (o runOptions) once(change func(*request)) request {
	r := request{runOptions: o}
	if change != nil {
		change(&r)
	}
	return r
}

// runAsUsual shows the options, unless the user has turned that off. Parameters are still asked for once.
func (e *Editor) runAsUsual() {
	if asked := e.options.once(nil); e.Window.state.RunUnasked && (asked.target.Label != "" || len(e.Doc.Parameters()) == 0) {
		e.start(asked)
	} else {
		e.askToRun(asked)
	}
}

// askToRun shows the run options, so that F9 and Enter start a run.
func (e *Editor) askToRun(asked request) {
	top := container.New(layout.NewFormLayout())
	choose := func(label string, labels []string, current int, chosen func(int)) {
		current = max(current, 0)
		chosen(current)
		top.Objects = append(top.Objects, widget.NewLabel(label), widgets.NewSelect(labels, labels[current], chosen))
	}
	var targets []RunTarget
	for _, more := range runTargets {
		targets = append(targets, more(e)...)
	}
	if asked.debug {
		targets = targets[:1]
	}
	labels := mapped(targets, func(t RunTarget) string { return t.Label })
	beside, option := widget.NewLabel(""), widgets.NewCheck("", !asked.optionOff, func(on bool) { asked.optionOff = !on })
	choose(lang.L("Run on"), labels, slices.Index(labels, asked.target.Label), func(i int) {
		asked.target, option.Text, option.Hidden = targets[i], targets[i].Option, targets[i].Option == ""
		beside.Hidden = option.Hidden
		option.Refresh()
		top.Refresh()
	})
	top.Objects = append(top.Objects, beside, option)
	levels := mapped(logs.Levels, func(l logs.Level) string { return lang.L(l.String()) })
	choose(lang.L("Log level"), levels, slices.Index(logs.Levels, cmp.Or(asked.level, logs.Basic)), func(i int) { asked.level = logs.Levels[i] })
	if e.isJob() {
		entries := append([]job.Ref{{}}, mapped(e.Doc.Nodes(), func(n *graph.Node) job.Ref { return job.Ref{Name: n.Name(), Nr: n.Nr()} })...)
		choose(lang.L("Start at"), mapped(entries, entryLabel), slices.Index(entries, asked.startEntry), func(i int) { asked.startEntry = entries[i] })
	} else {
		top.Objects = append(top.Objects, layout.NewSpacer(), widgets.NewCheck(lang.L("Enable safe mode"), asked.safeMode, func(on bool) { asked.safeMode = on }))
	}
	if !asked.replayDate.IsZero() {
		top.Objects = append(top.Objects, widget.NewLabel(lang.L("Replay date")), widget.NewLabel(asked.replayDate.Local().Format("2006/01/02 15:04:05")))
	}

	parameters, variables := parameterGrid(e.Doc, asked.parameters), e.Window.variableGrid(e.usedVariables(), asked.variables, e.Window.variables)
	arguments := argumentGrid(asked.arguments)
	tabs := container.NewAppTabs(
		container.NewTabItem(lang.L("Parameters"), parameters), container.NewTabItem(lang.L("Variables"), variables), container.NewTabItem(lang.L("Arguments"), arguments))
	always := widgets.NewCheck(lang.L("Always show dialog on run"), !e.Window.state.RunUnasked, nil)
	always.Tip = lang.L("F8 always shows it.")
	widgets.ShowDialog(e.Window.Canvas(), widgets.DialogOptions{
		Buttons: []fyne.CanvasObject{always},
		Title:   lang.L("Run options"), Icon: fynetheme.MediaPlayIcon(), Confirm: lang.L("Run"), Size: fyne.NewSize(640, 460), Content: widgets.Border(top, nil, nil, nil, tabs),
		OnConfirm: func() error {
			if err := cmp.Or(parameters.Commit(), variables.Commit(), arguments.Commit()); err != nil {
				return err
			}
			asked.parameters, asked.variables = valuesOf(parameters), valuesOf(variables)
			asked.arguments = slices.Concat(arguments.Rows()...)
			e.Window.state.RunUnasked = !always.Checked
			e.start(asked)
			return nil
		},
	})
}

func argumentGrid(arguments []string) *widgets.Grid[[]string] {
	return widgets.NewGrid([]widgets.Column[[]string]{widgets.TextColumn(lang.L("Argument"), 0)},
		mapped(arguments, func(text string) []string { return []string{text} }), func() []string { return []string{""} })
}

func (e *Editor) editArguments() {
	grid := argumentGrid(e.options.arguments)
	widgets.ShowDialog(e.Window.Canvas(), widgets.DialogOptions{Title: lang.L("Arguments"), Content: grid, Focus: grid, Size: fyne.NewSize(480, 380), OnConfirm: func() error {
		if err := grid.Commit(); err != nil {
			return err
		}
		e.options.arguments = slices.Concat(grid.Rows()...)
		return nil
	}})
}

func entryLabel(entry job.Ref) string {
	switch {
	case entry.Name == "":
		return lang.L("The start of the job")
	case entry.Nr > 0:
		return entry.Name + " (" + strconv.Itoa(entry.Nr+1) + ")"
	}
	return entry.Name
}

func mapped[A, B any](all []A, f func(A) B) []B {
	out := make([]B, len(all))
	for i, one := range all {
		out[i] = f(one)
	}
	return out
}

// assignment is a row of a grid of parameters or variables.
type assignment struct{ name, usual, value, about string }

func (a assignment) secret() bool { return analysis.IsSecretName(a.name) }

func assignmentColumns(nameTitle, usualTitle string) []widgets.Column[assignment] {
	return []widgets.Column[assignment]{
		{Heading: widgets.Heading{Title: nameTitle}, Get: func(a assignment) string { return a.name }},
		{Heading: widgets.Heading{Title: usualTitle}, Get: func(a assignment) string { return a.usual }, Secret: assignment.secret},
		{Heading: widgets.Heading{Title: lang.L("Value"), Least: 140}, Get: func(a assignment) string { return a.value }, Secret: assignment.secret,
			Set: func(a assignment, text string) (assignment, error) { a.value = text; return a, nil }},
	}
}

func valuesOf(grid *widgets.Grid[assignment]) map[string]string {
	values := map[string]string{}
	for _, a := range grid.Rows() {
		if a.name != "" && a.value != "" {
			values[a.name] = a.value
		}
	}
	return values
}

func parameterGrid(doc *graph.Document, given map[string]string) *widgets.Grid[assignment] {
	columns := append(assignmentColumns(lang.L("Parameter"), lang.L("Default value")),
		widgets.Column[assignment]{Heading: widgets.Heading{Title: lang.L("Description")}, Get: func(a assignment) string { return a.about }})
	grid := widgets.NewGrid(columns, mapped(doc.Parameters(), func(p graph.Parameter) assignment {
		return assignment{p.Name, p.Default, given[p.Name], p.Description}
	}), nil)
	grid.Placeholder = lang.L("There are no parameters. Declare them in the settings (Ctrl+T).")
	return grid
}

// usedVariables are those that the document names, and that neither it nor the engine gives a value.
func (e *Editor) usedVariables() []string {
	return slices.DeleteFunc(variablesIn(e.Doc.Root(), nil), func(name string) bool {
		return strings.HasPrefix(name, "Internal.") || slices.ContainsFunc(e.Doc.Parameters(), func(p graph.Parameter) bool { return p.Name == name })
	})
}

// variableGrid lists the variables that are given or named, beside the values that they have otherwise.
func (w *Window) variableGrid(names []string, given, outer map[string]string) *widgets.Grid[assignment] {
	names = slices.AppendSeq(names, maps.Keys(given))
	slices.Sort(names)
	columns := assignmentColumns(lang.L("Variable"), lang.L("Usual value"))
	columns[0].Set = func(a assignment, text string) (assignment, error) { a.name = text; return a, nil }
	return widgets.NewGrid(columns, mapped(slices.Compact(names), func(name string) assignment {
		return assignment{name: name, usual: cmp.Or(outer[name], w.system[name]), value: given[name]}
	}), func() assignment { return assignment{} })
}

func variablesIn(el *etree.Element, names []string) []string {
	names = append(names, vars.Names(el.Text())...)
	for _, child := range el.ChildElements() {
		names = variablesIn(child, names)
	}
	return names
}
