package spec

import (
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"spoon/engine/value"
)

type column struct {
	Name string     `path:"name" label:"Name" is:"field,required"`
	Type value.Type `path:"type" new:"String"`
}

type sample struct {
	File    string   `path:"file/name|filename" label:"File" is:"file,vars"`
	Header  bool     `path:"header" default:"Y" new:"N"`
	Quoted  bool     `path:"format/@quoted" spell:"true/false"`
	Limit   int      `path:"limit" default:"-1"`
	Mode    string   `path:"mode" label:"Mode" default:"a" choices:"a=Alpha|b=Beta"`
	Extra   string   `path:"extra" label:"Extra" is:"required" when:"Mode=b"`
	Cluster bool     `path:"cluster" label:"Cluster" unsupported:"there is none"`
	Columns []column `path:"fields/field" label:"Fields"`
	Notes   []string `path:"note#"`
}

func parse(t *testing.T, inside string) (*etree.Element, *sample) {
	t.Helper()
	doc := etree.NewDocument()
	if err := doc.ReadFromString("<step>" + inside + "</step>"); err != nil {
		t.Fatal(err)
	}
	s := new(sample)
	Of(s).Read(doc.Root())
	return doc.Root(), s
}

func inside(el *etree.Element) string {
	text, _ := etree.NewDocumentWithRoot(el.Copy()).WriteToString()
	return strings.TrimSuffix(strings.TrimPrefix(text, "<step>"), "</step>")
}

func TestMissingTagsAndNewStepsHaveTheirOwnDefaults(t *testing.T) {
	_, read := parse(t, "<filename>old.csv</filename><MODE>Beta</MODE><limit>x</limit><note0>a</note0><note1>b</note1>")
	if read.File != "old.csv" || !read.Header || read.Mode != "b" || read.Limit != -1 || !slices.Equal(read.Notes, []string{"a", "b"}) {
		t.Errorf("read %+v", read)
	}
	if Of(read).Reset(); read.Header || read.Mode != "a" || read.File != "" {
		t.Errorf("new %+v", read)
	}
}

func TestWritingTouchesOnlyWhatChanged(t *testing.T) {
	const fields = "<fields><field><name>a</name><odd>1</odd></field><field><name>b</name><odd>2</odd></field></fields>"
	for want, change := range map[string]func(*sample){
		"<filename>x</filename>" + fields + "<GUI/>":                        func(*sample) {},
		"<filename>y</filename>" + fields + "<GUI/>":                        func(s *sample) { s.File = "y" },
		"<filename>x</filename>" + fields + `<format quoted="true"/><GUI/>`: func(s *sample) { s.Quoted = true },
		"<filename>x</filename><fields><field><name>b</name><odd>2</odd></field></fields><GUI/>": func(s *sample) {
			s.Columns = s.Columns[1:]
		},
	} {
		el, s := parse(t, "<filename>x</filename>"+fields+"<GUI/>")
		change(s)
		if Of(s).Write(el); inside(el) != want {
			t.Errorf("got %s\nnot %s", inside(el), want)
		}
	}
}

func TestValidate(t *testing.T) {
	for tags, want := range map[string]string{
		"":                          "",
		"<mode>b</mode>":            `"Extra" is not set`,
		"<mode>z</mode>":            `"Mode" is "z", which is not one of its choices`,
		"<cluster>Y</cluster>":      `"Cluster" is not supported: there is none`,
		"<fields><field/></fields>": `Fields, row 1: "Name" is not set`,
	} {
		_, s := parse(t, tags)
		if err := Of(s).Validate(); err == nil && want != "" || err != nil && err.Error() != want {
			t.Errorf("%s: got %v, not %s", tags, err, want)
		}
	}
}

func TestExpandLeavesTheOriginalAndOtherSettings(t *testing.T) {
	s := &sample{File: "a", Extra: "a", Columns: []column{{Name: "a"}}}
	out := Expand(s, strings.ToUpper)
	out.Columns[0].Name = "b"
	if out.File != "A" || out.Extra != "a" || s.File != "a" || s.Columns[0].Name != "a" {
		t.Errorf("got %+v from %+v", out, s)
	}
}

func TestNestedConditionsAndOrder(t *testing.T) {
	type login struct {
		User string `path:"user"`
		Key  string `path:"key" when:"User"`
	}
	type settings struct {
		Mode   string `path:"mode" tab:"First"`
		Login  login  `tab:"Second" when:"!Mode=open|guest" when.Key:"Secure&!Legacy"`
		Secure bool   `path:"secure" after:"Mode"`
		Legacy bool   `path:"legacy"`
	}
	for want, s := range map[string]settings{
		"Mode Secure User Key Legacy": {Login: login{User: "u"}, Secure: true},
		"Mode Secure User Legacy":     {Login: login{User: "u"}, Secure: true, Legacy: true},
		"Mode Secure Legacy":          {Mode: "guest", Login: login{User: "u"}, Secure: true},
	} {
		var names []string
		for _, setting := range Of(&s).Active() {
			names = append(names, setting.Name)
		}
		if got := strings.Join(names, " "); got != want || Of(&s).Schema.Named("Secure").Tab != "First" {
			t.Errorf("%+v has %s", s, got)
		}
	}
}

func TestANestedStructsSettingCanTakeAnotherLabel(t *testing.T) {
	type settings struct {
		Key column `label.Name:"Key field"`
	}
	if got := Of(new(settings)).Schema.Named("Name").Label; got != "Key field" {
		t.Errorf("the label is %q", got)
	}
}
