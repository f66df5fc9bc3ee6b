package widgets

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/uitest"
)

func TestEntryCompletion(t *testing.T) {
	ui := uitest.New(t)
	e := NewEntry("", Assist{Suggest: Offer("order_id", "id"), Variables: func() map[string]string { return map[string]string{"A": "", "DIR": ""} }})
	d := ShowDialog(ui.Canvas(), DialogOptions{Content: container.NewVBox(e), Focus: e, OnConfirm: func() error { return nil }})
	ui.Type("id")
	ui.Press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	wantText(t, e.Text, "order_id")
	ui.Control(fyne.KeySpace)
	ui.Press(fyne.KeyReturn)
	ui.Type("/${d")
	ui.Press(fyne.KeyReturn)
	wantText(t, e.Text, "order_id${A}/${DIR}")

	e.SelectAll()
	ui.Type("or")
	ui.Press(fyne.KeyReturn)
	if e.Text != "or" || !d.Closed() || ui.Canvas().Overlays().Top() != nil {
		t.Errorf("Enter with no suggestion chosen left %q, closed: %v", e.Text, d.Closed())
	}
}

func TestSelect(t *testing.T) {
	ui, chosen := uitest.New(t), -1
	s := NewSelect([]string{"Sum", "Average", "Minimum"}, "Sum", func(i int) { chosen = i })
	ui.Show(container.NewVBox(s, NewEntry("", Assist{})))
	ui.Canvas().Focus(s)
	ui.Type("min")
	ui.Press(fyne.KeyTab)
	ui.Canvas().Focus(s)
	ui.Type("nonsense")
	ui.Press(fyne.KeyTab)
	if chosen != 2 || s.Text != "Minimum" {
		t.Errorf("chose %d, shows %q", chosen, s.Text)
	}
}

func TestDialogKeys(t *testing.T) {
	ui, outside := uitest.New(t), 0
	ui.Canvas().SetOnTypedKey(func(*fyne.KeyEvent) { outside++ })
	check := NewCheck("", false, nil)
	d := ShowDialog(ui.Canvas(), DialogOptions{Content: check, Focus: check, Help: "Help.", OnConfirm: func() error { return errors.New("not yet") }})
	if ui.Press(fyne.KeyReturn); d.Closed() || d.Status() != "not yet" {
		t.Fatalf("the status is %q", d.Status())
	}
	if ui.Press(fyne.KeyF1); TopDialog(ui.Canvas()) == d {
		t.Fatal("no help")
	}
	if ui.Press(fyne.KeyEscape, fyne.KeyEscape, fyne.KeyF9); !d.Closed() || outside != 1 {
		t.Errorf("closed: %v; %d keys reached the window", d.Closed(), outside)
	}
}

func TestDialogGrowsFromItsCorner(t *testing.T) {
	content := container.NewStack()
	d := ShowDialog(uitest.New(t).Canvas(), DialogOptions{Content: content, Size: fyne.NewSize(500, 300)})
	corner, size := originOf(content), content.Size()
	d.SetError(errors.New("wrong"))
	d.frame.handles[3].Dragged(&fyne.DragEvent{Dragged: fyne.NewDelta(100, 40)})
	if grown := content.Size().Subtract(size); originOf(content) != corner || grown.Width != 100 || grown.Height < 39 || grown.Height > 41 {
		t.Errorf("the content went from %v to %v, and grew by %v", corner, originOf(content), grown)
	}
}

func TestDialogOpenedByConfirmingStays(t *testing.T) {
	ui := uitest.New(t)
	var next *Dialog
	AskText(ui.Canvas(), "", "", func(string) error { next = Ask(ui.Canvas(), "", "Done."); return nil })
	if ui.Press(fyne.KeyReturn); TopDialog(ui.Canvas()) != next {
		t.Fatal("the second dialog went with the first")
	}
	if ui.Press(fyne.KeyEscape); ui.Canvas().Overlays().Top() != nil || ui.Canvas().OnTypedKey() != nil {
		t.Error("a dialog is left")
	}
}

func TestBackgroundWork(t *testing.T) {
	d := ShowDialog(uitest.New(t).Canvas(), DialogOptions{Content: widget.NewLabel("")})
	d.Run("Working", func(context.Context) (func(), error) { panic("broken") })
	uitest.New(t).Until(func() bool { return strings.Contains(d.Status(), "broken") })
	stopped := make(chan struct{})
	d.Run("", func(ctx context.Context) (func(), error) { <-ctx.Done(); close(stopped); return nil, nil })
	d.Close()
	<-stopped
}

func TestTooltip(t *testing.T) {
	ui, label := uitest.New(t), widget.NewLabel("")
	ui.Show(WithTips(label))
	ShowTip(label, "Some help", fyne.NewPos(1190, 790))
	ui.Until(func() bool { return drawn(ui, "Some help") != nil })
	if text := drawn(ui, "Some help"); text.Position().X+text.MinSize().Width > 1200 || text.Position().Y > 790 {
		t.Errorf("the tip is at %v", text.Position())
	}
	if HideTip(); drawn(ui, "Some help") != nil {
		t.Error("the tip stays")
	}
}

func TestPickFile(t *testing.T) {
	dir := t.TempDir()
	existing := filepath.Join(dir, "sub", "a.ktr")
	if err := errors.Join(os.Mkdir(filepath.Dir(existing), 0o700), os.WriteFile(existing, []byte("kept"), 0o600)); err != nil {
		t.Fatal(err)
	}
	ui, picked := uitest.New(t), ""
	pick := func(mode PickMode, typed string) *Dialog {
		picked = ""
		d := PickFile(ui.Canvas(), PickOptions{Mode: mode, Start: dir, Extensions: []string{".ktr"}}, func(path string) { picked = path })
		ui.Until(func() bool { return drawn(ui, "sub") != nil })
		ui.Type(typed)
		ui.Press(fyne.KeyReturn)
		return d
	}

	d := pick(PickToOpen, "sub")
	ui.Until(func() bool { return drawn(ui, "a.ktr") != nil })
	ui.Type("missing")
	ui.Press(fyne.KeyReturn)
	ui.Until(func() bool { return strings.Contains(d.Status(), "missing") })
	d.Close()

	d = pick(PickToSave, "new")
	ui.Until(d.Closed)
	wantText(t, picked, filepath.Join(dir, "new.ktr"))

	d = pick(PickToSave, existing)
	ui.Until(func() bool { return TopDialog(ui.Canvas()) != d })
	ui.Press(fyne.KeyReturn)
	wantText(t, picked, existing)
	data, _ := os.ReadFile(existing)
	wantText(t, string(data), "kept")
}
