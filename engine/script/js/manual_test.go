package js

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"spoon/engine/script/formula"
	"spoon/engine/script/jdk"
)

func TestTheManualListsWhatThereIs(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/scripts.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range append(FunctionNames(), formula.FunctionNames()...) {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("the manual lacks %s", name)
		}
	}
	for _, line := range regexp.MustCompile(`(?m)^\| ((?:java|org)\S+) \|(.*)`).FindAllStringSubmatch(string(manual), -1) {
		for _, class := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(line[2], -1) {
			if jdk.Lookup(line[1]+"."+class[1]) == nil {
				t.Errorf("the manual has %s.%s, which does not exist", line[1], class[1])
			}
		}
	}
}
