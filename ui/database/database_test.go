package database

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/beevik/etree"

	"spoon/engine/database"
	"spoon/engine/database/dbtest"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/engine/steps/compute"
	steps "spoon/engine/steps/database"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const transformation = `<transformation><info><name>t</name></info>
<order><hop><from>read</from><to>write</to><enabled>Y</enabled></hop><hop><from>write</from><to>upsert</to><enabled>Y</enabled></hop></order>
<step><name>read</name><type>TableInput</type><connection>db</connection><sql>SELECT id, first_name FROM people</sql><GUI><draw>Y</draw></GUI></step>
<step><name>write</name><type>TableOutput</type><connection>db</connection><table>copied</table><truncate>Y</truncate><GUI><draw>Y</draw></GUI></step>
<step><name>upsert</name><type>InsertUpdate</type><connection>db</connection><GUI><draw>Y</draw></GUI><lookup><table>members</table>
  <key><name>id</name><field>id</field><condition>=</condition></key><value><name>id</name><rename>id</rename><update>N</update></value></lookup></step>
</transformation>`

type bench struct {
	*uitest.UI
	*Tools
	t      *testing.T
	db     *dbtest.DB
	shared int // how often OnShared was called
}

func newBench(t *testing.T, db *dbtest.DB) *bench {
	t.Setenv("KETTLE_HOME", t.TempDir())
	db.Exec(`CREATE TABLE people (id INTEGER PRIMARY KEY, first_name VARCHAR(20)); INSERT INTO people VALUES (1, 'Ann'), (2, 'Bob');
		CREATE TABLE members (id INTEGER, firstname VARCHAR(20), note VARCHAR(5))`)
	doc, err := graph.Parse([]byte(transformation), "")
	if err != nil {
		t.Fatal(err)
	}
	doc.AddConnection(db.Element())
	b := &bench{UI: uitest.New(t), t: t, db: db}
	b.Tools = &Tools{
		Canvas: b.UI.Canvas(), Scope: host.Root(vars.New(nil), logs.Discard(), nil).Enter(doc, nil), OnShared: func() { b.shared++ },
		Background: func(work func(context.Context) (func(), error)) {
			if then, err := work(t.Context()); err != nil {
				t.Error(err)
			} else {
				then()
			}
		},
	}
	return b
}

func everyDatabase(t *testing.T, test func(*testing.T, *bench)) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) { test(t, newBench(t, fresh(t))) })
}

func (b *bench) top() *widgets.Dialog { return widgets.TopDialog(b.UI.Canvas()) }

func (b *bench) await(title string) {
	b.Until(func() bool { return b.top() != nil && strings.HasPrefix(b.top().Title(), title) })
}

func (b *bench) awaitStatus(text string) {
	b.Until(func() bool { return strings.Contains(b.top().Status(), text) })
}

func (b *bench) press(label string) {
	b.t.Helper()
	buttons := uitest.Find[*widgets.Button](b.UI)
	at := slices.IndexFunc(buttons, func(button *widgets.Button) bool { return button.Text == label })
	if at < 0 {
		b.t.Fatalf("there is no button %q", label)
	}
	buttons[at].OnTapped()
}

func (b *bench) editStep(name string) *forms.Form {
	node, options := b.Scope.Doc.Node(name), forms.Options{Scope: b.Scope, Names: map[spec.Role][]string{}}
	b.Equip(node, &options)
	return forms.EditNode(b.UI.Canvas(), node, options)
}

func (b *bench) resolved() *database.Database {
	db, err := database.Resolve(b.Scope, dbtest.Name, "")
	if err != nil {
		b.t.Fatal(err)
	}
	return db
}

func (b *bench) execute(e *sqlEditor, script string) string {
	e.code.SetText(script)
	b.Control(fyne.KeyReturn)
	b.Until(func() bool { return e.cancel == nil })
	var results []string
	for _, o := range e.statements.Items() {
		results = append(results, o.cell().Text)
	}
	return strings.Join(results, "; ")
}

