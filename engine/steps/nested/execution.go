package nested

import (
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

// Execution is the settings that the two executor steps share.
type Execution struct {
	Parameters []RowParameter `path:"parameters/variablemapping" label:"Parameters" tab:"Parameters"`
	Inherit    bool           `path:"parameters/inherit_all_vars" label:"Inherit all variables from the transformation" new:"Y"`

	GroupSize  spec.Number `path:"group_size" label:"Number of rows to send" new:"1" tab:"Row grouping" help:"With none of the three, all rows go to one run."`
	GroupField string      `path:"group_field" label:"Field to group rows on" is:"field,vars" when:"!GroupSize"`
	GroupTime  spec.Number `path:"group_time" label:"Duration time when collecting rows (ms)" when:"!GroupSize"`

	ResultTarget   string `path:"execution_result_target_step" label:"Target step for execution results" is:"target" tab:"Execution results"`
	TimeField      string `path:"execution_time_field" label:"Execution time (ms)" is:"newfield" new:"ExecutionTime"`
	ResultField    string `path:"execution_result_field" label:"Execution result" is:"newfield,beside" new:"ExecutionResult"`
	ErrorsField    string `path:"execution_errors_field" label:"Number of errors" is:"newfield" new:"ExecutionNrErrors"`
	ReadField      string `path:"execution_lines_read_field" label:"Number of rows read" is:"newfield,beside" new:"ExecutionLinesRead"`
	WrittenField   string `path:"execution_lines_written_field" label:"Number of rows written" is:"newfield" new:"ExecutionLinesWritten"`
	InputField     string `path:"execution_lines_input_field" label:"Number of rows input" is:"newfield,beside" new:"ExecutionLinesInput"`
	OutputField    string `path:"execution_lines_output_field" label:"Number of rows output" is:"newfield" new:"ExecutionLinesOutput"`
	RejectedField  string `path:"execution_lines_rejected_field" label:"Number of rows rejected" is:"newfield,beside" new:"ExecutionLinesRejected"`
	UpdatedField   string `path:"execution_lines_updated_field" label:"Number of rows updated" is:"newfield" new:"ExecutionLinesUpdated"`
	DeletedField   string `path:"execution_lines_deleted_field" label:"Number of rows deleted" is:"newfield,beside" new:"ExecutionLinesDeleted"`
	RetrievedField string `path:"execution_files_retrieved_field" label:"Number of files retrieved" is:"newfield" new:"ExecutionFilesRetrieved"`
	StatusField    string `path:"execution_exit_status_field" label:"Exit status" is:"newfield,beside" new:"ExecutionExitStatus"`
	LogField       string `path:"execution_log_text_field" label:"Execution logging text" is:"newfield" new:"ExecutionLogText"`
	RunIDField     string `path:"execution_log_channelid_field" label:"Log channel id" is:"newfield,beside" new:"ExecutionLogChannelId"`

	RowsTarget string     `path:"result_rows_target_step" label:"Target step for result rows" is:"target" tab:"Result rows"`
	RowFields  []Declared `path:"result_rows_field" label:"Expected layout for result rows"`

	FilesTarget string `path:"result_files_target_step" label:"Target step for result files" is:"target" tab:"Result files"`
	FileField   string `path:"result_files_file_name_field" label:"Result file name field" is:"newfield" new:"FileName"`
}

// RowParameter is a value for a parameter or variable of the document that an executor runs.
type RowParameter struct {
	Name  string `path:"variable" label:"Variable / Parameter name" is:"variable"`
	Field string `path:"field" label:"Field to use" is:"field"`
	Value string `path:"input" label:"Static input value" is:"vars"`
}

// report is one run, as the execution results tell of it.
type report struct {
	result.Result
	took time.Duration
	log  string
}

// results gives the fields of the execution results, and a run's values for them.
func (s *Execution) results(r report) (*row.Layout, []value.Value) {
	var fields []value.Meta
	var values []value.Value
	add := func(name string, length int, v value.Value) {
		if name != "" {
			fields, values = append(fields, Declared{name, v.Type(), length, min(length, 0)}.meta()), append(values, v)
		}
	}
	count := func(name string, n int64) { add(name, 9, value.OfInt(n)) }
	add(s.TimeField, 15, value.OfInt(r.took.Milliseconds()))
	add(s.ResultField, -1, value.OfBool(r.OK))
	count(s.ErrorsField, r.Errors)
	count(s.ReadField, r.Lines.Read)
	count(s.WrittenField, r.Lines.Written)
	count(s.InputField, r.Lines.Input)
	count(s.OutputField, r.Lines.Output)
	count(s.RejectedField, r.Lines.Rejected)
	count(s.UpdatedField, r.Lines.Updated)
	count(s.DeletedField, r.Lines.Deleted)
	count(s.RetrievedField, r.Retrieved)
	add(s.StatusField, 3, value.OfInt(int64(r.ExitStatus)))
	add(s.LogField, -1, value.OfString(r.log))
	add(s.RunIDField, 50, value.OfString(rand.Text()))
	return row.NewLayout(fields...), values
}

// targetLayout gives nil for a target that gets none of the three kinds of results.
func (s *Execution) targetLayout(target string) *row.Layout {
	switch {
	case strings.EqualFold(target, s.ResultTarget):
		layout, _ := s.results(report{})
		return layout
	case strings.EqualFold(target, s.FilesTarget):
		return layoutOf([]Declared{{s.FileField, value.String, -1, -1}})
	case strings.EqualFold(target, s.RowsTarget):
		return layoutOf(s.RowFields)
	}
	return nil
}

// executor is what differs between the two steps.
type executor struct {
	enter    func(group []*row.Batch) (*host.Scope, error)
	run      func(scope *host.Scope, previous result.Result) (result.Result, error)
	fitRows  func(*row.Batch) (*row.Batch, error)
	fileRows *row.Layout
}

func (s *Execution) work(c *step.Context, x executor) (step.Work, error) {
	size, err := s.GroupSize.Or(-1)
	if err != nil {
		return nil, err
	}
	millis, err := s.GroupTime.Or(-1)
	groups := grouping{size: size, field: s.GroupField, time: time.Duration(millis) * time.Millisecond}
	return func() error {
		return groups.each(c, func(group []*row.Batch) error {
			r, err := s.execute(c, x, group)
			if err != nil {
				return err
			}
			return s.send(c, x, r)
		})
	}, err
}

func (s *Execution) execute(c *step.Context, x executor, group []*row.Batch) (r report, err error) {
	scope, err := x.enter(group)
	if err != nil {
		return r, err
	}
	var mu sync.Mutex
	var log strings.Builder
	if s.LogField != "" && c.HasTarget(s.ResultTarget) {
		scope.Log = scope.Log.Tee(func(line logs.Line) {
			mu.Lock()
			defer mu.Unlock()
			log.WriteString(line.String() + "\n")
		}, scope.Log.Level())
	}
	r.Result, err = x.run(scope, result.Result{Rows: group})
	r.took, r.log = time.Since(scope.Started), log.String()
	if c.Ctx.Err() != nil {
		return r, step.ErrStopped
	}
	if err == nil && !r.OK && !c.HasTarget(s.ResultTarget) {
		c.Log.Errorf("%q failed. This step goes on; send its execution results to a step to act on that", scope.Doc.Name())
	}
	return r, err
}

func (s *Execution) send(c *step.Context, x executor, r report) error {
	if c.HasTarget(s.RowsTarget) {
		for _, b := range r.Rows {
			if b.Len == 0 {
				continue
			}
			b, err := x.fitRows(b)
			if err == nil {
				err = c.SendTo(s.RowsTarget, b)
			}
			if err != nil {
				return err
			}
		}
	}
	if c.HasTarget(s.ResultTarget) {
		layout, values := s.results(r)
		rows := row.NewBuilder(layout)
		rows.Add(values...)
		if err := c.SendTo(s.ResultTarget, rows.Batch()); err != nil {
			return err
		}
	}
	if !c.HasTarget(s.FilesTarget) {
		return nil
	}
	rows := row.NewBuilder(x.fileRows)
	for _, listed := range r.Files {
		file, err := vfs.Resolve(c.Vars, listed.Name)
		if err != nil {
			return err
		}
		rows.Add(value.OfString(file.URL()))
	}
	return c.SendTo(s.FilesTarget, rows.Batch())
}

func (s *Execution) names() []string {
	names := make([]string, len(s.Parameters))
	for i, p := range s.Parameters {
		names[i] = p.Name
	}
	return names
}
