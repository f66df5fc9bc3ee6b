package widgets

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"pgregory.net/rapid"

	"spoon/ui/uitest"
)

func openEditor(t *testing.T, text string, language Language) (*uitest.UI, *CodeEditor) {
	ui := uitest.New(t)
	e := NewCodeEditor(text, language, Assist{
		Suggest: Offer("price", "quantity"), Variables: func() map[string]string { return map[string]string{"DIR": "/d", "LIMIT": "5"} },
	})
	ui.Show(e)
	ui.Canvas().Focus(e.Input())
	return ui, e
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("the text is %q, want %q", got, want)
	}
}

func TestCodeEditing(t *testing.T) {
	ui, e := openEditor(t, "if (a) {\r\n  b();\r\n}", JavaScript)
	ui.Press(fyne.KeyDown, fyne.KeyEnd, fyne.KeyReturn)
	ui.Type("qu")
	ui.Control(fyne.KeySpace)
	ui.Press(fyne.KeyReturn)
	ui.Type(" = ${li")
	ui.Press(fyne.KeyReturn)
	wantText(t, e.Text(), "if (a) {\r\n  b();\r\n  quantity = ${LIMIT}\r\n}")
	ui.Control(fyne.KeyEnd)
	ui.Press(fyne.KeyHome, fyne.KeyBackspace)
	ui.Shortcut(&fyne.ShortcutSelectAll{})
	ui.Press(fyne.KeyTab)
	wantText(t, e.Text(), "  if (a) {\r\n    b();\r\n    quantity = ${LIMIT}}")
}

func TestFindAndReplace(t *testing.T) {
	ui, e := openEditor(t, "select ID\nfrom t where id = 中id", SQL)
	ui.Control(fyne.KeyF)
	ui.Type("id")
	ui.Press(fyne.KeyReturn)
	if e.tally.Text != "2/3" || e.area.anchor != (place{1, 13}) {
		t.Fatalf("at %v, %s", e.area.anchor, e.tally.Text)
	}
	e.replacement.SetText("key_id")
	e.replaceAll()
	wantText(t, e.Text(), "select key_id\nfrom t where key_id = 中key_id")
	ui.Press(fyne.KeyEscape)
	ui.Shortcut(&fyne.ShortcutUndo{})
	wantText(t, e.Text(), "select ID\nfrom t where id = 中id")
}

func TestColouring(t *testing.T) {
	for _, c := range []struct {
		language   Language
		text, want string // a digit for each character's ink
	}{
		{SQL, "from '中' ${A}", "1111022206666"},
		{JavaScript, "/*\n*/ 12", "44033"},
		{Java, "int i", "11100"},
		{Formula, `IF([a];"b")`, "55066602220"},
	} {
		ui, e := openEditor(t, c.text, c.language)
		ui.Until(func() bool { return !e.area.coloring })
		var got strings.Builder
		for _, ink := range e.area.lines[len(e.area.lines)-1].inks {
			got.WriteByte('0' + byte(ink))
		}
		wantText(t, got.String(), c.want)
	}
}

func TestBufferAgreesWithAStringAndUndoes(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \n中")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		first := text.Draw(t, "first")
		b, model := newBuffer(first), []rune(first)
		check := func(want string) {
			if got := b.between(place{}, b.end(), "\n"); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
		for range rapid.IntRange(0, 8).Draw(t, "edits") {
			from := rapid.IntRange(0, len(model)).Draw(t, "from")
			to, typed := rapid.IntRange(from, len(model)).Draw(t, "to"), text.Draw(t, "typed")
			b.replace(place{}.past(string(model[:from])), place{}.past(string(model[:to])), typed)
			model = []rune(string(model[:from]) + typed + string(model[to:]))
			check(string(model))
		}
		for len(b.undo) > 0 {
			b.travel(&b.undo, &b.redo)
		}
		check(first)
		for len(b.redo) > 0 {
			b.travel(&b.redo, &b.undo)
		}
		check(string(model))
	})
}
