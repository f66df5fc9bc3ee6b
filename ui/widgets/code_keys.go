package widgets

import (
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
)

// insert types text over the selection.
func (a *codeArea) insert(text string) {
	if from, to := a.selected(); !a.disabled && (from != to || text != "") {
		a.changed(a.replace(from, to, unixLines(text)))
	}
}

func (a *codeArea) changed(caret place) {
	a.moveTo(caret, false)
	a.recolor()
	if a.editor.OnChanged != nil {
		a.editor.OnChanged(a.editor.Text())
	}
}

// erase deletes the selection or, without one, up to a place.
func (a *codeArea) erase(to place) {
	if a.anchor == a.caret {
		a.anchor = to
	}
	a.insert("")
}

func (a *codeArea) TypedRune(r rune) {
	a.insert(string(r))
	opensVariable := r == '{' && openVariable(a.lines[a.caret.row].text[:a.caret.column]) >= 0
	if opensVariable || a.list.isOpen() && (isWord(r) || r == '.') {
		a.complete()
	} else {
		a.list.close()
	}
}

func (a *codeArea) AcceptsTab() bool { return a.language != PlainText }

func (a *codeArea) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		from, _ := a.selected()
		indent := min(from.column, a.skip(place{from.row, 0}, 1, unicode.IsSpace).column)
		a.insert("\n" + string(a.lines[from.row].text[:indent]))
	case fyne.KeyBackspace:
		if a.erase(a.step(a.caret, -1)); a.list.isOpen() {
			a.complete()
		}
	case fyne.KeyDelete:
		a.erase(a.step(a.caret, 1))
	case fyne.KeyTab:
		a.indent(!shiftHeld())
	case fyne.KeyF3:
		a.editor.findAgain()
	default:
		if !a.navigate(e.Name) {
			PassKey(a, e)
		}
	}
}

func (a *codeArea) navigate(key fyne.KeyName) bool {
	m, extend := newRuler(), shiftHeld()
	page := a.pageRows(m.height)
	if by := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page}[key]; by != 0 {
		x, row := a.wantedX, clamp(a.caret.row+by, 0, len(a.lines)-1)
		a.moveTo(place{row, m.indexAt(a.lines[row].text, x)}, extend)
		a.wantedX = x
		return true
	}
	from, to := a.selected()
	if extend || from == to {
		from, to = a.step(a.caret, -1), a.step(a.caret, 1)
	}
	home := a.skip(place{a.caret.row, 0}, 1, unicode.IsSpace)
	if home == a.caret {
		home.column = 0
	}
	target, moves := map[fyne.KeyName]place{fyne.KeyLeft: from, fyne.KeyRight: to, fyne.KeyHome: home, fyne.KeyEnd: a.lineStop(a.caret.row)}[key]
	if moves {
		a.moveTo(target, extend)
	}
	return moves
}

func (a *codeArea) indent(deeper bool) {
	const unit = "  "
	from, to := a.selected()
	if deeper && from.row == to.row {
		a.insert(unit)
		return
	}
	if to.column == 0 && to.row > from.row {
		to.row--
	}
	a.anchor, a.caret = place{from.row, 0}, a.lineStop(to.row)
	lines := strings.Split(a.selectedText("\n"), "\n")
	for i, line := range lines {
		switch {
		case deeper:
			lines[i] = unit + line
		case strings.HasPrefix(line, "\t"):
			lines[i] = line[1:]
		default:
			lines[i] = strings.TrimPrefix(strings.TrimPrefix(line, " "), " ")
		}
	}
	a.insert(strings.Join(lines, "\n"))
	a.anchor = place{from.row, 0}
	a.Refresh()
}

func (a *codeArea) revisit(from, to *[]change) {
	if a.disabled {
		return
	}
	if caret, ok := a.travel(from, to); ok {
		a.changed(caret)
	}
}

func (a *codeArea) TypedShortcut(s fyne.Shortcut) {
	switch s.(type) {
	case *fyne.ShortcutCopy:
		if a.anchor != a.caret {
			clipboard().SetContent(a.selectedText(a.lineEnd))
		}
	case *fyne.ShortcutCut:
		a.TypedShortcut(&fyne.ShortcutCopy{})
		a.insert("")
	case *fyne.ShortcutPaste:
		a.insert(clipboard().Content())
	case *fyne.ShortcutSelectAll:
		a.anchor, a.caret = place{}, a.end()
		a.Refresh()
	case *fyne.ShortcutUndo:
		a.revisit(&a.undo, &a.redo)
	case *fyne.ShortcutRedo:
		a.revisit(&a.redo, &a.undo)
	default:
		a.controlKey(s)
	}
}

func (a *codeArea) controlKey(s fyne.Shortcut) {
	switch controlKey(s) {
	case fyne.KeyLeft:
		a.moveTo(a.stepWord(a.caret, -1), shiftHeld())
	case fyne.KeyRight:
		a.moveTo(a.stepWord(a.caret, 1), shiftHeld())
	case fyne.KeyHome:
		a.moveTo(place{}, shiftHeld())
	case fyne.KeyEnd:
		a.moveTo(a.end(), shiftHeld())
	case fyne.KeyBackspace:
		a.erase(a.stepWord(a.caret, -1))
	case fyne.KeyDelete:
		a.erase(a.stepWord(a.caret, 1))
	case fyne.KeyZ:
		a.revisit(&a.redo, &a.undo)
	case fyne.KeyF, fyne.KeyH:
		a.editor.ShowFind()
	case fyne.KeySpace:
		a.complete()
	default:
		PassShortcut(a, s)
	}
}

// complete offers variables after ${, and elsewhere the words that fit the one before the caret as well.
func (a *codeArea) complete() {
	assist, line := a.editor.assist, a.lines[a.caret.row].text
	var variables []Suggestion
	if assist.Variables != nil {
		variables = variableSuggestions(assist.Variables())
	}
	offer := func(all []Suggestion, start, typed int) {
		if a.list == nil {
			a.list = newDropDown(a)
		}
		m, from := newRuler(), place{a.caret.row, start}
		a.list.open(matching(all, string(line[typed:a.caret.column])), 0, originOf(a).Add(a.position(m, from)), fyne.NewSize(0, m.height), func(s Suggestion) {
			a.anchor = from
			a.insert(s.Text)
		})
	}
	word, caret, version := a.skip(a.caret, -1, isWord).column, a.caret, a.version
	switch start := openVariable(line[:a.caret.column]); {
	case start >= 0:
		offer(variables, start, start+2)
	case assist.Suggest == nil:
		offer(variables, word, word)
	default:
		assist.Suggest(true, func(words []Suggestion) {
			if a.focused && a.caret == caret && a.version == version {
				offer(append(words[:len(words):len(words)], variables...), word, word)
			}
		})
	}
}
