package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/catalog"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/panels"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

type sidePage int

const (
	designPage sidePage = iota
	viewPage
	projectPage
)

// sidebar is the palette, the document's tree and the project's files, each under one search box.
type sidebar struct {
	w       *Window
	view    fyne.CanvasObject
	strip   *widgets.TabStrip
	box     *widgets.Entry
	body    *fyne.Container
	lists   [3]*widgets.Outline
	queries [3]string
	page    sidePage
	project *project
}

func newSidebar(w *Window) *sidebar {
	s := &sidebar{w: w, strip: widgets.NewTabStrip(), body: container.NewStack()}
	for i := range s.lists {
		s.lists[i] = widgets.NewOutline()
	}
	s.project = &project{w: w, list: s.lists[projectPage]}
	s.box = widgets.NewSearchBox("", func() *widgets.Outline { return s.lists[s.page] }, func(text string) {
		if s.queries[s.page] != text {
			s.queries[s.page] = text
			s.update()
			s.lists[s.page].MoveTo(0)
		}
	})
	s.strip.OnSelect = func(i int) { s.search(sidePage(i)) }
	s.view = widgets.Flush(s.strip, nil, container.NewStack(widgets.NewFill(theme.Surface), widgets.Flush(widgets.Inset(6, 6, s.box), nil, s.body)))
	s.show(designPage)
	return s
}

func (s *sidebar) show(page sidePage) {
	s.page = page
	s.strip.SetTabs([]widgets.Tab{{Title: lang.L("Design")}, {Title: lang.L("View")}, {Title: lang.L("Project")}}, int(page))
	s.box.PlaceHolder = []string{lang.L("Search steps and entries"), lang.L("Search this document"), lang.L("Search in all files")}[page]
	s.box.Replace(s.queries[page])
	widgets.Swap(s.body, s.lists[page])
	if s.update(); page == projectPage {
		s.project.refresh()
	}
}

// search shows a page, ready for typing.
func (s *sidebar) search(page sidePage) {
	s.w.dock.Unfold()
	s.show(page)
	s.w.Canvas().Focus(s.box)
	s.box.SelectAll()
}

func (s *sidebar) update() {
	e, list, query := s.w.Editor(), s.lists[s.page], s.queries[s.page]
	list.Placeholder = lang.L("Nothing matches.")
	switch {
	case s.page == projectPage:
		s.project.search(query)
	case e == nil:
		list.Placeholder = lang.L("Open or create a transformation or a job.")
		list.SetItems(nil)
	case s.page == designPage && query == "":
		list.SetItems(byCategory(e.paletteItems()))
	case s.page == designPage:
		list.SetItems(widgets.Matching(e.paletteItems(), query))
	default:
		list.SetItems(e.viewItems(query))
	}
}

// paletteItems have their category for a detail.
func (e *Editor) paletteItems() []*widgets.Item {
	return mapped(catalog.Items(e.Doc.Kind()), func(item catalog.Item) *widgets.Item {
		label := forms.Translate(item.Name)
		english := item.Name
		item.Name = label
		return &widgets.Item{
			Label: label, Detail: forms.Translate(item.Category), Tip: forms.Translate(item.Summary()), Alias: english, Icon: theme.Icon(item.Icon),
			Activate: func() { e.add(item) }, Drag: func(at fyne.Position, dropped bool) { e.drag(item, at, dropped) },
		}
	})
}

// byCategory opens the first category where that leaves the others in view.
func byCategory(items []*widgets.Item) []*widgets.Item {
	var categories []*widgets.Item
	for _, item := range items {
		if len(categories) == 0 || categories[len(categories)-1].Label != item.Detail {
			categories = append(categories, &widgets.Item{Label: item.Detail, Icon: item.Icon})
		}
		category := categories[len(categories)-1]
		item.Detail, category.Children = "", append(category.Children, item)
		category.Aside, category.Open = panels.Count(len(category.Children)), len(categories) == 1 && len(category.Children) <= 8
	}
	return categories
}

// viewSections is where each file adds, in its init, a branch of the View tree. It may give nil.
var viewSections = []func(*Editor) *widgets.Item{(*Editor).nodeSection, (*Editor).hopSection, (*Editor).parameterSection}

func (e *Editor) viewItems(query string) []*widgets.Item {
	var items []*widgets.Item
	if query == "" {
		items = append(items, &widgets.Item{Label: e.Doc.Name(), Icon: iconOf(e.Doc.Kind()), Activate: e.editSettings,
			Menu: func() []*fyne.MenuItem {
				return []*fyne.MenuItem{
					fyne.NewMenuItem(lang.L("Settings…"), e.editSettings),
					fyne.NewMenuItem(lang.L("Logging"), func() { e.results.show(e.results.logPage) }),
					fyne.NewMenuItem(lang.L("History"), func() { e.results.show(e.results.historyPage) }),
				}
			}})
	}
	for _, section := range viewSections {
		item := section(e)
		if item == nil {
			continue
		}
		if query != "" {
			item.Children, item.Open = widgets.Matching(item.Children, query), true
		}
		if item.Aside = panels.Count(len(item.Children)); query == "" || len(item.Children) > 0 {
			items = append(items, item)
		}
	}
	return items
}

