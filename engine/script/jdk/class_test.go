package jdk

import (
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"spoon/engine/value/numberformat"
)

// Package java tests the methods themselves, against what OpenJDK gives.

func TestEveryClassBuilds(t *testing.T) {
	for _, name := range Names() {
		class := Lookup(name)
		if class.members == nil && class.Supers == nil && name != "java.util.stream.Collector" {
			t.Errorf("%s is named but not declared", name)
		}
		if len(class.Methods("toString")) == 0 {
			t.Errorf("%s has no toString", name)
		}
	}
}

func TestATextSurvivesBeingCutAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOf(rapid.RuneFrom([]rune("aé中😀퟿"))).Draw(t, "text")
		at := rapid.IntRange(0, Length(s)).Draw(t, "at")
		head := Substring(s, 0, at)
		if joined := Concat(head, Substring(s, at, Length(s))); joined != s || Length(head) != at {
			t.Fatalf("got %q, with a head of %d", joined, Length(head))
		}
	})
}

func TestDivideUndoesMultiply(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := apd.New(rapid.Int64().Draw(t, "x"), rapid.Int32Range(-9, 9).Draw(t, "x exponent"))
		y := apd.New(rapid.Int64Min(1).Draw(t, "y"), rapid.Int32Range(-9, 9).Draw(t, "y exponent"))
		product := Exact((*apd.Context).Mul, x, y)
		if q := Divide(product, y, scaleOf(x), numberformat.Unnecessary); !Equals(q, x) {
			t.Fatalf("got %v", q)
		}
	})
}
