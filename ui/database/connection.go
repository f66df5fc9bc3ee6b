// Package database holds the designer's dialogs for databases: connections, the explorer, the SQL editor,
// and what they add to the dialogs of steps. Whatever reads a file or asks a database does so off the UI goroutine.
package database

import (
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"
	"github.com/beevik/etree"

	"spoon/engine/analysis"
	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/repository"
	"spoon/ui/forms"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// Tools opens the dialogs for one document.
type Tools struct {
	Canvas     fyne.Canvas
	Scope      *host.Scope            // with the document that is being edited
	Repository *repository.Repository // nil unless one is connected
	// Background does work off the UI goroutine, then calls what that returned, and shows the error.
	Background func(work func(context.Context) (then func(), err error))
	// OnShared is called when a connection outside the document has changed.
	OnShared func()
}

// Snapshot is the scope with a copy of the document, for work off the UI goroutine.
func (t *Tools) Snapshot() *host.Scope {
	scope := *t.Scope
	scope.Doc = scope.Doc.Clone()
	return &scope
}

// OriginText says where a shared connection is kept. It is blank for a document's own.
func OriginText(stored sharing.Stored) string {
	switch stored.Origin {
	case sharing.InDocument:
		return ""
	case sharing.InLibrary:
		return lang.L("repository")
	}
	return stored.File.Base()
}

// Edit opens the dialog of a connection, or of a new one in the document when name is blank. done may be nil.
func (t *Tools) Edit(name string, done func(name string)) {
	if name == "" {
		t.Add(sharing.InDocument, database.NewConnection("").Element(), done)
		return
	}
	t.locate(name, func(stored sharing.Stored) { t.show(stored, stored.Name(), done) })
}

func (t *Tools) locate(name string, then func(sharing.Stored)) {
	scope := t.Snapshot()
	t.Background(func(context.Context) (func(), error) {
		stored, err := database.Locate(scope, name)
		if err != nil {
			return nil, err
		}
		return func() { then(stored) }, nil
	})
}

// Add opens the dialog of a new connection, in the document or the repository, that starts as a copy of model.
func (t *Tools) Add(origin sharing.Origin, model *etree.Element, done func(name string)) {
	el := model.Copy()
	spec.SetTextAt(el, "name", "")
	t.show(sharing.Stored{Element: el, Origin: origin}, "", done)
}

func (t *Tools) show(stored sharing.Stored, oldName string, done func(name string)) {
	options := forms.Options{Title: lang.L("Database connection"), Icon: icon(), Strict: true, Scope: t.Scope, Actions: []forms.Action{
		{Label: lang.L("Test"), Run: test},
		{Label: lang.L("Explore…"), Run: func(_ context.Context, draft forms.Draft) (func(*forms.Form), error) {
			db, err := draft.Settings.(*database.Connection).Resolve(draft.Scope, "")
			if err != nil {
				return nil, err
			}
			return func(*forms.Form) { t.explore(db, nil) }, nil
		}},
	}}
	if where := OriginText(stored); where != "" {
		options.Title = lang.L("Shared connection ({{.Name}})", named(where))
	} else {
		options.Roles = fileRole(database.ReadConnection(stored.Element))
	}
	var form *forms.Form
	form = forms.Show(t.Canvas, database.ReadConnection(stored.Element), options, func(edited *database.Connection) error {
		renamed, scope := !strings.EqualFold(edited.Name, oldName), t.Snapshot()
		if renamed && oldName != "" && stored.Origin != sharing.InDocument {
			return errors.New(lang.L("Other documents know a shared connection by its name. Duplicate it instead of renaming it."))
		}
		form.Run("", func(context.Context) (func(), error) {
			if err := checkFree(scope, edited.Name); renamed && err != nil {
				return nil, err
			}
			el := stored.Element.Copy()
			spec.Of(edited).Write(el)
			if err := t.store(stored, edited.Name, el); err != nil {
				return nil, err
			}
			return func() {
				form.Close()
				if t.adopt(stored.Origin, oldName, edited, el); done != nil {
					done(edited.Name)
				}
			}, nil
		})
		return widgets.ErrStayOpen
	})
}

func checkFree(scope *host.Scope, name string) error {
	if taken, err := database.Locate(scope, name); err == nil {
		return errors.New(lang.L("There is a connection {{.Name}} already.", named(taken.Name())))
	}
	return nil
}

func test(ctx context.Context, draft forms.Draft) (func(*forms.Form), error) {
	db, err := draft.Settings.(*database.Connection).Resolve(draft.Scope, "")
	if err != nil {
		return nil, err
	}
	software, err := db.Test(ctx)
	if err != nil {
		return nil, err
	}
	return func(f *forms.Form) {
		f.SetStatus(lang.L("Connected to {{.Name}}", named(software)), widget.SuccessImportance)
	}, nil
}

// store writes a connection that is kept outside the document, or removes it when el is nil.
func (t *Tools) store(place sharing.Stored, name string, el *etree.Element) error {
	switch {
	case place.Origin == sharing.InDocument:
		return nil
	case place.Origin != sharing.InLibrary:
		return sharing.Write(place.File, "connection", name, el)
	case el == nil:
		return t.Repository.DeleteConnection(name)
	}
	return t.Repository.SaveConnection(el)
}

// adopt brings the document's own connection, or its copy of a shared one, up to date.
func (t *Tools) adopt(origin sharing.Origin, oldName string, edited *database.Connection, el *etree.Element) {
	doc := t.Scope.Doc
	_ = doc.Edit("Connection", func() error {
		if own := doc.Connection(oldName); oldName != "" && own != nil {
			if spec.Of(edited).Write(own); edited.Name != oldName {
				analysis.RenameConnection(doc, oldName, edited.Name)
			}
		} else if origin == sharing.InDocument {
			doc.AddConnection(el)
		}
		return nil
	})
	if origin != sharing.InDocument {
		t.OnShared()
	}
}

// Share copies a document's connection to the repository or, when none is connected, to shared.xml.
func (t *Tools) Share(stored sharing.Stored) {
	scope, place := t.Snapshot(), sharing.Stored{Origin: sharing.InLibrary}
	t.Background(func(context.Context) (_ func(), err error) {
		if t.Repository == nil {
			place.Origin = sharing.InSharedFile
			if place.File, err = sharing.File(scope); err != nil {
				return nil, err
			}
		}
		return t.OnShared, t.store(place, stored.Name(), stored.Element)
	})
}

// Delete removes a connection from where it is kept. It asks first about a shared one, which Undo cannot bring back.
func (t *Tools) Delete(stored sharing.Stored) {
	if stored.Origin == sharing.InDocument {
		t.Scope.Doc.RemoveConnection(stored.Name())
		return
	}
	question := lang.L("Delete the shared connection {{.Name}}? Documents that have a copy of it will use that.", named(stored.Name()))
	widgets.Ask(t.Canvas, lang.L("Delete"), question, widgets.Answer{Label: lang.L("Delete"), Action: func() {
		t.Background(func(context.Context) (func(), error) { return t.OnShared, t.store(stored, stored.Name(), nil) })
	}})
}

// Item is a connection in a tree, with its menu.
func (t *Tools) Item(stored sharing.Stored) *widgets.Item {
	name := stored.Name()
	edit := func() { t.Edit(name, nil) }
	return &widgets.Item{Label: name, Detail: OriginText(stored), Icon: icon(), Activate: edit, Menu: func() []*fyne.MenuItem {
		share, copyTo := fyne.NewMenuItem(lang.L("Share"), func() { t.locate(name, t.Share) }), sharing.InDocument
		if share.Disabled = stored.Origin != sharing.InDocument; stored.Origin == sharing.InLibrary {
			copyTo = sharing.InLibrary
		}
		return []*fyne.MenuItem{
			fyne.NewMenuItem(lang.L("Edit…"), edit),
			fyne.NewMenuItem(lang.L("Explore…"), func() { t.Explore(name) }),
			fyne.NewMenuItem(lang.L("SQL editor…"), func() { t.EditSQL(name) }),
			fyne.NewMenuItemSeparator(),
			fyne.NewMenuItem(lang.L("Duplicate…"), func() {
				t.locate(name, func(now sharing.Stored) { t.Add(copyTo, now.Element, nil) })
			}),
			share,
			fyne.NewMenuItem(lang.L("Delete"), func() { t.Delete(stored) }),
		}
	}}
}

// Explore opens the explorer of a connection's database.
func (t *Tools) Explore(name string) {
	t.resolve(name, func(db *database.Database) { t.explore(db, nil) })
}

// EditSQL opens an empty SQL editor on a connection.
func (t *Tools) EditSQL(name string) {
	t.resolve(name, func(db *database.Database) { t.editSQL(db, "") })
}

func (t *Tools) resolve(name string, then func(*database.Database)) {
	scope := t.Snapshot()
	t.Background(func(context.Context) (func(), error) {
		db, err := database.Resolve(scope, name, "")
		if err != nil {
			return nil, err
		}
		return func() { then(db) }, nil
	})
}

// ask connects for one question.
func ask[T any](ctx context.Context, db *database.Database, question func(*database.Session) (T, error)) (answer T, err error) {
	s, err := db.Open(ctx)
	if err != nil {
		return answer, err
	}
	defer s.Close()
	return question(s)
}

func icon() fyne.Resource { return theme.Icon("database/database") }

func named(name string) map[string]string { return map[string]string{"Name": name} }
