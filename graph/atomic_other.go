//go:build !unix

package graph

import "io/fs"

func canTakeOver(string, fs.FileInfo) bool { return true }
