package work

import (
	"maps"
	"slices"

	"spoon/engine/cluster"
	"spoon/engine/cluster/split"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/value"
)

// The files of a task.
const (
	outcomeFile  = "outcome"
	progressFile = "progress"
	effectsFile  = "effects"
	stopFile     = "stop"
	claimPrefix  = "claim-"
	spreadPrefix = "spread-"
)

func taskFolder(run cluster.Folder, task string) cluster.Folder {
	return run.Sub(tasksFolder).Sub(task)
}

// changes is what a task did to its job's variables.
type changes struct {
	Set   map[string]string `json:",omitempty"`
	Unset []string          `json:",omitempty"`
}

func (c *changes) add(later changes) {
	if c.Set == nil {
		c.Set = map[string]string{}
	}
	maps.Copy(c.Set, later.Set)
	c.Unset = slices.DeleteFunc(c.Unset, func(name string) bool { _, set := later.Set[name]; return set })
	for _, name := range later.Unset {
		delete(c.Set, name)
		c.Unset = append(c.Unset, name)
	}
}

// outcome is how a task ended. Writing it commits the task.
type outcome struct {
	Result job.Carried
	changes
	Sent    []split.Shipment `json:",omitempty"`
	Failure string           `json:",omitempty"` // why a transformation could not start
}

func ended(r result.Result) *outcome { return &outcome{Result: job.Carried{Result: r}} }

func (o *outcome) good() bool { return o.Result.Errors == 0 && o.Result.OK && !o.Result.Stopped }

func readOutcome(run cluster.Folder, task string) (*outcome, error) {
	o := new(outcome)
	return o, taskFolder(run, task).Get(outcomeFile, o)
}

// findOutcome gives nil for a task that has not ended.
func findOutcome(run cluster.Folder, task string) (o *outcome, err error) {
	_, err = taskFolder(run, task).Find(outcomeFile, &o)
	return o, err
}

// Report is an outcome without its data.
type Report struct {
	Result  job.Carried
	Changed []string `json:",omitempty"` // the names of variables
}

// report stands a row with the task's name in for the rows, files and log text.
// When the walk adds results up, it thereby lists the tasks that resolve has to add up.
func (o *outcome) report(task string) Report {
	r := o.Result
	name := row.NewBuilder(row.NewLayout(value.NewMeta("task", value.String)))
	name.Add(value.OfString(task))
	r.Rows, r.Files, r.LogText = []*row.Batch{name.Batch()}, nil, ""
	return Report{r, slices.AppendSeq(slices.Clone(o.Unset), maps.Keys(o.Set))}
}

// resolve gives a reported result its data back.
func resolve(run cluster.Folder, reported job.Carried) (job.Carried, error) {
	var data result.Result
	for i, name := range reported.Rows {
		o, err := readOutcome(run, name.Columns[0].Strings[0])
		if err != nil {
			return reported, err
		}
		if i == 0 {
			data = o.Result.Result
		} else {
			data = data.Plus(o.Result.Result)
		}
	}
	reported.Rows, reported.Files, reported.LogText = data.Rows, data.Files, data.LogText
	return reported, nil
}

// Variables names, for each variable that a job has changed, the task that did so last.
type Variables map[string]string

func (v Variables) resolve(run cluster.Folder) (changes, error) {
	all, outcomes := changes{Set: map[string]string{}}, map[string]*outcome{}
	for name, task := range v {
		if outcomes[task] == nil {
			var err error
			if outcomes[task], err = readOutcome(run, task); err != nil {
				return all, err
			}
		}
		if text, set := outcomes[task].Set[name]; set {
			all.Set[name] = text
		} else {
			all.Unset = append(all.Unset, name)
		}
	}
	return all, nil
}
