package lossless

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
)

func parse(t testing.TB, source string) *File {
	t.Helper()
	f, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func written(t testing.TB, f *File) string {
	t.Helper()
	data, err := f.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func declared(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` }

var readable = []struct{ source, value string }{
	{"<a><b> </b></a>", " "},
	{"<a>\n <b>\t\n</b>\n</a>\n", "\t\n"},
	{"\ufeff<a x = 'y'><b >&#x2f;&#47;&quot;&apos;&lt;</b ></a>", `//"'<`},
	{"<a>\r\n<b>x&#xd;\r\ny\rz</b>\r\n</a>", "x\r\ny\nz"},
	{"<!-- c --><a><?p?><b>x<!-- c --><![CDATA[<&]]>y</b>stray<c /></a><!-- c -->", "x<&y"},
	{`<!DOCTYPE a SYSTEM "absent.dtd"><a>text<b></b><u:n/></a>`, ""},
	{declared("ISO-8859-1") + "<a><b>\xe9</b></a>", "é"},
	{declared("Cp1252") + "<a><b>\x80</b></a>", "€"},
	{declared("GBK") + "<a><b>\xd6\xd0</b></a>", "中"},
	{"\xff\xfe<\x00a\x00>\x00<\x00b\x00>\x00\x2d\x4e<\x00/\x00b\x00>\x00<\x00/\x00a\x00>\x00", "中"},
}

func TestReadsValuesAndWritesTheSameBytes(t *testing.T) {
	for _, c := range readable {
		f := parse(t, c.source)
		if got := f.Root().SelectElement("b").Text(); got != c.value {
			t.Errorf("%q: value %q, want %q", c.source, got, c.value)
		}
		if got := written(t, f.Clone()); got != c.source {
			t.Errorf("%q was written as %q", c.source, got)
		}
	}
}

func TestEditsChangeOnlyTheirOwnBytes(t *testing.T) {
	set := func(text string) func(*etree.Element) {
		return func(a *etree.Element) { a.SelectElement("b").SetText(text) }
	}
	add := func(path string) func(*etree.Element) {
		return func(a *etree.Element) { a.FindElement(path).CreateElement("n").CreateElement("m").SetText("1") }
	}
	for _, c := range []struct {
		source string
		edit   func(*etree.Element)
		want   string
	}{
		{"<a><b>1</b><c>&#x2f;</c></a>", set("<&\r"), "<a><b>&lt;&amp;&#xd;</b><c>&#x2f;</c></a>"},
		{"<a><b /></a>", set(" "), "<a><b> </b></a>"},
		{"<a><b>1</b></a>", set(""), "<a><b/></a>"},
		{"<a>\r\n<b>&#x2a;\r\nold</b></a>", set("*\nx\ny"), "<a>\r\n<b>&#x2a;\r\nx\r\ny</b></a>"},
		{"<a><b><![CDATA[x]]></b></a>", set("<"), "<a><b><![CDATA[<]]></b></a>"},
		{"<a><b><![CDATA[x]]></b></a>", set("]]>"), "<a><b>]]&gt;</b></a>"},
		{declared("ISO-8859-1") + "<a><b/></a>", set("é中"), declared("ISO-8859-1") + "<a><b>\xe9&#20013;</b></a>"},
		{"<a>\r\n\t<b/>\r\n</a>", add("."), "<a>\r\n\t<b/>\r\n\t<n>\r\n\t\t<m>1</m>\r\n\t</n>\r\n</a>"},
		{"<a>\n  <b/>\n</a>", add("b"), "<a>\n  <b>\n    <n>\n      <m>1</m>\n    </n>\n  </b>\n</a>"},
		{"<a>\n  <b>\n  </b>\n</a>", add("b"), "<a>\n  <b>\n    <n>\n      <m>1</m>\n    </n>\n  </b>\n</a>"},
		{"<a>\n <b/>\n <c/>\n</a>", func(a *etree.Element) { a.RemoveChildAt(0) }, "<a>\n <c/>\n</a>"},
		{"<a>\n <b></b>\n <c />\n</a>", func(a *etree.Element) { a.AddChild(a.Child[0]) }, "<a>\n <c />\n <b></b>\n</a>"},
		{"<a x='1'><b y='2'/></a>", func(a *etree.Element) { a.CreateAttr("x", `"`); a.Tag = "z" }, `<z x="&quot;"><b y='2'/></z>`},
	} {
		f := parse(t, c.source)
		c.edit(f.Root())
		if got := written(t, f); got != c.want {
			t.Errorf("%q became %q, want %q", c.source, got, c.want)
		}
	}
}

func TestBrokenFilesNameLineAndCause(t *testing.T) {
	for source, want := range map[string]string{
		"":                                "line 1: the file is empty",
		"id;name\n":                       "line 1: not an XML file",
		"<a>\n<b>x":                       "line 2: the file is cut off: <b> of line 2",
		"<a>\n<b>x</":                     "line 2: the file is cut off",
		"<a>\n\n<b":                       "line 3: the file is cut off",
		"<a>\n<<<<<<< HEAD\n</a>":         "line 2: a merge conflict marker",
		"<<<<<<< HEAD\n<a/>":              "line 1: a merge conflict marker",
		"<a>\n<b>\n</a>":                  "line 3: </a> stands where <b> of line 2",
		"<a>\n1 < 2</a>":                  "line 2: a < that starts no tag",
		"<a>\n\nR&D</a>":                  `line 3: "&D" is not a character reference`,
		"<a/>\n<a/>":                      "line 2: \"<a/>\" follows the end",
		"<a>\n\xe9</a>":                   "line 2: the text is not valid UTF-8",
		declared("x") + "<a/>":            `the encoding "x" is not supported`,
		strings.Repeat("<a>", MaxDepth+2): "nested deeper than the limit",
		`<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>`: "DOCTYPE that declares entities",
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", source, err, want)
		}
	}
}

func TestRefusesToWriteWhatXMLCannotHold(t *testing.T) {
	f := parse(t, "<a/>")
	f.Root().SetText("\x01")
	if _, err := f.Bytes(); err == nil || !strings.Contains(err.Error(), "U+0001") {
		t.Error(err)
	}
}

func sameTree(a, b *etree.Element) bool {
	return a.FullTag() == b.FullTag() && a.Text() == b.Text() && slices.EqualFunc(a.ChildElements(), b.ChildElements(), sameTree)
}

func FuzzRoundTrip(f *testing.F) {
	for _, c := range readable {
		f.Add([]byte(c.source), c.value+"\n")
	}
	f.Fuzz(func(t *testing.T, source []byte, value string) {
		file, err := Parse(source)
		if err != nil {
			return
		}
		if got := written(t, file); got != string(source) {
			t.Fatalf("written as %q", got)
		}
		for _, e := range file.elements {
			if len(e.ChildElements()) == 0 {
				e.SetText(value)
			}
		}
		file.Root().CreateElement("new").SetText(value)
		data, err := file.Bytes()
		if _, bad := unwritable(value); bad && err != nil {
			return
		}
		again, err := Parse(data)
		if err != nil || !slices.EqualFunc(file.Root().ChildElements(), again.Root().ChildElements(), sameTree) {
			t.Fatalf("after edits: %q, %v", data, err)
		}
	})
}

func BenchmarkParse500Steps(b *testing.B) {
	var source bytes.Buffer
	source.WriteString("<transformation>\n")
	for i := range 500 {
		fmt.Fprintf(&source, "  <step>\n    <name>Step %d</name>\n%s  </step>\n", i, strings.Repeat("    <setting>some value</setting>\n    <other/>\n", 30))
	}
	source.WriteString("</transformation>\n")
	b.SetBytes(int64(source.Len()))
	for b.Loop() {
		if _, err := Parse(source.Bytes()); err != nil {
			b.Fatal(err)
		}
	}
}
