package widgets

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// Assist is the help that an entry gives with its text. Every part is optional.
type Assist struct {
	Suggest   Source                                  // whole values, offered while typing and on Down
	Closed    bool                                    // only a suggestion will do, so the best one is chosen in advance
	Variables func() map[string]string                // offered on Ctrl+Space and after ${
	Browse    func(current string, done func(string)) // opens a picker
}

// Entry is a line of text with completion. Enter goes to OnSubmitted or, without one, to the dialog.
type Entry struct {
	widget.Entry
	OnKey  func(*fyne.KeyEvent) bool // sees each key first, and reports whether it used it
	OnBlur func()

	assist    Assist
	self      typist
	parent    fyne.CanvasObject // for an entry that may be used before it is painted, when Fyne knows no place for it
	list      *dropDown
	hasFocus  bool
	atFocus   string // the text when the focus came
	onPick    func()
	onTab     func() // set when Tab must not simply move the focus
	onPasting func(text string) bool
}

// NewEntry makes an entry. Set its Password before it is shown to hide what is typed.
func NewEntry(text string, assist Assist) *Entry {
	e := new(Entry)
	e.init(e, text, assist)
	return e
}

func (e *Entry) init(self typist, text string, assist Assist) {
	e.self, e.assist, e.Text, e.Wrapping = self, assist, text, fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(self)
	var icons []fyne.CanvasObject
	add := func(icon fyne.Resource, tip string, action func()) {
		icons = append(icons, newEntryIcon(icon, tip, func() {
			focus(self)
			action()
		}))
	}
	if assist.Variables != nil {
		add(variableIcon, lang.L("Insert a variable (Ctrl+Space)"), e.offerVariables)
	}
	if assist.Suggest != nil {
		add(fynetheme.MenuDropDownIcon(), "", e.ShowSuggestions)
	}
	if assist.Browse != nil {
		add(fynetheme.FolderOpenIcon(), lang.L("Browse"), func() { assist.Browse(e.Text, e.picked) })
	}
	if icons != nil {
		e.ActionItem = container.New(layout.NewCustomPaddedHBoxLayout(0), icons...)
	}
}

func (e *Entry) CreateRenderer() fyne.WidgetRenderer {
	r := &entryRenderer{WidgetRenderer: e.Entry.CreateRenderer(), entry: e}
	r.shade()
	return r
}

// entryRenderer greys a disabled entry, which Fyne draws with a stronger border than an enabled one.
type entryRenderer struct {
	fyne.WidgetRenderer
	entry *Entry
}

func (r *entryRenderer) Refresh() { r.WidgetRenderer.Refresh(); r.shade() }

func (r *entryRenderer) shade() {
	box, isBox := r.Objects()[0].(*canvas.Rectangle)
	border, isBorder := r.Objects()[1].(*canvas.Rectangle)
	if isBox && isBorder && r.entry.Disabled() {
		box.FillColor, border.StrokeColor = theme.Color(fynetheme.ColorNameDisabledButton), theme.Color(theme.Line)
	}
	if icons, ok := r.entry.ActionItem.(*fyne.Container); ok {
		icons.Hidden = r.entry.Disabled()
	}
}

// SelectAll selects the text, so that typing replaces it.
func (e *Entry) SelectAll() { e.Entry.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// Replace sets the text and puts the caret after it.
func (e *Entry) Replace(text string) { e.setText(text, len([]rune(text))) }

func (e *Entry) setText(text string, caret int) {
	if e.SelectedText() != "" {
		e.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight}) // SetText would leave the selection standing
	}
	e.SetText(text)
	e.CursorColumn = caret
	e.Refresh()
}

func (e *Entry) picked(text string) {
	e.Replace(text)
	if e.onPick != nil {
		e.onPick()
	}
}

func (e *Entry) offer(items []Suggestion, chosen int, pick func(Suggestion)) {
	if e.list == nil {
		e.list = newDropDown(e.self)
	}
	at := originOf(e.self)
	if e.parent != nil {
		at = originOf(e.parent).Add(e.Position())
	}
	e.list.open(items, chosen, at, e.Size(), pick)
}

// ShowSuggestions drops down all the suggestions.
func (e *Entry) ShowSuggestions() { e.suggest(true) }

func (e *Entry) suggest(asked bool) {
	if e.assist.Suggest == nil {
		e.list.close()
		return
	}
	e.assist.Suggest(asked, func(items []Suggestion) {
		if !e.hasFocus {
			return
		}
		chosen := slices.IndexFunc(items, func(s Suggestion) bool { return s.Text == e.Text })
		if !asked {
			if items, chosen = matching(items, e.Text), -1; e.assist.Closed && e.Text != "" {
				chosen = 0
			}
		}
		e.offer(items, chosen, func(s Suggestion) { e.picked(s.Text) })
	})
}

// aroundCaret splits the text at the caret, and tells where an unfinished variable before it begins, or -1.
func (e *Entry) aroundCaret() (before, after []rune, variable int) {
	text := []rune(e.Text)
	caret := min(e.CursorColumn, len(text))
	return text[:caret], text[caret:], openVariable(text[:caret])
}

func (e *Entry) offerVariables() {
	before, after, start := e.aroundCaret()
	typed := ""
	if start >= 0 {
		before, typed = before[:start], string(before[start+2:])
	} else if e.SelectedText() == e.Text {
		before, after = nil, nil
	}
	all := append(variableSuggestions(e.assist.Variables()), Suggestion{Text: "$[09]", Detail: lang.L("a tab character")})
	e.offer(matching(all, typed), 0, func(s Suggestion) {
		e.setText(string(before)+s.Text+string(after), len(before)+len([]rune(s.Text)))
	})
}