func TestSQLEditor(t *testing.T) {
	everyDatabase(t, func(t *testing.T, b *bench) {
		e := b.editSQL(b.resolved(), "")
		const thousands = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60) SELECT x.i FROM n x, n y"
		for _, c := range [][2]string{
			{"BEGIN; DELETE FROM people; -- all\nCREATE TEMPORARY TABLE scratch (a INTEGER)", "Done; 2 rows changed; Done"},
			{"SELECT * FROM people", "0 rows"},
			{"ROLLBACK; " + thousands + "; SELECT ';' FROM people", "Done; The first 1,000 rows; 2 rows"},
			{"", ""},
		} {
			if got := b.execute(e, c[0]); got != c[1] {
				t.Errorf("%s gave %s, want %s", c[0], got, c[1])
			}
		}
		if b.execute(e, "SELECT * FROM nonesuch; DELETE FROM people"); !strings.Contains(e.Status(), "nonesuch") {
			t.Errorf("a failure says %q", e.Status())
		}
		b.db.Expect("SELECT COUNT(*) FROM people", "2")

		e.code.SetText(b.db.Pick("SELECT pg_sleep(60)", "SELECT SLEEP(60)", "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"))
		b.press("Execute")
		b.press("Stop")
		b.Until(func() bool { return e.cancel == nil })
		if got := b.execute(e, "SELECT 1"); got != "1 row" {
			t.Errorf("after a stop: %s", got)
		}
		e.Close()
	})
}

func TestChangesInsideAQuery(t *testing.T) {
	b := newBench(t, dbtest.Postgres(t))
	e := b.editSQL(b.resolved(), "")
	defer e.Close()
	got := b.execute(e, `SELECT 1 AS a INTO made; WITH n AS (SELECT 7) INSERT INTO made SELECT * FROM n;
		WITH n AS (SELECT generate_series(1, 3000)) INSERT INTO made SELECT * FROM n RETURNING a`)
	if got != "Done; Done; The first 1,000 rows" {
		t.Error(got)
	}
	b.db.Expect("SELECT COUNT(*) FROM made", "3002")
}

func TestExplorerWritesTheSelect(t *testing.T) {
	everyDatabase(t, func(t *testing.T, b *bench) {
		b.db.Exec(b.db.Pick(`CREATE TABLE "Odd One" ("Order" INTEGER)`, "CREATE TABLE `Odd One` (`Order` INTEGER)", `CREATE TABLE "Odd One" ("Order" INTEGER)`))
		form := b.editStep("read")
		b.press("Get SQL select statement")
		b.await("Database explorer")
		b.Type("odd")
		b.Until(func() bool { return len(uitest.Find[*widgets.Outline](b.UI)[0].Items()) == 1 })
		b.Press(fyne.KeyReturn)
		b.await("Table input")
		if got := b.db.Query(form.Settings().(*steps.TableInput).SQL); got.Layout.Fields[0].Name != "Order" {
			t.Errorf("selects %v", got.Layout.Fields)
		}
	})
}

func TestExplorerPages(t *testing.T) {
	everyDatabase(t, func(t *testing.T, b *bench) {
		x := b.explore(b.resolved(), nil)
		b.Until(func() bool { return len(x.objects) == 2 })
		x.choose(x.objects[1])
		b.Until(func() bool { return len(x.layout.Items()) == 2 })
		x.pages.Show(rowsPage)
		b.Until(func() bool { return x.rows.Table.RowCount() == 2 })
		x.pages.Show(scriptPage)
		b.Until(func() bool { return strings.Contains(x.script.Text(), "PRIMARY KEY") })
		b.press("Count rows")
		b.awaitStatus("people: 2 rows")
	})
}

func TestSQLButton(t *testing.T) {
	everyDatabase(t, func(t *testing.T, b *bench) {
		b.editStep("write")
		b.press("SQL")
		b.await("SQL editor")
		b.press("Execute")
		b.Until(func() bool { return b.top().Status() == "" })
		b.db.Expect("SELECT COUNT(first_name) FROM copied", "0")
		b.top().Close()
		b.press("SQL")
		b.awaitStatus("has all")
	})
}

func TestLookups(t *testing.T) {
	everyDatabase(t, func(t *testing.T, b *bench) {
		draft := forms.Draft{Settings: &steps.InsertUpdate{Connection: dbtest.Name, Table: "members"}, Scope: b.Scope}
		for role, want := range map[spec.Role]string{spec.Table: "[members people] <nil>", spec.DBColumn: "[id firstname note] <nil>"} {
			if got := fmt.Sprint(lookUp(t.Context(), draft, role)); got != want {
				t.Errorf("the %ss are %s, want %s", role, got, want)
			}
		}
	})
}

func TestMapping(t *testing.T) {
	b := newBench(t, dbtest.SQLite(t))
	form := b.editStep("upsert")
	b.press("Map fields")
	b.await("Map fields")
	b.press("Guess")
	b.top().Confirm()
	if got := fmt.Sprint(form.Settings().(*steps.InsertUpdate).Values); got != "[{{id id} false} {{firstname first_name} true}]" {
		t.Errorf("mapped %s", got)
	}
}

