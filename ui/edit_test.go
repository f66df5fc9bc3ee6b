package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"spoon/engine/catalog"
	"spoon/engine/logtable"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/ui/canvas"
	"spoon/ui/settings"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

func TestThePaletteAddsAndJoinsSteps(t *testing.T) {
	d := newDesigner(t)
	d.command("New transformation")
	for _, name := range []string{"generate rows", "filter", "dummy"} {
		d.Control(fyne.KeyK)
		d.Type(name)
		d.Press(fyne.KeyReturn)
	}
	d.equal("hops", strings.Join(mapped(d.e().Doc.Hops(), hopName), ", "), "Generate rows › Filter rows, Filter rows › Dummy (do nothing)")
	d.Press(fyne.KeyF2)
	d.Type("Kept")
	d.Press(fyne.KeyReturn)
	d.equal("target", d.setting("Filter rows", "send_true_to"), "Kept")

	d.e().Canvas.Select(graph.Selection{})
	d.Control(fyne.Key1)
	d.Type("abort")
	d.Press(fyne.KeyReturn)
	d.e().connect(d.pick("Filter rows"), canvas.Target{Node: d.pick("Abort")})
	d.Press(fyne.KeyReturn)
	d.equal("target chosen from the menu", d.setting("Filter rows", "send_false_to"), "Abort")
}

func TestProblemsFollowTheEdits(t *testing.T) {
	d := newDesigner(t, "clean-customers.ktr")
	problems := d.e().results.problems
	d.set("Has an email?", "Left", "mail")
	d.Until(func() bool { return len(problems.Items()) == 1 })
	d.pick("No email")
	problems.Items()[0].Select()
	d.equal("selected", d.e().Node().Name(), "Has an email?")
	d.command("Undo")
	d.Until(func() bool { return len(problems.Items()) == 0 })
}

func TestAFieldIsTraced(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.pick("Read products")
	d.command("Output fields…")
	table := uitest.Find[*widgets.Table](d.UI)[0]
	d.Until(func() bool { return table.RowCount() == 4 })
	table.Select(0, 0)
	d.Press(fyne.KeyReturn)
	d.Until(func() bool { return d.e().results.current.Title == "Field trace" })
	way := labels(d.e().results.current.view.(*widgets.Outline).Items())
	d.equal("way", way[0]+", "+way[1], "Read products, Look up product")
}

func TestSearchGoesToTheStep(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr", "daily-load.kjb")
	d.Control(fyne.KeyF)
	d.Type("orders.csv")
	d.Press(fyne.KeyReturn)
	d.equal("found", d.Title()+": "+d.e().Node().Name(), "sales-report - Spoon: Read orders")
}

func TestConfirmingADialogUnchangedLeavesTheFile(t *testing.T) {
	d := newDesigner(t, "clean-customers.ktr", "daily-load.kjb")
	for _, e := range d.w.Editors() {
		d.w.Select(e.tab)
		node := e.Doc.Nodes()[2]
		e.reveal(node)
		opens := []func(){e.editSettings, e.editDescription, e.rename, func() { e.editHop(e.Doc.Hops()[1]) }, func() { e.editNote(e.Doc.Notes()[0]) }}
		if e.isTrans() {
			opens = append(opens, e.editCopies, func() { e.editErrorHandling(node) }, func() { e.editPartitionSchemas(nil) })
		}
		for _, open := range opens {
			open()
			dialog := d.dialog()
			if dialog.Confirm(); !dialog.Closed() || e.Doc.Dirty() {
				t.Fatalf("%s: closed %t, changed %t %s", dialog.Title(), dialog.Closed(), e.Doc.Dirty(), dialog.Status())
			}
		}
	}
}

func TestEveryTypesDialogOpensInTheWindow(t *testing.T) {
	d := newDesigner(t)
	for _, kind := range []graph.Kind{graph.Transformation, graph.Job} {
		e := d.w.Edit(graph.New(kind, "all"))
		for _, item := range catalog.Items(kind) {
			form := e.EditNode(item.Add(e.Doc, graph.Point{}))
			if form.Confirm(); !form.Closed() || !e.Doc.Undo() || len(e.Doc.Nodes()) > 0 {
				t.Fatalf("%s: OK did not close the dialog, or changed the document. %s", item.Name, form.Status())
			}
		}
	}
}

