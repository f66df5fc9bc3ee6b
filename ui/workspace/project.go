package workspace

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"

	"spoon/engine/analysis"
	"spoon/graph"
)

// mostVisited bounds the walk of a folder that turns out to be a whole disk.
const mostVisited = 100_000

// Files lists the wanted files below a folder, hidden folders aside, and tells whether it saw them all.
func Files(ctx context.Context, folder string, wanted func(name string) bool) (paths []string, all bool, err error) {
	visited := 0
	// The separator makes the walk enter a folder that is itself a link.
	root := filepath.Clean(folder) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch visited++; {
		case path == root:
			return err
		case visited > mostVisited:
			return fs.SkipAll
		case entry.IsDir() && (err != nil || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.IsDir() && wanted(entry.Name()):
			paths = append(paths, path)
		}
		return ctx.Err()
	})
	return paths, visited <= mostVisited, err
}

// Found is the places in one file where a text stands.
type Found struct {
	Path string
	Hits []analysis.Hit
}

// Search looks for a text in the documents among paths, and in all their names.
func Search(ctx context.Context, paths []string, text string) []Found {
	var found []Found
	for _, path := range paths {
		var hits []analysis.Hit
		if _, isDocument := KindOf(path); isDocument && ctx.Err() == nil {
			if doc, err := graph.Open(path); err == nil {
				hits = analysis.Search(doc, text)
			}
		}
		if len(hits) > 0 || strings.Contains(strings.ToLower(filepath.Base(path)), strings.ToLower(text)) {
			found = append(found, Found{path, hits})
		}
	}
	return found
}
