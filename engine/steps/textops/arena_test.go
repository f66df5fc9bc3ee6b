package textops

import (
	"testing"

	"pgregory.net/rapid"

	"spoon/engine/text/escape"
)

func TestTheDirectPathsGiveWhatTheGeneralOnesDo(t *testing.T) {
	letters := rapid.RuneFrom([]rune("aAzZ@[`{ .ßÉ東"))
	rapid.Check(t, func(t *rapid.T) {
		r := Replacement{
			Search: rapid.StringOfN(letters, 1, 2, -1).Draw(t, "search"), With: rapid.StringOf(letters).Draw(t, "with"), CaseSensitive: rapid.Bool().Draw(t, "case"),
		}
		direct, _ := r.bind(nil, nil)
		pattern, _ := r.pattern()
		var a arena
		var got, want []string
		for _, text := range rapid.SliceOf(rapid.StringOf(letters)).Draw(t, "texts") {
			replaced, _ := direct(&a, text, nil, 0)
			general, _ := pattern.LiteralReplacer(r.With).All(text)
			got = append(got, replaced, recase('a', escape.Upper)(&a, text), recase('A', escape.Lower)(&a, text))
			want = append(want, general, escape.Upper(text), escape.Lower(text))
		}
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("got %q, not %q", got[i], want[i])
			}
		}
	})
}
