package split

import (
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/cluster"
	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// Unrepeatable finds a step, among those that runs accepts, that would do something twice if it ran again; or nil.
func Unrepeatable(scope *host.Scope, runs func(*graph.Node) bool) *graph.Node {
	nodes := slices.DeleteFunc(analysis.Running(scope.Doc), func(n *graph.Node) bool { return !runs(n) })
	var inputs []string
	for _, node := range nodes {
		if _, settings, err := step.Read(node); err == nil {
			inputs = append(inputs, spec.Of(spec.Expand(settings, scope.Vars.Expand)).Texts(spec.File)...)
		}
	}
	for _, node := range nodes {
		kind, settings, err := step.Read(node)
		if err != nil || cluster.Repeatable.On(node) {
			continue
		}
		settings = spec.Expand(settings, scope.Vars.Expand)
		if _, nests := settings.(host.Referrer); nests {
			return node
		}
		if kind.HasSideEffects(settings) && (!among(kind.ID, staged) || !replacesFiles(spec.Of(settings), inputs)) {
			return node
		}
	}
	return nil
}

// replacesFiles reports whether a second run would write the same files over again, from the same input.
func replacesFiles(settings spec.Record, inputs []string) bool {
	for holder, setting := range settings.Active() {
		if among(setting.Name, "Append IsCommand NameInField AddDate AddTime OwnDateFormat") && holder.Text(setting) == "Y" {
			return false
		}
	}
	return !slices.ContainsFunc(settings.Texts(spec.OutputFile), func(output string) bool {
		return strings.HasPrefix(output, "/dev/") ||
			slices.ContainsFunc(inputs, func(input string) bool { return input == output || strings.HasPrefix(input, output+".") })
	})
}
