package collation

import (
	"bytes"
	"strings"
	"testing"
)

func TestOrder(t *testing.T) {
	for _, test := range []struct {
		language string
		strength int
		chain    string // texts between < and =
	}{
		{"en", Letters, "_ < 1 < a=A=á=-a < ab=a b < ss=ß < z < ø < 東"},
		{"en", Accents, "a=A < á < à < ab < a b < a-b"},
		{"en", Case, "a < A < á < Á < b=b\x01"},
		{"en", Identical, "b < b\x01"},
		{"es", Letters, "nz < ña < o"},
		{"sv", Letters, "z < å < ä < ö"},
		{"fr", Accents, "cote < côte < coté < côté"},
	} {
		var previous []byte
		for equals := range strings.SplitSeq(test.chain, " < ") {
			for i, text := range strings.Split(equals, "=") {
				key := For(test.language).AppendKey(nil, text, test.strength)
				if order := bytes.Compare(previous, key); order != min(i, 1)-1 {
					t.Errorf("%+v: %q is out of place", test, text)
				}
				previous = key
			}
		}
	}
}
