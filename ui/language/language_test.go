package language

import (
	"testing"

	"fyne.io/fyne/v2/lang"

	"spoon/graph"
)

func TestTextsFollowTheLanguage(t *testing.T) {
	doc := graph.New(graph.Transformation, "test")
	doc.AddNode("Dummy", "Name", graph.Point{}, nil)
	taken := doc.CheckName(doc.AddNode("Dummy", "other", graph.Point{}, nil), "Name")
	for tag, want := range map[Tag][]string{
		English: {"Table input", "Saved <a>", "No such text", graph.ErrHopToSelf.Error(), `x: the name "Name" is in use`},
		Chinese: {"表输入", "已保存 <a>", "No such text", "连接的两端必须不同。", `x：名称 "Name" 已被使用`},
	} {
		if err := Use(tag); err != nil {
			t.Fatal(err)
		}
		for i, got := range []string{
			Text("Table input"), lang.L("Saved {{.Name}}", map[string]string{"Name": "<a>"}), lang.L("No such text"),
			Message(graph.ErrHopToSelf.Error()), Message("x: " + taken.Error()),
		} {
			if got != want[i] {
				t.Errorf("%s: got %q, want %q", tag, got, want[i])
			}
		}
	}
}

func useChinese(t testing.TB) {
	if err := Use(Chinese); err != nil {
		t.Fatal(err)
	}
}

func TestHelpIsTranslatedSentenceBySentence(t *testing.T) {
	useChinese(t)
	got := Help("Columns are read by position. Nobody wrote this. Widths count bytes.\n\nNulls are skipped.")
	if want := "各列按位置读取。Nobody wrote this. 宽度按字节计。\n\nnull 会被跳过。"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// BenchmarkStart is what Chinese adds to the time until the window shows, with one message in it.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		useChinese(b)
		Message("the name is empty")
	}
}
