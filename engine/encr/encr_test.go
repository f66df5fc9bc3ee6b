package encr

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spoon/engine/vars"
)

const encodedPassword = "Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde"

func TestResolve(t *testing.T) {
	space := vars.New(map[string]string{"HIDDEN": encodedPassword, "PLAIN": "p"})
	for setting, want := range map[string]string{
		encodedPassword: "password", "${HIDDEN}": "password", "${PLAIN}": "p", "open": "open", "Encrypted ": "", "Encrypted": "",
	} {
		if got, err := Resolve(space, setting); got != want || err != nil {
			t.Errorf("Resolve(%q) = %q, %v; want %q", setting, got, err, want)
		}
	}
	if _, err := Resolve(space, "Encrypted xyz"); err == nil || strings.Contains(err.Error(), "xyz") {
		t.Errorf("a damaged password gave %v", err)
	}
}

func TestConceal(t *testing.T) {
	for password, want := range map[string]string{"password": encodedPassword, "${P}": "${P}", "": Prefix} {
		if got, _ := (Encoder{}).Conceal(password); got != want {
			t.Errorf("Conceal(%q) = %q, want %q", password, got, want)
		}
	}
	if _, err := (Encoder{Seed: "x"}).Conceal("a"); err == nil {
		t.Error("a seed that is no number was accepted")
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := Encoder{rapid.StringMatching(`[0-9]{0,50}`).Draw(t, "seed")}
		password := rapid.StringMatching(`[^\x00]*`).Draw(t, "password")
		digits, _ := e.Encode(password)
		if got, err := e.Decode(digits); got != password || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
