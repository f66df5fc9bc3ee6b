package host

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"spoon/engine/encr"
	"spoon/engine/logs"
	"spoon/engine/spill"
	"spoon/engine/value"
	"spoon/engine/vars"
	"spoon/graph"
)

// Scope is the surroundings of one document in a run or in the designer, or of one of its steps or entries.
type Scope struct {
	Doc       *graph.Document // nil at the root, above every document
	Vars      *vars.Space
	Values    *value.Env
	Log       *logs.Channel
	Host      Host
	Memory    *spill.Budget
	Servlet   io.Writer // the answer to the request that started the run; nil when there is none
	Arguments []string
	Given     map[string]string // the values that the document's parameters were given, defaults aside
	Started   time.Time         // when the document's run began, or the date that it replays
	Replays   bool
	Depth     int  // how many documents it is inside of, itself included
	Offline   bool // the document is only being looked at, so no file on a server may be read
	Previewed bool // the run is a preview, or inside one, so no log table hears of it

	Batch    Batch // the document's; a log table gives it its id and dates
	JobBatch Batch // that of the nearest job above the document
}

// Batch is the number of a run, and the span of dates that it is to handle.
type Batch struct {
	ID         int64
	Start, End time.Time

	Channel, RootChannel string // the ids of its log and of the outermost job's, where they are logged to a table
}

// Root is the scope that a run's first document is entered from.
func Root(space *vars.Space, log *logs.Channel, h Host) *Scope {
	return &Scope{Vars: space, Log: log, Host: h, Memory: spill.Process()}
}

// Enter makes the scope of doc inside s. Each parameter that doc declares becomes a variable
// with its value in parameters, or its default when that is blank.
func (s *Scope) Enter(doc *graph.Document, parameters map[string]string) *Scope {
	inner := *s
	inner.Doc, inner.Log, inner.Started, inner.Depth = doc, s.Log.For(doc.Name()), time.Now(), s.Depth+1
	if s.Doc != nil && s.Doc.Kind() == graph.Job {
		// The id is that of the outermost job that passes it all the way down.
		if inner.JobBatch = s.Batch; s.Doc.Setting("pass_batchid") != "Y" {
			inner.JobBatch.ID = 0
		} else if s.JobBatch.ID > 0 {
			inner.JobBatch.ID = s.JobBatch.ID
		}
	}
	inner.Batch = Batch{ID: -1, Start: time.Date(1900, 1, 1, 0, 0, 0, 0, time.Local), End: inner.Started}
	inner.Replays = false
	if doc.Kind() == graph.Job {
		inner.Vars = s.Vars.Child(vars.OwnedByJob)
		inner.setInternal("Internal.Job.")
	} else {
		inner.Vars = s.Vars.Child(vars.OwnedByTransformation)
		inner.setInternal("Internal.Transformation.")
	}
	inner.Given = map[string]string{}
	for _, declared := range doc.Parameters() {
		inner.Given[declared.Name] = parameters[declared.Name]
		inner.Vars.StartParameter(declared.Name, cmp.Or(parameters[declared.Name], declared.Default))
	}
	inner.Values = value.NewEnv(func(name string) string { return cmp.Or(inner.Vars.Get(name), os.Getenv(name)) })
	return &inner
}

// EnterPassing is Enter where parameters take the variables of their names: the listed ones, or all.
// A listed name that is not set becomes a blank variable.
func (s *Scope) EnterPassing(doc *graph.Document, listed []string, all bool) *Scope {
	given := map[string]string{}
	for _, name := range listed {
		given[name] = s.Vars.Get(name)
		s.Vars.Set(name, given[name])
	}
	if all {
		for _, declared := range doc.Parameters() {
			given[declared.Name] = s.Vars.Get(declared.Name)
		}
	}
	return s.Enter(doc, given)
}

// IsRemote reports a file name that may lead to a server.
func IsRemote(name string) bool {
	return strings.Contains(name, "://") && !strings.HasPrefix(name, "file:")
}

// deepestNesting ends a document that calls itself without end, and leaves room for one that recurses on purpose.
const deepestNesting = 100

// CheckDepth fails for a document that is nested too deep.
func (s *Scope) CheckDepth() error {
	if s.Depth > deepestNesting {
		return fmt.Errorf("%q is nested more than %d deep: does it call itself?", s.Doc.Name(), deepestNesting)
	}
	return nil
}

// ForNode makes the scope of a step copy or job entry, with its own variables and log subject.
func (s *Scope) ForNode(subject string) *Scope {
	inner := *s
	inner.Vars, inner.Log = s.Vars.Child(vars.OwnedByNode), s.Log.For(subject)
	return &inner
}

func (s *Scope) setInternal(prefix string) {
	folder, name := splitFilename(s.Doc.Filename())
	s.Vars.Set(prefix+"Name", s.Doc.Name())
	s.Vars.Set(prefix+"Filename.Name", name)
	s.Vars.Set(prefix+"Filename.Directory", folder)
	s.Vars.Set(prefix+"Repository.Directory", folder)
	if folder != "" {
		s.Vars.Set("Internal.Entry.Current.Directory", folder)
	}
}

// splitFilename gives the folder as a URL, or as a path in its repository, as Kettle's variables do.
func splitFilename(filename string) (folder, name string) {
	if filename == "" {
		return "", ""
	}
	if inside, ok := RepositoryPath(filename); ok {
		return path.Dir(inside), path.Base(inside)
	}
	url := filename
	if !strings.Contains(url, "://") {
		url = "file:///" + strings.ReplaceAll(strings.TrimPrefix(filepath.ToSlash(filename), "/"), "%", "%25")
	}
	return url[:strings.LastIndexByte(url, '/')], filepath.Base(filename)
}

// Reveal gives the password in an expanded setting, which may be "Encrypted ...", and keeps it out of the log.
func (s *Scope) Reveal(setting string) (string, error) {
	password, err := encr.For(s.Vars).Reveal(setting)
	s.Log.Hide(password)
	return password, err
}
