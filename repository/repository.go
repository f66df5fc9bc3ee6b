// Package repository is where documents live: a plain folder, a Kettle file repository or an SQLite repository.
//
// A path starts at the repository's top, and a document's ends in .ktr or .kjb: /etl/load.ktr.
// An error about a missing one matches fs.ErrNotExist. A Repository is safe for concurrent use.
package repository

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/beevik/etree"

	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph"
	"spoon/graph/lossless"
)

// The reasons to refuse a request.
var (
	ErrLogin     = errors.New("the user name or password is wrong")
	ErrReadOnly  = errors.New("the repository is read-only for you")
	ErrNotAdmin  = errors.New("only an administrator can manage users")
	ErrNoHistory = errors.New("only an SQLite repository keeps users, revisions and runs")
)

// store is what differs between the kinds of repository. Its paths are clean.
type store interface {
	list(folder string) ([]Entry, error)
	read(path string) ([]byte, error)
	// write calls allow with what it is about to replace, if anything, and makes the folders that are missing.
	write(path string, data []byte, comment string, allow func(stored []byte, latest Entry) error) error
	makeFolder(path string) error
	move(from, to string) error
	remove(path string) error
	connections() ([]*etree.Element, error)
	// setConnection deletes the connection when data is nil.
	setConnection(name string, data []byte) error
	close() error
}

// Repository is an open repository of any kind.
type Repository struct {
	definition Definition
	user       User
	store      store
	database   *sqliteStore // nil unless that is the store
}

// Entry is a folder or a document.
type Entry struct {
	Path     string
	Folder   bool
	Kind     graph.Kind
	Modified time.Time
	User     string // who saved it last, where that is kept
	Revision int    // 0 where none are kept
}

// Name is the last part of the path, without a document's extension.
func (e Entry) Name() string {
	if e.Folder {
		return path.Base(e.Path)
	}
	return strings.TrimSuffix(path.Base(e.Path), path.Ext(e.Path))
}

// Connect opens the repository that Find gives for name.
func Connect(name, user, password string) (*Repository, error) {
	d, err := Find(name)
	if err != nil {
		return nil, err
	}
	return d.Connect(user, password)
}

// Connect opens the repository. Only an SQLite repository asks for a user and password.
func (d Definition) Connect(user, password string) (*Repository, error) {
	if !d.Supported() {
		return nil, fmt.Errorf("the repository %q is a %s, which is not supported: export it from Kettle, and import the export", d.Name, d.Type)
	}
	r := &Repository{definition: d, user: User{Role: Editor}}
	place, err := d.place()
	if err == nil && d.Type == SQLite {
		r.database, r.user, err = openSQLite(place, user, password)
		r.store = r.database
	} else if err == nil {
		r.store, err = openFiles(place, d.HidesHidden)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the repository %q: %w", d.Name, err)
	}
	return r, nil
}

func (d Definition) place() (vfs.File, error) {
	space, err := vars.System()
	if err != nil {
		return vfs.File{}, err
	}
	return vfs.Resolve(space, space.Expand(d.Location))
}

func (r *Repository) Close() error           { return r.store.close() }
func (r *Repository) Definition() Definition { return r.definition }

// User is who is connected. It has no name in a repository of files.
func (r *Repository) User() User { return r.user }

// Connected names the repository and its user.
func (r *Repository) Connected() (name, user string) { return r.definition.Name, r.user.Name }

// KeepsHistory reports whether the repository has users, revisions and runs.
func (r *Repository) KeepsHistory() bool { return r.database != nil }

// ReadOnly reports whether changes are refused.
func (r *Repository) ReadOnly() bool { return r.definition.ReadOnly || r.user.Role == Reader }

// List gives what a folder holds: folders first, then by name.
func (r *Repository) List(folder string) ([]Entry, error) {
	entries, err := r.store.list(Clean(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, r.missing(Clean(folder))
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		if a.Folder != b.Folder {
			if a.Folder {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(strings.ToLower(a.Path), strings.ToLower(b.Path)), cmp.Compare(a.Path, b.Path))
	})
	return entries, err
}

// Tree gives everything below a folder, each folder before what it holds.
func (r *Repository) Tree(folder string) (all []Entry, err error) {
	entries, err := r.List(folder)
	for _, e := range entries {
		if all = append(all, e); e.Folder {
			below, err := r.Tree(e.Path)
			if err != nil {
				return nil, err
			}
			all = append(all, below...)
		}
	}
	return all, err
}

// Folders gives the paths of the folders in a folder.
func (r *Repository) Folders(folder string) (paths []string, err error) {
	entries, err := r.List(folder)
	for _, e := range entries {
		if e.Folder {
			paths = append(paths, e.Path)
		}
	}
	return paths, err
}

// MakeFolder makes a folder and those above it, unless they exist.
func (r *Repository) MakeFolder(folder string) error {
	if err := cmp.Or(r.writable(), checkFolder(Clean(folder))); err != nil {
		return err
	}
	return r.store.makeFolder(Clean(folder))
}

// Move renames or moves a document or folder, with its revisions. It replaces nothing.
func (r *Repository) Move(from, to string) error {
	from, to = Clean(from), Clean(to)
	kind, isDocument := KindOf(from)
	check := checkFolder(to)
	if isDocument {
		check = checkDocument(to, kind)
	}
	switch err := cmp.Or(r.writable(), check); {
	case err != nil || from == to:
		return err
	case from == "/" || strings.HasPrefix(strings.ToLower(to), strings.ToLower(from)+"/"):
		return fmt.Errorf("%s cannot be moved into itself", from)
	}
	return r.explain(from, r.store.move(from, to))
}

// Delete removes a document or an empty folder. An SQLite repository keeps the document's revisions.
func (r *Repository) Delete(item string) error {
	if err := r.writable(); err != nil {
		return err
	}
	if item = Clean(item); item == "/" {
		return errors.New("the top folder cannot be deleted")
	}
	if _, isDocument := KindOf(item); !isDocument {
		if _, err := r.List(item); err != nil {
			return err
		}
	}
	return r.explain(item, r.store.remove(item))
}

// Connections gives the shared <connection> elements, which replace documents' own of the same name.
func (r *Repository) Connections() ([]*etree.Element, error) { return r.store.connections() }

// SaveConnection adds a shared connection, in place of one with the same name.
func (r *Repository) SaveConnection(connection *etree.Element) error {
	name := spec.TextAt(connection, "name")
	data, err := lossless.Format(connection)
	if err := cmp.Or(r.writable(), err); err != nil {
		return err
	} else if name == "" {
		return errors.New("a connection needs a name")
	}
	return r.store.setConnection(name, data)
}

func (r *Repository) DeleteConnection(name string) error {
	if err := r.writable(); err != nil {
		return err
	}
	return r.explain("connection "+name, r.store.setConnection(name, nil))
}

func (r *Repository) writable() error {
	if r.ReadOnly() {
		return ErrReadOnly
	}
	return nil
}

type missingError struct{ repository, what string }

func (e *missingError) Error() string {
	return fmt.Sprintf("the repository %q has no %s", e.repository, e.what)
}

func (e *missingError) Unwrap() error { return fs.ErrNotExist }

func (r *Repository) missing(what string) error { return &missingError{r.definition.Name, what} }

// explain words a store's error for something missing.
func (r *Repository) explain(what string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return r.missing(what)
	}
	return err
}
