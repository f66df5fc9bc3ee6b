package entry

import (
	"context"
	"time"

	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

// Context is one run of a job entry. Its variables are a copy of the job's: Vars.SetIn reaches the job.
type Context struct {
	*host.Scope
	Ctx  context.Context // ends when the job is stopped
	Name string

	// Result starts as that of the entry before, and goes on to the next. Run's answer becomes its OK.
	Result result.Result

	// Resumed is how far the entry had come when its job failed, or nil. Advanced, when set, records that.
	Resumed  *Progress
	Advanced func(Progress)

	// Trail, when set, lists the latest entry runs of the job and the jobs around it.
	Trail func() []Visit
}

// Visit is one run of an entry.
type Visit struct {
	Job, Entry  string
	Depth       int // 0 in the outermost job
	Started     time.Time
	Running, OK bool
}

// Progress is how far an entry that works row by row has come.
type Progress struct {
	Rows   int // those that are done
	Result result.Result
}

// File resolves a file name.
func (c *Context) File(name string) (vfs.File, error) { return vfs.Resolve(c.Vars, name) }

// Folder resolves the name of a folder that must exist, or may be made.
func (c *Context) Folder(name string, create bool) (vfs.File, error) {
	folder, err := c.File(name)
	if err != nil {
		return folder, err
	}
	return folder, folder.EnsureFolder(create)
}

// AddFiles lists files in the result. It copies the list, so add many at once.
func (c *Context) AddFiles(kind result.FileKind, files ...vfs.File) {
	added := make([]result.File, len(files))
	for i, f := range files {
		added[i] = result.File{Kind: kind, Name: f.String(), Parent: c.Doc.Name(), Origin: c.Name, Time: time.Now()}
	}
	c.Result = c.Result.WithFiles(added...)
}

// Sleep waits, unless the job is stopped first.
func (c *Context) Sleep(d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-c.Ctx.Done():
		return c.Ctx.Err()
	}
}

// NumberOr reads a limit or a time. Like Kettle it takes the fallback for text that is no whole number, but says so.
func (c *Context) NumberOr(n spec.Number, fallback int64) int64 {
	parsed, err := n.Or(fallback)
	if err != nil {
		c.Log.Minimalf("%v, so %d is used", err, fallback)
		return fallback
	}
	return parsed
}

// FormatTime writes a time in the run's zone, by a Java date mask.
func (c *Context) FormatTime(t time.Time, mask string) (string, error) {
	meta := value.NewMeta("", value.Date)
	meta.Mask = mask
	formatter, err := c.Values.Formatter(meta)
	if err != nil {
		return "", err
	}
	return formatter.Format(value.OfDate(t)), nil
}
