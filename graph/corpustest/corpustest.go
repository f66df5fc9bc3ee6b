// Package corpustest runs a test over a folder of real .ktr and .kjb files.
package corpustest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spoon/graph"
)

// Paths lists the files below the folder that SPOON_CORPUS names, and skips the test when that is unset.
func Paths(t testing.TB) []string {
	t.Helper()
	folder := os.Getenv("SPOON_CORPUS")
	if folder == "" {
		t.Skip("set SPOON_CORPUS to a folder of .ktr and .kjb files")
	}
	var paths []string
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if ext := strings.ToLower(filepath.Ext(path)); err == nil && !entry.IsDir() && (ext == ".ktr" || ext == ".kjb") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files in %s: %v", len(paths), folder, err)
	}
	return paths
}

// Each opens every file and visits it. A file that does not open fails the test.
func Each(t testing.TB, visit func(doc *graph.Document)) {
	t.Helper()
	every(t, 1, visit)
}

// Sample is Each for tests that take minutes and gigabytes over a whole corpus. It visits one file in twenty, unless SPOON_CORPUS_ALL is set.
func Sample(t testing.TB, visit func(doc *graph.Document)) {
	t.Helper()
	if os.Getenv("SPOON_CORPUS_ALL") != "" {
		every(t, 1, visit)
	} else {
		every(t, 20, visit)
	}
}

func every(t testing.TB, nth int, visit func(doc *graph.Document)) {
	t.Helper()
	for paths := range slices.Chunk(Paths(t), nth) {
		doc, err := graph.Open(paths[0])
		if err != nil {
			t.Error(err)
			continue
		}
		visit(doc)
	}
}
