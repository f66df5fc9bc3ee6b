package message

import (
	"encoding/json"
	"fmt"
	"time"

	"spoon/engine/job"
	"spoon/engine/result"
)

// Result is the outcome of a run, or what a run is handed.
type Result struct {
	Input       int64        `xml:"lines_input"`
	Output      int64        `xml:"lines_output"`
	Read        int64        `xml:"lines_read"`
	Written     int64        `xml:"lines_written"`
	Updated     int64        `xml:"lines_updated"`
	Rejected    int64        `xml:"lines_rejected"`
	Deleted     int64        `xml:"lines_deleted"`
	Errors      int64        `xml:"nr_errors"`
	Retrieved   int64        `xml:"nr_files_retrieved"`
	EntryNr     int64        `xml:"entry_nr"`
	OK          Flag         `xml:"result"`
	ExitStatus  int          `xml:"exit_status"`
	Stopped     Flag         `xml:"is_stopped"`
	LogChannel  string       `xml:"log_channel_id"`
	LogText     string       `xml:"log_text"`
	Millis      int64        `xml:"elapsedTimeMillis"`
	ExecutionID string       `xml:"executionId"`
	Files       *resultFiles `xml:"result-file"`
	Rows        *Table       `xml:"result-rows"`

	// ExactRows repeats the rows for our server, since Kettle's form knows no time zone, empty text or second layout.
	ExactRows string `xml:"exact-rows,omitempty"`
}

type resultFiles struct {
	List []resultFile `xml:"result-file"`
}

type resultFile struct {
	Kind    result.FileKind `xml:"type"`
	Name    string          `xml:"file"`
	Parent  string          `xml:"parentorigin"`
	Origin  string          `xml:"origin"`
	Comment string          `xml:"comment"`
	Time    Date            `xml:"timestamp"`
}

// ResultOf writes a result, with its files and rows if it has any.
func ResultOf(r result.Result) *Result {
	l := r.Lines
	m := &Result{
		Input: l.Input, Output: l.Output, Read: l.Read, Written: l.Written, Updated: l.Updated, Rejected: l.Rejected, Deleted: l.Deleted,
		Errors: r.Errors, Retrieved: r.Retrieved, EntryNr: r.EntryNr, OK: Flag(r.OK), ExitStatus: r.ExitStatus,
		Stopped: Flag(r.Stopped), LogText: r.LogText,
	}
	if len(r.Files) > 0 {
		m.Files = new(resultFiles)
	}
	for _, f := range r.Files {
		m.Files.List = append(m.Files.List, resultFile{f.Kind, f.Name, f.Parent, f.Origin, f.Comment, Date(f.Time)})
	}
	if len(r.Rows) > 0 {
		m.Rows = new(TableOf(r.Rows))
	}
	return m
}

// Parse reads the result. A nil one is the zero result.
func (m *Result) Parse() (r result.Result, err error) {
	if m == nil {
		return r, nil
	}
	r = result.Result{
		OK: bool(m.OK), Errors: m.Errors, Stopped: bool(m.Stopped), ExitStatus: m.ExitStatus, EntryNr: m.EntryNr,
		Retrieved: m.Retrieved, LogText: m.LogText,
		Lines: result.Lines{
			Input: m.Input, Output: m.Output, Read: m.Read, Written: m.Written, Updated: m.Updated, Deleted: m.Deleted, Rejected: m.Rejected,
		},
	}
	if m.Files != nil {
		for _, f := range m.Files.List {
			r.Files = append(r.Files, result.File{
				Kind: f.Kind, Name: f.Name, Parent: f.Parent, Origin: f.Origin, Comment: f.Comment, Time: time.Time(f.Time),
			})
		}
	}
	switch {
	case m.ExactRows != "":
		var exact job.Carried
		err = json.Unmarshal([]byte(m.ExactRows), &exact)
		r.Rows = exact.Rows
	case m.Rows != nil:
		r.Rows, err = m.Rows.Batches()
	}
	if err != nil {
		return r, fmt.Errorf("the result's rows: %w", err)
	}
	return r, nil
}
