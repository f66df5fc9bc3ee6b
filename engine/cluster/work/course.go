package work

import (
	"maps"
	"slices"
	"strconv"

	"spoon/engine/job"
)

// Course is how far a run has come. It holds no rows, values or settings, and its methods are as pure as the walk's.
type Course struct {
	Run     string
	Plan    *job.Plan // nil for a transformation, and for a run that could not begin
	State   job.State
	Failure string // why it could not begin, or could not go on

	Variables Variables
	Frames    map[int]Frame  // by branch, for the entries that its mark stands at
	Running   map[int]string // the tasks that have been handed out, by branch
	Latest    []Visited
	Tasks     int

	walk *job.Walk
}

// Frame names the tasks whose progress an entry would be resumed from.
type Frame struct {
	Task string // blank until a restored entry runs again
	From string
}

// Visited is the last result of an entry.
type Visited struct {
	Entry  job.Ref
	Result job.Carried
}

// EntryTask is one run of an entry.
type EntryTask struct {
	Run, Name string
	Task      job.Task
	Variables Variables
	From      string // the task whose progress it goes on from
}

// Begin gives the tasks that are due. Those that were running when the course was saved keep their names, and so are not done twice.
func (c *Course) Begin() (tasks []job.Task, err error) {
	if c.walk, err = job.LoadWalk(c.Plan, c.State); err != nil {
		return nil, err
	}
	return c.walk.Begin(), nil
}

// Walk is the job's, once the course has begun.
func (c *Course) Walk() *job.Walk { return c.walk }

// Saved is the course with the present state of its walk.
func (c *Course) Saved() *Course {
	if c.walk != nil {
		c.State = c.walk.State
	}
	return c
}

// HandOut names a task that is due.
func (c *Course) HandOut(task job.Task) EntryTask {
	frame, framed := c.Frames[task.Branch]
	if c.Running[task.Branch] == "" {
		c.Tasks++
		c.Running[task.Branch] = strconv.Itoa(c.Tasks)
		if !framed || frame.Task == "" {
			frame.Task = c.Running[task.Branch]
			c.Frames[task.Branch] = frame
		}
	}
	handed := EntryTask{Run: c.Run, Name: c.Running[task.Branch], Task: task, Variables: maps.Clone(c.Variables)}
	if frame.Task == handed.Name {
		handed.From = frame.From
	}
	return handed
}

// Finish takes a task's report, and gives the tasks that follow from it.
func (c *Course) Finish(task EntryTask, report Report) []job.Task {
	for _, name := range report.Changed {
		c.Variables[name] = task.Name
	}
	delete(c.Running, task.Task.Branch)
	c.Latest = slices.DeleteFunc(c.Latest, func(v Visited) bool { return v.Entry == task.Task.Entry })
	c.Latest = append(c.Latest, Visited{task.Task.Entry, report.Result})
	marks := c.walk.Marks
	before := maps.Clone(marks)
	tasks := c.walk.Finish(task.Task.Branch, report.Result.Result)
	maps.DeleteFunc(c.Frames, func(branch int, _ Frame) bool { return marks[branch] == nil || marks[branch] != before[branch] })
	return tasks
}

// eachResult lets change replace every result in a state that has no marks.
func eachResult(state *job.State, change func(job.Carried) (job.Carried, error)) (err error) {
	results := []*job.Carried{&state.First.Previous}
	for _, b := range state.Branches {
		results = append(results, &b.Result)
		for i := range b.Visits {
			results = append(results, &b.Visits[i].Previous)
		}
	}
	for _, r := range results {
		if *r, err = change(*r); err != nil {
			return err
		}
	}
	return nil
}
