// Package uitest runs widgets without a display, with the test's goroutine as the UI goroutine.
package uitest

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"spoon/ui/theme"
)

// UI is a test window. Fyne's own test driver runs fyne.Do on the calling goroutine; here it waits for Until.
type UI struct {
	fyne.Window
	t      testing.TB
	driver *driver
}

type app struct {
	fyne.App
	driver *driver
}

func (a app) Driver() fyne.Driver { return a.driver }

type driver struct {
	fyne.Driver
	queue chan func()
}

func (d *driver) DoFromGoroutine(f func(), _ bool) { d.queue <- f }

// Fyne reads the current app without a lock, so background work that outlives its test must find the same one.
var shared *driver

// New opens a window with the designer's theme, until the test ends.
func New(t testing.TB) *UI {
	if shared == nil {
		inner := test.NewApp()
		inner.Settings().SetTheme(theme.New(theme.Light))
		shared = &driver{Driver: inner.Driver(), queue: make(chan func(), 1<<16)}
		fyne.SetCurrentApp(app{inner, shared})
	}
	ui := &UI{Window: test.NewWindow(container.NewStack()), t: t, driver: shared}
	ui.SetPadded(false)
	ui.Show(container.NewStack())
	t.Cleanup(ui.Close)
	return ui
}

// Show fills the window.
func (ui *UI) Show(content fyne.CanvasObject) {
	ui.SetContent(content)
	ui.Resize(fyne.NewSize(1200, 800))
}

// Until runs what background work hands to the UI goroutine until done reports true.
func (ui *UI) Until(done func() bool) {
	ui.t.Helper()
	for deadline := time.After(time.Minute); !done(); {
		select {
		case f := <-ui.driver.queue:
			f()
		case <-deadline:
			ui.t.Fatal("what the test waits for did not happen")
		}
	}
}

// Settle runs what background work has handed over so far.
func (ui *UI) Settle() { ui.Until(func() bool { return len(ui.driver.queue) == 0 }) }

// Type sends characters to the focused widget.
func (ui *UI) Type(text string) {
	for _, r := range text {
		ui.Canvas().Focused().TypedRune(r)
	}
}

// Press sends keys where the desktop would.
func (ui *UI) Press(keys ...fyne.KeyName) {
	for _, key := range keys {
		focused, event := ui.Canvas().Focused(), &fyne.KeyEvent{Name: key}
		switch tabbable, ok := focused.(fyne.Tabbable); {
		case key == fyne.KeyTab && (!ok || !tabbable.AcceptsTab()):
			ui.Canvas().FocusNext()
		case focused != nil:
			focused.TypedKey(event)
		default:
			ui.Canvas().OnTypedKey()(event)
		}
	}
}

// Shortcut sends a shortcut to the focused widget.
func (ui *UI) Shortcut(s fyne.Shortcut) { ui.Canvas().Focused().(fyne.Shortcutable).TypedShortcut(s) }

// Control sends a key with Ctrl held.
func (ui *UI) Control(key fyne.KeyName) {
	ui.Shortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierControl})
}

// Find lists the visible objects of type T in the top overlay, or else in the window, in drawing order.
func Find[T any](ui *UI) []T {
	root := ui.Canvas().Overlays().Top()
	if root == nil {
		root = ui.Content()
	}
	return appendFound[T](nil, root)
}

func appendFound[T any](found []T, o fyne.CanvasObject) []T {
	if !o.Visible() {
		return found
	}
	if match, ok := o.(T); ok {
		found = append(found, match)
	}
	var children []fyne.CanvasObject
	switch parent := o.(type) {
	case *fyne.Container:
		children = parent.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(parent).Objects()
	}
	for _, child := range children {
		found = appendFound(found, child)
	}
	return found
}
