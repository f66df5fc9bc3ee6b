package repository

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/bcrypt"

	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/graph"
)

func init() { hashCost = bcrypt.MinCost }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want an error with %q", err, says)
	}
}

func create(t *testing.T, kind Type) *Repository {
	t.Setenv("KETTLE_HOME", t.TempDir())
	d := Definition{Type: kind, Name: "Team repo", Location: filepath.Join(t.TempDir(), "a #1?", "store")}
	ok(t, d.Create("ann", "secret word"))
	r := must(d.Connect("ann", "secret word"))
	t.Cleanup(func() { r.Close() })
	return r
}

func everyType(t *testing.T, test func(*testing.T, *Repository)) {
	for _, kind := range []Type{PlainFolder, KettleFiles, SQLite} {
		t.Run(string(kind), func(t *testing.T) { test(t, create(t, kind)) })
	}
}

func document(kind graph.Kind, description string) []byte {
	doc := graph.New(kind, "draft")
	doc.SetSetting("description", description)
	return must(doc.Bytes())
}

func trans(description string) []byte { return document(graph.Transformation, description) }

func described(r *Repository, p string) string {
	doc, _, err := r.Open(p)
	return must(doc, err).Setting("description")
}

func paths(r *Repository) string {
	var all []string
	for _, e := range must(r.Tree("/")) {
		all = append(all, e.Path)
	}
	return strings.Join(all, " ")
}

func TestFoldersAndDocuments(t *testing.T) {
	everyType(t, func(t *testing.T, r *Repository) {
		must(r.Save("etl/Zürich 100%.ktr", trans("a"), Change{}))
		must(r.Save("../../main.kjb", document(graph.Job, "b"), Change{}))
		ok(t, r.MakeFolder("/z/empty"))
		refused(t, r.Delete("/etl"), "not empty")
		refused(t, r.Move("/etl", "/etl/in"), "into itself")
		refused(t, r.Move("/etl", "/z"), "exists already")
		refused(t, r.Move("/main.kjb", "/main.ktr"), "must end in .kjb")
		refused(t, r.MakeFolder("/a.ktr"), "cannot name a folder")
		_, err := r.Save("/job.kjb", trans(""), Change{})
		refused(t, err, "must end in .ktr")
		_, err = r.Save("/junk.ktr", []byte("<transformation>"), Change{})
		refused(t, err, "junk.ktr")
		ok(t, r.Move("/etl", "/z/Load"))
		ok(t, r.Delete("/z/empty"))
		if got, want := paths(r), "/z /z/Load /z/Load/Zürich 100%.ktr /main.kjb"; got != want {
			t.Errorf("holds %s, want %s", got, want)
		}
		doc := must(r.Load(host.Reference{Directory: "/z/Load/", Name: "Zürich 100%"}))
		if p, found := r.Path(doc.Filename()); !found || p != "/z/Load/Zürich 100%.ktr" || doc.Dirty() {
			t.Errorf("%s is at %s", doc.Filename(), p)
		}
		if r.definition.Type != PlainFolder && (doc.Name() != "Zürich 100%" || doc.Setting("directory") != "/z/Load") {
			t.Errorf("is named %s in %s", doc.Name(), doc.Setting("directory"))
		}
		_, _, notOpened := r.Open("/etl/a.ktr")
		_, notListed := r.List("/etl")
		for _, err := range []error{notOpened, notListed, r.Delete("/a.ktr"), r.Move("/a.ktr", "/b.ktr"), r.DeleteConnection("db")} {
			if !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("something missing gave %v", err)
			}
		}
	})
}

