package client

import (
	"strings"
	"testing"

	"spoon/engine/logs"
)

func TestUnseenLines(t *testing.T) {
	lines := func(text string) (all []logs.Line) {
		for _, letter := range text {
			all = append(all, logs.Line{Message: string(letter)})
		}
		return all
	}
	for _, c := range [][3]string{{"", "ab", "ab"}, {"ab", "ab", ""}, {"aa", "aaa", "a"}, {"abc", "bcd", "d"}, {"abc", "de", "de"}, {"abc", "", ""}} {
		var got strings.Builder
		for _, line := range unseen(lines(c[0]), lines(c[1])) {
			got.WriteString(line.Message)
		}
		if got.String() != c[2] {
			t.Errorf("%q and then %q give %q, want %q", c[0], c[1], &got, c[2])
		}
	}
}

func TestURL(t *testing.T) {
	for want, server := range map[string]SlaveServer{
		"http://a:81/kettle/":       {Host: "a", Port: "81"},
		"https://a/pentaho/kettle/": {Host: " a ", WebApp: "/pentaho", TLS: true},
		"http://[::1]:81/kettle/":   {Host: "[::1]", Port: "81"},
	} {
		if got := Read(server.Element()).URL(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
