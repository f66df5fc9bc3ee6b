package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"spoon/engine/encr"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph"
	"spoon/repository"
)

// documentFlags names the flags that choose and list documents of a kind in a repository.
func documentFlags(kind graph.Kind) (choose, list string) {
	if kind == graph.Job {
		return "job", "listjobs"
	}
	return "trans", "listtrans"
}

func repositoryFlags(kind graph.Kind) []flag {
	choose, list := documentFlags(kind)
	return []flag{
		{"rep", valued, "the repository: its name, or the path of a folder or SQLite file"},
		{"user", valued, "the repository's user"},
		{"pass", valued, "the user's password; KETTLE_PASSWORD keeps it off the command line"},
		{"dir", valued, "the folder in the repository"},
		{choose, valued, "the " + kind.String() + " to run from that folder"},
		{list, switched, "lists the " + kind.String() + "s in that folder"},
		{"listdir", switched, "lists the folders in that folder"},
		{"exprep", valued, "exports that folder to this XML file"},
		{"listrep", switched, "lists the repositories"},
		{"norep", switched, "connects to no repository"},
		{"trustuser", valued, ""},
	}
}

// connect opens the repository that the flags or Kettle's variables name, if any.
func (c *command) connect() error {
	space, err := vars.System()
	if err != nil {
		return err
	}
	setting := func(flag, variable string) string {
		return cmp.Or(c.text(flag), os.Getenv(variable), space.Get(variable))
	}
	name := setting("rep", "KETTLE_REPOSITORY")
	if name == "" || c.on("norep") {
		return nil
	}
	password, err := encr.For(space).Reveal(setting("pass", "KETTLE_PASSWORD"))
	if err != nil {
		return err
	}
	if c.repository, err = repository.Connect(name, setting("user", "KETTLE_USER"), password); err == nil {
		c.config.Repository = c.repository
	}
	return err
}

func (c *command) listRepositories() error {
	all, err := repository.Definitions()
	fmt.Fprintln(c.console.stdout, "List of repositories:")
	for i, d := range all {
		fmt.Fprintf(c.console.stdout, "#%d : %s [%s]\n", i+1, d.Name, d.Description)
	}
	return err
}

// browse lists or exports a folder, and is false when neither was asked for.
func (c *command) browse() (asked bool, err error) {
	_, list := documentFlags(c.kind)
	switch listing := c.on(list) || c.on("listdir"); {
	case !listing && c.text("exprep") == "":
		return false, nil
	case c.repository == nil:
		return true, errNoRepository
	case !listing:
		return true, c.exportRepository()
	}
	entries, err := c.repository.List(c.text("dir"))
	for _, e := range entries {
		if e.Folder && !c.on(list) || !e.Folder && e.Kind == c.kind && c.on(list) {
			fmt.Fprintln(c.console.stdout, e.Name())
		}
	}
	return true, err
}

func (c *command) exportRepository() error {
	space, err := vars.System()
	if err != nil {
		return err
	}
	file, err := vfs.Resolve(space, c.text("exprep"))
	if err != nil {
		return err
	}
	if err = c.repository.ExportTo(context.Background(), file, c.text("dir")); err == nil {
		c.log.Minimalf("Exported the repository to %s", file)
	}
	return err
}

// loadFromRepository gives nil when the file is to be run instead: as in Kettle, it stands in for a missing document.
func (c *command) loadFromRepository() (*graph.Document, error) {
	choose, _ := documentFlags(c.kind)
	if c.text(choose) == "" {
		return nil, nil
	}
	var doc *graph.Document
	err := errNoRepository
	if c.repository != nil {
		doc, _, err = c.repository.Open(repository.PathOf(c.text("dir"), c.text(choose), c.kind))
	}
	if c.text("file") != "" && (c.repository == nil || errors.Is(err, fs.ErrNotExist)) {
		c.log.Basicf("Running the file instead of the %s %s", c.kind, c.text(choose))
		return nil, nil
	}
	return doc, err
}

var errNoRepository = errors.New("name the repository with -rep=NAME")
