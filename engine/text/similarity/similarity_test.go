package similarity

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDistances(t *testing.T) {
	long := strings.Repeat("ab", shortText)
	for _, test := range []struct{ a, b, want string }{
		{"kitten", "sitting", "3 3 -3 0.746 0.746 0.364"},
		{"MARTHA", "MARHTA", "2 1 -2 0.944 0.961 0.400"},
		{"France", "fRANCE", "6 6 0 0.000 0.000 1.000"},
		{"a😀", "a", "1 1 -1 0.833 0.850 0.000"},
		{"", "ab", "2 2 -2 0.000 0.000 0.000"},
		{long, long, "0 0 0 1.000 1.000 1.000"},
	} {
		a, b := test.a, test.b
		got := fmt.Sprintf("%d %d %d %.3f %.3f %.3f",
			Levenshtein(a, b), DamerauLevenshtein(a, b), NeedlemanWunsch(a, b), Jaro(a, b), JaroWinkler(a, b), LetterPairs(a, b))
		if got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestEditsGiveUpOnlyAboveTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("abéè")), 0, 6, -1)
		a, b, swaps, most := text.Draw(t, "a"), text.Draw(t, "b"), rapid.Bool().Draw(t, "swaps"), rapid.IntRange(0, 4).Draw(t, "most")
		// Texts that begin differently have no common start to drop.
		want := Edits("12"+a, "32"+b, swaps, 100) - 1
		if got := Edits(a, b, swaps, most); min(got, most+1) != min(want, most+1) {
			t.Fatalf("%d edits, want %d", got, want)
		}
	})
}

func TestPhoneticCodes(t *testing.T) {
	for name, want := range map[string]string{
		"Ashcraft": "A261 A03039026 AXKR AXKR",
		"Tymczak":  "T522 T6083503 TMKS TMSK",
		"Pfister":  "P236 P1203609 PFST PFST",
		"Knight":   "K523 K380406 NT NT",
		"Schmidt":  "S530 S30806 SKMT XMT",
		"Thompson": "T512 T6081308 0MPS TMPS",
		"Xavier":   "X160 X50209 SFR SF",
		"laughter": "L236 L7040609 LTR LFTR",
		"Müller":   "M460 M80709 MLR MLR",
		"":         "   ",
	} {
		if got := strings.Join([]string{Soundex(name), RefinedSoundex(name), Metaphone(name), DoubleMetaphone(name)}, " "); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestSketchesBoundTheMeasures(t *testing.T) {
	texts := rapid.OneOf(rapid.StringOf(rapid.RuneFrom([]rune("abcA1q é"))), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		a := texts.Draw(t, "a")
		for _, b := range []string{a, texts.Draw(t, "b"), a + texts.Draw(t, "end"), texts.Draw(t, "start") + a, strings.ToUpper(a)} {
			x, y := SketchOf(a), SketchOf(b)
			if least := x.LeastEdits(&y); least > DamerauLevenshtein(a, b) {
				t.Errorf("%q and %q need fewer than %d edits", a, b, least)
			}
			if x, y = SketchOf(strings.ToLower(a)), SketchOf(strings.ToLower(b)); x.MostJaro(&y) < CohenJaro(a, b) || x.MostJaroWinkler(&y) < CohenJaroWinkler(a, b) {
				t.Errorf("%q and %q are more alike than %v or %v", a, b, x.MostJaro(&y), x.MostJaroWinkler(&y))
			}
			if x, y = SketchOfPairs(a), SketchOfPairs(b); x.MostPairs(&y) < LetterPairs(a, b) {
				t.Errorf("%q and %q share more pairs than %v", a, b, x.MostPairs(&y))
			}
		}
	})
}
