package ui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"spoon/engine/database/dbtest"
	"spoon/graph"
	"spoon/repository"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

const copyingPeople = `<transformation><info><name>copy</name></info>
<order><hop><from>read</from><to>sort</to><enabled>Y</enabled></hop><hop><from>sort</from><to>write</to><enabled>Y</enabled></hop></order>
<step><name>read</name><type>TableInput</type><connection>db</connection><sql>SELECT id FROM people</sql><GUI><draw>Y</draw></GUI></step>
<step><name>sort</name><type>SortRows</type><fields><field><name>name</name></field></fields><GUI><draw>Y</draw></GUI></step>
<step><name>write</name><type>TableOutput</type><connection>db</connection><table>people</table><GUI><draw>Y</draw></GUI></step>
</transformation>`

func (d *designer) copyPeople() *Editor {
	db := dbtest.SQLite(d.t)
	db.Exec(`CREATE TABLE people (id INTEGER, name VARCHAR(20)); INSERT INTO people VALUES (1, 'Ann')`)
	doc, err := graph.Parse([]byte(copyingPeople), "")
	d.must(err)
	doc.AddConnection(db.Element())
	return d.w.Edit(doc)
}

func TestChecksGoOnBelowAQueryOnceItsFieldsAreKnown(t *testing.T) {
	for _, command := range []string{"Verify, asking the databases", "Preview"} {
		t.Run(command, func(t *testing.T) {
			d := newDesigner(t)
			e := d.copyPeople()
			missing := func() bool {
				return strings.Contains(fmt.Sprint(labels(e.results.problems.Items())), `no field "name"`)
			}
			d.pick("read")
			d.command(command)
			d.Until(missing)
			d.set("sort", "Prefix", "other")
			e.results.problems.SetItems(nil)
			d.Until(missing)
			d.command("Clear the database cache")
			d.Until(func() bool { return !missing() })
			d.pick("read")
			d.command(command)
			d.Until(missing)
			d.set("read", "SQL", "SELECT id, name FROM people")
			d.Until(func() bool { return !missing() })
		})
	}
}

func TestGenerateMappingOpensTheStepsMapping(t *testing.T) {
	d := newDesigner(t)
	d.copyPeople()
	d.pick("write")
	d.command("Generate mapping…")
	step := d.dialog()
	d.Until(func() bool { return d.dialog() != step })
	d.equal("names the table", strings.Contains(d.dialog().Title(), "people"), true)
}

// dependencies waits for the panel, and gives its lines.
func dependencies(ui *uitest.UI, e *Editor, connection string) (*widgets.Outline, string) {
	e.showUsers(connection)
	list := e.results.current.view.(*widgets.Outline)
	ui.Until(func() bool { return len(list.Items()) > 0 })
	return list, strings.Join(labels(list.Items()), " ")
}

func TestDependenciesCoverTheProject(t *testing.T) {
	d := newDesigner(t, ".")
	for name, text := range map[string]string{
		"a.ktr": copyingPeople, "b.ktr": "<transformation>",
		"c.kjb": `<job><name>c</name><job-log-table><connection>DB</connection></job-log-table></job>`,
	} {
		d.must(os.WriteFile(d.path(name), []byte(text), 0o600))
	}
	e := d.copyPeople()
	e.Doc.Delete(graph.Selection{Nodes: []*graph.Node{d.pick("read")}})
	list, lines := dependencies(d.UI, e, "db")
	d.equal("lines", lines, "copy write a.ktr read write b.ktr c.kjb Settings…")
	list.Items()[3].Activate()
	d.Until(func() bool { return d.e() != e })
	d.equal("selected", d.e().Node().Name(), "read")
}

func TestDependenciesCoverTheRepository(t *testing.T) {
	b := newTeamBench(t)
	if _, err := b.colleague.Save("/copy.ktr", []byte(copyingPeople), repository.Change{}); err != nil {
		t.Fatal(err)
	}
	b.w.create(graph.Job)
	if _, lines := dependencies(b.UI, b.w.Editor(), "db"); lines != "/copy.ktr read write" {
		t.Errorf("the dependencies are %q", lines)
	}
}

func TestPastedStepsBringTheirConnection(t *testing.T) {
	d := newDesigner(t)
	source := d.copyPeople()
	for name, want := range map[string]int{"sort": 0, "read": 1} {
		d.w.Select(source.tab)
		d.pick(name)
		d.command("Copy")
		d.command("New transformation")
		d.command("Paste")
		d.command("Paste")
		d.equal("connections with "+name, len(d.e().Doc.Connections()), want)
		d.command("Undo")
		d.command("Undo")
		d.equal("left after undoing", len(d.e().Doc.Connections())+len(d.e().Doc.Nodes()), 0)
	}
}
