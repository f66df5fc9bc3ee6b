package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Pages is a strip of tabs over the page that is chosen.
type Pages struct {
	View    fyne.CanvasObject
	Current int
	OnShown func() // may be nil

	strip    *TabStrip
	body     *fyne.Container
	tabs     []Tab
	contents []fyne.CanvasObject
}

// NewPages shows the first of the contents, each of which has a title.
func NewPages(titles []string, contents ...fyne.CanvasObject) *Pages {
	p := &Pages{strip: NewTabStrip(), body: container.NewStack(), contents: contents}
	for _, title := range titles {
		p.tabs = append(p.tabs, Tab{Title: title})
	}
	p.View, p.strip.OnSelect = Flush(p.strip, nil, p.body), p.Show
	p.Show(0)
	return p
}

// Show brings a page to the front.
func (p *Pages) Show(index int) {
	p.Current = index
	p.strip.SetTabs(p.tabs, index)
	if Swap(p.body, p.contents[index]); p.OnShown != nil {
		p.OnShown()
	}
}
