// Package entrytest runs job entries in tests.
package entrytest

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/beevik/etree"

	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/vars"
	"spoon/graph"
)

// Job stands for a job that runs entries one after the other. The variable DIR names its folder, which starts empty.
type Job struct {
	*host.Scope
	Dir    string
	Result result.Result // of the last entry, and given to the next

	t   testing.TB
	mu  sync.Mutex
	log strings.Builder
}

// New makes a job with no result yet.
func New(t testing.TB) *Job {
	j := &Job{Dir: t.TempDir(), t: t}
	log := logs.New("test", logs.Detailed, func(l logs.Line) {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.log.WriteString(l.Message + "\n")
	})
	j.Scope = host.Root(vars.New(map[string]string{"DIR": j.Dir}), log, nil).Enter(graph.New(graph.Job, "test"), nil)
	return j
}

// Run runs an entry of the type with the settings in tags, such as "<filename>${DIR}/a</filename>".
func (j *Job) Run(id, tags string) result.Result {
	j.t.Helper()
	kind, ok := entry.Types.Lookup(id)
	if !ok {
		j.t.Fatalf("there is no entry type %s", id)
	}
	doc := etree.NewDocument()
	if err := doc.ReadFromString("<entry>" + tags + "</entry>"); err != nil {
		j.t.Fatal(err)
	}
	if !kind.KeepsErrors {
		j.Result.Errors = 0
	}
	c := &entry.Context{Scope: j.ForNode(id), Ctx: j.t.Context(), Name: id, Result: j.Result}
	entry.Execute(c, kind.Read(doc.Root()))
	j.Result = c.Result
	return c.Result
}

// Expect is Run for an entry whose outcome is known.
func (j *Job) Expect(ok bool, id, tags string) result.Result {
	j.t.Helper()
	r := j.Run(id, tags)
	if r.OK != ok || ok && r.Errors > 0 {
		j.t.Errorf("%s %s gave %v with %d errors, want %v\n%s", id, tags, r.OK, r.Errors, ok, j.Logged())
	}
	return r
}

// Logged is the messages so far, one a line.
func (j *Job) Logged() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.log.String()
}

// SetRows gives the next entry result rows of String fields.
func (j *Job) SetRows(names []string, rows ...[]string) {
	layout := row.NewLayout()
	for _, name := range names {
		layout = layout.Add(value.NewMeta(name, value.String))
	}
	builder := row.NewBuilder(layout)
	for _, texts := range rows {
		values := make([]value.Value, len(texts))
		for i, text := range texts {
			values[i] = value.OfString(text)
		}
		builder.Add(values...)
	}
	j.Result.Rows = []*row.Batch{builder.Batch()}
}

// Write makes files below Dir, by path and content.
func (j *Job) Write(files map[string]string) {
	j.t.Helper()
	for name, content := range files {
		path := filepath.Join(j.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			j.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			j.t.Fatal(err)
		}
	}
}

// Files is every file below Dir, by path and content.
func (j *Job) Files() map[string]string {
	j.t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(j.Dir, func(path string, found os.DirEntry, err error) error {
		if err != nil || !found.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		files[filepath.ToSlash(path[len(j.Dir)+1:])] = string(content)
		return err
	})
	if err != nil {
		j.t.Fatal(err)
	}
	return files
}
