package xmltree

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"spoon/engine/charset"
)

// rewrite reads bytes as a file, and gives the document written again, or the error.
func rewrite(data string) string {
	text, err := Decode(strings.NewReader(data), charset.UTF8)
	if err != nil {
		return err.Error()
	}
	tree, err := Builder{}.Build(NewScanner(text))
	if err != nil {
		return err.Error()
	}
	return string(new(Writer).Append(nil, tree, 0))
}

func encoded(t *testing.T, name, text string) string {
	encoding, _ := charset.Named(name)
	data, err := encoding.Encode(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOrdinaryForms(t *testing.T) {
	const want = "<a k=\"é x\">\n<b>é &amp; <![CDATA[<\n>]]></b><!--c--><c/></a>"
	clean := strings.Replace(want, "é x", "é\nx", 1)
	declared := func(name string) string { return "<?xml version='1.0' encoding='" + name + "'?>\n" + clean + "\n\n" }
	for name, data := range map[string]string{
		"mark":                 "\ufeff" + declared("UTF-8"),
		"CR LF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                   strings.ReplaceAll(clean, "\n", "\r"),
		"blank lines first":    "\n\n" + declared("UTF-8"),
		"Latin-1":              encoded(t, "ISO-8859-1", declared("ISO-8859-1")),
		"GBK":                  encoded(t, "GBK", declared("gb2312")),
		"UTF-16":               encoded(t, "UTF-16", declared("UTF-16")),
		"UTF-16 with no mark":  encoded(t, "UTF-16LE", declared("UTF-16")),
		"UTF-16 only by name":  declared("utf-16"),
		"references":           strings.Replace(strings.Replace(clean, "é", "&#233;", 1), "é", "&#xE9;", 1),
		"entities":             `<!DOCTYPE a [<!-- it's > --><!ENTITY e "&#233;"><!ENTITY f '&e;'>]>` + strings.ReplaceAll(clean, "é", "&f;"),
		"a DTD that is absent": `<!DOCTYPE a SYSTEM "absent.dtd">` + strings.ReplaceAll(clean, "é", "&eacute;"),
		"a default":            `<!DOCTYPE a [<!ATTLIST a j ID #IMPLIED k CDATA "é x">]>` + strings.Replace(want, ` k="é x"`, "", 1),
	} {
		if got := rewrite(data); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFaults(t *testing.T) {
	laughs := `<!DOCTYPE a [<!ENTITY e0 "">`
	for i := range 20 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	for data, want := range map[string]string{
		"<a>\n <b></a>":                          "line 2, column 5: expected </b>",
		"<a><b/>":                                "ends before <a> is closed",
		"<a/><a/>":                               "second root",
		"<a/>x":                                  "outside the root",
		" ":                                      "no root",
		"<a>R&D; x & y</a>":                      "&D; is not declared",
		"<a>x & y;</a>":                          "write &amp;",
		"<a b=1/>":                               "needs a value in quotes",
		`<a b="1" b="2"/>`:                       "twice",
		"<a>\x01</a>":                            "U+0001",
		"<a>&#0;</a>":                            "no character",
		"<a>\n\xe9</a>":                          "line 2",
		strings.Repeat("<a>", 1e5):               "nested more than 1000 deep",
		laughs + "]><a>&e20;</a>":                "expand to more than 16 MiB",
		"<?xml version='1.0' encoding='x'?><a/>": `"x"`,

		`<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>`:                    "nested more than 32 deep",
		`<!DOCTYPE a [<!ENTITY e SYSTEM "xmltree_test.go">]><a>&e;</a>`: "is external",
	} {
		if got := rewrite(data); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %.100q, want %q", data, got, want)
		}
	}
}

// Each shift puts another byte at the end of the first part that is read.
func TestTokensAcrossParts(t *testing.T) {
	const item = `<b k="é">t&amp;<![CDATA[]]]]><!--c--><?p d?><c/></b>`
	for shift := range len(item) {
		text := fmt.Sprintf("<a>%*s%s</a>", shift, "", strings.Repeat(item, 400))
		if got := rewrite(text); got != text {
			t.Fatalf("shift %d: %.100s", shift, got)
		}
	}
}

// Records of any size, with texts of any length, start at any place in a page.
func TestPruningAcrossPages(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var records []string
	document := `<a k="top">`
	for i := range 60 {
		text := strings.Repeat("é", 1+random.IntN(longestText))
		inner := strings.Repeat(fmt.Sprintf("<c%d>%d</c%[1]d><d/>", i%7, i), random.IntN(pageSize/(1+i%3*100)))
		records = append(records, fmt.Sprintf(`<b xmlns:p="u%d" p:k="%d">%s%s</b>`, i%2, i, text, inner))
		document += "\n" + records[i] + strings.Repeat("<kept>x</kept>", random.IntN(100))
	}
	if document += "</a>"; rewrite(document) != document {
		t.Error("the whole document does not read back")
	}
	var got []string
	tree, err := Builder{Prune: []string{"a", "b"}, Pruned: func(tree *Tree, element Node) error {
		got = append(got, string(new(Writer).Append(nil, tree, element)))
		return nil
	}}.Build(NewScanner(strings.NewReader(document)))
	if err != nil || !slices.Equal(got, records) {
		t.Fatalf("the records differ: %v", err)
	}
	if k, _ := tree.Attribute(1, "k"); k != "top" || tree.Text(0) != strings.Repeat("x", strings.Count(document, "<kept>")) || len(tree.names) > 8 {
		t.Errorf("what is left is %q, %.20q and %d names", k, tree.Text(0), len(tree.names))
	}
}

func TestARestartedScannerKeepsNoMeaning(t *testing.T) {
	var s Scanner
	for _, text := range []string{
		`<a><b/><b/><bb/><b k="1">x</b></a>`, `<a xmlns="u"><b/></a>`, `<a xmlns="v"><b/></a>`, `<a xmlns="v"><b>`, `<a><b/></a><a/>`,
		`<!DOCTYPE a [<!ENTITY e "x"><!ATTLIST b k CDATA "1">]><a><b/><b/>&e;</a>`, `<a><b/>&e;</a>`, `<a><b/></a>`, `<a><b></bb></a>`,
	} {
		s.Restart(text)
		if got, want := described(Builder{}.Build(&s)), described(Builder{}.Build(ScannerOf(text))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func described(tree *Tree, err error) (text string) {
	if err != nil {
		return err.Error()
	}
	for n := range tree.End(0) {
		text += fmt.Sprintln(tree.Name(n).Full, tree.Name(n).URI, tree.End(n), tree.Text(n))
	}
	return text
}

func TestAPartDeclaresItsNamespaces(t *testing.T) {
	tree, _ := Builder{}.Build(ScannerOf(`<a xmlns="u" xmlns:p="v" xmlns:q="w"><b p:k="1"><c xmlns=""/></b></a>`))
	if got, want := string(new(Writer).Append(nil, tree, 5)), `<b xmlns="u" xmlns:p="v" p:k="1"><c xmlns=""/></b>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(`<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x"><!ATTLIST a d CDATA "1">]><a xmlns:p="u" p:k='&e;'>t&#65;<![CDATA[x]]><b/><!--c--></a>`)
	f.Add("<a>x\r\n&lt;<b>y</b></a>")
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := Builder{}.Build(ScannerOf(text))
		if err != nil || !utf8.ValidString(text) {
			return
		}
		written := string(new(Writer).Append(nil, tree, 0))
		again, err := Builder{}.Build(ScannerOf(written))
		if err != nil || again.Text(0) != tree.Text(0) {
			t.Fatalf("%q does not read back: %v", written, err)
		}
		var other struct {
			Text     string     `xml:",chardata"`
			Children []struct{} `xml:",any"`
		}
		if xml.Unmarshal([]byte(text), &other) == nil && other.Children == nil && !strings.Contains(text, "<!D") && other.Text != tree.Text(0) {
			t.Errorf("got %q, but encoding/xml reads %q", tree.Text(0), other.Text)
		}
	})
}
