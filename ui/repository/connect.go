// Package repository holds the designer's dialogs for repositories: connecting, exploring, saving and revisions.
// They reach the repository off the UI goroutine.
package repository

import (
	"context"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"spoon/repository"
	"spoon/ui/forms"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// connector is the dialog that lists the user's repositories, and connects to one.
type connector struct {
	*widgets.Dialog
	canvas         fyne.Canvas
	all            []repository.Definition
	chosen         repository.Definition
	list           *widgets.Outline
	user, password *widgets.Entry
	connecting     bool
}

// Connect asks for a repository and a login, and calls connected with the repository, which is then the caller's to close.
func Connect(c fyne.Canvas, connected func(*repository.Repository)) *widgets.Dialog {
	d := &connector{canvas: c, list: widgets.NewOutline(), user: widgets.NewEntry("", widgets.Assist{}), password: newPassword()}
	d.Dialog = widgets.ShowDialog(c, widgets.DialogOptions{
		Title: lang.L("Connect to a repository"), Icon: icon("plug"), Size: fyne.NewSize(600, 420), Confirm: lang.L("Connect"), Focus: d.list,
		Content: widgets.Border(nil, labelled(lang.L("User name"), d.user, lang.L("Password"), d.password), nil, nil, d.list),
		Buttons: []fyne.CanvasObject{
			widgets.NewButton(lang.L("Add…"), func() { d.define(repository.Definition{Type: repository.SQLite}) }),
			widgets.NewButton(lang.L("Edit…"), d.withChosen(d.define)),
			widgets.NewButton(lang.L("Remove"), d.withChosen(d.forget)),
		},
		OnConfirm: func() error {
			d.withChosen(func(chosen repository.Definition) { d.connect(chosen, connected) })()
			return widgets.ErrStayOpen
		},
	})
	d.load("")
	return d.Dialog
}

func (d *connector) withChosen(do func(repository.Definition)) func() {
	return func() {
		if d.chosen.Name == "" {
			d.SetError(errors.New(lang.L("Add a repository first.")))
		} else {
			do(d.chosen)
		}
	}
}

// load lists the repositories, and chooses that with a name, or else the default one.
func (d *connector) load(name string) {
	d.Run("", func(context.Context) (func(), error) {
		all, err := repository.Definitions()
		return func() {
			var items []*widgets.Item
			for _, one := range all {
				items = append(items, &widgets.Item{
					Label: one.Name, Detail: one.Description, Aside: typeName(one.Type), Tip: one.Location, Icon: icon("database"),
					Select: func() { d.choose(one) }, Activate: func() { d.activate(one) },
				})
			}
			d.all, d.list.Placeholder = all, lang.L("No repository is defined yet.")
			d.list.SetItems(items)
			at := max(0, slices.IndexFunc(all, func(one repository.Definition) bool { return one.Name == name || name == "" && one.Default }))
			d.list.MoveTo(at)
			if d.choose(append(all, repository.Definition{})[at]); d.chosen.Type == repository.SQLite && widgets.TopDialog(d.canvas) == d.Dialog {
				d.canvas.Focus(d.user)
			}
		}, err
	})
}

func typeName(t repository.Type) string {
	switch t {
	case repository.SQLite:
		return "SQLite"
	case repository.KettleFiles:
		return lang.L("Kettle files")
	case repository.PlainFolder:
		return lang.L("Plain folder")
	}
	return lang.L("not supported")
}

func (d *connector) choose(chosen repository.Definition) {
	d.chosen = chosen
	for _, entry := range []*widgets.Entry{d.user, d.password} {
		if chosen.Type == repository.SQLite {
			entry.Enable()
		} else {
			entry.Disable()
		}
	}
}

func (d *connector) activate(chosen repository.Definition) {
	if d.choose(chosen); chosen.Type == repository.SQLite && d.password.Text == "" {
		d.canvas.Focus(d.user)
	} else {
		d.Confirm()
	}
}

func (d *connector) connect(chosen repository.Definition, connected func(*repository.Repository)) {
	if d.connecting {
		return
	}
	user, password := d.user.Text, d.password.Text
	d.connecting = true
	d.Run(lang.L("Connecting…"), func(closed context.Context) (func(), error) {
		r, err := chosen.Connect(user, password)
		if err != nil {
			return func() { d.connecting = false }, err
		}
		keep := context.AfterFunc(closed, func() { r.Close() })
		return func() {
			keep()
			d.Close()
			connected(r)
		}, nil
	})
}

func (d *connector) forget(chosen repository.Definition) {
	question := lang.L("Take {{.Name}} off the list? What it holds stays where it is.", named(chosen.Name))
	widgets.Ask(d.canvas, lang.L("Remove"), question, widgets.Answer{Label: lang.L("Remove"), Action: func() {
		d.Run("", func(context.Context) (func(), error) { return func() { d.load("") }, repository.Forget(chosen.Name) })
	}})
}

// definition is the form of a repository.Definition.
type definition struct {
	Name        string `path:"name" label:"Name" is:"required"`
	Description string `path:"description" label:"Description"`
	Type        string `path:"type" label:"Kind" choices:"SQLiteRepository=SQLite file, with users and revisions|KettleFileRepository=Kettle file repository|PlainFolder=Plain folder"`
	File        string `path:"file" label:"File" is:"outfile,required" when:"Type=SQLiteRepository" help:"It is made if it does not exist."`
	Folder      string `path:"folder" label:"Folder" is:"folder,required" when:"!Type=SQLiteRepository" help:"It is made if it does not exist."`
	HidesHidden bool   `path:"hides" label:"Hide hidden files" when:"!Type=SQLiteRepository"`
	ReadOnly    bool   `path:"read_only" label:"Read-only"`
	Default     bool   `path:"default" label:"Offer this one first"`
}

func (d *connector) define(old repository.Definition) {
	if !old.Supported() {
		d.SetError(errors.New(lang.L("Only Kettle can use this repository. Export it there, and import the export here.")))
		return
	}
	shown := &definition{old.Name, old.Description, string(old.Type), "", old.Location, old.HidesHidden, old.ReadOnly, old.Default}
	if old.Type == repository.SQLite {
		shown.File, shown.Folder = old.Location, ""
	}
	var form *forms.Form
	form = forms.Show(d.canvas, shown, forms.Options{Title: lang.L("Repository"), Icon: icon("database"), Strict: true}, func(f *definition) error {
		edited := repository.Definition{Type: repository.Type(f.Type), Name: f.Name, Description: f.Description, Default: f.Default, Location: f.Folder, ReadOnly: f.ReadOnly, HidesHidden: f.HidesHidden}
		if edited.Type == repository.SQLite {
			edited.Location = f.File
		}
		if slices.ContainsFunc(d.all, func(other repository.Definition) bool { return other != old && strings.EqualFold(other.Name, f.Name) }) {
			return errors.New(lang.L("There is a repository {{.Name}} already.", named(f.Name)))
		}
		d.store(form.Dialog, old, edited)
		return widgets.ErrStayOpen
	})
}

// store makes the repository if it is missing, and lists it.
func (d *connector) store(form *widgets.Dialog, old, edited repository.Definition) {
	outranked := slices.DeleteFunc(slices.Clone(d.all), func(other repository.Definition) bool {
		return other == old || !other.Default || !edited.Default || !other.Supported()
	})
	list := func() (func(), error) {
		err := repository.Define(edited)
		for _, other := range outranked {
			other.Default = false
			err = errors.Join(err, repository.Define(other))
		}
		if err == nil && old.Name != "" && !strings.EqualFold(old.Name, edited.Name) {
			err = repository.Forget(old.Name)
		}
		if err != nil {
			return nil, err
		}
		return func() { form.Close(); d.load(edited.Name) }, nil
	}
	create := func(admin, password string) (func(), error) {
		if err := edited.Create(admin, password); err != nil {
			return nil, err
		}
		return list()
	}
	form.Run("", func(context.Context) (func(), error) {
		exists, err := edited.Exists()
		switch {
		case err != nil:
			return nil, err
		case exists:
			return list()
		case edited.Type != repository.SQLite:
			return create("", "")
		}
		return func() {
			askLogin(d.canvas, lang.L("The first administrator"), "", nil, func(user repository.User, password string) (func(), error) {
				then, err := create(user.Name, password)
				return func() { d.user.Replace(user.Name); then() }, err
			})
		}, nil
	})
}

func newPassword() *widgets.Entry {
	entry := widgets.NewEntry("", widgets.Assist{})
	entry.Password = true
	return entry
}

// labelled lays out labels and their inputs, which are given in turns.
func labelled(parts ...any) *fyne.Container {
	form := container.New(layout.NewFormLayout())
	for _, part := range parts {
		if text, ok := part.(string); ok {
			part = widget.NewLabel(text)
		}
		form.Add(part.(fyne.CanvasObject))
	}
	return form
}

func icon(glyph string) fyne.Resource { return theme.Icon("repository/" + glyph) }

func named(name string) map[string]string { return map[string]string{"Name": name} }
