// Package workspace keeps what the designer remembers between sittings: its preferences and tabs, unsaved work, and past runs.
// Everything in it waits for the disk.
package workspace

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"spoon/engine/vars"
	"spoon/graph"
	"spoon/ui/language"
	"spoon/ui/theme"
)

// Folder is where all of it is kept, beside the user's kettle.properties.
func Folder() string { return filepath.Join(vars.Home(), "spoon") }

// State is the designer as the user left it.
type State struct {
	Theme         theme.Mode
	Language      language.Tag
	Width, Height float32
	Sidebar       float32 // its width
	Results       float32 // their height
	HideMinimap   bool
	SplitUnasked  bool                  // a step dropped on a hop splits it without a question
	RunUnasked    bool                  // F9 skips the run options
	ClickToggles  bool                  // a click on a hop enables or disables it
	Dialogs       map[string]DialogSize // by the type of step or entry; replaced, never changed
	Project       string
	Recent        []string
	Tabs          []string
	StoredTabs    []string // those of the repository that was last connected
	Current       string
	LeftRun       string // the id of the run that was last left to the cluster
}

// DialogSize is how the user has left a dialog.
type DialogSize struct {
	Size      fyne.Size
	Maximised bool
}

func statePath() string { return filepath.Join(Folder(), "state.json") }

// Load gives the saved state, or that of a first start.
func Load() (State, error) {
	state := State{Theme: theme.Light, Width: 1280, Height: 800, Sidebar: 250}
	err := read(statePath(), &state)
	return state, err
}

// Save stores the state.
func (s State) Save() error { return write(statePath(), s) }

// Remember puts a file first among the recent ones.
func (s *State) Remember(filename string) {
	const most = 12
	others := slices.DeleteFunc(slices.Clone(s.Recent), func(name string) bool { return name == filename })
	s.Recent = append([]string{filename}, others[:min(len(others), most-1)]...)
}

// read leaves into as it is when there is no file.
func read(path string, into any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// write makes folders that only the user can enter, since drafts and logs hold their data.
func write(path string, from any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return graph.WriteFile(path, data)
}
