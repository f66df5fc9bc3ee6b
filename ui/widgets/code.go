package widgets

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// CodeEditor edits text of any length, with colouring, line numbers, completion, find and undo.
type CodeEditor struct {
	widget.BaseWidget
	OnChanged func(text string)

	assist Assist
	area   *codeArea
	box    *fyne.Container

	findBar             *fyne.Container
	sought, replacement *Entry
	tally               *widget.Label
}

// NewCodeEditor makes an editor. Ctrl+Space offers the assist's suggestions and variables.
func NewCodeEditor(text string, language Language, assist Assist) *CodeEditor {
	e := &CodeEditor{assist: assist, findBar: container.NewStack()}
	e.area = &codeArea{editor: e, language: language, buffer: newBuffer(text)}
	e.area.init(e.area, fyne.NewSize(200, 76))
	e.area.framed = true
	e.findBar.Hide()
	e.box = Border(e.findBar, nil, nil, nil, e.area)
	e.ExtendBaseWidget(e)
	return e
}

func (e *CodeEditor) CreateRenderer() fyne.WidgetRenderer {
	e.area.recolor()
	return widget.NewSimpleRenderer(e.box)
}

// Text is the text, with the line ends that it came with.
func (e *CodeEditor) Text() string { return e.area.between(place{}, e.area.end(), e.area.lineEnd) }

// SetText replaces the text, as an edit that can be undone.
func (e *CodeEditor) SetText(text string) {
	e.area.replace(place{}, e.area.end(), unixLines(text))
	e.area.changed(place{})
}

// Insert types text at the caret, and takes the focus.
func (e *CodeEditor) Insert(text string) {
	e.area.insert(text)
	focus(e.area)
}

// Input is the part that takes the keyboard, for Canvas.Focus.
func (e *CodeEditor) Input() fyne.Focusable { return e.area }

// SetMinSize sets the least room that the text asks for.
func (e *CodeEditor) SetMinSize(size fyne.Size) { e.area.SetMinSize(size) }

func (e *CodeEditor) Disabled() bool { return e.area.Disabled() }
func (e *CodeEditor) Enable()        { e.area.Enable() }
func (e *CodeEditor) Disable()       { e.area.Disable() }

// ShowFind opens the bar that finds and replaces, as Ctrl+F does.
func (e *CodeEditor) ShowFind() {
	if e.sought == nil {
		e.buildFindBar()
	}
	e.findBar.Show()
	e.box.Refresh()
	if selected := e.area.selectedText("\n"); selected != "" && !strings.Contains(selected, "\n") {
		e.sought.Replace(selected)
	}
	e.find(0)
	if c := canvasOf(e); c != nil {
		c.Focus(e.sought)
	}
	e.sought.SelectAll()
}

func (e *CodeEditor) buildFindBar() {
	entry := func(hint string, enter func()) *Entry {
		entry := NewEntry("", Assist{})
		entry.PlaceHolder, entry.OnSubmitted = lang.L(hint), func(string) { enter() }
		entry.OnKey = func(key *fyne.KeyEvent) bool {
			if key.Name == fyne.KeyEscape {
				e.hideFind()
			}
			return key.Name == fyne.KeyEscape
		}
		return entry
	}
	e.sought, e.replacement, e.tally = entry("Find", e.findAgain), entry("Replace with", e.replaceOne), widget.NewLabel("")
	e.sought.OnChanged = func(string) { e.find(0) }
	e.findBar.Add(Border(nil, nil, nil, container.NewHBox(
		e.tally,
		NewIconButton(fynetheme.MoveUpIcon(), lang.L("Previous (Shift+Enter)"), func() { e.find(-1) }),
		NewIconButton(fynetheme.MoveDownIcon(), lang.L("Next (Enter)"), func() { e.find(1) }),
		NewButton(lang.L("Replace"), e.replaceOne),
		NewButton(lang.L("Replace all"), e.replaceAll),
		NewIconButton(fynetheme.WindowCloseIcon(), "", e.hideFind),
	), container.NewGridWithColumns(2, e.sought, e.replacement)))
}

func (e *CodeEditor) hideFind() {
	focus(e.area)
	e.area.sought = nil
	e.findBar.Hide()
	e.box.Refresh()
}

func (e *CodeEditor) findAgain() {
	switch {
	case e.sought == nil:
		e.ShowFind()
	case shiftHeld():
		e.find(-1)
	default:
		e.find(1)
	}
}

// find selects the match at or after the selection's start (0), the next (1) or the one before (-1).
func (e *CodeEditor) find(by int) {
	a := e.area
	a.sought = []rune(e.sought.Text)
	found := a.findAll(a.sought)
	if len(found) == 0 {
		e.tally.SetText("0/0")
		a.Refresh()
		return
	}
	from, to := a.selected()
	i := slices.IndexFunc(found, func(at place) bool { return !at.before(from) })
	if i < 0 {
		i = len(found)
	}
	if by < 0 || i < len(found) && found[i] == from && from != to {
		i += by
	}
	i = (i + len(found)) % len(found)
	e.tally.SetText(fmt.Sprintf("%d/%d", i+1, len(found)))
	a.anchor = found[i]
	a.moveTo(found[i].past(e.sought.Text), true)
}

func (e *CodeEditor) replaceOne() {
	if e.sought.Text != "" && strings.EqualFold(e.area.selectedText("\n"), e.sought.Text) {
		e.area.insert(e.replacement.Text)
	}
	e.find(0)
}

func (e *CodeEditor) replaceAll() {
	a := e.area
	found := a.findAll([]rune(e.sought.Text))
	if found == nil {
		return
	}
	kept := make([]string, len(found)-1)
	for i := range kept {
		kept[i] = a.between(found[i].past(e.sought.Text), found[i+1], "\n") + e.replacement.Text
	}
	a.anchor, a.caret = found[0], found[len(found)-1].past(e.sought.Text)
	a.insert(e.replacement.Text + strings.Join(kept, ""))
	e.find(0)
}

// Selection is the text that is selected.
func (e *CodeEditor) Selection() string { return e.area.selectedText("\n") }
