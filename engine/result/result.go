// Package result is what a job entry or a transformation hands to the next one.
package result

import (
	"slices"
	"time"

	"spoon/engine/row"
)

// Result is the outcome of an entry, job or transformation. It is passed by value:
// its slices are shared, so they are replaced and never changed in place.
type Result struct {
	OK         bool
	Errors     int64
	Stopped    bool
	ExitStatus int
	EntryNr    int64
	Lines      Lines
	Retrieved  int64 // files fetched
	Rows       []*row.Batch
	Files      []File
	LogText    string // the end of what the entry logged
}

// Plus is r with the counts, files and rows of another result added. The outcome stays r's.
func (r Result) Plus(o Result) Result {
	r.Errors, r.Retrieved, r.Lines = r.Errors+o.Errors, r.Retrieved+o.Retrieved, r.Lines.Plus(o.Lines)
	r.Rows = slices.Concat(r.Rows, o.Rows)
	return r.WithFiles(o.Files...)
}

// Lines counts rows by what was done with them.
type Lines struct {
	Input, Output int64 // from and to files, tables and the network
	Read, Written int64 // from and to other steps
	Updated       int64
	Deleted       int64
	Rejected      int64
}

// Plus is the sum of both counts.
func (l Lines) Plus(o Lines) Lines {
	return Lines{
		Input: l.Input + o.Input, Output: l.Output + o.Output, Read: l.Read + o.Read, Written: l.Written + o.Written,
		Updated: l.Updated + o.Updated, Deleted: l.Deleted + o.Deleted, Rejected: l.Rejected + o.Rejected,
	}
}

// FileKind sorts result files, for instance to choose a mail's attachments. It holds Kettle's code.
type FileKind string

const (
	GeneralFile   FileKind = "GENERAL"
	LogFile       FileKind = "LOG"
	ErrorLineFile FileKind = "ERRORLINE"
	ErrorFile     FileKind = "ERROR"
	WarningFile   FileKind = "WARNING"
)

// File is a file that a run read or wrote.
type File struct {
	Kind    FileKind
	Name    string // as vfs resolves it, so that one file has one name
	Parent  string // the job or transformation that added it
	Origin  string // the entry or step that added it
	Comment string
	Time    time.Time
}

// WithFiles is r with more files. A file that is listed already keeps its place and takes the new details.
func (r Result) WithFiles(files ...File) Result {
	places := make(map[string]int, len(r.Files)+len(files))
	merged := make([]File, 0, len(r.Files)+len(files))
	for _, file := range slices.Concat(r.Files, files) {
		if at, listed := places[file.Name]; listed {
			merged[at] = file
			continue
		}
		places[file.Name] = len(merged)
		merged = append(merged, file)
	}
	r.Files = merged
	return r
}
