package vfs

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const errOtherDevice = windows.ERROR_NOT_SAME_DEVICE

// takeOver is false because a rename would lose the old file's access list.
func takeOver(*os.File, fs.FileInfo) bool { return false }

func mayAccess(path string, info fs.FileInfo) (read, write bool) {
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return err == nil, info.Mode()&0o200 != 0
}
