package forms

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"spoon/engine/condition"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

type sample struct {
	step.SameLayout
	Key      string        `path:"key" label:"Key" is:"field"`
	Mode     string        `path:"mode" label:"Mode" choices:"a=All rows|l=Limited" default:"a"`
	Limit    int           `path:"limit" label:"Limit" when:"Mode=l"`
	Password string        `path:"password" label:"Password" is:"secret,vars"`
	Fields   []sampleField `path:"fields/field" label:"Fields" fill:"input"`
}

type sampleField struct {
	Name    string     `path:"name" label:"Name" is:"field"`
	Type    value.Type `path:"type" label:"Type"`
	Allowed []string   `path:"allowed/value" label:"Allowed values"`
	Unseen  string     `path:"unseen"`
}

func (*sample) Open(*step.Context) (step.Work, error) { return nil, nil }

type sampleSource struct{}

func (*sampleSource) Open(*step.Context) (step.Work, error) { return nil, nil }

func (*sampleSource) Layout(*step.Design) (*row.Layout, error) {
	return row.NewLayout(value.NewMeta("id", value.Integer), value.NewMeta("city", value.String)), nil
}

func init() {
	step.Register[sample](spec.About{ID: "FormSample", Name: "Sample"}, step.Traits{})
	step.Register[sampleSource](spec.About{ID: "FormSource", Name: "Source"}, step.Traits{})
}

// editSample opens the dialog of a step whose input has the fields id and city.
func editSample(t *testing.T, settings *sample) (ui *uitest.UI, f *Form, stored func() *sample) {
	doc := graph.New(graph.Transformation, "test")
	node := addNode(doc, "FormSample", "My step", settings)
	if _, err := doc.AddHop(addNode(doc, "FormSource", "Source", &sampleSource{}), node); err != nil {
		t.Fatal(err)
	}
	ui = uitest.New(t)
	f = EditNode(ui.Canvas(), node, Options{Scope: host.Root(vars.New(nil), logs.Discard(), nil).Enter(doc, nil)})
	ui.Until(func() bool { return f.fields[""] != nil })
	return ui, f, func() *sample {
		_, settings, _ := step.Read(node)
		return settings.(*sample)
	}
}

func (f *Form) input(name string) fyne.Focusable {
	return f.sheet.controls[slices.IndexFunc(f.sheet.controls, func(c *control) bool { return c.setting.Name == name })].input
}

func typeIn(ui *uitest.UI, input fyne.Focusable, text string) {
	ui.Canvas().Focus(input)
	ui.Shortcut(&fyne.ShortcutSelectAll{})
	ui.Type(text)
	ui.Press(fyne.KeyTab)
}

func press(t *testing.T, ui *uitest.UI, label string) {
	t.Helper()
	buttons := uitest.Find[*widgets.Button](ui)
	i := slices.IndexFunc(buttons, func(b *widgets.Button) bool { return (b.Text == label || b.Tip == label) && !b.Disabled() })
	if i < 0 {
		t.Fatalf("there is no button %q", label)
	}
	test.Tap(buttons[i])
}

func wantStatus(t *testing.T, ui *uitest.UI, part string) {
	t.Helper()
	if d := widgets.TopDialog(ui.Canvas()); d == nil || !strings.Contains(d.Status(), part) {
		t.Fatalf("no dialog says %q", part)
	}
}

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Fatalf("got %+v, want %+v", got, wanted)
	}
}

func TestEditingIsOneUndoableChange(t *testing.T) {
	ui, f, stored := editSample(t, &sample{Mode: "a"})
	limit := f.input("Limit").(*widgets.Entry)
	want(t, limit.Disabled(), true)

	typeIn(ui, f.name, "source")
	f.Confirm()
	wantStatus(t, ui, "in use")
	typeIn(ui, f.name, "Renamed")
	typeIn(ui, f.input("Key"), "town")
	wantStatus(t, ui, "no field town")
	typeIn(ui, f.input("Key"), "city")
	typeIn(ui, f.input("Mode"), "lim")
	typeIn(ui, limit, "ten")
	f.Confirm()
	wantStatus(t, ui, "whole number")
	typeIn(ui, limit, "10")
	ui.Press(fyne.KeyReturn)

	want(t, stored(), &sample{Key: "city", Mode: "l", Limit: 10})
	want(t, f.node.Name(), "Renamed")
	f.node.Document().Undo()
	want(t, stored(), &sample{Mode: "a"})
	want(t, f.node.Name(), "My step")
}

