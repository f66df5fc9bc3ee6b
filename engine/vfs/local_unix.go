//go:build unix

package vfs

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const errOtherDevice = syscall.EXDEV

// takeOver gives the file the owner and group of old, and reports whether a rename would then lose nothing of old.
func takeOver(file *os.File, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink == 1 && file.Chown(int(stat.Uid), int(stat.Gid)) == nil
}

func mayAccess(path string, _ fs.FileInfo) (read, write bool) {
	return unix.Access(path, unix.R_OK) == nil, unix.Access(path, unix.W_OK) == nil
}
