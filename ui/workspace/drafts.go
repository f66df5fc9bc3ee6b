package workspace

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Draft is a document with unsaved changes.
type Draft struct {
	ID       string
	Filename string // blank for one that was never saved
	Based    Version
	Data     []byte
}

// Drafts is the unsaved work of one running designer. A lock, which ends with the process, keeps other designers away from it.
type Drafts struct {
	folder string
	lock   *flock.Flock
}

func draftsFolder() string { return filepath.Join(Folder(), "drafts") }

// NewID makes an id for a draft.
func NewID() string { return rand.Text() }

// OpenDrafts starts keeping drafts, and takes over those of designers that ended without closing theirs.
func OpenDrafts() (*Drafts, []Draft, error) {
	d := draftsIn(filepath.Join(draftsFolder(), NewID()))
	if err := os.MkdirAll(draftsFolder(), 0o700); err != nil {
		return d, nil, err
	}
	// The lock comes first, so that no other designer finds the folder without an owner.
	if err := errors.Join(d.lock.Lock(), os.Mkdir(d.folder, 0o700)); err != nil {
		return d, nil, err
	}
	folders, err := os.ReadDir(draftsFolder())
	for _, folder := range folders {
		if other := filepath.Join(draftsFolder(), folder.Name()); folder.IsDir() && other != d.folder {
			err = errors.Join(err, d.adopt(draftsIn(other)))
		}
	}
	var left []Draft
	files, _ := os.ReadDir(d.folder)
	for _, file := range files {
		var draft Draft
		if failure := read(filepath.Join(d.folder, file.Name()), &draft); failure != nil {
			err = errors.Join(err, failure)
		} else {
			left = append(left, draft)
		}
	}
	return d, left, err
}

func draftsIn(folder string) *Drafts { return &Drafts{folder, flock.New(folder + ".lock")} }

func (d *Drafts) adopt(other *Drafts) error {
	if orphaned, err := other.lock.TryLock(); !orphaned {
		return err
	}
	files, err := os.ReadDir(other.folder)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".json" {
			err = errors.Join(err, os.Rename(filepath.Join(other.folder, file.Name()), filepath.Join(d.folder, file.Name())))
		}
	}
	if err != nil {
		return errors.Join(err, other.lock.Unlock())
	}
	return other.Discard()
}

// Keep stores a draft, in place of the one with its id.
func (d *Drafts) Keep(draft Draft) error { return write(d.path(draft.ID), draft) }

// Drop forgets a draft.
func (d *Drafts) Drop(id string) error {
	if err := os.Remove(d.path(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Discard forgets all the drafts, and ends the keeping.
func (d *Drafts) Discard() error {
	return errors.Join(os.RemoveAll(d.folder), d.lock.Unlock(), os.Remove(d.lock.Path()))
}

// Abandon leaves the drafts to the next designer.
func (d *Drafts) Abandon() error { return d.lock.Unlock() }

func (d *Drafts) path(id string) string { return filepath.Join(d.folder, id+".json") }