func TestCancelChangesNothingAndOKTakesAnOpenCell(t *testing.T) {
	for _, confirm := range []bool{false, true} {
		ui, f, stored := editSample(t, &sample{})
		ui.Canvas().Focus(f.input("Fields"))
		ui.Type("new")
		map[bool]func(){false: f.Cancel, true: f.Confirm}[confirm]()
		want(t, len(stored().Fields) == 1, confirm)
	}
}

func TestGetFields(t *testing.T) {
	old, id, city := sampleField{Name: "ID", Unseen: "kept"}, sampleField{Name: "id", Type: value.Integer}, sampleField{Name: "city", Type: value.String}
	for answer, fields := range map[string][]sampleField{"Add new": {old, city}, "Add all": {old, id, city}, "Clear and add all": {id, city}, "Cancel": {old}} {
		ui, f, stored := editSample(t, &sample{Fields: []sampleField{old}})
		press(t, ui, "Get fields")
		ui.Until(func() bool { return widgets.TopDialog(ui.Canvas()) != f.Dialog })
		press(t, ui, answer)
		f.Confirm()
		want(t, stored().Fields, fields)
	}
}

func TestListInAListItem(t *testing.T) {
	ui, f, stored := editSample(t, &sample{Fields: []sampleField{{Name: "city", Unseen: "kept"}}})
	ui.Canvas().Focus(f.input("Fields"))
	ui.Press(fyne.KeyEnd, fyne.KeyF2)
	ui.Type("Oslo")
	ui.Press(fyne.KeyDown)
	ui.Type("Rome")
	press(t, ui, "OK")
	f.Confirm()
	want(t, stored().Fields, []sampleField{{Name: "city", Allowed: []string{"Oslo", "Rome"}, Unseen: "kept"}})
}

func TestTypedPasswordGoesToTheUsersProperties(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	const existing = "# mine\nMY_STEP_PASSWORD=other"
	if err := os.MkdirAll(vars.Home(), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(vars.PropertiesFile(), []byte(existing), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ was, typed, want string }{
		{"", ` pä\ss=#中 `, "${MY_STEP_PASSWORD_2}"},
		{"old", "other", "${MY_STEP_PASSWORD}"},
		{"old", "${MINE}", "${MINE}"},
		{"old", "old", "old"},
		{"", "Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89", "Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89"},
	} {
		ui, f, stored := editSample(t, &sample{Password: c.was})
		typeIn(ui, f.input("Password"), c.typed)
		f.Confirm()
		ui.Until(f.Closed)
		want(t, stored().Password, c.want)
		system, err := vars.System()
		want(t, err, nil)
		want(t, system.Expand(c.want), c.typed)
		want(t, f.space().Parent().Expand(c.want), c.typed)
	}
	data, _ := os.ReadFile(vars.PropertiesFile())
	info, _ := os.Stat(vars.PropertiesFile())
	if !strings.HasPrefix(string(data), existing+"\n") || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v: %s", info.Mode(), data)
	}
}

func TestPasswordThatCannotBeSavedStaysOutOfTheDocument(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	want(t, os.MkdirAll(vars.PropertiesFile(), 0o700), nil)
	ui, f, stored := editSample(t, &sample{})
	typeIn(ui, f.input("Password"), "secret")
	f.Confirm()
	ui.Until(func() bool { return !f.storing })
	wantStatus(t, ui, "cannot save the password")
	want(t, stored().Password, "")
}

func TestStrictFormRefusesWhatIsMissing(t *testing.T) {
	type server struct {
		Host string `path:"host" label:"Host" is:"required"`
	}
	ui, given, got := uitest.New(t), &server{}, ""
	Show(ui.Canvas(), given, Options{Strict: true}, func(s *server) error { got = s.Host; return nil })
	ui.Press(fyne.KeyReturn)
	wantStatus(t, ui, "Host")
	ui.Type("db")
	ui.Press(fyne.KeyReturn)
	want(t, []string{got, given.Host}, []string{"db", ""})
}

