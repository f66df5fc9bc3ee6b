package repository

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"spoon/engine/host"
	"spoon/engine/vfs"
	"spoon/graph"
)

// Version identifies what was stored when a document was opened or saved. The zero Version is that of a new document.
type Version [sha256.Size]byte

// Change describes a save.
type Change struct {
	Comment   string
	Base      Version // what the document was made from
	Overwrite bool    // whatever is stored
}

// ConflictError refuses a save that would replace what its author has not seen.
type ConflictError struct {
	Stored Entry
	New    bool // the document was to be a new one
}

func (e *ConflictError) Error() string {
	saved := "saved on " + e.Stored.Modified.Local().Format(time.DateTime)
	if e.Stored.User != "" {
		saved += " by " + e.Stored.User
	}
	if e.New {
		return fmt.Sprintf("%s exists already, %s", e.Stored.Path, saved)
	}
	return fmt.Sprintf("%s has changed since you opened it: it was %s", e.Stored.Path, saved)
}

// Open reads the document at a path.
func (r *Repository) Open(p string) (*graph.Document, Version, error) {
	p = Clean(p)
	if _, ok := KindOf(p); !ok {
		return nil, Version{}, r.missing("document " + p)
	}
	data, err := r.store.read(p)
	if err != nil {
		return nil, Version{}, r.explain(p, err)
	}
	doc, err := r.parse(p, data)
	return doc, sha256.Sum256(data), err
}

// Load finds the document that a step or job entry refers to.
func (r *Repository) Load(ref host.Reference) (*graph.Document, error) {
	name := ref.Path()
	if strings.Contains(name, "://") || ref.Filename != "" && !strings.HasPrefix(name, "/") {
		return nil, r.missing("document by that file name")
	}
	doc, _, err := r.Open(PathOf("/", name, ref.Kind))
	return doc, err
}

// Save stores a document's bytes at a path, and makes the folders that are missing.
// It gives a *ConflictError when something else than change.Base is stored there.
func (r *Repository) Save(p string, data []byte, change Change) (Version, error) {
	p = Clean(p)
	doc, err := r.parse(p, data)
	if err != nil {
		return Version{}, err
	}
	data, err = doc.Bytes()
	if err := cmp.Or(r.writable(), err); err != nil {
		return Version{}, err
	}
	if err := checkDocument(p, doc.Kind()); err != nil {
		return Version{}, err
	}
	version := Version(sha256.Sum256(data))
	return version, r.store.write(p, data, change.Comment, func(stored []byte, latest Entry) error {
		if found := sha256.Sum256(stored); change.Overwrite || found == change.Base || found == version {
			return nil
		}
		return &ConflictError{Stored: latest, New: change.Base == Version{}}
	})
}

// parse gives the document the name and directory of its place, as Kettle's repositories do.
func (r *Repository) parse(p string, data []byte) (*graph.Document, error) {
	doc, err := graph.Parse(data, r.Filename(p))
	if err != nil || r.definition.Type == PlainFolder {
		return doc, err
	}
	if Place(doc, p); !doc.Dirty() {
		return doc, nil
	}
	if data, err = doc.Bytes(); err != nil {
		return nil, err
	}
	return graph.Parse(data, r.Filename(p))
}

// Place writes the name and directory of a path into a document.
func Place(doc *graph.Document, p string) {
	_ = doc.Edit("Name", func() error {
		doc.SetSetting("name", Entry{Path: p}.Name())
		doc.SetSetting("directory", path.Dir(p))
		return nil
	})
}

// Filename is the file name that the document at a path has. Only in a plain folder is it that of a file.
func (r *Repository) Filename(p string) string {
	if files, ok := r.store.(*fileStore); ok && r.definition.Type == PlainFolder {
		return files.file(Clean(p)).String()
	}
	return host.RepositoryFilename(r.definition.Name, Clean(p))
}

// Path is the reverse of Filename. It is false for a document from elsewhere.
func (r *Repository) Path(filename string) (p string, ok bool) {
	p, ok = host.RepositoryPath(filename)
	if files, inFiles := r.store.(*fileStore); inFiles && filepath.IsAbs(filename) {
		p, ok = vfs.Local(filename).Below(files.top)
	}
	return Clean(p), ok && r.Filename(p) == filename
}
