package widgets

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/logs"
	"spoon/ui/language"
	"spoon/ui/theme"
)

// LogView shows a log of any length, and follows its end until the user scrolls up.
type LogView struct {
	viewport
	Limit    int             // the most lines kept, beyond which the oldest go; 0 keeps all
	OnTapped func(logs.Line) // a line was clicked
	Menu     func() []*fyne.MenuItem

	all, shown     []logRow
	filter         func(logs.Line) bool
	search         string // in lower case
	searches       atomic.Int64
	longest        int
	anchor, cursor int // the selected rows, -1 for none
}

// logRow is one line on the screen; a message may have several.
type logRow struct {
	english string
	nth     int
	line    *logEntry
}

type logEntry struct {
	logs.Line
	translated atomic.Pointer[string] // the message, once it has been drawn, copied or searched
	rows       []string
}

func (e *logEntry) message() string {
	if e.translated.Load() == nil {
		e.translated.Store(new(language.Logged(e.Line)))
	}
	return *e.translated.Load()
}

// needsTranslations reports a text that only a translation may hold.
func needsTranslations(text string) bool {
	return language.Current() != language.English && utf8.RuneCountInString(text) < len(text)
}

// mentions reports whether a lower-case text is in the line, in English or as it is shown.
func (e *logEntry) mentions(text string) bool {
	holds := func(message string) bool { return strings.Contains(strings.ToLower(e.Subject+" "+message), text) }
	return holds(e.Message) || needsTranslations(text) && holds(e.message())
}

func (r logRow) original() string { return r.english }

func (r logRow) text() string {
	if language.Current() == language.English {
		return r.english
	}
	e := r.line
	if e.rows == nil {
		prefix := logs.Line{Time: e.Time, Subject: e.Subject}.String()
		if e.Level == logs.Error {
			prefix += lang.L("ERROR: ")
		}
		for text := range strings.SplitSeq(e.message(), "\n") {
			e.rows = append(e.rows, prefix+strings.TrimRight(text, "\r"))
		}
	}
	return e.rows[min(r.nth, len(e.rows)-1)]
}

// NewLogView makes an empty log view.
func NewLogView() *LogView {
	v := &LogView{anchor: -1, cursor: -1}
	v.init(v, fyne.NewSize(160, 60))
	return v
}

// Append adds messages. Give it many at once: each call draws the view.
func (v *LogView) Append(lines ...logs.Line) {
	following := v.Size().IsZero() || v.offset[down] >= v.limits()[down]-1
	for _, line := range lines {
		entry := &logEntry{Line: line}
		for nth, text := range strings.Split(line.String(), "\n") {
			row := logRow{text, nth, entry}
			v.all, v.longest = append(v.all, row), max(v.longest, len(text))
			if v.passes(row) {
				v.shown = append(v.shown, row)
			}
		}
	}
	if v.Limit > 0 && len(v.all) > v.Limit {
		v.drop(len(v.all) - v.Limit)
	}
	if following {
		_, v.offset[down] = v.extent()
	}
	v.Refresh()
}

func (v *LogView) passes(row logRow) bool {
	return (v.filter == nil || v.filter(row.line.Line)) && (v.search == "" || row.line.mentions(v.search))
}

func (v *LogView) drop(n int) {
	gone := 0
	for _, row := range v.all[:n] {
		if v.passes(row) {
			gone++
		}
	}
	v.all, v.shown = v.all[n:], v.shown[gone:]
	v.anchor, v.cursor = max(-1, v.anchor-gone), max(-1, v.cursor-gone)
	v.offset[down] -= float64(gone) * float64(newRuler().height)
}

// Clear removes every line.
func (v *LogView) Clear() {
	v.all, v.longest = nil, 0
	v.SetFilter(v.filter)
}

// SetFilter shows only the messages that pass; nil shows all.
func (v *LogView) SetFilter(passes func(logs.Line) bool) {
	v.filter, v.shown, v.anchor, v.cursor = passes, nil, -1, -1
	for _, row := range v.all {
		if v.passes(row) {
			v.shown = append(v.shown, row)
		}
	}
	_, v.offset[down] = v.extent()
	v.Refresh()
}

// Search shows, of the messages that pass the filter, those that hold a text in any case.
// Where a long log must first be translated, that is done in the background.
func (v *LogView) Search(text string) {
	const mostAtOnce = 1000
	nr, rows := v.searches.Add(1), v.all
	show := func() {
		if v.searches.Load() == nr {
			v.search = strings.ToLower(text)
			v.SetFilter(v.filter)
		}
	}
	if len(rows) <= mostAtOnce || !needsTranslations(text) {
		show()
		return
	}
	go func() {
		for i := 0; i < len(rows) && v.searches.Load() == nr; i++ {
			rows[i].line.message()
		}
		fyne.Do(show)
	}()
}

