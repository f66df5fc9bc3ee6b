package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/step"
	"spoon/ui/widgets"
)

// Menu is one of the menu bar's.
type Menu int

// The menus, in their order.
const (
	NoMenu Menu = iota
	FileMenu
	EditMenu
	ViewMenu
	ActionMenu
	ToolsMenu
	HelpMenu
)

// Context is a set of the canvas's context menus.
type Context uint8

// The context menus. A right click selects what it hits, so their commands act on the selection.
const (
	OnStep Context = 1 << iota
	OnEntry
	OnTransHop
	OnJobHop
	OnNote
	OnBackground

	OnNode = OnStep | OnEntry
	OnHop  = OnTransHop | OnJobHop
)

// Command is something that the user can ask for. The menus, keys, toolbar and command palette all come from the commands.
type Command struct {
	Label   string
	Menu    Menu
	On      Context
	Again   bool // it is in another menu too, and the palette lists that one
	Submenu string
	Group   int // orders it in its menus, which have a line between groups

	Keys []Key // the first is shown
	// CanvasKey says that the canvas acts on the key, which means something else in other parts of the window.
	CanvasKey bool

	Icon    fyne.Resource
	Toolbar int // its place there, with a line between tens; 0 for none

	Enabled func() bool // nil for always
	Checked func() bool
	Detail  func() string // follows the label in menus, while it is enabled
	Run     func()
	// Items, in place of Run, makes it a submenu whose items change.
	Items func() []*fyne.MenuItem
}

// commandTables is where each file adds its commands, in its init.
var commandTables []func(*Window) []Command

func (c *Command) enabled() bool { return c.Enabled == nil || c.Enabled() }

// editing makes a command's Run of what is done to the editor in front.
func (w *Window) editing(do func(*Editor)) func() { return func() { do(w.Editor()) } }

// when makes a command's Enabled of tests of the editor in front. With none, it asks only that there is one.
func (w *Window) when(tests ...func(*Editor) bool) func() bool {
	return func() bool {
		e := w.Editor()
		return e != nil && !slices.ContainsFunc(tests, func(test func(*Editor) bool) bool { return !test(e) })
	}
}

// commandSet is a window's commands, and the places that show them.
type commandSet struct {
	w       *Window
	all     []*Command
	bar     *widgets.MenuBar
	buttons map[*Command]*widgets.Button
}

func newCommandSet(w *Window) *commandSet {
	s := &commandSet{w: w, buttons: map[*Command]*widgets.Button{}}
	for _, table := range commandTables {
		for _, command := range table(w) {
			s.all = append(s.all, &command)
		}
	}
	slices.SortStableFunc(s.all, func(a, b *Command) int { return cmp.Compare(a.Group, b.Group) })
	s.bindKeys()
	s.bar = widgets.NewMenuBar([]string{lang.L("File"), lang.L("Edit"), lang.L("View"), lang.L("Action"), lang.L("Tools"), lang.L("Help")}, func(i int) []*fyne.MenuItem {
		return s.items(func(c *Command) bool { return c.Menu == FileMenu+Menu(i) })
	})
	for i, key := range []fyne.KeyName{fyne.KeyF, fyne.KeyE, fyne.KeyV, fyne.KeyA, fyne.KeyT, fyne.KeyH} {
		w.Canvas().AddShortcut(Key{alt, key}.shortcut(), func(fyne.Shortcut) {
			if w.Canvas().Overlays().Top() == nil {
				s.bar.Open(w.Canvas(), i).Step(1)
			}
		})
	}
	return s
}

func (s *commandSet) run(c *Command) {
	if c.enabled() && widgets.TopDialog(s.w.Canvas()) == nil {
		s.w.Fail(step.Guard(func() error { c.Run(); return nil }))
		s.w.Update()
	}
}

// runFirst is for a key that means one command now, and another at other times.
func (s *commandSet) runFirst(commands []*Command) {
	if i := slices.IndexFunc(commands, (*Command).enabled); i >= 0 {
		s.run(commands[i])
	}
}

// bindKeys takes the keys that the focused widget passes on.
func (s *commandSet) bindKeys() {
	bound, c := map[Key][]*Command{}, s.w.Canvas()
	for _, command := range s.all {
		for _, key := range command.Keys {
			if !command.CanvasKey {
				bound[key] = append(bound[key], command)
			}
		}
	}
	for key, commands := range bound {
		if key.Modifier&^shift != 0 {
			c.AddShortcut(key.shortcut(), func(fyne.Shortcut) { s.runFirst(commands) })
		}
	}
	c.SetOnTypedKey(func(e *fyne.KeyEvent) {
		s.runFirst(bound[Key{widgets.HeldKeys() & shift, e.Name}])
	})
}

