package repository

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"spoon/engine/execution"
	"spoon/engine/result"
	"spoon/graph"
)

// Revision is one save of a document.
type Revision struct {
	Number  int
	Saved   time.Time
	User    string
	Comment string
}

// item finds a document that has a history, deleted or not.
func (r *Repository) item(p string) (int64, error) {
	if r.database == nil {
		return 0, ErrNoHistory
	}
	it, err := lookUp(r.database.db, Clean(p))
	return it.id, r.explain(Clean(p), err)
}

// Revisions lists a document's saves, newest first, also when it is deleted.
func (r *Repository) Revisions(p string) ([]Revision, error) {
	id, err := r.item(p)
	if err != nil {
		return nil, err
	}
	return collect(r.database.db, func(v *Revision) []any { return []any{&v.Number, &v.Saved, &v.User, &v.Comment} },
		"SELECT number, saved, user, comment FROM revisions WHERE item = ? ORDER BY number DESC", id)
}

func (r *Repository) revision(p string, number int) (data []byte, err error) {
	id, err := r.item(p)
	if err != nil {
		return nil, err
	}
	err = r.database.db.QueryRow("SELECT xml FROM revisions WHERE item = ? AND number = ?", id, number).Scan(&data)
	return data, r.explain(fmt.Sprintf("revision %d of %s", number, Clean(p)), noRowsIsMissing(err))
}

// OpenRevision reads a document as it once was saved.
func (r *Repository) OpenRevision(p string, number int) (*graph.Document, error) {
	data, err := r.revision(p, number)
	if err != nil {
		return nil, err
	}
	return r.parse(Clean(p), data)
}

// Restore saves an old revision as the newest, and brings a deleted document back.
func (r *Repository) Restore(p string, number int) error {
	data, err := r.revision(p, number)
	if err == nil {
		_, err = r.Save(p, data, Change{Comment: fmt.Sprintf("Restored revision %d", number), Overwrite: true})
	}
	return err
}

// Deleted lists the deleted documents.
func (r *Repository) Deleted() ([]Entry, error) {
	if r.database == nil {
		return nil, ErrNoHistory
	}
	return entries(r.database.db, "(SELECT path FROM paths WHERE paths.id = items.id)", "deleted AND number > 0")
}

// Run is one run of a document. It holds no parameter, variable or log line, since those may be secret.
type Run struct {
	Path           string
	User, Machine  string
	Started, Ended time.Time // Ended is zero for a run that goes on, or was killed
	Status         execution.Status
	Errors         int64
}

// Runs lists the latest runs, newest first, of a document or of all those below a folder.
func (r *Repository) Runs(p string, most int) ([]Run, error) {
	id, err := r.item(p)
	if err != nil {
		return nil, err
	}
	return collect(r.database.db, func(run *Run) []any {
		return []any{&run.Path, &run.User, &run.Machine, &run.Started, optionalTime{&run.Ended}, &run.Status, &run.Errors}
	}, `WITH RECURSIVE picked (id) AS (SELECT ? UNION ALL SELECT items.id FROM items JOIN picked ON parent = picked.id)
		SELECT path, user, machine, started, ended, status, errors FROM runs JOIN paths ON paths.id = item
		WHERE item IN picked ORDER BY runs.id DESC LIMIT ?`, id, most)
}

// BeginRun notes that a document has started to run. It gives nil where no history is kept of it.
func (r *Repository) BeginRun(doc *graph.Document) (end func(result.Result) error, err error) {
	p, ok := r.Path(doc.Filename())
	if !ok || r.database == nil || r.definition.ReadOnly {
		return nil, nil
	}
	item, err := r.item(p)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	machine, _ := os.Hostname()
	inserted, err := r.database.db.Exec("INSERT INTO runs (item, user, machine, started, status) VALUES (?, ?, ?, ?, ?)",
		item, r.user.Name, machine, time.Now().UTC(), execution.Running)
	if err != nil {
		return nil, err
	}
	id, err := inserted.LastInsertId()
	return func(outcome result.Result) error {
		return exec(r.database.db, "UPDATE runs SET ended = ?, status = ?, errors = ? WHERE id = ?",
			time.Now().UTC(), execution.StatusOf(outcome), outcome.Errors, id)
	}, err
}
