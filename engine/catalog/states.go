package catalog

import (
	"spoon/engine/job"
	"spoon/engine/step"
	"spoon/graph"
	"spoon/graph/scene"
)

var stepStates = map[step.Status]scene.State{
	step.StatusInitializing: scene.Running, step.StatusRunning: scene.Running, step.StatusHalting: scene.Running,
	step.StatusPaused: scene.Paused, step.StatusFinished: scene.Done,
}

// States tells how far a run has come in each node. A step has failed when one copy has, and else runs while one does.
func States(doc *graph.Document, steps []step.Metrics, entries []job.EntryResult) map[*graph.Node]scene.State {
	states := map[*graph.Node]scene.State{}
	for _, m := range steps {
		switch node := doc.Node(m.Step); {
		case node == nil:
		case m.Errors > 0:
			states[node] = scene.Failed
		case states[node] == scene.Idle || states[node] == scene.Done:
			states[node] = stepStates[m.Status]
		}
	}
	for _, one := range entries {
		switch node := doc.NodeCopy(one.Entry.Name, one.Entry.Nr); {
		case one.Depth > 0 || node == nil:
		case one.Running():
			states[node] = scene.Running
		case one.Result.OK:
			states[node] = scene.Done
		default:
			states[node] = scene.Failed
		}
	}
	return states
}