func (s *commandSet) typedShortcut(shortcut fyne.Shortcut) {
	if handler, ok := s.w.Canvas().(fyne.Shortcutable); ok {
		handler.TypedShortcut(shortcut)
	}
}

// items makes a menu of the commands that pass.
func (s *commandSet) items(passes func(*Command) bool) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	submenus, group := map[string]*fyne.Menu{}, 0
	for _, c := range s.all {
		if !passes(c) {
			continue
		}
		if submenu := submenus[c.Submenu]; submenu != nil {
			submenu.Items = append(submenu.Items, s.item(c))
			continue
		}
		if len(items) > 0 && c.Group != group {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		item := s.item(c)
		if c.Submenu != "" {
			submenus[c.Submenu] = fyne.NewMenu("", item)
			item = &fyne.MenuItem{Label: c.Submenu, ChildMenu: submenus[c.Submenu]}
		}
		items, group = append(items, item), c.Group
	}
	return items
}

func (s *commandSet) item(c *Command) *fyne.MenuItem {
	item := &fyne.MenuItem{Label: c.Label, Disabled: !c.enabled()}
	if item.Checked = !item.Disabled && c.Checked != nil && c.Checked(); len(c.Keys) > 0 {
		item.Shortcut = c.Keys[0]
	}
	if c.Detail != nil && !item.Disabled {
		item.Label += ": " + c.Detail()
	}
	if c.Items == nil {
		item.Action = func() { s.run(c) }
	} else if !item.Disabled {
		item.ChildMenu = fyne.NewMenu("", c.Items()...)
	}
	return item
}

func (s *commandSet) update() {
	for c, button := range s.buttons {
		if enabled := c.enabled(); enabled && button.Disabled() {
			button.Enable()
		} else if !enabled && !button.Disabled() {
			button.Disable()
		}
	}
}

// contextItems leaves out what cannot be done to the selection.
func (s *commandSet) contextItems(on Context) []*fyne.MenuItem {
	return s.items(func(c *Command) bool { return c.On&on != 0 && c.enabled() })
}

// The places on the toolbar that look different from the rest.
const (
	runButton    = 31
	searchButton = 99
)

func (s *commandSet) toolbar() fyne.CanvasObject {
	commands := slices.DeleteFunc(slices.Clone(s.all), func(c *Command) bool { return c.Toolbar == 0 })
	slices.SortFunc(commands, func(a, b *Command) int { return cmp.Compare(a.Toolbar, b.Toolbar) })
	bar, fitting := container.NewHBox(), toolbarLayout{}
	for i, c := range commands {
		label := strings.TrimSuffix(c.Label, "…")
		button := widgets.NewIconButton(c.Icon, label, func() { s.w.focusEditor(); s.run(c) })
		if s.buttons[c] = button; len(c.Keys) > 0 {
			button.Tip += " (" + c.Keys[0].String() + ")"
		}
		switch {
		case c.Toolbar == searchButton:
			fitting.search = button
			bar.Add(layout.NewSpacer())
		case i > 0 && c.Toolbar/10 != commands[i-1].Toolbar/10:
			bar.Add(widgets.Inset(5, 4, widgets.NewRule()))
		}
		if c.Toolbar == runButton {
			button.Text, button.Importance = label, widget.HighImportance
		}
		bar.Add(button)
	}
	return widgets.Flush(s.bar, widgets.NewRule(), widgets.Inset(4, 6, container.New(fitting, bar)))
}

// toolbarLayout gives the search button its text where there is room, and lets the row run past the edge of a window that it would otherwise keep wide.
type toolbarLayout struct{ search *widgets.Button }

func (toolbarLayout) MinSize(row []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, row[0].MinSize().Height)
}

func (l toolbarLayout) Layout(row []fyne.CanvasObject, size fyne.Size) {
	const trimmings = 48
	others, text := row[0].MinSize().Width-l.search.MinSize().Width, l.search.Tip
	if others+fyne.MeasureText(text, fynetheme.TextSize(), fyne.TextStyle{Bold: true}).Width+trimmings > size.Width {
		text = ""
	}
	if text != l.search.Text {
		l.search.SetText(text)
	}
	row[0].Resize(size.Max(row[0].MinSize()))
}

func (w *Window) focusEditor() {
	if e := w.Editor(); e != nil && w.Canvas().Overlays().Top() == nil {
		w.Canvas().Focus(e.Canvas)
	}
}
