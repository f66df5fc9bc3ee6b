// Package panels holds the views below the canvas: the log, metrics, rows, performance graph and history.
// They show what they are given, on the UI goroutine.
package panels

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"spoon/engine/execution"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

const timeLayout = "2006/01/02 15:04:05"

// Count writes a number with its thousands set off.
func Count[N int | int64 | float64](n N) string { return humanize.Comma(int64(n)) }

// Duration writes a time span to a sensible precision.
func Duration(d time.Duration) string {
	switch {
	case d >= 50*time.Microsecond && d < 10*time.Millisecond:
		return fmt.Sprintf("%.2g ms", 1000*d.Seconds())
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// StatusColor is the colour in which a run's status is written.
func StatusColor(status execution.Status) fyne.ThemeColorName {
	switch status {
	case execution.Finished:
		return theme.Success
	case execution.FinishedWithErrors, execution.StoppedWithErrors:
		return theme.Failure
	case execution.Stopped, execution.Paused, execution.Halting:
		return theme.Warning
	}
	return theme.Accent
}

// Column is a column of a List.
type Column[T any] struct {
	widgets.Heading
	Cell func(T) widgets.Cell
}

// TextColumn is a column of plain text.
func TextColumn[T any](title string, least float32, text func(T) string) Column[T] {
	return Column[T]{widgets.Heading{Title: title, Least: least}, func(item T) widgets.Cell { return widgets.Cell{Text: text(item)} }}
}

// countColumn mutes its zeros, so that the counts that matter stand out in the colour given.
func countColumn[T any](title string, least float32, color fyne.ThemeColorName, count func(T) int64) Column[T] {
	return Column[T]{widgets.Heading{Title: title, Least: least, Right: true}, func(item T) widgets.Cell {
		if count(item) == 0 {
			return widgets.Cell{Text: "0", Color: theme.Muted}
		}
		return widgets.Cell{Text: Count(count(item)), Color: color, Rank: count(item)}
	}}
}

func durationColumn[T any](title string, elapsed func(T) time.Duration) Column[T] {
	return Column[T]{widgets.Heading{Title: title, Least: 52, Right: true}, func(item T) widgets.Cell {
		return widgets.Cell{Text: Duration(elapsed(item)), Rank: int64(elapsed(item))}
	}}
}

// List is a table with a row for each item.
type List[T any] struct {
	Table *widgets.Table
	// OnSelect and OnOpen may be nil.
	OnSelect, OnOpen func(T)
	items            []T
	columns          []Column[T]
}

// NewList makes an empty list, which shows the placeholder.
func NewList[T any](placeholder string, columns ...Column[T]) *List[T] {
	l := &List[T]{columns: columns}
	l.Table = widgets.NewTable(func(row, column int) widgets.Cell { return columns[column].Cell(l.items[row]) })
	l.Table.Placeholder, l.Table.Stretch = placeholder, true
	l.Table.OnSelected = func(row, _ int) { l.call(l.OnSelect, row) }
	l.Table.OnActivated = func(row, _ int) { l.call(l.OnOpen, row) }
	headings := make([]widgets.Heading, len(columns))
	for i, column := range columns {
		headings[i] = column.Heading
	}
	l.Table.SetColumns(headings, 0)
	return l
}

func (l *List[T]) call(callback func(T), row int) {
	if callback != nil && row >= 0 && row < len(l.items) {
		callback(l.items[row])
	}
}

// Items are the rows shown.
func (l *List[T]) Items() []T { return l.items }

// Show replaces the items, and keeps the place in them.
func (l *List[T]) Show(items []T) {
	if len(items) == 0 || len(l.items) == 0 {
		l.Table.SetRowCount(0)
	}
	l.items = items
	l.Table.SetRowCount(len(items))
	l.Table.MakeRoom()
}

// Current is the item with the cursor.
func (l *List[T]) Current() (item T, ok bool) {
	row, _ := l.Table.Current()
	l.call(func(current T) { item, ok = current, true }, row)
	return item, ok
}