func TestSettingsReachTheDocument(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	e := d.e()
	own := settings.Of(e.Doc).(*settings.Transformation)
	own.Parameters.Parameters = []settings.Parameter{{Name: "DAY", Default: "Monday"}}
	d.must(settings.Apply(e.Doc, own))
	d.equal("parameter", e.Scope().Vars.Get("DAY"), "Monday")

	table := logtable.Steps.Read(e.Doc)
	table.Connection, table.Name, table.Fields[1].Enabled = "logs", "steps", false
	d.must(settings.ApplyLogTable(e.Doc, logtable.Steps, table))
	read := logtable.Steps.Read(e.Doc)
	d.equal("log table", read.Name == "steps" && slices.Equal(read.Fields, table.Fields), true)

	(&settings.PartitionSchemas{Schemas: []settings.PartitionSchema{{Name: "two", IDs: "a, b"}}}).Apply(e.trans())
	d.must((&settings.Partitioning{Method: graph.PartitionRemainder, Schema: "two", Field: "region"}).Apply(d.pick("Add up"), []string{"two"}))
	d.command("Partitioning…")
	d.Press(fyne.KeyReturn)
	d.equal("partitioning", e.Node().Partitioning(), graph.Partitioning{Method: graph.PartitionRemainder, Schema: "two", Field: "region"})

	note := settings.NoteOf("red", graph.DefaultNoteStyle())
	note.Background = "#ff0000"
	d.must(note.Apply(e.Doc, e.Doc.Notes()[0]))
	d.equal("note", *settings.NoteOf(e.Doc.Notes()[0].Text(), e.Doc.Notes()[0].Style()), *note)
}

// Each command is tried on each kind of selection, so none may rely on what its Enabled has not asked.
func TestNoCommandFails(t *testing.T) {
	d := newDesigner(t)
	selections := map[string]func(*graph.Document) graph.Selection{
		"nothing": func(*graph.Document) graph.Selection { return graph.Selection{} },
		"a node":  func(doc *graph.Document) graph.Selection { return graph.Selection{Nodes: doc.Nodes()[2:3]} },
		"a hop":   func(doc *graph.Document) graph.Selection { return graph.Selection{Hops: doc.Hops()[1:2]} },
		"all": func(doc *graph.Document) graph.Selection {
			return graph.Selection{Nodes: doc.Nodes(), Hops: doc.Hops(), Notes: doc.Notes()}
		},
	}
	tried := map[*Command]int{}
	for _, name := range []string{"clean-customers.ktr", "daily-load.kjb"} {
		doc, err := graph.Open(d.path(name))
		d.must(err)
		e := d.w.Edit(doc)
		for what, selection := range selections {
			for _, c := range d.w.commands.all {
				d.w.Select(e.tab)
				e.Canvas.Select(selection(doc))
				if d.w.commands.item(c); c.Run == nil || !c.enabled() || c.Menu == FileMenu || c.Submenu == "Theme" || c.On == 0 && tried[c] > 1 {
					continue
				}
				tried[c]++
				d.w.commands.run(c)
				d.Until(func() bool { return !e.running() })
				for d.Settle(); d.dialog() != nil; d.dialog().Close() {
					if d.dialog().Title() == "Error" {
						t.Errorf("%s, with %s of %s selected, fails", c.Label, what, name)
					}
				}
				for doc.Undo() {
				}
			}
		}
	}
}

func TestAKeyMeansOneThingAtATime(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.pick("Add up")
	taken := map[Key]string{}
	for _, c := range d.w.commands.all {
		for _, key := range c.Keys {
			if other := taken[key]; other != "" && c.enabled() {
				t.Errorf("%v is both %s and %s", key, other, c.Label)
			} else if c.enabled() {
				taken[key] = c.Label
			}
		}
	}
}

