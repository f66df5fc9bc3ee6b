package work

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"spoon/engine/cluster"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
)

// rowsToAFile keeps a row's task from reading all the others' rows.
const rowsToAFile = 64

func rowsFile(nr int) string { return "rows" + strconv.Itoa(nr/rowsToAFile) }

func (e *entryRun) setting(tag string) bool { return spec.TextAt(e.node.Element(), tag) == "Y" }

func (e *entryRun) spreadsRows() bool {
	return e.setting("exec_per_row") && row.Count(e.Task.Previous.Rows) > 0 && (cluster.RowsAtOnce.Of(e.node) != "" || len(e.from.Done) > 0)
}

// runRows has the entry run once for each row that it has not done, as if that were its only one.
func (e *entryRun) runRows() (*outcome, error) {
	const most = 1000
	text := e.scope.Vars.Expand(cluster.RowsAtOnce.Of(e.node))
	atOnce, err := spec.Number(text).Or(1)
	switch {
	case err != nil || atOnce < 1 || atOnce > most:
		return e.failed(fmt.Sprintf("the number of rows at once must be from 1 to %d, not %q", most, text)), nil
	case e.setting("set_logfile") && !e.setting("set_append_logfile"):
		return e.failed("rows that run at once would overwrite each other's log file; append to it"), nil
	}
	due, rows := e.rowsDue()
	s := Spread{Key: e.task + "-rows", Stages: []int{len(due)}, Rows: true, AtOnce: int(atOnce)}
	if err := e.layOutRows(spreadFolder(e.run, s.Key), rows); err != nil {
		return nil, err
	}
	end := e.track()
	e.scope.Log.Basicf("Starting entry [%s] for %d rows, %d at a time", e.node.Name(), len(due), atOnce)
	if err := e.spread(s); err != nil {
		return nil, err
	}
	o, err := e.gatherRows(s.Key, due)
	if err == nil {
		end(o.Result.Result)
	}
	return o, err
}

func (e *entryRun) rowsDue() (due []int, rows []*row.Batch) {
	nr := 0
	for _, b := range e.Task.Previous.Rows {
		for i := range b.Len {
			if _, done := slices.BinarySearch(e.from.Done, nr); !done && nr >= e.from.Inside.Rows {
				due, rows = append(due, nr), append(rows, b.Slice(i, i+1))
			}
			nr++
		}
	}
	return due, rows
}

func (e *entryRun) layOutRows(folder cluster.Folder, rows []*row.Batch) error {
	if laidOut, err := folder.Join(spreadFile).Exists(); laidOut || err != nil {
		return err
	}
	for start := 0; start < len(rows); start += rowsToAFile {
		some := job.Carried{Result: result.Result{Rows: rows[start:min(start+rowsToAFile, len(rows))]}}
		if err := folder.Put(rowsFile(start), some); err != nil {
			return err
		}
	}
	task := e.EntryTask
	task.Task.Previous.Rows = nil
	return folder.Put(spreadFile, task)
}

// gatherRows gives the result of the first row that failed, or else of the last, with the files and variables of all.
func (e *entryRun) gatherRows(key string, due []int) (*outcome, error) {
	all, now := ended(e.Task.Previous.Result), e.from
	if all.Result.OK = true; now.Inside.Rows > 0 || len(now.Done) > 0 {
		all.Result = now.Inside.Result
	}
	var first *outcome // that did not end well
	files := slices.Clone(all.Result.Files)
	for nr, rowNr := range due {
		o, err := findOutcome(e.run, Piece{Key: key, Nr: nr}.task())
		if err != nil {
			return nil, err
		} else if o == nil {
			continue
		}
		all.add(o.changes)
		if files = append(files, o.Result.Files...); o.good() {
			all.Result, now.Done = o.Result, append(now.Done, rowNr)
		} else {
			first = cmp.Or(first, o)
		}
	}
	if first == nil && len(now.Done)-len(e.from.Done) < len(due) {
		first = e.stopped()
	}
	all.Result.Files = result.Result{}.WithFiles(files...).Files
	slices.Sort(now.Done)
	if now.Inside.Result, now.Inside.Job = all.Result, nil; first != nil {
		first.Result.Files = all.Result.Files
		all.Result = first.Result
	}
	return all, e.folder.Put(progressFile, now)
}

// Row runs an entry for one of its rows, and reports whether that ended well.
func (w *Worker) Row(call Call, p Piece) (bool, error) {
	o, err := w.once(call, p.Run, p.task(), w.Folder.Run(p.Run), func(a *attempt) (*outcome, error) {
		var task EntryTask
		var some job.Carried
		folder := spreadFolder(a.run, p.Key)
		if err := cmp.Or(folder.Get(spreadFile, &task), folder.Get(rowsFile(p.Nr), &some)); err != nil {
			return nil, err
		}
		task.Task.Previous.Rows = some.Rows[p.Nr%rowsToAFile:][:1]
		e, err := a.prepareEntry(task)
		if err != nil {
			return nil, err
		}
		return e.runHere()
	})
	return err == nil && o.good(), err
}
