package similarity

import (
	"strings"

	"spoon/engine/text/escape"
)

// name is a word of any origin, for Double Metaphone.
type name struct {
	word
	slavoGermanic bool
}

// DoubleMetaphone is the primary code of Lawrence Philips's second algorithm, up to four characters.
func DoubleMetaphone(text string) string {
	text = escape.Upper(strings.TrimFunc(text, func(r rune) bool { return r <= ' ' }))
	n := &name{word{letters: []rune(text)}, strings.ContainsAny(text, "WK") || strings.Contains(text, "CZ")}
	if n.starts("GN", "KN", "PN", "WR", "PS") {
		n.at = 1
	}
	return n.spell(n.sound)
}

func (n *name) vowel(offset int) bool { return n.oneOf(offset, "AEIOUY") }

func (n *name) germanic() bool { return n.starts("VAN ", "VON ", "SCH") }

// with takes the next letter too if it is one of the given ones.
func (n *name) with(sound, next string) (string, int) {
	if n.oneOf(1, next) {
		return sound, 2
	}
	return sound, 1
}

func (n *name) sound() (string, int) {
	switch letter := n.letter(0); letter {
	case 'A', 'E', 'I', 'O', 'U', 'Y':
		return either(n.at == 0, "A", ""), 1
	case 'B':
		return n.with("P", "B")
	case 'Ç':
		return "S", 1
	case 'C':
		return n.c()
	case 'D':
		if n.has(1, "GI", "GE", "GY") {
			return "J", 3
		}
		return n.with(either(n.has(1, "G"), "TK", "T"), "GTD")
	case 'F', 'K', 'L', 'N':
		return n.with(string(letter), string(letter))
	case 'G':
		return n.g()
	case 'H':
		return either((n.at == 0 || n.vowel(-1)) && n.vowel(1), "H", ""), 1
	case 'J':
		return n.j()
	case 'M':
		if n.has(-1, "UMB") && (n.left() == 1 || n.has(2, "ER")) {
			return "M", 2
		}
		return n.with("M", "M")
	case 'Ñ':
		return "N", 1
	case 'P':
		return n.with(either(n.has(1, "H"), "F", "P"), "HPB")
	case 'Q':
		return n.with("K", "Q")
	case 'R':
		french := n.left() == 0 && !n.slavoGermanic && n.has(-2, "IE") && !n.has(-4, "ME", "MA")
		return n.with(either(french, "", "R"), "R")
	case 'S':
		return n.s()
	case 'T':
		return n.t()
	case 'V':
		return n.with("F", "V")
	case 'W':
		return n.w()
	case 'X':
		if n.at == 0 {
			return "S", 1
		}
		return n.with(either(n.left() == 0 && n.has(-2, "AU", "OU"), "", "KS"), "CX")
	case 'Z':
		return n.with(either(n.has(1, "H"), "J", "S"), "HZ")
	}
	return "", 1
}

func (n *name) c() (string, int) {
	switch {
	case n.has(0, "CHIA"),
		n.at > 1 && !n.vowel(-2) && n.has(-1, "ACH") && (!n.oneOf(2, "IE") || n.has(-2, "BACHER", "MACHER")):
		return "K", 2
	case n.at == 0 && n.has(0, "CAESAR"), n.has(1, "Z") && !n.has(-2, "WICZ"):
		return "S", 2
	case n.has(1, "H"):
		return n.ch(), 2
	case n.has(1, "CIA"):
		return "X", 3
	case n.has(1, "C") && !(n.at == 1 && n.starts("M")):
		if !n.oneOf(2, "IEH") || n.has(2, "HU") {
			return "K", 2
		}
		return either(n.at == 1 && n.starts("A") || n.has(-1, "UCCEE", "UCCES"), "KS", "X"), 3
	case n.oneOf(1, "IEY"):
		return "S", 2
	case n.has(1, " C", " Q", " G"):
		return "K", 3
	case n.has(1, "CE", "CI"):
		return "K", 1
	}
	return n.with("K", "CKQG")
}

