package similarity

import (
	"strings"

	"spoon/engine/text/escape"
)

const metaphoneLength = 4

// word is a text in capitals and a place in it. Offsets count from that place.
type word struct {
	letters []rune
	at      int
}

// letter is 0 beyond either end.
func (w *word) letter(offset int) rune {
	if i := w.at + offset; i >= 0 && i < len(w.letters) {
		return w.letters[i]
	}
	return 0
}

func (w *word) oneOf(offset int, letters string) bool {
	return strings.ContainsRune(letters, w.letter(offset))
}

// has reports whether one of the spellings stands at the offset.
func (w *word) has(offset int, spellings ...string) bool {
	for _, spelling := range spellings {
		i := 0
		for i < len(spelling) && w.letter(offset+i) == rune(spelling[i]) {
			i++
		}
		if i == len(spelling) {
			return true
		}
	}
	return false
}

func (w *word) starts(spellings ...string) bool { return w.has(-w.at, spellings...) }

// left counts the letters after the present one.
func (w *word) left() int { return len(w.letters) - 1 - w.at }

// spell joins the sounds of the letters. Each says how many letters it took.
func (w *word) spell(sound func() (string, int)) string {
	code := ""
	for w.at < len(w.letters) && len(code) < metaphoneLength {
		more, taken := sound()
		code, w.at = code+more, w.at+taken
	}
	return code[:min(len(code), metaphoneLength)]
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// Metaphone is Lawrence Philips's code for how an English word sounds, up to four characters.
func Metaphone(text string) string {
	w := &word{letters: []rune(escape.Upper(text))}
	switch {
	case len(w.letters) <= 1:
		return string(w.letters)
	case w.starts("KN", "GN", "PN", "AE", "WR"):
		w.letters = w.letters[1:]
	case w.starts("WH"):
		w.letters = w.letters[1:]
		w.letters[0] = 'W'
	case w.starts("X"):
		w.letters[0] = 'S'
	}
	return w.spell(func() (string, int) {
		switch {
		case w.letter(0) == w.letter(-1) && w.letter(0) != 'C':
			return "", 1
		case w.has(0, "DGE", "DGI", "DGY"):
			return "J", 3
		}
		return w.metaphoneSound(), 1
	})
}

func (w *word) metaphoneSound() string {
	const vowels = "AEIOU"
	switch letter := w.letter(0); letter {
	case 'A', 'E', 'I', 'O', 'U':
		return either(w.at == 0, string(letter), "")
	case 'B':
		return either(w.has(-1, "M") && w.left() == 0, "", "B")
	case 'C':
		return w.metaphoneC()
	case 'D':
		return "T"
	case 'G':
		if w.has(1, "H") && !w.oneOf(2, vowels) || w.at > 0 && w.has(1, "N") {
			return ""
		}
		return either(w.oneOf(1, "EIY"), "J", "K")
	case 'H':
		return either(w.oneOf(1, vowels) && !w.oneOf(-1, "CSPTG"), "H", "")
	case 'F', 'J', 'L', 'M', 'N', 'R':
		return string(letter)
	case 'K':
		return either(w.has(-1, "C"), "", "K")
	case 'P':
		return either(w.has(1, "H"), "F", "P")
	case 'Q':
		return "K"
	case 'S':
		return either(w.has(1, "H", "IO", "IA"), "X", "S")
	case 'T':
		if w.has(1, "CH") {
			return ""
		}
		return either(w.has(1, "IA", "IO"), "X", either(w.has(1, "H"), "0", "T"))
	case 'V':
		return "F"
	case 'W', 'Y':
		return either(w.oneOf(1, vowels), string(letter), "")
	case 'X':
		return "KS"
	case 'Z':
		return "S"
	}
	return ""
}

func (w *word) metaphoneC() string {
	switch {
	case w.has(-1, "S") && w.oneOf(1, "EIY"):
		return ""
	case w.has(1, "IA"):
		return "X"
	case w.oneOf(1, "EIY"):
		return "S"
	case w.has(1, "H") && !w.has(-1, "S") && (w.at > 0 || !w.oneOf(2, "AEIOU")):
		return "X"
	}
	return "K"
}
