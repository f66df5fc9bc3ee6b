package forms

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/spec"
	"spoon/ui/widgets"
)

const (
	gap          = 4
	widestLabel  = 270
	lineWidth    = 400 // of an entry
	narrowEntry  = 190 // one of two on a line
	widestDialog = 1240
	roomToGrow   = 130 // a grid or editor opens this much taller than it must be
	chromeHeight = 104 // a dialog's title, footer and padding
)

// arrange lays the controls out, after first if that is not nil, and tells what size of dialog suits them.
// Settings before the first tab stay over the tabs when they are few.
func (sh *sheet) arrange(first *control, more []*container.TabItem) (fyne.CanvasObject, fyne.Size) {
	tabbed := len(more) > 0 || slices.ContainsFunc(sh.controls, func(c *control) bool { return c.setting.Tab != "" })
	tabbed = tabbed && sh.form.options.Only == nil
	loose := slices.DeleteFunc(slices.Clone(sh.controls), func(c *control) bool { return c.setting.Tab != "" })
	looseOnTop := len(more) == 0 && len(loose) <= 7 && !slices.ContainsFunc(loose, func(c *control) bool { return c.grows })

	var labelWidth, width float32
	top := &page{labelWidth: &labelWidth}
	var nameInput fyne.Focusable
	if first != nil {
		top.add(first)
		sh.firstInput, nameInput = first.input, first.input
	}
	var titles []string
	pages := map[string]*page{}
	for _, c := range sh.controls {
		p := top
		if title := cmp.Or(Translate(c.setting.Tab), lang.L("General")); tabbed && (c.setting.Tab != "" || !looseOnTop) {
			if pages[title] == nil {
				pages[title], titles = &page{labelWidth: &labelWidth}, append(titles, title)
			}
			p = pages[title]
		}
		c.page = p
		p.add(c)
		if width = max(width, c.width); sh.firstInput == nil && len(titles) <= 1 && sh.record.Applies(c.setting) {
			sh.firstInput = c.input
		}
	}
	width = max(width, labelWidth+lineWidth, top.wantedWidth())
	for _, p := range pages {
		width = max(width, p.wantedWidth())
	}
	if !tabbed {
		return top.scrolled(), dialogSize(width, top.wantedHeight())
	}
	tabs := container.NewAppTabs()
	sh.tabs = tabs
	var height, barWidth float32
	for _, title := range titles {
		p := pages[title]
		p.title, p.tab = title, container.NewTabItem(title, container.New(layout.NewCustomPaddedLayout(gap, 0, 0, 0), p.scrolled()))
		tabs.Items, height = append(tabs.Items, p.tab), max(height, p.wantedHeight())
	}
	for _, tab := range more {
		height = max(height, tab.Content.MinSize().Height+roomToGrow)
	}
	tabs.Items = slices.Insert(tabs.Items, cmp.Or(sh.form.options.TabsAt, len(tabs.Items)), more...)
	shown := cmp.Or(sh.form.options.FirstTab, sh.tabInUse(len(titles)))
	for _, tab := range tabs.Items {
		if tab.Text == shown {
			tabs.Select(tab)
			sh.firstInput = nameInput
		}
		barWidth += textWidth(tab.Text)*1.1 + 22
	}
	return widgets.Border(top.box(), nil, nil, nil, tabs), dialogSize(max(width, barWidth), top.wantedHeight()+height+44)
}

// tabInUse is the first tab with rows, when each tab is one list, as in Select values. Otherwise it is blank.
func (sh *sheet) tabInUse(tabs int) string {
	var lists []*control
	for _, c := range sh.controls {
		switch {
		case c.page.tab == nil || c.setting.Kind == spec.Flag:
		case c.setting.Kind != spec.List:
			return ""
		default:
			lists = append(lists, c)
		}
	}
	if at := slices.IndexFunc(lists, func(c *control) bool { return !sh.isBlank(c.setting) }); at > 0 && len(lists) == tabs {
		return lists[at].page.title
	}
	return ""
}

func dialogSize(width, height float32) fyne.Size {
	return fyne.NewSize(min(width+30, widestDialog), height+chromeHeight)
}

func textWidth(text string) float32 {
	return fyne.MeasureText(text, fynetheme.TextSize(), fyne.TextStyle{}).Width
}

// folded breaks a long label at the space nearest its middle.
func folded(label string) string {
	if textWidth(label) <= widestLabel {
		return label
	}
	middle := len(label) / 2
	at := strings.LastIndexByte(label[:middle], ' ')
	if after := strings.IndexByte(label[middle:], ' '); after >= 0 && after < middle-at {
		at = middle + after
	}
	if at < 0 {
		return label
	}
	return label[:at] + "\n" + label[at+1:]
}

func heading(text string) *widget.Label {
	return &widget.Label{Text: text, TextStyle: fyne.TextStyle{Bold: true}}
}

// markTabs puts Spoon's exclamation mark on the tabs that have a faulty or missing setting.
func (sh *sheet) markTabs(faulty map[*spec.Setting]bool) {
	titles := map[*container.TabItem]string{}
	for _, c := range sh.controls {
		if p := c.page; p != nil && p.tab != nil && faulty[c.setting] {
			titles[p.tab] = "! " + p.title
		} else if p != nil && p.tab != nil && titles[p.tab] == "" {
			titles[p.tab] = p.title
		}
	}
	for tab, title := range titles {
		if tab.Text != title {
			tab.Text = title
			sh.tabs.Refresh()
		}
	}
}

// titled is a control that spans the page under its label, with tools at the label's right.
func titled(label, help string, body fyne.CanvasObject, tools ...fyne.CanvasObject) *control {
	c := &control{grows: true, caption: heading(Translate(label))}
	bar := widgets.Border(nil, nil, widgets.Tip(c.caption, help), container.NewHBox(tools...))
	c.object = widgets.Border(bar, nil, nil, nil, body)
	return c
}
