//go:build !windows

package conditions

import (
	"os"
	"syscall"
	"testing"

	"spoon/engine/entry/entrytest"
)

func TestALockedFileFails(t *testing.T) {
	j := entrytest.New(t)
	file, err := os.Create(j.Dir + "/a")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		t.Fatal(err)
	}
	j.Expect(false, "CHECK_FILES_LOCKED", field("name", "${DIR}"))
}