func TestPickedFileFollowsTheDocument(t *testing.T) {
	dir, doc := t.TempDir(), graph.New(graph.Job, "test")
	doc.SetFilename(filepath.Join(dir, "jobs", "a.kjb"))
	f := &Form{options: Options{Scope: host.Root(vars.New(nil), logs.Discard(), nil).Enter(doc, nil)}}
	inside, outside := filepath.Join(dir, "jobs", "in", "b.csv"), filepath.Join(dir, "b.csv")
	text := f.portablePath(&spec.Setting{Vars: true}, inside)
	want(t, text, "${Internal.Entry.Current.Directory}/in/b.csv")
	want(t, f.localPath(text), inside)
	want(t, f.portablePath(&spec.Setting{Vars: true}, outside), outside)
}

func TestConditionEditor(t *testing.T) {
	type filter struct {
		Condition condition.Condition `path:"condition"`
	}
	ui, settings := uitest.New(t), &filter{}
	spec.Of(settings).Reset()
	f := Show(ui.Canvas(), settings, Options{}, func(*filter) error { return nil })
	text := func() string { return f.Settings().(*filter).Condition.String() }
	fill := func(line int, texts ...string) {
		entries := uitest.Find[*widgets.Entry](ui)
		ui.Canvas().Focus(entries[2*line])
		for _, text := range texts {
			typeIn(ui, ui.Canvas().Focused(), text)
		}
	}
	fill(0, "id", ">=", "Integer", "5")
	press(t, ui, "Add group")
	fill(1, "a", "IS NULL")
	fill(2, "b", "=", "Field", "c")
	want(t, text(), "id >= [5] AND (a IS NULL OR b = c)")
	want(t, f.Settings().(*filter).Condition.Parts[0].Constant[0].Type, value.Integer)
	press(t, ui, "Move up")
	want(t, text(), "(a IS NULL OR b = c) AND id >= [5]")
	press(t, ui, "Delete")
	want(t, text(), "id >= [5]")
}

func TestDataFollowsItsFields(t *testing.T) {
	type line struct {
		Values []string `path:"item"`
	}
	type data struct {
		Fields []string `path:"fields/field" label:"Fields" is:"newfield"`
		Lines  []line   `path:"data/line" label:"Data" editor:"datagrid"`
	}
	ui := uitest.New(t)
	f := Show(ui.Canvas(), &data{[]string{"a", "b"}, []line{{[]string{"1", "2"}}}}, Options{}, func(*data) error { return nil })
	wantValues := func(values ...string) { t.Helper(); want(t, f.Settings().(*data).Lines, []line{{values}}) }
	ui.Control(fyne.KeyDown)
	wantValues("2", "1")
	ui.Press(fyne.KeyInsert)
	ui.Type("c")
	ui.Press(fyne.KeyDown)
	ui.Type("renamed")
	ui.Press(fyne.KeyUp, fyne.KeyUp, fyne.KeyDelete)
	wantValues("", "1")
	ui.Shortcut(&fyne.ShortcutUndo{})
	wantValues("2", "", "1")
	want(t, f.input("Lines").(*itemGrid).Paste("x\ty\tz"), nil)
	wantValues("x", "y", "z")
}

func TestScriptsAreEditedBesideTheirList(t *testing.T) {
	type script struct {
		Name string `path:"name" label:"Name"`
		Text string `path:"text" label:"Script" is:"javascript"`
	}
	type scripts struct {
		All []script `path:"script" label:"Scripts" tab:"Code"`
	}
	ui := uitest.New(t)
	f := Show(ui.Canvas(), &scripts{[]script{{"one", "1"}, {"two", "2"}}}, Options{}, func(*scripts) error { return nil })
	want(t, len(uitest.Find[*container.AppTabs](ui)), 1)
	f.input("All").(*itemGrid).Select(1, 0)
	ui.Canvas().Focus(uitest.Find[*widgets.CodeEditor](ui)[0].Input())
	ui.Type("x=")
	want(t, f.Settings().(*scripts).All, []script{{"one", "1"}, {"two", "x=2"}})
	ui.Press(fyne.KeyEscape)
	want(t, f.Closed(), false)
	press(t, ui, "Discard")
	want(t, f.Closed(), true)
}
