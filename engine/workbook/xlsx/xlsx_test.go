package xlsx

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spoon/engine/workbook"
	"spoon/engine/workbook/booktest"
)

func cellsOf(rows, texts string) (string, error) {
	archive, err := booktest.Archive(map[string]string{
		"_rels/.rels":                rootRelations,
		"xl/workbook.xml":            `<workbook><workbookPr date1904="1"/><sheets><sheet name="a" rel:id="s"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<R><R Id="s" Target="/XL/s.xml"/><R Type="x/sharedStrings" Target="t.xml"/><R Type="x/styles" Target="y.xml"/></R>`,
		"xl/y.xml":                   stylesPart([]workbook.Style{{}, {Format: "d.m.yy"}, {Format: `0 "d"`}}),
		`xl\t.xml`:                   "<sst>" + texts + "</sst>",
		"xl/s.xml":                   "\uFEFF<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	})
	if err != nil {
		return "", err
	}
	book, err := Open(archive)
	if err != nil {
		return "", err
	}
	return booktest.Cells(book)
}

const someTexts = `<si><r><t>a</t></r><r><rPr><b/></rPr><t xml:space="preserve"> b_x000D_&#10;</t></r><rPh><t>hint</t></rPh></si><si/>`

var forms = map[string]string{
	`<row r="2"><c r="C2" t="s"><v>0</v></c><c r="A2" t="s"><v>1</v></c></row>`:                       `A2="" C2="a b\r\n"`,
	`<row/><x:row> <x:c><x:v> 1.5E2 </x:v></x:c><c/><c t="b"><v>1</v></c></x:row>`:                    `A2=150 C2=true`,
	`<row><c s="1"><v>1.5</v></c><c s="2"><v>3</v></c><c t="d"><v>2021-03-04T05:06:00Z</v></c></row>`: `A1=1904-01-02T12:00 B1=3 C1=2021-03-04T05:06`,
	`<row><c t="str"><f>a&amp;b</f><v>x&lt;</v></c><c t="e"><v>#N/A</v></c><c><f>1</f></c></row>`:     `A1="x<" B1=error`,
	`<row><c t="inlineStr"><is><t><![CDATA[<&amp;]]>_xD83D__xDE00_</t></is></c></row>`:                `A1="<&amp;😀"`,
	`<row><c t="s"><v>2</v></c></row>`:                                                                "the value of cell A1 cannot be read",
	`<row r="2"/><row r="1"/>`:                                                                        "row 1 follows row 2",
	`<row><c r="ZZZZ1"/></row>`:                                                                       "in no column",
	`<row><c><v>1</v></c>`:                                                                            "cut short",
	"<row><c t=\"str\"><v>\xe5</v></c></row>":                                                         "not UTF-8",
}

func TestForms(t *testing.T) {
	for rows, want := range forms {
		if got, err := cellsOf(rows, someTexts); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %s, %v", rows, got, err)
		}
	}
}

func FuzzSheet(f *testing.F) {
	for rows := range forms {
		f.Add(rows, someTexts)
	}
	f.Fuzz(func(t *testing.T, rows, texts string) {
		if cells, err := cellsOf(rows, texts); err == nil && strings.Contains(cells, `="\xff`) {
			t.Errorf("bytes that are not text were let through: %s", cells)
		}
	})
}

func TestAnyTextReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.OneOf(rapid.StringN(1, 5, -1), rapid.SampledFrom([]string{"_x0041", "_", "\r\n", "&amp;", "\u0085", "]]>"}))
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "")
		var file bytes.Buffer
		s := NewStream(&file, "a")
		if s.SetRow(0, 0, []workbook.Cell{{Kind: workbook.Text, Text: text}}, []workbook.StyleID{0}) != nil || s.Close() != nil {
			t.Fatal("it was not written")
		}
		book, _ := openBytes(file.Bytes())
		if got, err := booktest.Cells(book); got != "A1="+strconv.Quote(text) {
			t.Errorf("got %s, %v", got, err)
		}
	})
}

func writeRows(w io.Writer, n int) error {
	s := NewStream(w, "a")
	for row := range n {
		cells := []workbook.Cell{workbook.Numeric(float64(row), false), workbook.Numeric(float64(row)/8, false), {Kind: workbook.Text, Text: "some text"}}
		if err := s.SetRow(row, 0, cells, make([]workbook.StyleID, 3)); err != nil {
			return err
		}
	}
	return s.Close()
}

func BenchmarkWrite(b *testing.B) {
	for b.Loop() {
		if err := writeRows(io.Discard, 100_000); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	var file bytes.Buffer
	if err := writeRows(&file, 100_000); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		book, _ := openBytes(file.Bytes())
		if err := book.Rows(0, func(int, []workbook.Cell) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
