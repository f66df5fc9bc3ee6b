package ui

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/lang"

	"spoon/delegates"
	"spoon/engine/cluster"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/ui/widgets"
)

func init() {
	commandTables = append(commandTables, clusterCommands)
	runTargets = append(runTargets, func(*Editor) []RunTarget {
		return []RunTarget{{Label: lang.L("Clustered"), Target: delegates.Cluster{}}}
	})
}

func clusterCommands(w *Window) []Command {
	toggle := func(command Command, is func(*graph.Node) bool, set func(*graph.Node, bool) error) Command {
		command.Submenu, command.Group = lang.L("On a cluster"), 40
		command.Checked = func() bool { return is(w.Editor().Canvas.Selection().Nodes[0]) }
		command.Run = w.editing(func(e *Editor) {
			on := !command.Checked()
			w.Fail(e.forEach("Cluster options", e.Canvas.Selection().Nodes, func(node *graph.Node) error { return set(node, on) }))
		})
		return command
	}
	everyRow := func(e *Editor) bool { return spec.TextAt(e.Node().Element(), "exec_per_row") == "Y" }
	return []Command{
		toggle(Command{Label: lang.L("Clustered"), On: OnStep, Enabled: w.when((*Editor).isTrans, (*Editor).hasNodes)}, cluster.IsClustered, cluster.SetClustered),
		toggle(Command{Label: lang.L("Repeatable"), On: OnNode, Enabled: w.when((*Editor).hasNodes)}, cluster.Repeatable.On,
			func(node *graph.Node, on bool) error {
				return cluster.Repeatable.Set(node, map[bool]string{true: "Y", false: "N"}[on])
			}),
		{Label: lang.L("Rows at once…"), On: OnEntry, Submenu: lang.L("On a cluster"), Group: 40,
			Enabled: w.when((*Editor).isJob, (*Editor).hasNode, everyRow), Run: w.editing((*Editor).editRowsAtOnce)},
	}
}

func (e *Editor) editRowsAtOnce() {
	node := e.Node()
	widgets.AskText(e.Window.Canvas(), lang.L("Rows to run at once, or blank for one after the other"), cluster.RowsAtOnce.Of(node), func(text string) error {
		text = strings.TrimSpace(text)
		if n, _ := strconv.Atoi(text); n < 1 && text != "" && len(vars.Names(text)) == 0 {
			return fmt.Errorf("the number of rows must be 1 or more, or a variable, not %q", text)
		}
		return cluster.RowsAtOnce.Set(node, text)
	})
}
