package zipped_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"spoon/engine/workbook/booktest"
	"spoon/engine/workbook/zipped"
)

func tags(s *zipped.Scanner) string {
	defer s.Close()
	var seen strings.Builder
	for s.Next() {
		fmt.Fprint(&seen, s.Before(), s.Name, s.Opens, s.Closes, s.Depth, s.Attribute("a"), s.Raw("b"))
	}
	return seen.String()
}

// FuzzBlocks demands the same tags wherever a block ends.
func FuzzBlocks(f *testing.F) {
	const sample = `<?xml v="1"?><x:r y:a = '>&amp;' b="2"><!-- <c> --><c/>t&lt;<![CDATA[<&]]></x:r >`
	for cut := range len(sample) {
		f.Add(sample, uint8(cut))
	}
	f.Fuzz(func(t *testing.T, xml string, cut uint8) {
		const blockSize = 256 << 10
		xml = "<p" + strings.Repeat(" ", blockSize-int(cut)-len("<p/>")) + "/>" + xml
		if whole, parts := tags(zipped.ScanText(xml)), tags(zipped.NewScanner(iotest.DataErrReader(strings.NewReader(xml)))); whole != parts {
			t.Errorf("%q differs from %q", parts, whole)
		}
	})
}

func TestExpansionIsLimited(t *testing.T) {
	if _, err := booktest.Archive(map[string]string{"a.xml": strings.Repeat(" ", 17<<20)}); err == nil || !strings.Contains(err.Error(), "more than the limit") {
		t.Errorf("got %v", err)
	}
}
