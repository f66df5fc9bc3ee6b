package files

import (
	"fmt"
	"slices"
	"strings"

	"spoon/engine/charset"
)

// ReadAnyway ends the message of a check that Kettle does not make.
const ReadAnyway = "; SPOON_READ_LIKE_KETTLE=Y reads it all the same"

// SameName reports whether a header's cell names a field.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(charset.TrimMark(a)), strings.TrimSpace(charset.TrimMark(b)))
}

// CheckPlaces refuses a header in which a field's name has moved, for a step that reads its columns by position.
// The error goes on from the header's place, such as "line 1".
func CheckPlaces(cells, names []string) error {
	for i, name := range names {
		if i < len(cells) && SameName(cells[i], name) {
			continue
		}
		at := slices.IndexFunc(cells, func(cell string) bool { return SameName(cell, name) })
		if at >= 0 && (at >= len(names) || !SameName(cells[at], names[at])) {
			return fmt.Errorf("has %q in column %d, but the step reads that field from column %d; the file's columns have probably changed%s",
				name, at+1, i+1, ReadAnyway)
		}
	}
	return nil
}

// TitleRows counts the rows at the top that are too narrow or too empty to be the header.
func TitleRows(rows [][]string, width int) int {
	const mostTitles = 15
	for i, cells := range rows[:min(len(rows), mostTitles)] {
		filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" }))
		if len(cells) >= width-1 && (filled > 1 || filled == width || width == 2 && cells[0] == "" && filled == 1) && 2*filled >= width {
			return i
		}
	}
	return 0
}

// FieldNames takes the names from a header, and makes up those that it lacks.
func FieldNames(header []string, width int) []string {
	names := make([]string, width)
	for i := range names {
		if i < len(header) {
			names[i] = strings.TrimSpace(header[i])
		}
		if names[i] == "" {
			names[i] = fmt.Sprintf("Field_%03d", i)
		}
	}
	return names
}
