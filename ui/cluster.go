package ui

import (
	"errors"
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
	onCluster := func(e *Editor) bool { _, is := e.run.handle.(*cluster.Handle); return is }
	return []Command{
		{Label: lang.L("Attach to a run on the cluster…"), Menu: ActionMenu, Group: 3, Enabled: w.when(func(e *Editor) bool { return !e.running() }), Run: w.editing((*Editor).attach)},
		{Label: lang.L("Leave the run to the cluster"), Menu: ActionMenu, Group: 3, Enabled: w.when(func(e *Editor) bool { return e.running() && onCluster(e) }),
			Run: func() { w.Editor().run.handle.(*cluster.Handle).Leave() }},
		toggle(Command{Label: lang.L("Clustered"), On: OnStep, Enabled: w.when((*Editor).isTrans, (*Editor).hasNodes)}, cluster.IsClustered, cluster.SetClustered),
		toggle(Command{Label: lang.L("Repeatable"), On: OnNode, Enabled: w.when((*Editor).hasNodes)}, cluster.Repeatable.On,
			func(node *graph.Node, on bool) error {
				return cluster.Repeatable.Set(node, map[bool]string{true: "Y", false: "N"}[on])
			}),
		{Label: lang.L("Rows at once…"), On: OnEntry, Submenu: lang.L("On a cluster"), Group: 40,
			Enabled: w.when((*Editor).isJob, (*Editor).hasNode, everyRow), Run: w.editing((*Editor).editRowsAtOnce)},
	}
}

func (e *Editor) attach() {
	widgets.AskText(e.Window.Canvas(), lang.L("The id of the run"), "", func(id string) error {
		if id = strings.TrimSpace(id); id == "" {
			return errors.New("the id is in the run's first log line")
		}
		usual := e.options
		e.start(usual.once(func(r *request) { r.target = RunTarget{Target: delegates.Cluster{Run: id}} }))
		e.options = usual
		return nil
	})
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
