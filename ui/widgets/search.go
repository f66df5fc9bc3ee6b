package widgets

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
)

// NewSearchBox makes an entry that steers the list of what it finds, which may be nil. Esc empties it.
func NewSearchBox(hint string, list func() *Outline, changed func(string)) *Entry {
	s := NewEntry("", Assist{})
	s.PlaceHolder, s.OnChanged = hint, changed
	s.OnKey = func(e *fyne.KeyEvent) bool {
		if e.Name == fyne.KeyEscape {
			s.SetText("")
		}
		return list != nil && list().Navigate(e)
	}
	return s
}

// Matching keeps the items that have every word of a query, those whose label fits it best first.
func Matching(items []*Item, query string) []*Item {
	query = strings.ToLower(strings.TrimSpace(query))
	words := strings.Fields(query)
	hasAll := func(text string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var ranks [4][]*Item
	for _, item := range items {
		switch label, alias := strings.ToLower(item.Label), strings.ToLower(cmp.Or(item.Alias, item.Label)); {
		case label == query || alias == query:
			ranks[0] = append(ranks[0], item)
		case strings.HasPrefix(label, query) || strings.HasPrefix(alias, query):
			ranks[1] = append(ranks[1], item)
		case hasAll(label + " " + alias):
			ranks[2] = append(ranks[2], item)
		case hasAll(label + " " + alias + " " + strings.ToLower(item.Detail+" "+item.Tip)):
			ranks[3] = append(ranks[3], item)
		}
	}
	return slices.Concat(ranks[:]...)
}

// QuickPick opens a dialog that lists what find gives for the text typed. Choosing an item closes it, and activates the item.
func QuickPick(c fyne.Canvas, title, hint string, find func(query string) []*Item) *Dialog {
	var d *Dialog
	list := NewOutline()
	list.OneClick, list.framed = true, true
	show := func(query string) {
		var items []*Item
		for _, found := range find(query) {
			item := *found
			item.Activate = func() { d.Close(); found.Activate() }
			items = append(items, &item)
		}
		if list.Placeholder = ""; query != "" {
			list.Placeholder = lang.L("Nothing matches.")
		}
		list.SetItems(items)
		list.MoveTo(0)
	}
	box := NewSearchBox(hint, func() *Outline { return list }, show)
	d = ShowDialog(c, DialogOptions{Title: title, Content: Border(box, nil, nil, nil, list), Focus: box, Size: fyne.NewSize(680, 480)})
	show("")
	return d
}
