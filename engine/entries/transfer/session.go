// Package transfer holds the job entries that get, put and delete files on servers, and Ping.
package transfer

import (
	"context"

	"spoon/engine/entry"
	"spoon/engine/fileserver"
	"spoon/engine/host"
	"spoon/engine/spec"
)

const category = "File transfer"

type connector interface {
	Connect(context.Context, *host.Scope) (*fileserver.Server, error)
}

// enter logs in and goes to a folder.
func enter(c *entry.Context, login connector, folder string, create bool) (*fileserver.Server, error) {
	server, err := login.Connect(c.Ctx, c.Scope)
	if err != nil {
		return nil, err
	}
	if err := server.Enter(folder, create); err != nil {
		_ = server.Close()
		return nil, err
	}
	return server, nil
}

// picker tells which names an entry works on.
type picker func(name string) (bool, error)

// pickBy picks by a wildcard or, with fromRows, the names in the first field of the result rows.
// It gives nil when there are no such names, and so nothing to connect for.
func pickBy(c *entry.Context, wildcard string, fromRows bool) (picker, error) {
	if !fromRows {
		w, err := entry.NewWildcard(wildcard, "")
		return w.Matches, err
	}
	names, err := namesInRows(c)
	if len(names) == 0 {
		return nil, err
	}
	listed := map[string]bool{}
	for _, name := range names {
		listed[name] = true
	}
	return func(name string) (bool, error) { return listed[name], nil }, err
}

func namesInRows(c *entry.Context) ([]string, error) {
	return entry.Listed(c, nil, true, 1, func(fields []string) string { return fields[0] })
}

// success is when an entry that works on many files succeeds. The zero success allows no failure.
type success struct {
	condition string
	limit     spec.Number
}

// eachFile does something with the picked files of the server's folder. do reports whether it handled the file.
func (s success) eachFile(c *entry.Context, server *fileserver.Server, pick picker, do func(name string) (bool, error)) (bool, error) {
	names, err := server.Files()
	if err != nil {
		return false, err
	}
	if s.condition != entry.WhenAtLeast && s.condition != entry.IfErrorsLess {
		s.condition = entry.IfNoErrors
	}
	tally := c.NewTally(s.condition, s.limit)
	for _, name := range names {
		handled, err := pick(name)
		if handled {
			if tally.Over() {
				break
			}
			handled, err = do(name)
		}
		if handled || err != nil {
			tally.Count(err)
		}
	}
	c.Result.Retrieved = tally.Good
	return tally.Outcome()
}
