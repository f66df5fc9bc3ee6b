package ui

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"fyne.io/fyne/v2/lang"

	"spoon/engine/host"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/language"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

const keepInterval = 2 * time.Second

// keeper sees to it that nothing is lost: every little while it stores the state and the unsaved work, and looks for files that have changed.
type keeper struct {
	disk    sync.Mutex // one round at a time writes
	drafts  *workspace.Drafts
	drafted map[string]progress // what each draft on disk holds, by its id; nil until those of last time are recovered
	stored  workspace.State
	failed  bool // the last round did, so the next writes all again
	settled bool // the user has had their say on all unsaved work
}

// progress tells the states of an editor's unsaved work apart.
type progress struct {
	revision int
	form     *forms.Form
	typed    int
}

// fileState is what an editor knows of its file.
type fileState struct {
	version workspace.Version // that was opened or saved
	seen    time.Time         // when the file had been changed, at the last look
	draftID string
	comment string // for the revision that is being saved
	saving  bool
	looking bool
	gone    bool   // the file is there no more
	warned  bool   // the banner says that it has gone or changed
	next    func() // a save that waits for this one
}

// recoverDrafts starts the keeping. The channel is closed once the unsaved work of designers that were killed has its tabs.
func (w *Window) recoverDrafts() <-chan struct{} {
	recovered, k := make(chan struct{}), &w.keeper
	k.disk.Lock()
	w.Background(func(context.Context) (func(), error) {
		defer k.disk.Unlock()
		drafts, left, err := workspace.OpenDrafts()
		k.drafts = drafts
		return func() {
			defer close(recovered)
			w.Fail(w.showDrafts(left))
			w.keep()
		}, err
	})
	return recovered
}

func (w *Window) showDrafts(left []workspace.Draft) (err error) {
	w.keeper.drafted = map[string]progress{}
	for _, draft := range left {
		doc, failure := graph.Parse(draft.Data, draft.Filename)
		if err = errors.Join(err, failure); failure != nil {
			continue
		}
		doc.MarkDirty()
		e := w.newEditor(doc)
		if w.tabs = append(w.tabs, e.tab); w.current.awaits == "" {
			w.Select(e.tab)
		}
		e.file.version, e.file.draftID, w.keeper.drafted[draft.ID] = draft.Based, draft.ID, progress{revision: e.revision}
		e.fileBanner.show(lang.L("These unsaved changes were recovered after Spoon ended unexpectedly."),
			widgets.NewButton(lang.L("Save"), func() { e.Save(nil) }), widgets.NewButton(lang.L("Dismiss"), e.fileBanner.hide))
	}
	w.Update()
	return err
}

func (w *Window) noteState() {
	w.state.Tabs, w.state.Current = nil, ""
	for _, tab := range w.tabs {
		name := tab.unread
		if tab.editor != nil {
			name = tab.editor.Doc.Filename()
		}
		if !filepath.IsAbs(name) && !isURL(name) {
			continue
		}
		if w.state.Tabs = append(w.state.Tabs, name); tab == w.current {
			w.state.Current = name
		}
	}
	if w.repository != nil {
		names := mapped(w.Editors(), func(e *Editor) string { return e.Doc.Filename() })
		w.state.StoredTabs = slices.DeleteFunc(names, func(name string) bool { _, stored := host.RepositoryPath(name); return !stored })
	}
	if size := w.Canvas().Size(); size.Width >= 400 && size.Height >= 300 {
		w.state.Width, w.state.Height = size.Width, size.Height
	}
}

// writes gathers what has changed since the last round, and gives the function that stores it.
func (w *Window) writes() func() error {
	k := &w.keeper
	var writes []func() error
	if k.failed || !reflect.DeepEqual(w.state, k.stored) {
		k.stored, writes = w.state, append(writes, w.state.Save)
	}
	gone := maps.Clone(k.drafted)
	for _, e := range w.Editors() {
		now, work := progress{revision: e.revision}, func() *graph.Document { return e.Doc }
		if f := e.form; f != nil && !f.Closed() && f.Edited() {
			now.form, now.typed, work = f, f.Changes(), f.Unconfirmed
		} else if !e.unsaved() {
			continue
		}
		last, had := k.drafted[e.file.draftID]
		if delete(gone, e.file.draftID); had && last == now && !k.failed {
			continue
		}
		if data, err := work().Bytes(); err == nil {
			draft := workspace.Draft{ID: e.file.draftID, Filename: e.Doc.Filename(), Based: e.file.version, Data: data}
			k.drafted[draft.ID], writes = now, append(writes, func() error { return k.drafts.Keep(draft) })
		}
	}
	for id := range gone {
		delete(k.drafted, id)
		writes = append(writes, func() error { return k.drafts.Drop(id) })
	}
	return func() (err error) {
		for _, write := range writes {
			err = errors.Join(err, write())
		}
		return err
	}
}

func (w *Window) keep() {
	w.noteState()
	write := w.writes()
	for _, e := range w.Editors() {
		e.watchFile()
	}
	w.keeper.disk.Lock()
	w.Background(func(context.Context) (func(), error) {
		failure := write()
		w.keeper.disk.Unlock()
		system, _ := systemVariables() // a run reports a faulty kettle.properties
		return func() {
			if w.keeper.failed = failure != nil; failure != nil {
				w.Notify(lang.L("Autosave failed:") + " " + language.Error(failure))
			}
			w.setSystem(system)
			time.AfterFunc(keepInterval, func() { w.do(w.keep) })
		}, nil
	})
}

func (w *Window) setSystem(system map[string]string) {
	if system != nil && !maps.Equal(system, w.system) {
		if w.system = system; w.Editor() != nil {
			w.Editor().check()
		}
	}
}

// Shutdown stops the runs and waits for them and for saves. Work that the user was not asked about, as after a signal, is left to be recovered, and runs on a cluster go on.
func (w *Window) Shutdown() error {
	k := &w.keeper
	if !k.settled {
		w.leaveClusterRuns()
	}
	w.cancel()
	k.disk.Lock()
	defer k.disk.Unlock()
	if k.drafted == nil {
		return k.drafts.Abandon()
	}
	err := w.writes()()
	if k.settled || len(k.drafted) == 0 {
		err = errors.Join(err, k.drafts.Discard())
	} else {
		err = errors.Join(err, k.drafts.Abandon())
	}
	ended := make(chan struct{})
	go func() { w.working.Wait(); close(ended) }()
	select {
	case <-ended:
	case <-time.After(10 * time.Second):
	}
	return err
}
