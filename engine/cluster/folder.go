package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"spoon/engine/vfs"
)

// Folder is the shared folder, or one inside it. Each of its files is written whole or not at all.
type Folder struct{ vfs.File }

// The files and folders of a run that its submitter uses.
const (
	SubmissionFile = "submission"
	ControlFile    = "control"
	EndingFile     = "ending"
	EventsFolder   = "events"
)

// Sub is a folder inside f.
func (f Folder) Sub(name string) Folder { return Folder{f.Join(name)} }

// Runs holds a folder for each run.
func (f Folder) Runs() Folder { return f.Sub("runs") }

// Run is the folder of the run with an id.
func (f Folder) Run(id string) Folder { return f.Runs().Sub(plain(id)) }

// Schedule holds what a schedule submits.
func (f Folder) Schedule(id string) Folder { return f.Sub("schedules").Sub(plain(id)) }

// Checkpoints holds where failed jobs go on from, by Request.Key.
func (f Folder) Checkpoints() Folder { return f.Sub("resume") }

// plain makes a name that every file system takes.
func plain(name string) string { return regexp.MustCompile(`[^\w-]+`).ReplaceAllString(name, "_") }

// Prepare makes the shared folder's own folders, closed to all but the owner and group: documents may hold passwords.
func (f Folder) Prepare() error {
	for _, name := range []string{"runs", "schedules", "resume"} {
		if path, local := f.Join(name).Local(); local {
			if err := os.MkdirAll(path, 0o770); err != nil {
				return fmt.Errorf("the cluster's shared folder: %w", err)
			}
		}
	}
	return nil
}

// Write makes a file, and the folders above it.
func (f Folder) Write(name string, data []byte) error {
	file := f.Join(name)
	if err := file.WriteAll(data); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := file.Parent().MkdirAll(); err != nil {
		return err
	}
	return file.WriteAll(data)
}

// Put writes a value as JSON.
func (f Folder) Put(name string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return f.Write(name, data)
}

// Get reads what Put wrote.
func (f Folder) Get(name string, v any) error {
	data, err := f.Join(name).ReadAll()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s is damaged: %w", f.Join(name), err)
	}
	return nil
}

// Find is Get for a file that may be missing.
func (f Folder) Find(name string, v any) (found bool, err error) {
	if err = f.Get(name, v); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Names lists the folder in order, leaving out the files that are still being written. A missing folder is empty.
func (f Folder) Names() (names []string, err error) {
	entries, err := f.List()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if "."+entry.Ext() != vfs.PartialSuffix {
			names = append(names, entry.Base())
		}
	}
	slices.Sort(names)
	return names, err
}
