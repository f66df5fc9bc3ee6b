package split

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/database"
	"spoon/engine/steps/flow"
	"spoon/graph"
)

// check refuses the shapes whose parts would not give the result of one run.
func (p planner) check(nodes []*graph.Node) error {
	var faults []error
	if strings.EqualFold(p.scope.Doc.Setting("unique_connections"), "Y") {
		faults = append(faults, errors.New("it is one database transaction, which cannot span machines"))
	}
	users := map[string]*graph.Node{}
	for _, node := range nodes {
		if reason := cmp.Or(needsWholeRun(node), p.scattersGroups(node)); reason != "" {
			faults = append(faults, fmt.Errorf("the step [%s] %s", node.Name(), reason))
		}
		for _, thing := range p.uses(node) {
			if first := users[thing]; first == nil {
				users[thing] = node
			} else if p.Places[first.Name()] != p.Places[node.Name()] {
				faults = append(faults, fmt.Errorf("the steps [%s] and [%s] share %s, but would run in different parts", first.Name(), node.Name(), thing))
			}
		}
	}
	return errors.Join(faults...)
}

func needsWholeRun(node *graph.Node) string {
	kind, settings := read(node)
	if s, ok := settings.(*flow.Abort); ok && s.How != "ABORT_WITH_ERROR" {
		return "ends the run without an error, when earlier parts have finished and later ones have not begun; let it abort with an error"
	}
	switch kind.ID {
	case "BlockUntilStepsFinish", "StepsMetrics":
		return "watches other steps, which may run on other machines"
	case "SetVariable":
		return "sets variables, which the other parts and the job would not see; give it a transformation of its own"
	}
	return ""
}

// scattersGroups finds a step that would send a group once for each partition, with no later step to put them together.
func (p planner) scattersGroups(node *graph.Node) string {
	kind, settings := read(node)
	partitioning := node.Partitioning()
	if p.Places[node.Name()].Way != ByPartition || partitioning.Method != graph.PartitionRemainder || !among(kind.ID, grouping) {
		return ""
	}
	keys := keysOf(node, settings)
	wholeRow := len(keys) == 0 && strings.HasPrefix(kind.ID, "Unique")
	if wholeRow || slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, partitioning.Field) }) {
		return ""
	}
	for later := range analysis.Downstream(node) {
		if kind, _ := read(later); among(kind.ID, grouping) && later.Partitioning() != partitioning {
			return ""
		}
	}
	return fmt.Sprintf("is partitioned by %q, which is not among its keys (%s), so each partition would have a piece of every group; "+
		"partition it by a key, or group its rows again in a later step", partitioning.Field, strings.Join(keys, ", "))
}

func keysOf(node *graph.Node, settings step.Settings) (keys []string) {
	group := spec.ElementAt(node.Element(), "group")
	if group == nil {
		return spec.Of(settings).Texts(spec.Field)
	}
	for _, field := range group.SelectElements("field") {
		keys = append(keys, spec.TextAt(field, "name"))
	}
	return keys
}

// uses names what a step has in common with the others of a run that name it too.
func (p planner) uses(node *graph.Node) (things []string) {
	_, settings := read(node)
	settings = spec.Expand(settings, p.scope.Vars.Expand)
	if s, ok := settings.(*database.Sequence); ok && !s.UseDatabase {
		return []string{fmt.Sprintf("the counter %q", cmp.Or(s.Counter, s.Field))}
	}
	for _, name := range spec.Of(settings).Texts(spec.OutputFile) {
		things = append(things, "the file "+strings.TrimSuffix(name+"."+spec.TextAt(node.Element(), "file/extention"), "."))
	}
	return things
}
