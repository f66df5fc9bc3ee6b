package vfs

import (
	"archive/zip"
	"fmt"
)

// A zip file may unpack to freeZipSize, or to mostZipExpansion times its own size. Padded text reaches about a fifth of that.
const (
	freeZipSize      = 1 << 30
	mostZipExpansion = 500
)

// Zip reads the file as an archive, and refuses one that expands beyond the limit. A member that is longer than it says fails as it is read.
func (r *RandomAccess) Zip() (*zip.Reader, error) {
	archive, err := zip.NewReader(r, r.Size())
	if err != nil {
		return nil, err
	}
	room := max(freeZipSize, mostZipExpansion*uint64(r.Size()))
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return nil, fmt.Errorf("it unpacks to more than the limit of %d GiB and %d times its own size", freeZipSize>>30, mostZipExpansion)
		}
		room -= member.UncompressedSize64
	}
	return archive, nil
}
