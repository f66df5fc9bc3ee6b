//go:build unix

package graph

import (
	"io/fs"
	"os"
	"syscall"
)

// canTakeOver gives draft the old file's owner, and is false when renaming it would lose that or a hard link.
func canTakeOver(draft string, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink == 1 && os.Chown(draft, int(stat.Uid), int(stat.Gid)) == nil
}
