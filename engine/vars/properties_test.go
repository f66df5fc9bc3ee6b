package vars

import (
	"fmt"
	"strings"
	"testing"
)

func TestPropertiesAreReadAsJavaDoes(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\nB : 2\nC 3\nD\n  E  =  5  ":         `A="1" B="2" C="3" D="" E="5  "`,
		"A==1\nB = : 2\na\\ b\\=c=3":              `A="=1" B=": 2" a b=c="3"`,
		"A=x,\\\n   y,\\\n  #z\nB\\\n  C=1":       `A="x,y,#z" BC="1"`,
		"A=1\\\n\nB=2\\\\\nC=3":                   `A="1" B="2\\" C="3"`,
		"# c:\\\nA=1\n  ! no\n\f\tB=#2":           `A="1" B="#2"`,
		"A=1\nDIR=C:\\data\\":                     `A="1" DIR="C:data"`,
		"=======\nA=1\n: x":                       `A="1"`,
		`A=\t\n\r\f\q\u00e9\uD83D\ude00\\u00e9 é`: `A="\t\n\r\fqé😀\\u00e9 é"`,
		"B=1\nA=2\nB=3":                           `B="3" A="2"`,
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(text, "\n", end)
			p, err := ParseProperties([]byte(text))
			if err != nil {
				t.Errorf("%q: %v", text, err)
				continue
			}
			var got []string
			for _, key := range p.Keys() {
				got = append(got, fmt.Sprintf("%s=%q", key, p.Map()[key]))
			}
			if got := strings.Join(got, " "); got != want {
				t.Errorf("%q gave %s, want %s", text, got, want)
			}
		}
	}
}

func TestAFaultyEscapeNamesItsLineButNotItsValue(t *testing.T) {
	_, err := ParseProperties([]byte("A=1\\\r\n2\r\nPASSWORD=hunter\\u2"))
	if err == nil || !strings.Contains(err.Error(), "line 3") || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v", err)
	}
}
