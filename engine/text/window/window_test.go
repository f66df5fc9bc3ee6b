package window

import "testing"

func TestAPlaceCountsCharacters(t *testing.T) {
	const text = "a\nGröße 東京 😀 and some more\n\né😀😀x"
	w, line, column := Of(text), 1, 1
	for offset, r := range text {
		fresh := Of(text)
		for _, w := range []*Window{&w, &fresh} {
			if l, c := w.Place(offset); l != line || c != column {
				t.Errorf("offset %d is at %d:%d, want %d:%d", offset, l, c, line, column)
			}
		}
		if column++; r == '\n' {
			line, column = line+1, 1
		}
	}
}
