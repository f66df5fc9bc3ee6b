package tablecopy

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/beevik/etree"

	"spoon/engine/catalog"
	"spoon/engine/database"
	dbentries "spoon/engine/entries/database"
	"spoon/engine/entries/general"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	dbsteps "spoon/engine/steps/database"
	"spoon/engine/vars"
	"spoon/graph"
)

const here = "${Internal.Entry.Current.Directory}"

// Transformation reads one table and writes it to the other database.
func (p *Plan) Transformation(c Copy) *graph.Document {
	doc := p.newDocument(graph.Transformation, fileName(fmt.Sprintf("copy %s to %s", c.Table, p.Target)), p.connections...)
	doc.AddNote(fmt.Sprintf("Copies the table %s from %s to %s.", c.Table, p.Source, p.Target), graph.Point{X: 128, Y: 32})
	read := add(doc, "TableInput", "read from ["+c.Table+"]", graph.Point{X: 160, Y: 128}, func(s *dbsteps.TableInput) {
		s.Connection, s.SQL = p.Source, c.Query
	})
	write := add(doc, "TableOutput", "write to ["+c.Table+"]", graph.Point{X: 480, Y: 128}, func(s *dbsteps.TableOutput) {
		s.Connection, s.Schema, s.Table, s.Truncate = p.Target, p.TargetSchema, c.Into, p.Truncate
	})
	join(read, write)
	return doc
}

// Job prepares and copies each table in turn. It finds its transformations in its own folder, by their names.
func (p *Plan) Job(name string, inRepository bool) (job *graph.Document, transformations []*graph.Document) {
	job = p.newDocument(graph.Job, name, p.connections[1])
	last := job.Nodes()[0]
	start, taken := last.Position(), map[string]bool{}
	for i, c := range p.Copies {
		doc := p.Transformation(c)
		for stem, n := doc.Name(), 2; taken[strings.ToLower(doc.Name())]; n++ {
			doc.SetSetting("name", fmt.Sprintf("%s %d", stem, n))
		}
		taken[strings.ToLower(doc.Name())], transformations = true, append(transformations, doc)
		at := func(column int) graph.Point { return start.Add(graph.Point{X: 224 * column, Y: 160 * i}) }
		copying := add(job, "TRANS", "copy data to ["+c.Table+"]", at(3), func(e *general.Trans) {
			if inRepository {
				e.Method, e.Directory, e.Name = "rep_name", here, doc.Name()
			} else {
				e.Filename = here + "/" + doc.Name() + doc.Kind().Extension()
			}
		})
		if c.Creates() {
			// So that the job can run again.
			last = join(last, add(job, "TABLE_EXISTS", "table ["+c.Table+"] exists?", at(1), func(e *dbentries.TableExists) {
				e.Connection, e.Schema, e.Table = p.Target, p.TargetSchema, c.Into
			}))
			join(last, copying)
			last = join(last, p.addScript(job, "create", c, at(2).Add(graph.Point{Y: 64}))) // a second hop is followed on failure
		} else if c.Script != "" {
			last = join(last, p.addScript(job, "extend", c, at(2)))
		}
		last = join(last, copying)
	}
	return job, transformations
}

func (p *Plan) addScript(job *graph.Document, verb string, c Copy, at graph.Point) *graph.Node {
	return add(job, "SQL", verb+" table ["+c.Table+"]", at, func(e *dbentries.SQL) { e.Connection, e.Script = p.Target, c.Script })
}

// newDocument has the connections that it could not find otherwise, and the parameters that they use.
func (p *Plan) newDocument(kind graph.Kind, name string, connections ...sharing.Stored) *graph.Document {
	doc, from := catalog.New(kind, name), p.scope.Doc
	for _, stored := range connections {
		if stored.Origin == sharing.InDocument || stored.Origin == sharing.InKDBFile {
			doc.AddConnection(stored.Element.Copy())
		}
	}
	var used []string
	for _, stored := range p.connections {
		for owner, s := range spec.Of(database.ReadConnection(stored.Element)).Scalars() {
			used = append(used, vars.Names(owner.Text(s))...)
		}
	}
	used = append(used, vars.Names(p.TargetSchema)...)
	doc.SetParameters(slices.DeleteFunc(from.Parameters(), func(parameter graph.Parameter) bool { return !slices.Contains(used, parameter.Name) }))
	doc.SetSetting("shared_objects_file", from.Setting("shared_objects_file"))
	return doc
}

func add[S any](doc *graph.Document, id, name string, at graph.Point, set func(*S)) *graph.Node {
	settings := new(S)
	spec.Of(settings).Reset()
	set(settings)
	return doc.AddNode(id, name, at, func(el *etree.Element) { spec.Of(settings).WriteAll(el) })
}

func join(from, to *graph.Node) *graph.Node {
	_, _ = from.Document().AddHop(from, to) // a new node can always be joined
	return to
}

// fileName keeps to what every system allows in a file's name, and no step takes for a variable or a URL's escape.
func fileName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == ' ' || r == '-' {
			return r
		}
		return '_'
	}, name)
}
