package ui

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const (
	ctrl  = fyne.KeyModifierShortcutDefault
	alt   = fyne.KeyModifierAlt
	shift = fyne.KeyModifierShift
)

// Key is a key with its modifiers. As a menu item's shortcut it is only shown: no event has its name.
type Key struct {
	Modifier fyne.KeyModifier
	Name     fyne.KeyName
}

func keys(modifier fyne.KeyModifier, name fyne.KeyName, others ...Key) []Key {
	return append([]Key{{modifier, name}}, others...)
}

func (k Key) ShortcutName() string  { return "Shown:" + k.String() }
func (k Key) Key() fyne.KeyName     { return k.Name }
func (k Key) Mod() fyne.KeyModifier { return k.Modifier }

func (k Key) String() string {
	text := string(k.Name)
	if spelled, ok := map[fyne.KeyName]string{fyne.KeyPageUp: "PgUp", fyne.KeyPageDown: "PgDn", fyne.KeyReturn: "Enter"}[k.Name]; ok {
		text = spelled
	}
	if k.Modifier&shift != 0 {
		text = "Shift+" + text
	}
	if k.Modifier&alt != 0 {
		text = "Alt+" + text
	}
	switch {
	case k.Modifier&ctrl == 0:
		return text
	case runtime.GOOS == "darwin":
		return "Cmd+" + text
	}
	return "Ctrl+" + text
}

// shortcut is what Fyne sends for the key.
func (k Key) shortcut() fyne.Shortcut {
	switch k {
	case Key{ctrl, fyne.KeyZ}:
		return new(fyne.ShortcutUndo)
	case Key{ctrl, fyne.KeyY}:
		return new(fyne.ShortcutRedo)
	}
	return &desktop.CustomShortcut{KeyName: k.Name, Modifier: k.Modifier}
}
