package xml

import (
	"fmt"
	"strings"
	"testing"

	"spoon/engine/documents/documentstest"
	"spoon/engine/step/steptest"
)

// loop is the tags of a loop and its fields, each given as "name type xpath" with any more tags after it.
func loop(path string, fields ...string) (tags string) {
	for _, field := range fields {
		part := append(strings.SplitN(field, " ", 4), "")
		tags += fmt.Sprintf("<field><name>%s</name><type>%s</type><xpath>%s</xpath>%s<repeat>N</repeat></field>", part[0], part[1], part[2], part[3])
	}
	return "<loopxpath>" + path + "</loopxpath><fields>" + tags + "</fields>"
}

func TestGetData(t *testing.T) {
	const shop = `<s xmlns="urn:s" xmlns:p="urn:p"><name k="it's">One</name>
		<g id="1"><o n="1"><p:v>a &amp; b</p:v><k>it's</k></o> <o n="2"><!--c--></o></g>
		<g id="2"><o n="x"><p:v>c</p:v></o><o n="4" xmlns:q="urn:p"><q:v/></o></g></s>`
	file := documentstest.Files(t, shop)
	on := func(name, tags, want string) steptest.Case {
		return steptest.Case{Name: name, Settings: steptest.FromXML(t, "getXMLData", file+tags), Want: want}
	}
	outer := loop("s/g/o", "g Integer ../id <element_type>attribut</element_type>", "s String /s/name", "v String p:v <repeat>Y</repeat>")
	const outerRows = "g:Integer | s | v\n1 | One | a & b\n1 | One | a & b\n2 | One | c\n2 | One | c"
	missing := on("a missing tag as null", loop("//o", "v String p:v"), "v\na & b\nnull\nc\n\"\"")
	missing.Vars = map[string]string{"KETTLE_XML_MISSING_TAG_YIELDS_NULL_VALUE": "Y"}
	hop := on("an error hop, and a limit of good rows", loop("//o", "g Integer ../@id", "n Integer @n", "v String .")+"<limit>3</limit>",
		"g:Integer | n:Integer | v\n1 | 1 | a & bit's\n1 | 2 | \"\"\n2 | 4 | \"\"")
	hop.WantRejected = "g:Integer | n:Integer | v | error_field\n2 | null | null | null"
	steptest.Check(t,
		on("namespaces, ancestors and repeat", outer, outerRows),
		on("pruned at the loop", outer+"<prunePath>/s/g/o</prunePath>", outerRows),
		on("pruned above the loop", outer+"<prunePath>s/g</prunePath>", outerRows),
		on("a token with a quote", loop("/s/g[1]/o", "k String k", "v String //name[@k=@_K-]")+"<usetoken>Y</usetoken>", "k | v\nit's | One\n\"\" | \"\""),
		on("a single node", loop("//o[@n=2]", "x String . <result_type>singlenode</result_type>")+"<ignorecomments>Y</ignorecomments>", "x\n"+`<o xmlns="urn:s" n="2"/>`),
		missing, hop,
		steptest.Case{
			Name: "a field", Settings: steptest.FromXML(t, "getXMLData", "<IsInFields>Y</IsInFields><XmlField>x</XmlField>"+loop("/a/b", "b Integer .")),
			In: "x\n<a><b>1</b><b>2</b></a>\n<a/>", Want: "x | b:Integer\n<a><b>1</b><b>2</b></a> | 1\n<a><b>1</b><b>2</b></a> | 2",
		},
		steptest.Case{
			Name: "the encoding is for files that declare none", Want: "a\né\né\né", Settings: steptest.FromXML(t, "getXMLData", "<encoding>ISO-8859-1</encoding>"+loop("/a", "a String .")+
				documentstest.Files(t, "<a>\xe9</a>", `<?xml version="1.0" encoding="UTF-8"?><a>é</a>`, "\ufeff<a>é</a>\r\n")),
		},
		steptest.Case{Name: "a faulty file", Settings: steptest.FromXML(t, "getXMLData", documentstest.Files(t, "<a>\n<b></a>")+loop("/a")), WantError: "0: line 2, column 4"},
	)
}

func TestDroppedFiles(t *testing.T) {
	documentstest.CheckDropped(t, "a.xml", `<feed xmlns="urn:f"><tag>a</tag><tag>b</tag><tag>c</tag><list>
		<item id="1"><zip>0123</zip><to><id>7</id></to></item><item id="2"><sum cur="EUR">1.5</sum></item></list></feed>`,
		"id:Integer | zip | to_id:Integer | sum:Number | sum_cur\n1 | 0123 | 7 | null | \"\"\n2 | \"\" | null | 1.5 | EUR")
	documentstest.CheckDropped(t, "a.xml", "<a><b>x</b><b>y</b></a>", "b\nx\ny")
	documentstest.CheckDropped(t, "a.xml", "<a><b>x</b><c>2020-01-02</c></a>", "b | c:Date\nx | 2020-01-02")
}

func TestInputStream(t *testing.T) {
	const (
		doc  = `<p:a xmlns:p="u" k="1"> x &amp; y <![CDATA[<]]><b/></p:a>`
		tags = `<includeXmlDataValueField>Y</includeXmlDataValueField><xmlDataValueField>v</xmlDataValueField><enableTrim>Y</enableTrim>
			<includeXmlPathField>Y</includeXmlPathField><xmlPathField>p</xmlPathField>`
	)
	file := documentstest.Save(t, "a.xml", "\ufeff"+doc)
	steptest.Check(t,
		steptest.Case{
			Name: "renamed fields", Settings: steptest.FromXML(t, "XMLInputStream", tags+"<enableNamespaces>Y</enableNamespaces><filename>"+file+"</filename>"),
			Want: "p | v\n\"\" | null\n/p:a | null\n/p:a | u\n/p:a | 1\n/p:a | x & y\n/p:a | <\n/p:a/b | null\n/p:a/b | null\n/p:a | null\n\"\" | null",
		},
		steptest.Case{
			Name: "names in a field", Settings: steptest.FromXML(t, "XMLInputStream", tags+"<filename>f</filename><nrRowsToSkip>2</nrRowsToSkip><rowLimit>4</rowLimit>"),
			In: "f\n" + file, Want: "f | p | v\n" + file + " | /a | 1\n" + file + " | /a | x & y",
		},
		steptest.Case{
			Name: "XML in a field", Settings: steptest.FromXML(t, "XMLInputStream", tags+"<sourceFromInput>Y</sourceFromInput><sourceFieldName>x</sourceFieldName><nrRowsToSkip>3</nrRowsToSkip>"),
			In: "x\n<a/>\n<b/>", Want: "x | p | v\n<a/> | \"\" | null\n<b/> | \"\" | null",
		},
	)
}
