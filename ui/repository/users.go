package repository

import (
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"spoon/repository"
	"spoon/ui/panels"
	"spoon/ui/widgets"
)

func roleNames() []string {
	return []string{lang.L("Reader: opens and runs"), lang.L("Editor: also saves and deletes"), lang.L("Administrator: also manages users")}
}

func roleName(role repository.Role) string {
	return roleNames()[max(0, slices.Index(repository.Roles, role))]
}

// askLogin asks for a new password, for a name unless one is given, and for a role if there is a choice of it.
// store runs off the UI goroutine; what it returns is called only when it succeeds.
func askLogin(c fyne.Canvas, title, name string, role *widgets.Select, store func(u repository.User, password string) (func(), error)) {
	user, password, again := widgets.NewEntry(name, widgets.Assist{}), newPassword(), newPassword()
	parts, focus := []any{lang.L("User name"), user, lang.L("Password"), password, lang.L("Password again"), again}, user
	if name != "" {
		user.Disable()
		focus = password
	}
	if role != nil {
		parts = append(parts, lang.L("Role"), role)
	}
	var dialog *widgets.Dialog
	dialog = widgets.ShowDialog(c, widgets.DialogOptions{
		Title: title, Icon: icon("key"), Content: container.NewVBox(labelled(parts...)), Focus: focus, Size: fyne.NewSize(480, 0),
		OnConfirm: func() error {
			u, typed := repository.User{Name: user.Text}, password.Text
			if typed != again.Text {
				return errors.New(lang.L("The two passwords differ."))
			} else if role != nil {
				u.Role = repository.Roles[max(0, role.Index())]
			}
			dialog.Run("", func(context.Context) (func(), error) {
				then, err := store(u, typed)
				if err != nil {
					return nil, err
				}
				return func() { dialog.Close(); then() }, nil
			})
			return widgets.ErrStayOpen
		},
	})
}

func (x *explorer) usersPage() page {
	r := x.Repository
	list := panels.NewList("",
		panels.TextColumn(lang.L("User name"), 160, func(u repository.User) string { return u.Name }),
		panels.TextColumn(lang.L("Role"), 0, func(u repository.User) string { return roleName(u.Role) }))
	add := widgets.NewButton(lang.L("Add…"), func() {
		role := widgets.NewSelect(roleNames(), roleName(repository.Editor), func(int) {})
		askLogin(x.Canvas, lang.L("New user"), "", role, func(u repository.User, password string) (func(), error) { return x.refresh, r.AddUser(u, password) })
	})
	password := onCurrent(x.dialog, lang.L("Set password…"), list, func(u repository.User) {
		askLogin(x.Canvas, lang.L("Set password"), u.Name, nil, func(_ repository.User, password string) (func(), error) {
			return x.refresh, r.SetPassword(u.Name, password)
		})
	})
	role := onCurrent(x.dialog, lang.L("Change role…"), list, func(u repository.User) {
		var items []*widgets.Item
		for _, role := range repository.Roles {
			items = append(items, &widgets.Item{Label: roleName(role), Activate: func() { x.change(func() error { return r.SetRole(u.Name, role) }, nil) }})
		}
		widgets.QuickPick(x.Canvas, u.Name, lang.L("Role"), func(query string) []*widgets.Item { return widgets.Matching(items, query) })
	})
	remove := onCurrent(x.dialog, lang.L("Delete"), list, func(u repository.User) {
		x.confirm(lang.L("Delete the user {{.Name}}?", named(u.Name)), func() error { return r.DeleteUser(u.Name) })
	})
	disableIf(r.User().Role != repository.Admin, add, role, remove)
	return listPage(lang.L("Users"), list, r.Users, add, password, role, remove)
}
