package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/delimited"
	"spoon/engine/files"
)

var usualSeparators = []string{"\t", ";", "|", ","}

// checkOpening refuses a file that is plainly not of the kind that its step was set up for.
func checkOpening(opening []delimited.Record, dialect delimited.Dialect, fields int) error {
	if len(opening) > 0 {
		switch first := opening[0].Text; {
		case strings.HasPrefix(first, "PK\x03\x04"), strings.HasPrefix(first, "\xd0\xcf\x11\xe0"), strings.HasPrefix(first, "\x1f\x8b"):
			return errors.New("it is a compressed file or a workbook, not text")
		case len(first) >= 4 && strings.Count(first, "\x00") >= len(first)/2-1 && strings.Contains(first, "\x00"):
			return fmt.Errorf("every other byte of line %d is zero, so the encoding is probably UTF-16%s", opening[0].Line, files.ReadAnyway)
		}
	}
	linesWith := func(separator string) (n int) {
		for _, record := range opening {
			if len(delimited.Dialect{Separator: separator, Enclosure: dialect.Enclosure}.Fields(record.Text)) > 1 {
				n++
			}
		}
		return n
	}
	if fields < 2 || dialect.Separator == "" || 2*linesWith(dialect.Separator) >= len(opening) {
		return nil
	}
	for _, other := range usualSeparators {
		// A title may lack the true separator, and the odd value may hold the declared one.
		with, firstLacksOwn := linesWith(other), !strings.Contains(opening[0].Text, dialect.Separator)
		if with == len(opening) && firstLacksOwn || 2*with > len(opening) && linesWith(dialect.Separator) == 0 {
			at := slices.IndexFunc(opening, func(r delimited.Record) bool { return strings.Contains(r.Text, other) })
			return fmt.Errorf("line %d, %s, lacks the separator %q; the file seems to use %q%s",
				opening[at].Line, delimited.Excerpt(opening[at].Text), dialect.Separator, other, files.ReadAnyway)
		}
	}
	return nil
}

// namesIn counts the names that stand among a record's fields.
func namesIn(record delimited.Record, dialect delimited.Dialect, names []string) (n int) {
	cells := dialect.Fields(record.Text)
	for _, name := range names {
		if slices.ContainsFunc(cells, func(cell string) bool { return files.SameName(cell, name) }) {
			n++
		}
	}
	return n
}

// headerBelow finds the true header where the record that should be it is a title. It gives -1 where there is no such sign.
func headerBelow(opening []delimited.Record, expected int, dialect delimited.Dialect, names []string) int {
	if expected >= len(opening) || len(names) == 0 || namesIn(opening[expected], dialect, names) > 0 {
		return -1
	}
	for i := expected + 1; i < len(opening); i++ {
		if namesIn(opening[i], dialect, names) == len(names) {
			return i
		}
	}
	return -1
}

// placesByName matches a header's columns to fields as Kettle's CSV input does: by name, and those left over in order.
func placesByName(header, names []string) []int {
	places, taken := slices.Repeat([]int{-1}, len(header)), make([]bool, len(names))
	for _, matches := range []func(column, name string) bool{
		func(column, name string) bool { return strings.TrimSpace(column) == name },
		files.SameName,
		func(string, string) bool { return true },
	} {
		for c, column := range header {
			for i := 0; places[c] < 0 && i < len(names); i++ {
				if !taken[i] && matches(column, names[i]) {
					places[c], taken[i] = i, true
				}
			}
		}
	}
	return places
}

func checkPlaces(header delimited.Record, dialect delimited.Dialect, names []string) error {
	if err := files.CheckPlaces(dialect.Fields(header.Text), names); err != nil {
		return fmt.Errorf("line %d %w", header.Line, err)
	}
	return nil
}
