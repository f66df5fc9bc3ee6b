package xml

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"spoon/engine/documents/documentstest"
	"spoon/engine/step/steptest"
)

func TestOutput(t *testing.T) {
	const in = "k | v\n\"a\\\"\\n\" | é北<]]>\nnull | null"
	on := func(name, file, more string, want map[string]string) steptest.Case {
		return documentstest.Writing(steptest.Case{Name: name, In: in, Want: in, Settings: steptest.FromXML(t, "XMLOutput",
			"<xml_main_element>R</xml_main_element><xml_repeat_element>r</xml_repeat_element><file><name>${DIR}/o</name><extention>xml</extention>"+file+"</file>"+more)}, want)
	}
	const head, latin = "<?xml version='1.0' encoding='UTF-8'?>\n<R>\n", "<?xml version='1.0' encoding='ISO-8859-1'?>\n<R>\n"
	const all = head + "<r><k>a\"\n</k> <v>é北&lt;]]&gt;</v></r>\n<r><k /> <v /></r>\n</R>\n"
	zipped := on("zipped", "<zipped>Y</zipped>", "", nil)
	zipped.Then = func(t *testing.T, o *steptest.Outcome) {
		archive, err := zip.OpenReader(filepath.Join(o.Scope.Vars.Get("DIR"), "o.zip"))
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		if got, err := fs.ReadFile(archive, "o.xml"); string(got) != all {
			t.Errorf("got %q, %v", got, err)
		}
	}
	none, badName, badValue := on("no rows", "", "", map[string]string{"o.xml": head + "</R>\n"}), on("a bad name", "", "", nil), on("a bad value", "", "", nil)
	none.In, none.Want = "k", "k"
	badName.In, badName.Want, badName.WantError, badName.Then = "a b\n1", "", `"a b" is no name`, nil
	badValue.In, badValue.Want, badValue.WantError, badValue.Then = "a\n\"\\x01\"", "", "U+0001", nil
	steptest.Check(t, zipped, none, badName, badValue,
		on("all fields", "", "", map[string]string{"o.xml": all}),
		on("split, in Latin-1", "<splitevery>1</splitevery><omit_null_values>Y</omit_null_values>", `<encoding>ISO-8859-1</encoding>
			<fields><field><name>v</name></field><field><name>k</name><content_type>Attribute</content_type></field></fields>`,
			map[string]string{
				"o_00001.xml": latin + "<r k=\"a&quot;&#xa;\"><v>\xe9&#x5317;&lt;]]&gt;</v></r>\n</R>\n",
				"o_00002.xml": latin + "<r></r>\n</R>\n",
			}),
	)
}

func TestAdd(t *testing.T) {
	steptest.Check(t, steptest.Case{
		Settings: steptest.FromXML(t, "AddXML", `<valueName>x</valueName><xml_repeat_element>r</xml_repeat_element><file><omitXMLheader>Y</omitXMLheader></file><fields>
			<field><name>s</name><element>z</element><attribute>Y</attribute></field>
			<field><name>n</name><element>a</element><attribute>Y</attribute><format>00</format></field>
			<field><name>n</name><nullif>none</nullif></field>
			<field><name>s</name><attribute>Y</attribute><attributeParentName>n</attributeParentName></field>
			<field><name>s</name><element>r</element></field></fields>`),
		In: "n:Integer | s\n1234 | <&\nnull | null",
		Want: "n:Integer | s | x\n" + `1234 | <& | <r a="1234" z="&lt;&amp;"><n s="&lt;&amp;">1,234</n>&lt;&amp;</r>` + "\n" +
			`null | null | <r a="" z=""><n s="">none</n></r>`,
	})
}

func TestJoin(t *testing.T) {
	const doc = `<r><o k="it's"/><o k="b"><e/></o></r>`
	on := func(name, tags, sources, want, wantError string) steptest.Case {
		c := steptest.Case{Name: name, From: map[string]string{"t": "doc\n" + doc, "s": "k | part\n" + sources}, WantError: wantError}
		c.Settings = steptest.FromXML(t, "XMLJoin", `<targetXMLstep>t</targetXMLstep><targetXMLfield>doc</targetXMLfield><sourceXMLstep>s</sourceXMLstep>
			<sourceXMLfield>part</sourceXMLfield><valueXMLField>x</valueXMLField><omitXMLHeader>Y</omitXMLHeader><joinCompareField>k</joinCompareField>`+tags)
		if want != "" {
			c.Want = "doc | x\n" + doc + " | " + want
		}
		return c
	}
	const byKey, byPlace = "<complexJoin>Y</complexJoin><targetXPath>//o[@k='?']</targetXPath>", "<complexJoin>Y</complexJoin><targetXPath>//o[?]</targetXPath>"
	steptest.Check(t,
		on("simple", "<targetXPath>/r/o[2]</targetXPath><omitNullValues>Y</omitNullValues>", "1 | <a><b/></a>\n2 | <c>1</c>", `<r><o k="it's"/><o k="b"><c>1</c></o></r>`, ""),
		on("into a fragment", byKey, "it's | <o k='c'/>\nc | <x/>\nit's | <y/>", `<r><o k="it's"><o k="c"><x/></o><y/></o><o k="b"><e/></o></r>`, ""),
		on("by position", byPlace, "2 | <x/>", `<r><o k="it's"/><o k="b"><e/><x/></o></r>`, ""),
		on("a key is no XPath", byPlace, "1 or 1 | <x/>", "", "in quotes"),
		on("no match", byKey, "z | <x/>", "", `no element where k is "z"`),
	)
}

func TestEdiToXML(t *testing.T) {
	const want = `"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<edifact>\n\t<A>\n\t\t<index>1</index>\n` +
		`\t\t<element>\n\t\t\t<value>+&lt;?</value>\n\t\t\t<value></value>\n\t\t</element>\n\t</A>\n</edifact>"`
	steptest.Check(t, steptest.Case{
		Settings: steptest.FromXML(t, "TypeExitEdi2XmlStep", "<inputfield>e</inputfield>"),
		In:       "e\n\"A:1+?+<??:'\\r\\n\"\nUNA;*.! ~A;1*+<?;~\nA+1", Want: "e\n" + want + "\n" + want, WantRejected: "e | error_field\nA+1 | e",
	})
}

func FuzzEdifact(f *testing.F) {
	f.Add("UNA:+.? 'UNB+UNOC:4+a?'b'\nUNZ+1'")
	f.Fuzz(func(t *testing.T, message string) {
		if text, err := edifactAsXML(strings.ToValidUTF8(message, "")); err == nil {
			if _, err := parse(text); err != nil {
				t.Errorf("%q is not XML: %v", text, err)
			}
		}
	})
}
