package similarity

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"spoon/engine/text/escape"
)

// latinCapitals keeps the letters A to Z, and takes the accents off those that have them.
func latinCapitals(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 'A' || r > 'Z' {
			return -1
		}
		return r
	}, norm.NFD.String(escape.Upper(text)))
}

// Soundex is the American code of a name: its first letter and three digits.
func Soundex(text string) string {
	const digits = "01230120022455012623010202"
	letters := latinCapitals(text)
	if letters == "" {
		return ""
	}
	code, last := []byte{letters[0]}, digits[letters[0]-'A']
	for _, letter := range []byte(letters[1:]) {
		if letter == 'H' || letter == 'W' {
			continue
		}
		digit := digits[letter-'A']
		if digit != '0' && digit != last {
			code = append(code, digit)
		}
		last = digit
	}
	return string(append(code, "000"...)[:4])
}

// RefinedSoundex has more groups of letters than Soundex, and no limit on its length.
func RefinedSoundex(text string) string {
	const digits = "01360240043788015936020505"
	letters := latinCapitals(text)
	if letters == "" {
		return ""
	}
	code := []byte{letters[0]}
	for _, letter := range []byte(letters) {
		if digit := digits[letter-'A']; digit != code[len(code)-1] {
			code = append(code, digit)
		}
	}
	return string(code)
}