func (e *Entry) complete() {
	if _, _, variable := e.aroundCaret(); variable >= 0 && e.assist.Variables != nil && !e.Password {
		e.offerVariables()
	} else {
		e.suggest(false)
	}
}

func (e *Entry) TypedRune(r rune) {
	if !e.Disabled() {
		e.Entry.TypedRune(r)
		e.complete()
	}
}

func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	if e.OnKey != nil && e.OnKey(key) {
		return
	}
	switch name := key.Name; {
	case name == fyne.KeyTab:
		e.tab()
	case name == fyne.KeyDown && e.assist.Suggest != nil && !e.Disabled():
		e.ShowSuggestions()
	case isEnter(name) && e.OnSubmitted == nil, name == fyne.KeyEscape, len(name) > 1 && name[0] == 'F':
		PassKey(e.self, key)
	default:
		before := e.Text
		if e.Entry.TypedKey(key); e.Text != before && e.list.isOpen() {
			e.complete()
		}
	}
}

func (e *Entry) AcceptsTab() bool { return e.onTab != nil }

func (e *Entry) tab() {
	switch c := canvasOf(e.self); {
	case e.onTab != nil:
		e.onTab()
	case c != nil && shiftHeld():
		c.FocusPrevious()
	case c != nil:
		c.FocusNext()
	}
}

func (e *Entry) TypedShortcut(s fyne.Shortcut) {
	_, pasting := s.(*fyne.ShortcutPaste)
	switch key := controlKey(s); {
	case key == fyne.KeySpace && e.assist.Variables != nil:
		e.offerVariables()
	case key == fyne.KeySpace:
		e.ShowSuggestions()
	case !editsText(s):
		PassShortcut(e.self, s)
	case pasting && e.onPasting != nil && e.onPasting(clipboard().Content()):
	default:
		e.Entry.TypedShortcut(s)
	}
}

func (e *Entry) FocusGained() { e.hasFocus, e.atFocus = true, e.Text; e.Entry.FocusGained() }

// KeyUp selects the text of an entry that Tab has led to. Fyne tells it nothing else of how the focus came.
func (e *Entry) KeyUp(key *fyne.KeyEvent) {
	if e.Entry.KeyUp(key); key.Name == fyne.KeyTab && e.onTab == nil && e.Text == e.atFocus {
		e.SelectAll()
	}
}

func (e *Entry) FocusLost() {
	e.hasFocus = false
	e.list.close()
	e.Entry.FocusLost()
	if e.OnBlur != nil {
		e.OnBlur()
	}
}

// Select chooses one of a list of labels, by mouse or by typing a part of it.
type Select struct {
	Entry
	labels  []string
	index   int
	shown   string
	changed func(index int)
}

// NewSelect makes a choice that shows current, which need not be among the labels.
func NewSelect(labels []string, current string, changed func(index int)) *Select {
	s := &Select{labels: labels, index: slices.Index(labels, current), shown: current, changed: changed}
	s.init(s, current, Assist{Suggest: Offer(labels...), Closed: true})
	s.onPick = func() { s.Choose(slices.Index(labels, s.Text)); s.SelectAll() }
	s.OnBlur = func() { s.Replace(s.shown) }
	return s
}

// Index is the place of the chosen label, or -1.
func (s *Select) Index() int { return s.index }

// Choose selects a label as the user would.
func (s *Select) Choose(index int) {
	s.shown = s.labels[index]
	s.Replace(s.shown)
	if index != s.index {
		if s.index = index; s.changed != nil {
			s.changed(index)
		}
	}
}

func (s *Select) FocusGained()           { s.Entry.FocusGained(); s.SelectAll() }
func (s *Select) Cursor() desktop.Cursor { return desktop.DefaultCursor }

func (s *Select) MouseDown(*desktop.MouseEvent) {
	if !s.Disabled() {
		focus(s)
		s.SelectAll()
		s.ShowSuggestions()
	}
}

var variableIcon = fynetheme.NewColoredResource(fyne.NewStaticResource("spoon-variable.svg", []byte(strings.TrimSpace(`
<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24">
<path d="M11.2 3.5h1.6v2.1h3.4v1.8H11a1.85 1.85 0 0 0 0 3.7h2a3.65 3.65 0 0 1 0 7.3h-.2v2.1h-1.6v-2.1H7.6v-1.8H13a1.85 1.85 0 0 0 0-3.7h-2a3.65 3.65 0 0 1 0-7.3h.2z"/>
</svg>`))), theme.Muted)

// entryIcon is a small button inside an entry, which Tab does not stop at.
type entryIcon struct {
	tipArea
	icon   fyne.Resource
	shown  *widget.Icon
	tapped func()
}

func newEntryIcon(icon fyne.Resource, tip string, tapped func()) *entryIcon {
	i := &entryIcon{icon: icon, shown: widget.NewIcon(icon), tapped: tapped}
	i.text = tip
	i.ExtendBaseWidget(i)
	return i
}

func (i *entryIcon) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewCenter(i.shown))
}

func (i *entryIcon) dim(dimmed bool) {
	if dimmed {
		i.shown.SetResource(fynetheme.NewDisabledResource(i.icon))
	} else {
		i.shown.SetResource(i.icon)
	}
}

func (i *entryIcon) MinSize() fyne.Size               { return fyne.NewSquareSize(22) }
func (i *entryIcon) Cursor() desktop.Cursor           { return desktop.DefaultCursor }
func (i *entryIcon) Tapped(*fyne.PointEvent)          { HideTip(); i.tapped() }
func (i *entryIcon) MouseIn(e *desktop.MouseEvent)    { i.MouseMoved(e) }
func (i *entryIcon) MouseMoved(e *desktop.MouseEvent) { ShowTip(i, i.text, e.AbsolutePosition) }