// Len is the number of lines shown.
func (v *LogView) Len() int { return len(v.shown) }

// Text is the lines shown.
func (v *LogView) Text() string { return joinRows(v.shown, logRow.text) }

func joinRows(rows []logRow, text func(logRow) string) string {
	var out strings.Builder
	for _, row := range rows {
		out.WriteString(text(row))
		out.WriteByte('\n')
	}
	return out.String()
}

func (v *LogView) extent() (width, height float64) {
	m := newRuler()
	return float64(v.longest+3) * float64(m.column), float64(len(v.shown))*float64(m.height) + 2
}

func (v *LogView) draw(p *painter) {
	m, width := newRuler(), v.Size().Width
	first, end := v.rowsInView(len(v.shown), m.height, 0)
	for i := first; i < end; i++ {
		row, y, color := v.shown[i], v.rowTop(i, m.height), theme.Text
		if between(i, v.anchor, v.cursor) {
			p.fill(0, y, width, m.height, theme.Selection)
		}
		if row.line.Level == logs.Error {
			color = theme.Failure
		}
		text := row.text()
		stamp := strings.Index(text, " - ") + 2
		m.draw(p, []rune(text), cellPad-float32(v.offset[across]), y, width, func(at int) fyne.ThemeColorName {
			if at < stamp {
				return theme.Muted
			}
			return color
		})
	}
}

func (v *LogView) moveTo(row int, extend bool) {
	if len(v.shown) == 0 {
		return
	}
	if v.cursor = clamp(row, 0, len(v.shown)-1); !extend || v.anchor < 0 {
		v.anchor = v.cursor
	}
	h := float64(newRuler().height)
	v.reveal(down, float64(v.cursor)*h, float64(v.cursor+1)*h, 0)
	v.Refresh()
}

func (v *LogView) MouseDown(e *desktop.MouseEvent) {
	focus(v)
	if row := v.rowAt(e.Position.Y, newRuler().height); e.Button == desktop.MouseButtonPrimary || !between(row, v.anchor, v.cursor) {
		v.moveTo(row, e.Modifier&fyne.KeyModifierShift != 0)
	}
}

func (v *LogView) Tapped(*fyne.PointEvent) {
	if v.OnTapped != nil && v.cursor >= 0 {
		v.OnTapped(v.shown[v.cursor].line.Line)
	}
}

func (v *LogView) Dragged(e *fyne.DragEvent) {
	v.moveTo(v.rowAt(e.Position.Y, newRuler().height), true)
}
func (v *LogView) DragEnd()                    {}
func (v *LogView) MouseUp(*desktop.MouseEvent) {}
func (v *LogView) TypedRune(rune)              {}

func (v *LogView) TappedSecondary(e *fyne.PointEvent) {
	items := []*fyne.MenuItem{shortcutItem("Copy", v, &fyne.ShortcutCopy{}), shortcutItem("Select all", v, &fyne.ShortcutSelectAll{})}
	if language.Current() != language.English {
		items = slices.Insert(items, 1, fyne.NewMenuItem(lang.L("Copy in English"), func() { v.copySelected(logRow.original) }))
	}
	if v.Menu != nil {
		items = append(items, v.Menu()...)
	}
	showMenu(v, e.AbsolutePosition, items)
}

func (v *LogView) TypedKey(e *fyne.KeyEvent) {
	page, all := v.pageRows(newRuler().height), len(v.shown)
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -all, fyne.KeyEnd: all,
	}
	if step, moves := steps[e.Name]; moves {
		v.moveTo(v.cursor+step, shiftHeld())
	} else {
		PassKey(v, e)
	}
}

func (v *LogView) copySelected(text func(logRow) string) {
	if last := max(v.anchor, v.cursor); last >= 0 {
		clipboard().SetContent(joinRows(v.shown[max(0, min(v.anchor, v.cursor)):last+1], text))
	}
}

func (v *LogView) TypedShortcut(s fyne.Shortcut) {
	switch s.(type) {
	case *fyne.ShortcutCopy:
		v.copySelected(logRow.text)
	case *fyne.ShortcutSelectAll:
		v.anchor, v.cursor = min(0, len(v.shown)-1), len(v.shown)-1
		v.Refresh()
	default:
		PassShortcut(v, s)
	}
}