func (n *name) ch() string {
	greek := n.at == 0 && n.has(1, "HARAC", "HARIS", "HOR", "HYM", "HIA", "HEM") && !n.starts("CHORE")
	beforeConsonant := (n.at == 0 || n.oneOf(-1, "AOUE")) && (n.oneOf(2, "LRNMBHFVW ") || n.left() == 1)
	hard := greek || beforeConsonant || n.germanic() || n.oneOf(2, "TS") || n.has(-2, "ORCHES", "ARCHIT", "ORCHID")
	return either(hard || n.at > 0 && (n.has(0, "CHAE") || n.starts("MC")), "K", "X")
}

func (n *name) g() (string, int) {
	switch {
	case n.has(1, "H"):
		return n.gh(), 2
	case n.has(1, "N"):
		silent := !n.slavoGermanic && !(n.at == 1 && n.vowel(-1)) && !n.has(2, "EY")
		return either(silent, "N", "KN"), 2
	case n.has(1, "LI") && !n.slavoGermanic:
		return "KL", 2
	case n.at == 0 && n.has(1, "Y", "ES", "EP", "EB", "EL", "EY", "IB", "IL", "IN", "IE", "EI", "ER"),
		n.has(1, "ER", "Y") && !n.starts("DANGER", "RANGER", "MANGER") && !n.oneOf(-1, "EI") && !n.has(-1, "RGY", "OGY"):
		return "K", 2
	case n.oneOf(1, "EIY") || n.has(-1, "AGGI", "OGGI"):
		return either(n.germanic() || n.has(1, "ET"), "K", "J"), 2
	}
	return n.with("K", "G")
}

func (n *name) gh() string {
	switch {
	case n.at == 0:
		return either(n.has(2, "I"), "J", "K")
	case !n.vowel(-1):
		return "K"
	case n.oneOf(-2, "BHD") || n.oneOf(-3, "BHD") || n.oneOf(-4, "BH"):
		return ""
	case n.has(-1, "U") && n.oneOf(-3, "CGLRT"):
		return "F"
	}
	return either(n.has(-1, "I"), "", "K")
}

func (n *name) j() (string, int) {
	switch {
	case n.starts("SAN "):
		return "H", 1
	case n.has(0, "JOSE"):
		return either(n.at == 0 && n.has(4, " ") || len(n.letters) == 4, "H", "J"), 1
	case n.at == 0 || n.left() == 0, n.vowel(-1) && !n.slavoGermanic && n.oneOf(1, "AO"):
		return n.with("J", "J")
	}
	return n.with(either(n.oneOf(1, "LTKSNMBZ") || n.oneOf(-1, "SKL"), "", "J"), "J")
}

func (n *name) s() (string, int) {
	switch {
	case n.has(-1, "ISL", "YSL"):
		return "", 1
	case n.at == 0 && n.has(0, "SUGAR"):
		return "X", 1
	case n.has(1, "H"):
		return either(n.has(1, "HEIM", "HOEK", "HOLM", "HOLZ"), "S", "X"), 2
	case n.has(1, "IO", "IA", "CI", "CE", "CY"):
		return "S", 3
	case n.has(1, "CH") && n.has(3, "OO", "UY", "ED", "EM"):
		return "SK", 3
	case n.has(1, "C"):
		return either(n.has(2, "H"), "X", "SK"), 3
	}
	return n.with(either(n.left() == 0 && n.has(-2, "AI", "OI"), "", "S"), "SZ")
}

func (n *name) t() (string, int) {
	switch {
	case n.has(1, "ION", "IA", "CH"):
		return "X", 3
	case n.has(1, "H", "TH"):
		return either(n.has(2, "OM", "AM") || n.germanic(), "T", "0"), 2
	}
	return n.with("T", "TD")
}

func (n *name) w() (string, int) {
	switch {
	case n.has(1, "R"):
		return "R", 2
	case n.at == 0 && (n.vowel(1) || n.has(1, "H")):
		return "A", 1
	case n.has(1, "ICZ", "ITZ") && !n.starts("SCH"):
		return "TS", 4
	}
	return "", 1
}
