package widgets

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"
)

// canvasOf also finds an object that has the focus and is not painted yet, which Fyne does not. A fast typist gets there.
func canvasOf(o fyne.CanvasObject) fyne.Canvas {
	driver := fyne.CurrentApp().Driver()
	if c := driver.CanvasForObject(o); c != nil {
		return c
	}
	for _, w := range driver.AllWindows() {
		focused := w.Canvas().Focused()
		if list, ok := focused.(*dropDown); ok {
			focused = list.owner
		}
		if any(focused) == o {
			return w.Canvas()
		}
	}
	return nil
}

func originOf(o fyne.CanvasObject) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(o)
}

func focus(o fyne.CanvasObject) {
	if c := canvasOf(o); c != nil {
		c.Focus(o.(fyne.Focusable))
	}
}

func shiftHeld() bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

func isEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }

// controlKey is the key of a shortcut made with Ctrl, or Command on a Mac, with or without Shift. Otherwise it is blank.
func controlKey(s fyne.Shortcut) fyne.KeyName {
	if custom, ok := s.(*desktop.CustomShortcut); ok {
		if held := custom.Modifier &^ fyne.KeyModifierShift; held == fyne.KeyModifierControl || held == fyne.KeyModifierShortcutDefault {
			return custom.KeyName
		}
	}
	return ""
}

// editsText tells the shortcuts that an entry acts on from those meant for its dialog or window.
func editsText(s fyne.Shortcut) bool {
	custom, ok := s.(*desktop.CustomShortcut)
	return !ok || slices.Contains([]fyne.KeyName{fyne.KeyLeft, fyne.KeyRight, fyne.KeyBackspace, fyne.KeyDelete}, custom.KeyName)
}

// PassKey hands a key that the focused widget has no use for to its dialog, or else to the canvas's OnTypedKey.
// Fyne itself gives keys to the focused widget alone.
func PassKey(from fyne.CanvasObject, e *fyne.KeyEvent) {
	if c := canvasOf(from); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(e)
	}
}

// PassShortcut is PassKey for shortcuts. In a dialog, Ctrl+Enter confirms.
func PassShortcut(from fyne.CanvasObject, s fyne.Shortcut) {
	c := canvasOf(from)
	if c == nil {
		return
	}
	if d := TopDialog(c); d != nil {
		if isEnter(controlKey(s)) {
			d.Confirm()
		}
	} else if handler, ok := c.(fyne.Shortcutable); ok {
		handler.TypedShortcut(s)
	}
}

// clicks counts quick clicks on one spot. Fyne's own double tap would delay every single one.
type clicks struct {
	when  time.Time
	where fyne.Position
	count int
}

func (c *clicks) add(at fyne.Position) int {
	moved := at.Subtract(c.where)
	if time.Since(c.when) > 400*time.Millisecond || moved.X*moved.X+moved.Y*moved.Y > 25 {
		c.count = 0
	}
	c.when, c.where = time.Now(), at
	c.count++
	return c.count
}

func showMenu(over fyne.CanvasObject, at fyne.Position, items []*fyne.MenuItem) {
	if c := canvasOf(over); c != nil && len(items) > 0 {
		ShowMenu(c, at, items)
	}
}

// shortcutItem is a menu item that does what its keys do.
func shortcutItem(label string, target fyne.Shortcutable, s fyne.Shortcut) *fyne.MenuItem {
	return &fyne.MenuItem{Label: lang.L(label), Shortcut: s, Action: func() { target.TypedShortcut(s) }}
}

func control(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
}

func clipboard() fyne.Clipboard { return fyne.CurrentApp().Clipboard() }

func clamp(v, low, high int) int { return max(low, min(v, high)) }
