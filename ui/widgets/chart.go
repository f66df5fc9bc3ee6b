package widgets

import (
	"math"

	"fyne.io/fyne/v2"

	"spoon/ui/theme"
)

// Series is one line of a chart, with a value for each of the chart's times.
type Series struct {
	Name   string
	Values []float64
}

// Chart draws lines over time, from zero up.
type Chart struct {
	viewport
	Placeholder      string
	TimeText, Amount func(float64) string // label the axes

	times  []float64
	series []Series
}

// ChartColors are those of the series, and so bound their number.
var ChartColors = []fyne.ThemeColorName{
	theme.Accent, theme.Success, theme.Warning, theme.CodeKeyword, theme.Failure, theme.HopInfo, theme.CodeNumber, theme.Muted,
}

// NewChart makes an empty chart.
func NewChart(timeText, amount func(float64) string) *Chart {
	c := &Chart{TimeText: timeText, Amount: amount}
	c.init(c, fyne.NewSize(160, 80))
	return c
}

// Plot replaces the lines.
func (c *Chart) Plot(times []float64, series []Series) {
	c.times, c.series = times, series[:min(len(series), len(ChartColors))]
	c.Refresh()
}

func (c *Chart) extent() (width, height float64) { return 0, 0 }

// roundStep is the least of 1, 2 or 5 times a power of ten that covers a span in four steps.
func roundStep(span float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/4)))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power*4 >= span {
			return digit * power
		}
	}
	return 10 * power
}

func (c *Chart) draw(p *painter) {
	const legend, left, top = 190, 84, 16
	size, h := c.Size(), rowHeight()
	if len(c.times) < 2 {
		p.text((size.Width-measure(c.Placeholder, plain).Width)/2, 0, size.Height, c.Placeholder, theme.Muted, plain)
		return
	}
	most, last := 4.0, c.times[len(c.times)-1]
	for _, s := range c.series {
		for _, v := range s.Values {
			most = max(most, v)
		}
	}
	step, right, bottom := roundStep(most), size.Width-legend, size.Height-h-4
	most = math.Ceil(most/step) * step
	x := func(time float64) float32 { return left + (right-left)*float32(time/last) }
	y := func(v float64) float32 { return bottom - (bottom-top)*float32(v/most) }
	for v := 0.0; v <= most; v += step {
		p.fill(left, y(v), right-left, 1, theme.Line)
		p.text(left-8-measure(c.Amount(v), plain).Width, y(v)-h/2, h, c.Amount(v), theme.Muted, plain)
	}
	for time := 0.0; time <= last; time += roundStep(last / 2) {
		p.text(x(time)-measure(c.TimeText(time), plain).Width/2, bottom+2, h, c.TimeText(time), theme.Muted, plain)
	}
	for n, s := range c.series {
		for i := 1; i < len(s.Values); i++ {
			p.line(x(c.times[i-1]), y(s.Values[i-1]), x(c.times[i]), y(s.Values[i]), ChartColors[n])
		}
		h := min(h, (size.Height-top)/float32(len(c.series)))
		name, _ := fit(s.Name, legend-50, plain)
		p.fill(right+20, top/2+float32(n)*h+h/2-5, 10, 10, ChartColors[n]).CornerRadius = 2
		p.text(right+36, top/2+float32(n)*h, h, name, theme.Text, plain)
	}
}
