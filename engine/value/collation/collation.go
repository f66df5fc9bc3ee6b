// Package collation orders text as Java's Collator does. Unlike Unicode's order, it looks
// at spaces and hyphens only after the letters, and puts unlisted characters after z.
package collation

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// The strengths: which differences count.
const (
	Letters   = 0
	Accents   = 1
	Case      = 2
	Identical = 3
)

const (
	// Characters that count only from Accents on, in order.
	marks = " \u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u3000\ufeff\r\t\n\f\v" +
		"\u0301\u0300\u0306\u0302\u030c\u030a\u030d\u0308\u030b\u0303\u0307\u0304\u0337\u0327\u0328\u0323\u0332\u0305\u0309" +
		"\u030e\u030f\u0310\u0311\u031b\u0326\u00ad\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
	symbols = "_¯,;:!¡?¿/.´`^¨~·¸'\"«»()[]{}§¶©®@¤฿¢₡₢$₫€₣₤₥₦₧£₨₪₩¥*\\&#%+±÷×<=>¬|¦°µ0123456789¼½¾"
	latin   = "a b c d ð e f g h i j k l m n o p q r s t u v w x y z"
)

// alphabets has the languages whose letters differ. Letters joined by = differ only as accents do.
var alphabets = map[string]string{
	"es": "a b c d ð e f g h i j k l m n ñ o p q r s t u v w x y z",
	"sv": "a b c d ð e f g h i j k l m n o p q r s t u v=w x y=ü z å ä=æ ö=ø",
	"fi": "a b c d ð e f g h i j k l m n o p q r s t u v=w x y=ü z å ä=æ ö=ø",
	"da": "a b c d ð e f g h i j k l m n o p q r s t u v w x y=ü z æ=ä ø=ö å",
	"no": "a b c d ð e f g h i j k l m n o p q r s t u v w x y=ü z æ=ä ø=ö å",
	"pl": "a ą b c ć d ð e ę f g h i j k l ł m n ń o ó p q r s ś t u v w x y z ź ż",
	"ru": latin + " а б в г д е=ё ж з и й к л м н о п р с т у ф х ц ч ш щ ъ ы ь э ю я",
}

var ligatures = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'þ': "th"}

// weight is a character's rank at each of the first three strengths. A mark's letter is 0.
type weight struct {
	letter, accent, size byte
}

// Collator holds one language's order. It is safe for concurrent use.
type Collator struct {
	weights         map[rune][]weight
	backwardAccents bool
}

var collators sync.Map

// For gives the order of a language, such as en or sv.
func For(language string) *Collator {
	if c, ok := collators.Load(language); ok {
		return c.(*Collator)
	}
	c, _ := collators.LoadOrStore(language, newCollator(language))
	return c.(*Collator)
}

func newCollator(language string) *Collator {
	c := &Collator{weights: map[rune][]weight{}, backwardAccents: language == "fr"}
	for r := range rune(0xA0) {
		if unicode.IsControl(r) {
			c.weights[r] = nil
		}
	}
	for i, r := range []rune(marks) {
		c.weights[r] = []weight{{accent: byte(i + 1)}}
	}
	c.weights['-'] = []weight{{accent: c.weights['\u00ad'][0].accent - 1, size: 1}}
	rank := byte(0)
	for _, r := range symbols {
		rank++
		c.weights[r] = []weight{{letter: rank}}
	}
	alphabet, ok := alphabets[language]
	if !ok {
		alphabet = latin
	}
	for _, letters := range strings.Fields(alphabet) {
		rank++
		for i, r := range []rune(strings.ReplaceAll(letters, "=", "")) {
			c.weights[r] = []weight{{rank, byte(i), 0}}
			c.weights[unicode.ToUpper(r)] = []weight{{rank, byte(i), 1}}
		}
	}
	c.addComposed()
	return c
}

// addComposed weighs a ligature as its two letters, and an accented letter as the letter and its marks.
func (c *Collator) addComposed() {
	for r, pair := range ligatures {
		if c.weights[r] == nil {
			first, second := c.weights[rune(pair[0])][0], c.weights[rune(pair[1])][0]
			c.weights[unicode.ToUpper(r)] = []weight{{first.letter, 0, 3}, {second.letter, 0, 1}}
			c.weights[r] = []weight{{first.letter, 0, 2}, {second.letter, 0, 1}}
		}
	}
	for _, span := range [][2]rune{{0xC0, 0x24F}, {0x1E00, 0x1EFF}} {
		for r := span[0]; r <= span[1]; r++ {
			parts := []rune(norm.NFD.String(string(r)))
			if c.weights[r] == nil && c.weights[parts[0]] != nil {
				var all []weight
				for _, part := range parts {
					all = append(all, c.weights[part]...)
				}
				c.weights[r] = all
			}
		}
	}
}

// AppendKey adds bytes whose order is the text's at a strength. No key is the start of another.
func (c *Collator) AppendKey(dst []byte, text string, strength int) []byte {
	const unlisted = 0xFF
	var accentRoom, sizeRoom [64]byte
	accents, sizes := accentRoom[:0], sizeRoom[:0]
	for _, r := range text {
		weights, listed := c.weights[r]
		if !listed {
			dst = append(dst, unlisted, byte(r>>16), byte(r>>8), byte(r))
			accents, sizes = append(accents, 1), append(sizes, 1)
		}
		for _, w := range weights {
			if w.letter == 0 {
				accents, sizes = append(accents, 8+w.accent), append(sizes, 8+w.size)
				continue
			}
			dst = append(dst, w.letter)
			accents, sizes = append(accents, 1+w.accent), append(sizes, 1+w.size)
		}
	}
	if dst = append(dst, 0); strength >= Accents {
		if c.backwardAccents {
			slices.Reverse(accents)
		}
		dst = append(append(dst, accents...), 0)
	}
	if strength >= Case {
		dst = append(append(dst, sizes...), 0)
	}
	if strength >= Identical {
		for _, unit := range utf16.Encode([]rune(text)) {
			dst = binary.BigEndian.AppendUint16(append(dst, 1), unit)
		}
		dst = append(dst, 0)
	}
	return dst
}
