package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/graph"
)

// Child loads the document that a step or entry with these settings runs. It gives nil when there is none,
// when its name has a variable that expand leaves, and when loading it would mean connecting.
func Child(scope *host.Scope, settings spec.Record, expand func(string) string) (*graph.Document, error) {
	if _, refers := settings.Settings().(host.Referrer); !refers || scope.Host == nil {
		return nil, nil
	}
	ref := settings.Expanded(expand).Settings().(host.Referrer).Refers()
	if place := ref.Path(); len(vars.Names(place)) > 0 || host.IsRemote(place) {
		return nil, nil
	}
	return scope.Host.Load(scope, ref)
}

// LackedBelow names the missing types that the documents below some job entries need.
// It follows only the names that no run can change, and no entry that runs on a server.
func LackedBelow(scope *host.Scope, entries ...*graph.Node) error {
	return lackedBelow(scope, entries, map[string]bool{scope.Doc.Filename(): true})
}

func lackedBelow(scope *host.Scope, entries []*graph.Node, seen map[string]bool) error {
	fixed := func(text string) string {
		if slices.ContainsFunc(vars.Names(text), func(name string) bool { return !strings.HasPrefix(name, "Internal.") }) {
			return text
		}
		return scope.Vars.Expand(text)
	}
	var faults []error
	for _, node := range entries {
		_, settings, err := Read(node)
		if err != nil || len(settings.Texts(spec.Server)) > 0 {
			continue
		}
		// A document that cannot be loaded now may be written by an earlier entry.
		child, _ := Child(scope, settings, fixed)
		if child == nil || seen[child.Filename()] {
			continue
		}
		seen[child.Filename()] = true
		running := Running(child)
		for _, inner := range running {
			if _, _, err := Read(inner); err != nil {
				faults = append(faults, fmt.Errorf("%s: %s: %w", child.Filename(), inner.Name(), err))
			}
		}
		if child.Kind() == graph.Job {
			faults = append(faults, lackedBelow(scope.Enter(child, nil), running, seen))
		}
	}
	return errors.Join(faults...)
}
