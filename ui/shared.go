package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

func init() {
	viewSections = append(viewSections, (*Editor).partitionSection, (*Editor).sharedSection)
	commandTables = append(commandTables, func(w *Window) []Command {
		return []Command{{Label: lang.L("Share"), On: OnStep, Group: 30,
			Enabled: w.when((*Editor).isTrans, (*Editor).hasNode, func(e *Editor) bool { return !e.isShared(graph.StepTag, e.Node().Name()) }),
			Run:     w.editing(func(e *Editor) { e.share(e.Node().Element()) })}}
	})
}

func (e *Editor) sharedOne(tag, name string) (sharing.Stored, bool) {
	if at := slices.IndexFunc(e.shared, func(s sharing.Stored) bool { return s.Is(tag, name) }); at >= 0 {
		return e.shared[at], true
	}
	return sharing.Stored{}, false
}

func (e *Editor) isShared(tag, name string) bool {
	_, is := e.sharedOne(tag, name)
	return is
}

// sharedFinder gives the function that reads the shared steps and schemas off the UI goroutine, which gives the one that follows them.
func (e *Editor) sharedFinder() func(*host.Scope) func() {
	revision, saved := e.revision, e.Window.sharedSaved
	return func(scope *host.Scope) func() {
		<-saved
		found, _ := sharing.Steps(scope) // sharing and running report a faulty shared.xml
		return func() {
			if revision == e.revision && saved == e.Window.sharedSaved && len(e.shared)+len(found) > 0 {
				e.followShared(found)
			}
		}
	}
}

// followShared brings the document's copies up to date. An edit that could not be saved back stays, until the shared one changes.
func (e *Editor) followShared(found []sharing.Stored) {
	var lagging []*etree.Element
	var names []string
	for _, stored := range found {
		last, known := e.sharedOne(stored.Element.Tag, stored.Name())
		known = known && e.sharedCopies[last.Element] != "" && graph.SharedPart(last.Element) == graph.SharedPart(stored.Element)
		if !known && e.Doc.Lags(stored.Element) {
			lagging, names = append(lagging, stored.Element), append(names, stored.Name())
		}
	}
	e.shared, e.sharedCopies = found, nil
	if len(lagging) > 0 {
		e.Doc.Follow(lagging)
		e.Window.Notify(lang.L("Taken from {{.File}}: {{.Name}}", map[string]string{"File": found[0].File.String(), "Name": strings.Join(names, ", ")}))
	}
	e.sharedCopies = map[*etree.Element]string{}
	for _, stored := range found {
		if own := e.Doc.CopyOf(stored.Element); own != nil {
			e.sharedCopies[stored.Element] = graph.SharedPart(own)
		}
	}
	e.reserveShared()
	e.Window.sidebar.update()
}

func (e *Editor) reserveShared() {
	steps := slices.DeleteFunc(slices.Clone(e.shared), func(s sharing.Stored) bool { return s.Element.Tag != graph.StepTag })
	e.Doc.Reserve(mapped(steps, sharing.Stored.Name))
}

// saveSharedEdits writes at once what an edit, or its undo, has changed in a shared step or schema, since runs read it from there.
func (e *Editor) saveSharedEdits() {
	for shared, last := range e.sharedCopies {
		if own := e.Doc.CopyOf(shared); own != nil && graph.SharedPart(own) != last {
			e.sharedCopies[shared] = graph.SharedPart(own)
			e.writeShared(own.Tag, spec.TextAt(own, "name"), own.Copy())
		}
	}
}

func (e *Editor) share(el *etree.Element) {
	name := spec.TextAt(el, "name")
	widgets.Ask(e.Window.Canvas(), lang.L("Share"), lang.L("Share {{.Name}}? It then takes the place of any other of that name, in all your transformations.", named(name)),
		widgets.Answer{Label: lang.L("Share"), Action: func() { e.writeShared(el.Tag, name, el.Copy()) }})
}

// writeShared takes one out when el is nil. The writes are made in their order, and outlast the editor.
func (e *Editor) writeShared(tag, name string, el *etree.Element) {
	w, scope := e.Window, e.scopeOf(e.Doc.Clone())
	before, saved := w.sharedSaved, make(chan struct{})
	w.sharedSaved = saved
	w.working.Add(1)
	w.Background(func(context.Context) (func(), error) {
		defer w.working.Done()
		defer close(saved)
		<-before
		file, err := sharing.File(scope)
		if err == nil {
			err = sharing.Write(file, tag, name, el)
		}
		if err != nil {
			return nil, fmt.Errorf("%s\n%w", lang.L("The change to {{.Name}} is not in the shared objects file, which is what runs use.", named(name)), err)
		}
		return func() { w.surroundingsChanged(); w.Notify(lang.L("Saved {{.Name}}", named(file.String()))) }, nil
	})
}

func (e *Editor) sharedSection() *widgets.Item {
	if e.isJob() || len(e.shared) == 0 {
		return nil
	}
	return &widgets.Item{Label: lang.L("Shared"), Open: true, Children: mapped(e.shared, func(stored sharing.Stored) *widgets.Item {
		add := func() {
			if e.Window.Fail(e.addShared(stored)); stored.Element.Tag == graph.StepTag {
				e.reveal(e.Doc.Node(stored.Name()))
			}
		}
		remove := widgets.Answer{Label: lang.L("Delete"), Action: func() { e.writeShared(stored.Element.Tag, stored.Name(), nil) }}
		item := &widgets.Item{Label: stored.Name(), Icon: theme.Icon("utility/columns"), Activate: add, Menu: func() []*fyne.MenuItem {
			return []*fyne.MenuItem{fyne.NewMenuItem(lang.L("Add"), add), fyne.NewMenuItem(remove.Label, func() {
				widgets.Ask(e.Window.Canvas(), remove.Label, lang.L("Delete the shared {{.Name}}? Documents keep their copies.", named(stored.Name())), remove)
			})}
		}}
		if stored.Element.Tag == graph.StepTag {
			item.Icon = iconOf(graph.Transformation)
		}
		return item
	})}
}

// addShared puts a shared step on the canvas, or gives the transformation a shared schema.
func (e *Editor) addShared(stored sharing.Stored) error {
	at := e.place()
	if current, ok := e.sharedOne(stored.Element.Tag, stored.Name()); ok {
		stored = current
	}
	return e.Doc.Edit("Add", func() error {
		had := e.Doc.CopyOf(stored.Element) != nil
		if !had {
			e.Doc.TakeShared(stored.Element)
			e.sharedCopies[stored.Element] = graph.SharedPart(stored.Element)
		}
		if node := e.Doc.Node(stored.Name()); stored.Element.Tag == graph.StepTag && (!had || !node.Drawn()) {
			node.SetDrawn(true)
			e.Doc.Place(map[*graph.Node]graph.Point{node: at})
		}
		return nil
	})
}
