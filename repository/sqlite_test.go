package repository

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"spoon/engine/execution"
	"spoon/engine/result"
)

func TestRevisionsOutliveMovesAndDeletion(t *testing.T) {
	r := create(t, SQLite)
	for _, text := range []string{"one", "two"} {
		must(r.Save("/a/x.ktr", trans(text), Change{Comment: text, Overwrite: true}))
	}
	must(r.Save("/A/X.ktr", trans("two"), Change{Comment: "case", Overwrite: true}))
	ok(t, r.Move("/a/x.ktr", "/b/y.ktr"))
	ok(t, r.Delete("/b/y.ktr"))
	ok(t, r.Delete("/b"))
	if gone := must(r.Deleted()); len(gone) != 1 || gone[0].Path != "/b/y.ktr" || paths(r) != "/a" {
		t.Fatalf("deleted %v, left %s", gone, paths(r))
	}
	refused(t, r.Restore("/b/y.ktr", 9), "no revision 9")
	ok(t, r.Restore("/b/y.ktr", 1))
	all := must(r.Revisions("/b/y.ktr"))
	if len(all) != 4 || all[0].Comment != "Restored revision 1" || all[0].User != "ann" || all[0].Saved.IsZero() || described(r, "/b/y.ktr") != "one" {
		t.Errorf("has %+v", all)
	}
	if old := must(r.OpenRevision("/b/y.ktr", 2)); old.Setting("description") != "two" || old.Name() != "y" {
		t.Errorf("revision 2 is %s: %s", old.Name(), old.Setting("description"))
	}
	if e := must(r.List("/b"))[0]; e.Revision != 4 || e.User != "ann" || e.Modified.IsZero() {
		t.Errorf("listed %+v", e)
	}
}

func TestUsers(t *testing.T) {
	r := create(t, SQLite)
	ok(t, r.AddUser(User{"bob", Reader}, "bob's word"))
	refused(t, r.AddUser(User{"BOB", Admin}, "x"), "already")
	refused(t, r.AddUser(User{"cy", Editor}, ""), "needs a password")
	refused(t, r.DeleteUser("ann"), "no administrator")
	refused(t, r.SetRole("ann", Editor), "no administrator")
	for _, login := range [][2]string{{"bob", "wrong"}, {"nobody", "bob's word"}, {"", ""}} {
		_, err := r.definition.Connect(login[0], login[1])
		refused(t, err, ErrLogin.Error())
	}
	bob := must(r.definition.Connect("Bob", "bob's word"))
	defer bob.Close()
	refused(t, bob.MakeFolder("/f"), "read-only")
	refused(t, bob.SetRole("bob", Admin), "only an administrator")
	refused(t, bob.SetPassword("ann", "x"), "only an administrator")
	ok(t, bob.SetPassword("bob", "another word"))
	must(r.definition.Connect("bob", "another word")).Close()
	if bytes.Contains(must(os.ReadFile(r.definition.Location)), []byte(" word")) {
		t.Error("a password is stored as it is")
	}
	refused(t, r.definition.Create("eve", "x"), "exists")
	if got := fmt.Sprint(must(r.Users())); got != "[{ann admin} {bob reader}]" {
		t.Errorf("has %s", got)
	}
}

func TestRunHistory(t *testing.T) {
	r := create(t, SQLite)
	for _, p := range []string{"/a/x.ktr", "/b/y.ktr"} {
		must(r.Save(p, trans(""), Change{}))
		doc, _, _ := r.Open(p)
		ok(t, must(r.BeginRun(doc))(result.Result{Errors: 2}))
		must(r.BeginRun(doc))
	}
	runs := must(r.Runs("/a", 10))
	if len(runs) != 2 || runs[0].Status != execution.Running || !runs[0].Ended.IsZero() || len(must(r.Runs("/", 3))) != 3 {
		t.Fatalf("has %+v", runs)
	}
	if run := runs[1]; run.Path != "/a/x.ktr" || run.Errors != 2 || run.Status != execution.FinishedWithErrors || run.Ended.Before(run.Started) {
		t.Errorf("has %+v", run)
	}
}