func TestANewerSaveIsNotOverwritten(t *testing.T) {
	everyType(t, func(t *testing.T, r *Repository) {
		base := must(r.Save("/a.ktr", trans("first"), Change{}))
		if _, opened, _ := r.Open("/a.ktr"); opened != base {
			t.Error("opening gives another version than saving")
		}
		_, err := r.Save("/a.ktr", trans("new"), Change{})
		refused(t, err, "exists already")
		var saved atomic.Int32
		var all sync.WaitGroup
		for i := range 6 {
			all.Go(func() {
				if _, err := r.Save("/a.ktr", trans(fmt.Sprint(i)), Change{Base: base}); err == nil {
					saved.Add(1)
				} else {
					refused(t, err, "has changed since")
				}
			})
		}
		if all.Wait(); saved.Load() != 1 {
			t.Errorf("%d rival saves went through", saved.Load())
		}
		must(r.Save("/a.ktr", trans("forced"), Change{Overwrite: true}))
		if got := described(r, "/a.ktr"); got != "forced" {
			t.Errorf("holds %q", got)
		}
	})
}

func TestSharedConnections(t *testing.T) {
	everyType(t, func(t *testing.T, r *Repository) {
		c := database.NewConnection("dwh")
		ok(t, r.SaveConnection(c.Element()))
		c.Name, c.Server = "DWH", "second"
		ok(t, r.SaveConnection(c.Element()))
		if all := must(r.Connections()); len(all) != 1 || database.ReadConnection(all[0]).Server != "second" {
			t.Errorf("has %d connections", len(all))
		}
		ok(t, r.DeleteConnection("dwh"))
		if all := must(r.Connections()); len(all) != 0 {
			t.Errorf("has %d connections left", len(all))
		}
	})
}

func TestReadOnly(t *testing.T) {
	everyType(t, func(t *testing.T, r *Repository) {
		must(r.Save("/a.ktr", trans(""), Change{}))
		r.definition.ReadOnly = true
		_, notSaved := r.Save("/b.ktr", trans(""), Change{})
		_, notImported := r.Import(t.Context(), trans(""), ImportOptions{})
		for _, err := range []error{notSaved, notImported, r.Delete("/a.ktr"), r.Move("/a.ktr", "/b.ktr"), r.MakeFolder("/f"),
			r.SaveConnection(database.NewConnection("c").Element()), r.DeleteConnection("c")} {
			refused(t, err, "read-only")
		}
		if paths(r) != "/a.ktr" {
			t.Errorf("holds %s", paths(r))
		}
	})
}

func TestDefinitions(t *testing.T) {
	home, top := t.TempDir(), t.TempDir()
	t.Setenv("KETTLE_HOME", home)
	kettles := `<?xml version="1.0" encoding="UTF-8"?>
<repositories>
  <connection><name>repo db</name></connection>
  <repository>    <id>KettleDatabaseRepository</id><name>old</name><connection>repo db</connection></repository>
  <repository>    <id>KettleFileRepository</id>
    <name>Files</name>
    <is_default>true</is_default>
    <base_directory>file:///` + strings.TrimPrefix(filepath.ToSlash(top), "/") + `</base_directory>
    <read_only>Y</read_only>
  </repository>
</repositories>
`
	ok(t, os.MkdirAll(filepath.Dir(kettleList()), 0o700))
	ok(t, os.WriteFile(kettleList(), []byte(kettles), 0o600))
	if r := must(Connect("files", "", "")); !r.ReadOnly() || !r.Definition().Default {
		t.Errorf("read %+v", r.Definition())
	}
	_, err := Connect("old", "", "")
	refused(t, err, "export it from Kettle")
	_, err = Connect("typo", "", "")
	refused(t, err, "no repository is named")
	ours := Definition{Type: SQLite, Name: "ours", Location: filepath.Join(top, "missing.db")}
	ok(t, Define(ours))
	if got := must(Find("ours")); got != ours || !bytes.Equal(must(os.ReadFile(kettleList())), []byte(kettles)) {
		t.Errorf("found %+v, or Kettle's list has changed", got)
	}
	if _, err = ours.Connect("a", "b"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	ok(t, Forget("Files"))
	if all := must(Definitions()); len(all) != 2 || must(Find(top)).Type != PlainFolder {
		t.Errorf("left %+v", all)
	}
}
