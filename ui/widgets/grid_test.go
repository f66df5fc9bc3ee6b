package widgets

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"pgregory.net/rapid"

	"spoon/ui/uitest"
)

// sampleGrid has the columns Name, Type (a choice) and Key (a check box), and rows written as "name,type,key".
func sampleGrid(t *testing.T, rows ...string) (*uitest.UI, *Grid[[]string]) {
	columns := []Column[[]string]{TextColumn("Name", 0), TextColumn("Type", 1), TextColumn("Key", 2)}
	setName := columns[0].Set
	columns[0].Set = func(row []string, text string) ([]string, error) {
		if text == "bad" {
			return row, errors.New("refused")
		}
		return setName(row, text)
	}
	columns[1].Assist = func([]string) Assist { return Assist{Suggest: Offer("String", "Integer", "Number"), Closed: true} }
	columns[2].Check = true
	var items [][]string
	for _, row := range rows {
		items = append(items, strings.Split(row, ","))
	}
	ui, g := uitest.New(t), NewGrid(columns, items, func() []string { return []string{"", "String", "N"} })
	ui.Show(container.NewStack(g))
	ui.Canvas().Focus(g)
	return ui, g
}

func wantRows(t *testing.T, g *Grid[[]string], want ...string) {
	t.Helper()
	var got []string
	for _, row := range g.Rows() {
		got = append(got, strings.Join(row, ","))
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("the rows are %q, want %q", got, want)
	}
}

func click(g *Grid[[]string], row, column int, held fyne.KeyModifier) {
	at, _ := g.box(place{row, max(column, 0)})
	if column < 0 {
		at.X = 0
	}
	e := fyne.PointEvent{Position: at.AddXY(8, 8)}
	g.MouseDown(&desktop.MouseEvent{PointEvent: e, Button: desktop.MouseButtonPrimary, Modifier: held})
	g.Tapped(&e)
}

func TestGridIsFilledFromTheKeyboard(t *testing.T) {
	ui, g := sampleGrid(t)
	ui.Type("id")
	ui.Press(fyne.KeyTab)
	ui.Type("int")
	ui.Press(fyne.KeyTab)
	ui.Type(" ")
	ui.Press(fyne.KeyTab)
	ui.Type("name")
	ui.Press(fyne.KeyReturn)
	wantRows(t, g, "id,Integer,Y", "name,String,N")

	ui.Type("dropped")
	ui.Press(fyne.KeyEscape)
	ui.Control(fyne.KeyUp)
	wantRows(t, g, "name,String,N", "id,Integer,Y")
	ui.Press(fyne.KeyInsert)
	wantRows(t, g, ",String,N", "name,String,N", "id,Integer,Y")
	ui.Press(fyne.KeyDown, fyne.KeyDelete)
	wantRows(t, g, ",String,N", "id,Integer,Y")
	for range 3 {
		ui.Shortcut(&fyne.ShortcutUndo{})
	}
	wantRows(t, g, "id,Integer,Y", "name,String,N")
	ui.Shortcut(&fyne.ShortcutRedo{})
	wantRows(t, g, "name,String,N", "id,Integer,Y")
}

func TestGridKeepsARefusedValueOpen(t *testing.T) {
	for column, text := range []string{"bad", "no such type"} {
		ui, g := sampleGrid(t, "a,String,N")
		var refused error
		g.OnError = func(err error) { refused = err }
		g.Select(0, column)
		ui.Type(text)
		ui.Press(fyne.KeyReturn)
		if refused == nil || g.editor == nil || g.Commit() == nil {
			t.Errorf("%q was not refused", text)
		}
		wantRows(t, g, "a,String,N")
	}
}

func TestGridMouse(t *testing.T) {
	ui, g := sampleGrid(t, "a,String,N", "b,String,N", "c,String,N")
	click(g, 1, 2, 0)
	wantRows(t, g, "a,String,N", "b,String,Y", "c,String,N")
	click(g, 0, -1, 0)
	click(g, 2, -1, fyne.KeyModifierShortcutDefault)
	ui.Control(fyne.KeyK)
	wantRows(t, g, "a,String,N", "c,String,N")
}

func TestGridPaste(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		want    []string
		refused bool
	}{
		"spreadsheet":    {text: "x\tNumber\r\ny\tInteger\r\n", want: []string{"x,Number,Y", "y,Integer,N"}},
		"blank cell":     {text: "x\n\nz\n", want: []string{"x,String,Y", ",String,N", "z,String,N"}},
		"quoted":         {text: "\"two\nlines \"\"q\"\"\"\n5\" disk\n", want: []string{"two\nlines \"q\",String,Y", "5\" disk,String,N"}},
		"under titles":   {text: "Name\tType\tKey\nx\tNumber\tN\n", want: []string{"a,String,Y", "x,Number,N"}},
		"too wide":       {text: "1\t2\t3\t4\n", want: []string{"a,String,Y"}, refused: true},
		"one is refused": {text: "x\nbad\n", want: []string{"a,String,Y"}, refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			_, g := sampleGrid(t, "a,String,Y")
			if err := g.Paste(c.text); (err != nil) != c.refused {
				t.Fatalf("the error is %v", err)
			}
			wantRows(t, g, c.want...)
		})
	}
}

func TestCopiedRowsPasteAsTheyWere(t *testing.T) {
	_, g := sampleGrid(t)
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOfN(rapid.RuneFrom([]rune("a \"\t\n中")), 0, 5, -1)
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, 3, 3), 1, 4).Draw(t, "rows")
		g.Load(g.columns, rows)
		g.selectAll()
		g.TypedShortcut(&fyne.ShortcutCut{})
		g.TypedShortcut(&fyne.ShortcutPaste{})
		if !reflect.DeepEqual(g.Rows(), rows) {
			t.Fatalf("got %q", g.Rows())
		}
	})
}
