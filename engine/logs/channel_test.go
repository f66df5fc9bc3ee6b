package logs

import (
	"regexp"
	"strings"
	"testing"
)

func TestLinesHaveKettlesFormatAndNoSecrets(t *testing.T) {
	var main, own strings.Builder
	log := New("job", Basic, To(&main))
	log.Hide("hunter2")
	entry := log.For("entry").Tee(To(&own), Detailed)
	entry.Errorf("login with %s failed\nsecond line", "hunter2")
	entry.Detailedf("detail")
	const stamp = `\d{4}/\d\d/\d\d \d\d:\d\d:\d\d - entry - `
	want := `^` + stamp + `ERROR: login with \*+ failed\n` + stamp + `ERROR: second line\n`
	if !regexp.MustCompile(want+`$`).MatchString(main.String()) || !regexp.MustCompile(want+stamp+`detail\n$`).MatchString(own.String()) {
		t.Errorf("got\n%s\nand\n%s", &main, &own)
	}
}