// newMenu is the menu of a section to which one can be added.
func newMenu(add func()) func() []*fyne.MenuItem {
	return func() []*fyne.MenuItem { return []*fyne.MenuItem{fyne.NewMenuItem(lang.L("New…"), add)} }
}

// selecting makes an item's menu the canvas's own for the part that it selects.
func (e *Editor) selecting(item *widgets.Item, on Context) *widgets.Item {
	item.Menu = func() []*fyne.MenuItem {
		item.Select()
		return e.Window.commands.contextItems(on)
	}
	return item
}

func (e *Editor) nodeSection() *widgets.Item {
	section, on := &widgets.Item{Label: lang.L("Steps"), Open: true}, OnStep
	if e.isJob() {
		section.Label, on = lang.L("Job entries"), OnEntry
	}
	section.Children = mapped(e.Doc.Nodes(), func(node *graph.Node) *widgets.Item {
		about := catalog.About(node)
		item := &widgets.Item{Label: node.Name(), Tip: forms.Translate(about.Name), Icon: theme.Icon(about.Icon), Activate: func() { e.EditNode(node) }}
		if e.isShared(graph.StepTag, node.Name()) {
			item.Detail = lang.L("shared")
		}
		if node.Drawn() {
			item.Select = func() { e.reveal(node) }
			return e.selecting(item, on)
		}
		item.Drag = func(at fyne.Position, dropped bool) {
			e.dragNode(about.Icon, at, dropped, func(at graph.Point) *graph.Node {
				node.SetDrawn(true)
				e.Doc.Place(map[*graph.Node]graph.Point{node: at})
				return node
			})
		}
		item.Detail, item.Menu = lang.L("hidden"), func() []*fyne.MenuItem {
			return []*fyne.MenuItem{
				fyne.NewMenuItem(lang.L("Show"), func() { node.SetDrawn(true) }),
				fyne.NewMenuItem(lang.L("Delete"), func() { e.Doc.Delete(graph.Selection{Nodes: []*graph.Node{node}}) }),
			}
		}
		return item
	})
	return section
}

func (e *Editor) hopSection() *widgets.Item {
	on := OnTransHop
	if e.isJob() {
		on = OnJobHop
	}
	hops := slices.SortedFunc(slices.Values(e.Doc.Hops()), func(a, b *graph.Hop) int { return strings.Compare(hopName(a), hopName(b)) })
	return &widgets.Item{Label: lang.L("Hops"), Menu: newMenu(e.addHop), Children: mapped(hops, func(hop *graph.Hop) *widgets.Item {
		item := &widgets.Item{Label: hopName(hop), Activate: func() { e.editHop(hop) }, Select: func() {
			e.reveal(hop.To())
			e.Canvas.Select(graph.Selection{Hops: []*graph.Hop{hop}})
		}}
		if !hop.Enabled() {
			item.Detail = lang.L("disabled")
		}
		return e.selecting(item, on)
	})}
}

func hopName(hop *graph.Hop) string { return hop.From().Name() + " › " + hop.To().Name() }

func (e *Editor) parameterSection() *widgets.Item {
	return &widgets.Item{Label: lang.L("Parameters"), Activate: e.editParameters, Children: mapped(e.Doc.Parameters(), func(p graph.Parameter) *widgets.Item {
		return &widgets.Item{Label: p.Name, Tip: p.Description, Icon: theme.Icon("job/variable"), Activate: e.editParameters}
	})}
}

func (e *Editor) partitionSection() *widgets.Item {
	if e.isJob() {
		return nil
	}
	edit := func() { e.editPartitionSchemas(nil) }
	return &widgets.Item{Label: lang.L("Partition schemas"), Activate: edit, Menu: newMenu(edit), Children: mapped(e.trans().PartitionSchemas(), func(s graph.PartitionSchema) *widgets.Item {
		return &widgets.Item{Label: s.Name, Icon: theme.Icon("utility/columns"), Activate: edit, Menu: func() []*fyne.MenuItem {
			all := e.trans().PartitionSchemas()
			at := slices.IndexFunc(all, func(other graph.PartitionSchema) bool { return other.Name == s.Name })
			if at < 0 {
				return nil
			}
			return []*fyne.MenuItem{
				fyne.NewMenuItem(lang.L("Edit…"), edit),
				fyne.NewMenuItem(lang.L("Share"), func() { e.share(e.Doc.Info().FindElements("partitionschemas/" + graph.SchemaTag)[at]) }),
				fyne.NewMenuItem(lang.L("Delete"), func() { e.trans().SetPartitionSchemas(slices.Delete(all, at, at+1)) }),
			}
		}}
	})}
}