func TestTheMenuBarWorksByKeys(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.Shortcut(Key{alt, fyne.KeyE}.shortcut())
	d.Press(fyne.KeyLeft, fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	d.equal("title", d.Title(), "Job 1 - Spoon")
	d.equal("menu left open", d.Canvas().Overlays().Top(), nil)
}

func TestAStepDroppedOnAHopSplitsItAfterAQuestion(t *testing.T) {
	d := newDesigner(t)
	d.command("New transformation")
	doc := d.e().Doc
	dummy, _ := catalog.Find(graph.Transformation, "Dummy")
	drop := func(y int) (hops int) {
		_, err := doc.AddHop(dummy.Add(doc, graph.Point{X: 64, Y: y}), dummy.Add(doc, graph.Point{X: 384, Y: y}))
		d.must(err)
		d.e().drag(dummy, d.e().Canvas.WindowPosition(graph.Point{X: 240, Y: y + 16}), true)
		return len(doc.Hops())
	}
	d.equal("hops before the answer", drop(32), 1)
	d.Press(fyne.KeyEscape)
	d.equal("steps after Esc", len(doc.Nodes()), 3)
	d.equal("hops before the next answer", drop(128), 2)
	uitest.Find[*widgets.Check](d.UI)[len(uitest.Find[*widgets.Check](d.UI))-1].SetChecked(true)
	d.click("Split")
	d.equal("hops after it", len(doc.Hops()), 3)
	d.equal("hops with no question", drop(224), 5)

	d.command("Options…")
	for _, check := range uitest.Find[*widgets.Check](d.UI) {
		if check.Text == "Ask before splitting a hop" {
			check.SetChecked(true)
		}
	}
	d.click("OK")
	d.equal("hops when it asks again", drop(320), 6)
}

func TestHintsAndInjectionKeys(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	old := d.e().Doc.AddNode("OldTextFileInput", "old", graph.Point{}, nil)
	d.equal("names the successor", strings.Contains(d.e().hint(old), "Text file input"), true)
	d.equal("a current step", d.e().hint(d.pick("Add up")), "")
	d.equal("has keys", len(injectable(d.pick("Add up"))) > 0, true)
	d.equal("keys of Dummy", len(injectable(d.e().Doc.AddNode("Dummy", "dummy", graph.Point{}, nil))), 0)
	for id, successor := range deprecated {
		if _, ok := catalog.Find(graph.Transformation, successor); !ok && successor != "" {
			t.Errorf("%s is succeeded by %s, which the palette lacks", id, successor)
		}
	}
}

func TestErrorHandlingNeedsATargetThatExists(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.e().editErrorHandling(d.e().Doc.AddNode("SelectValues", "select", graph.Point{}, nil))
	d.Press(fyne.KeyTab)
	d.Type("nowhere")
	d.click("OK")
	_, defined := d.e().trans().ErrorHandling(d.e().Doc.Node("select"))
	d.equal("accepted", defined || d.dialog() == nil, false)
}

func TestZoomingKeepsADrawingThatFitsInView(t *testing.T) {
	d := newDesigner(t)
	d.command("New transformation")
	at := d.e().Doc.AddNode("Dummy", "corner", graph.Point{X: 32, Y: 32}, nil).Position()
	corner := d.e().Canvas.WindowPosition(graph.Point{})
	d.command("Other…")
	d.Type("230")
	d.Press(fyne.KeyReturn)
	d.equal("zoom", d.e().Canvas.Zoom(), float32(2.3))
	now := d.e().Canvas.WindowPosition(at)
	d.equal("in view", now.X >= corner.X && now.Y >= corner.Y, true)
}

func TestTheFirstEntryFollowsTheStart(t *testing.T) {
	d := newDesigner(t)
	d.command("New job")
	d.equal("hops", len(d.e().Doc.HopsTo(d.add("WRITE_TO_LOG"))), 1)
}

func TestSelectValuesOpensOnTheTabInUse(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	node := d.add("SelectValues")
	d.must(d.e().Doc.Edit("Edit", func() error { spec.SetTextAt(node.Element(), "fields/remove/name", "orders"); return nil }))
	d.e().EditNode(node)
	d.equal("tab", uitest.Find[*container.AppTabs](d.UI)[0].Selected().Text, "Remove")
}

func TestADialogKeepsItsSize(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	width := func() float32 { return d.e().EditNode(d.pick("Best first")).Content().Size().Width }
	usual := width()
	for _, title := range uitest.Find[fyne.DoubleTappable](d.UI) {
		if _, drags := title.(fyne.Draggable); drags && title.(desktop.Cursorable).Cursor() == desktop.DefaultCursor {
			title.DoubleTapped(nil)
		}
	}
	d.dialog().Cancel()
	d.w.noteState()
	d.restart()
	d.equal("wider", width() > usual+100, true)
}
