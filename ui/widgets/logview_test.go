package widgets

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/logs"
	"spoon/ui/language"
	"spoon/ui/uitest"
)

func inChinese(t testing.TB) *uitest.UI {
	ui := uitest.New(t)
	t.Cleanup(func() { _ = language.Use(language.English) }) // English reads nothing
	if err := language.Use(language.Chinese); err != nil {
		t.Fatal(err)
	}
	return ui
}

func TestLogInChinese(t *testing.T) {
	ui, view := inChinese(t), NewLogView()
	ui.Show(view)
	failure := logs.Line{Level: logs.Error, Subject: "Read.0", Message: "the URL is empty\nthere is no step \"Sort\""}
	view.Append(logs.Line{Subject: "Note.0", Message: "the URL is empty", Verbatim: logs.Span{To: 16}}, failure)
	second := drawn(ui, `Read.0 - 错误：没有步骤 "Sort"`)
	if second == nil || drawn(ui, "Note.0 - the URL is empty") == nil {
		t.Fatalf("the log shows %s", view.Text())
	}

	var tapped logs.Line
	view.OnTapped = func(line logs.Line) { tapped = line }
	at := fyne.PointEvent{Position: second.Position().AddXY(2, 2)}
	view.MouseDown(&desktop.MouseEvent{PointEvent: at, Button: desktop.MouseButtonPrimary})
	if view.Tapped(&at); tapped != failure {
		t.Errorf("tapped %v", tapped)
	}
	if view.copySelected(logRow.original); !strings.HasSuffix(clipboard().Content(), "Read.0 - ERROR: there is no step \"Sort\"\n") {
		t.Errorf("copied %q", clipboard().Content())
	}
	for text, want := range map[string]int{`步骤 "sort`: 2, "No Step": 2, "url": 3, "作业": 0, "": 3} {
		if view.Search(text); view.Len() != want {
			t.Errorf("%q finds %s", text, view.Text())
		}
	}
}

func TestErrorInChineseIsCopiedInEnglish(t *testing.T) {
	ui := inChinese(t)
	ui.Show(widget.NewLabel(""))
	ShowError(ui.Canvas(), errors.New("the file is read-only"))
	if drawn(ui, "文件是只读的") == nil {
		t.Error("the error is not translated")
	}
	for _, button := range uitest.Find[*Button](ui) {
		if button.Text == "复制英文原文" {
			button.OnTapped()
		}
	}
	if clipboard().Content() != "the file is read-only" {
		t.Errorf("copied %q", clipboard().Content())
	}
}

func faultLines(n int) []logs.Line {
	lines := make([]logs.Line, n)
	for i := range lines {
		lines[i] = logs.Line{Level: logs.Error, Subject: "Read.0", Message: fmt.Sprintf(`/in/a.csv, line %d, field "id": "%d.5" is not an Integer: it has a fraction`, i, i)}
	}
	return lines
}

func BenchmarkLogScrollInChinese(b *testing.B) {
	ui, view := inChinese(b), NewLogView()
	ui.Show(view)
	view.Append(faultLines(100_000)...)
	for b.Loop() {
		view.pane.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, 400)})
	}
}

func TestALongLogIsTranslatedForASearchInTheBackground(t *testing.T) {
	ui, view := inChinese(t), NewLogView()
	ui.Show(view)
	view.Append(faultLines(3000)...)
	view.Append(logs.Line{Message: "the URL is empty"})
	view.Search("作业")
	if view.Search("小数"); view.Len() != 3001 {
		t.Fatalf("the window waited for the search, which found %d lines", view.Len())
	}
	ui.Until(func() bool { return view.Len() == 3000 })
}
