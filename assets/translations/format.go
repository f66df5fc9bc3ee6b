package translations

import (
	"strconv"
	"strings"
)

// These verbs say, in a translation, that a value is not the user's. Any other verb keeps its value as it is.
const (
	Nested = 'w' // the value is a message, to be translated in its turn
	Either = 'O' // the same, or several with " or " between them
	Label  = 'L' // the value is one of the texts, such as a setting's label, with or without quotes
)

// Format is a format of package fmt, taken apart.
type Format struct {
	Pieces []string // the text before, between and after the verbs
	Verbs  []Verb
}

// Verb is where a value goes.
type Verb struct {
	Letter byte
	Value  int // which one, from 0
}

// Parse takes a format apart. Flags, widths and precisions are dropped, since values are only ever moved as text.
func Parse(format string) Format {
	var f Format
	piece, value := "", 0
	for {
		before, rest, _ := strings.Cut(format, "%")
		piece += before
		verb := strings.TrimLeft(rest, "+-#.*[]0123456789")
		switch {
		case verb == "":
			f.Pieces = append(f.Pieces, piece+format[len(before):])
			return f
		case verb[0] == '%':
			piece += "%"
		case verb[0] == ' ': // a sign in a text that is no format
			piece += "% "
		default:
			_, index, _ := strings.Cut(rest[:len(rest)-len(verb)], "[")
			if n, err := strconv.Atoi(strings.TrimSuffix(index, "]")); err == nil {
				value = n - 1
			}
			f.Pieces, f.Verbs = append(f.Pieces, piece), append(f.Verbs, Verb{verb[0], value})
			piece, value = "", value+1
		}
		format = verb[1:]
	}
}

// Sentences divides a line of help into the parts that are translated one by one.
func Sentences(line string) []string {
	sentences := strings.SplitAfter(line, ". ")
	for i, sentence := range sentences {
		sentences[i] = strings.TrimSuffix(sentence, " ")
	}
	return sentences
}