func TestMigration(t *testing.T) {
	r := create(t, SQLite)
	must(r.Save("/a.ktr", trans("kept"), Change{}))
	next := append(slices.Clone(migrations), "ALTER TABLE items ADD COLUMN label TEXT NOT NULL DEFAULT 'none'")
	refused(t, r.database.migrate(append(next, "not SQL")), fmt.Sprint("to version ", len(next)+1))
	if version := must(formatVersion(r.database.db, 99)); version != len(migrations) {
		t.Errorf("a failed migration left version %d", version)
	}
	ok(t, r.database.migrate(next))
	ok(t, r.database.migrate(next))
	var label string
	ok(t, r.database.db.QueryRow("SELECT label FROM items WHERE name = 'a.ktr'").Scan(&label))
	if label != "none" || described(r, "/a.ktr") != "kept" {
		t.Errorf("the label is %q", label)
	}
	_, err := r.definition.Connect("ann", "secret word")
	refused(t, err, fmt.Sprint("its format is version ", len(next)))
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for content, says := range map[string]string{"": "not a repository", strings.Repeat("text ", 99): "not a database"} {
		name := filepath.Join(t.TempDir(), "other.db")
		ok(t, os.WriteFile(name, []byte(content), 0o600))
		_, err := Definition{Type: SQLite, Location: name}.Connect("a", "b")
		if refused(t, err, says); string(must(os.ReadFile(name))) != content {
			t.Error("the file has changed")
		}
	}
}

const padding = 300_000

// TestKillDuringAWrite runs itself as a writer that prints the number of each save that has returned.
func TestKillDuringAWrite(t *testing.T) {
	if location := os.Getenv("TEST_WRITER"); location != "" {
		r := must(Definition{Type: Type(os.Getenv("TEST_TYPE")), Location: location}.Connect("ann", "secret word"))
		for n := savedNumber(r) + 1; ; n++ {
			data := trans(strconv.Itoa(n) + strings.Repeat(".", padding))
			fmt.Println(n - 1)
			ok(t, r.store.write("/a.ktr", data, "", func([]byte, Entry) error { return nil }))
		}
	}
	everyType(t, func(t *testing.T, r *Repository) {
		must(r.Save("/a.ktr", trans("1"+strings.Repeat(".", padding)), Change{}))
		for round := range 8 {
			writer := osexec.Command(os.Args[0], "-test.run=^TestKillDuringAWrite$")
			writer.Env = append(os.Environ(), "TEST_WRITER="+r.definition.Location, "TEST_TYPE="+string(r.definition.Type))
			lines, stored := bufio.NewScanner(must(writer.StdoutPipe())), 0
			ok(t, writer.Start())
			for seen := 0; lines.Scan(); seen++ {
				if stored = must(strconv.Atoi(lines.Text())); seen == 2 {
					time.Sleep(time.Duration(round) * 300 * time.Microsecond)
					ok(t, writer.Process.Kill())
				}
			}
			_ = writer.Wait()
			found := savedNumber(r)
			if found != stored && found != stored+1 || len(described(r, "/a.ktr")) <= padding || paths(r) != "/a.ktr" {
				t.Fatalf("save %d returned, but %s holds %d", stored, paths(r), found)
			}
			if r.KeepsHistory() {
				var verdict string
				ok(t, r.database.db.QueryRow("PRAGMA integrity_check").Scan(&verdict))
				if n := len(must(r.Revisions("/a.ktr"))); verdict != "ok" || n != found {
					t.Fatalf("%s, with %d of %d revisions", verdict, n, found)
				}
			}
		}
	})
}

func savedNumber(r *Repository) int {
	return must(strconv.Atoi(strings.TrimRight(described(r, "/a.ktr"), ".")))
}
