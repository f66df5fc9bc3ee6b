//go:build unix

package graph_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"spoon/graph"
)

func TestSavingKeepsPermissionsAndLinks(t *testing.T) {
	for name, link := range map[string]func(string, string) error{"symbolic": os.Symlink, "hard": os.Link} {
		folder := t.TempDir()
		file, alias := filepath.Join(folder, "a.ktr"), filepath.Join(folder, "b.ktr")
		d := graph.New(graph.Transformation, "a")
		must(t, d.SaveAs(file))
		must(t, os.Chmod(file, 0o660))
		must(t, link(file, alias))
		d.SetSetting("name", "b")
		must(t, d.SaveAs(alias))
		data, err := os.ReadFile(file)
		must(t, err)
		info, err := os.Stat(file)
		must(t, err)
		entries, err := os.ReadDir(folder)
		must(t, err)
		if !bytes.Equal(data, saved(t, d)) || info.Mode().Perm() != 0o660 || len(entries) != 2 || d.Dirty() {
			t.Errorf("%s link: mode %v, %d files, dirty %v", name, info.Mode(), len(entries), d.Dirty())
		}
		must(t, os.Chmod(file, 0o440))
		if d.Undo(); d.Save() == nil || !d.Dirty() {
			t.Errorf("%s link: a read-only file was overwritten", name)
		}
	}
}
