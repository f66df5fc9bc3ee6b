// Package servers holds the designer's dialog of a slave server, and the monitor that shows a server's runs.
package servers

import (
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"
	"github.com/beevik/etree"

	"spoon/engine/analysis"
	"spoon/engine/carte/client"
	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/ui/forms"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// Background does work off the UI goroutine, then calls what that returned, and shows the error.
type Background func(work func(context.Context) (then func(), err error))

// Tools edits the servers that a document can use.
type Tools struct {
	Canvas     fyne.Canvas
	Scope      *host.Scope // with the document that is being edited, or with none
	Background Background
	OnChanged  func()
}

// Icon stands for a server.
func Icon() fyne.Resource { return theme.Icon("transfer/server") }

// settings is a server and where it is kept.
type settings struct {
	client.SlaveServer
	Shared bool `path:"shared" label:"Offer it in all my documents" tab:"Service" help:"It is then kept in shared.xml, and else in this document."`
}

// Add opens the dialog of a new server.
func (t *Tools) Add() {
	var fresh client.SlaveServer
	spec.Of(&fresh).Reset()
	t.Edit(sharing.Stored{Element: fresh.Element(), Origin: sharing.InSharedFile})
}

// Edit opens a server's dialog.
func (t *Tools) Edit(old sharing.Stored) {
	options := forms.Options{
		Title: lang.L("Slave server"), Icon: Icon(), Strict: true, Scope: t.Scope, Actions: []forms.Action{{Label: lang.L("Test"), Run: test}},
	}
	var form *forms.Form
	form = forms.Show(t.Canvas, &settings{client.Read(old.Element), old.Origin == sharing.InSharedFile}, options, func(edited *settings) error {
		if !edited.Shared && t.Scope.Doc == nil {
			return errors.New(lang.L("There is no open document to keep it in."))
		}
		el, scope := old.Element.Copy(), t.Snapshot()
		spec.Of(&edited.SlaveServer).Write(el)
		form.Run("", func(context.Context) (func(), error) {
			if _, err := client.Find(scope, edited.Name); err == nil && !strings.EqualFold(edited.Name, old.Name()) {
				return nil, errors.New(lang.L("There is a server {{.Name}} already.", named(edited.Name)))
			}
			if err := share(scope, old, el, edited.Shared); err != nil {
				return nil, err
			}
			return func() { form.Close(); t.adopt(old, el, edited) }, nil
		})
		return widgets.ErrStayOpen
	})
}

// Snapshot is the scope with a copy of the document, for work off the UI goroutine.
func (t *Tools) Snapshot() *host.Scope {
	scope := *t.Scope
	if scope.Doc != nil {
		scope.Doc = scope.Doc.Clone()
	}
	return &scope
}

// share puts a server in shared.xml, or takes it out.
func share(scope *host.Scope, old sharing.Stored, el *etree.Element, shared bool) error {
	if !shared && old.File.Path() == "" {
		return nil
	} else if !shared {
		el = nil
	}
	file, err := sharing.File(scope)
	if err != nil {
		return err
	}
	return sharing.Write(file, client.Tag, old.Name(), el)
}

// adopt brings the document up to date: its own server or its copy of a shared one, and the entries that name it.
func (t *Tools) adopt(old sharing.Stored, el *etree.Element, edited *settings) {
	defer t.OnChanged()
	doc := t.Scope.Doc
	if doc == nil {
		return
	}
	hasCopy := false
	for _, own := range client.Own(doc) {
		hasCopy = hasCopy || strings.EqualFold(own.Name(), old.Name())
	}
	_ = doc.Edit("Slave server", func() error {
		if hasCopy || !edited.Shared {
			sharing.ReplaceNamed(client.ListIn(doc), client.Tag, old.Name(), el)
		}
		if old.Name() != "" && old.Name() != edited.Name {
			analysis.RenameServer(doc, old.Name(), edited.Name)
		}
		return nil
	})
}

// Delete removes a server. It asks first about a shared one, which Undo cannot bring back.
func (t *Tools) Delete(stored sharing.Stored) {
	if doc := t.Scope.Doc; stored.Origin == sharing.InDocument {
		_ = doc.Edit("Delete slave server", func() error { sharing.ReplaceNamed(client.ListIn(doc), client.Tag, stored.Name(), nil); return nil })
		t.OnChanged()
		return
	}
	question := lang.L("Delete the shared server {{.Name}}? Documents that have a copy of it will use that.", named(stored.Name()))
	widgets.Ask(t.Canvas, lang.L("Delete"), question, widgets.Answer{Label: lang.L("Delete"), Action: func() {
		t.Background(func(context.Context) (func(), error) {
			return t.OnChanged, sharing.Write(stored.File, client.Tag, stored.Name(), nil)
		})
	}})
}

func test(ctx context.Context, draft forms.Draft) (func(*forms.Form), error) {
	c, err := client.New(draft.Scope, draft.Settings.(*settings).SlaveServer)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	overview, err := c.Overview(ctx)
	if err != nil {
		return nil, err
	}
	return func(f *forms.Form) { f.SetStatus(describe(overview), widget.SuccessImportance) }, nil
}

func named(name string) map[string]string { return map[string]string{"Name": name} }