func TestSelectValuesMapsToTheNextStepsTable(t *testing.T) {
	b := newBench(t, dbtest.SQLite(t))
	doc := b.Scope.Doc
	selecting := doc.AddNode("SelectValues", "select", graph.Point{}, func(el *etree.Element) {
		spec.SetTextAt(el, "fields/field/name", "id")
		spec.SetTextAt(el, "fields/field/length", "9")
	})
	form := b.editStep("select")
	b.press("Edit mapping")
	b.awaitStatus("One hop must lead")
	form.Close()

	if err := doc.HopsTo(doc.Node("upsert"))[0].Split(selecting); err != nil {
		t.Fatal(err)
	}
	form = b.editStep("select")
	b.press("Edit mapping")
	b.await("Map fields to members")
	b.press("Guess")
	b.top().Confirm()
	if got := fmt.Sprint(form.Settings().(*compute.SelectValues).Selected); got != "[{id  9 -2} {first_name firstname -2 -2}]" {
		t.Errorf("selected %s", got)
	}
}

func TestSurveyAndImpact(t *testing.T) {
	b := newBench(t, dbtest.SQLite(t))
	s := survey{ctx: t.Context(), seen: map[string]bool{}}
	if s.visit(b.Scope, ""); len(s.needs) != 1 || s.needs[0].owner != "write" || !strings.Contains(scriptFor(s.needs, b.resolved()), "CREATE TABLE") {
		t.Errorf("needs %+v", s.needs)
	}
	var got []string
	for _, i := range Impacts(t.Context(), b.Scope) {
		got = append(got, oneLine(fmt.Sprintln(i.Node, i.Effect, i.Table, i.Column, i.Origin)))
	}
	want := "read Read|write Truncate copied|write Write copied id read|write Write copied first_name read|upsert Read and write members id read"
	if got := strings.Join(got, "|"); got != want {
		t.Errorf("the impact is %s", got)
	}
}

// retype replaces the text of the entry that holds old.
func (b *bench) retype(old, text string) {
	b.t.Helper()
	entries := uitest.Find[*widgets.Entry](b.UI)
	at := slices.IndexFunc(entries, func(e *widgets.Entry) bool { return e.Text == old })
	if at < 0 {
		b.t.Fatalf("no entry holds %q", old)
	}
	entries[at].Replace(text)
}

func TestConnectionDialog(t *testing.T) {
	b := newBench(t, dbtest.SQLite(t))
	doc, done := b.Scope.Doc, ""
	b.Edit(dbtest.Name, func(name string) { done = name })
	b.press("Test")
	b.awaitStatus("Connected to SQLite")
	b.retype(dbtest.Name, "shop")
	b.top().Confirm()
	b.Until(func() bool { return done == "shop" })
	if len(doc.Connections()) != 1 || spec.TextAt(doc.Node("write").Element(), "connection") != "shop" {
		t.Error("the steps have not followed the new name")
	}

	b.Add(sharing.InDocument, database.NewConnection("").Element(), nil)
	b.Type("SHOP")
	b.top().Confirm()
	b.awaitStatus("already")
	b.retype("SHOP", "other")
	passwords := slices.DeleteFunc(uitest.Find[*widgets.Entry](b.UI), func(e *widgets.Entry) bool { return !e.Password })
	passwords[0].Replace("typed word")
	b.top().Confirm()
	b.Until(func() bool { return b.top() == nil })
	if other := database.ReadConnection(doc.Connection("other")); other.Password != "${OTHER_PASSWORD}" || other.Type != "POSTGRESQL" || !other.Booleans {
		t.Errorf("added %+v", other)
	}
}

func TestASharedConnectionIsEditedWhereItIsKept(t *testing.T) {
	b := newBench(t, dbtest.SQLite(t))
	b.locate(dbtest.Name, b.Share)
	b.Edit(dbtest.Name, nil)
	b.retype(b.db.Database, "moved.db")
	b.top().Confirm()
	b.Until(func() bool { return b.shared == 2 })
	file := filepath.Join(vars.Home(), "shared.xml")
	if data, _ := os.ReadFile(file); strings.Count(string(data), "moved.db") != 1 || spec.TextAt(b.Scope.Doc.Connection(dbtest.Name), "database") != "moved.db" {
		t.Errorf("shared.xml holds %s", data)
	}
	b.locate(dbtest.Name, b.Delete)
	b.top().Confirm()
	if stored, err := database.Locate(b.Scope, dbtest.Name); err != nil || stored.Origin != sharing.InDocument {
		t.Errorf("after deleting: %v, %v", stored.Origin, err)
	}
}
