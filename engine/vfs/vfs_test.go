package vfs_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"spoon/engine/vars"
	"spoon/engine/vfs"
)

func unixOnly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths and links are those of Unix")
	}
}

func TestNames(t *testing.T) {
	unixOnly(t)
	v := vars.New(map[string]string{"SPOON_DRIVE_C": "/mnt/c", "SPOON_SHARES": "/mnt/shares"})
	for name, want := range map[string]string{
		`/data\in\..\a.csv`:              "/data/a.csv",
		"/data/100%25.csv":               "/data/100%25.csv",
		`file:///data/a%20b\c.csv`:       "/data/a b/c.csv",
		"file:/data/50%.csv":             "/data/50%.csv",
		"file:////data/a":                "/data/a",
		`c:\Users\a.csv`:                 "/mnt/c/Users/a.csv",
		"file:///C:/../a.csv":            "/mnt/c/a.csv",
		`\\nas\team\a.csv`:               "/mnt/shares/nas/team/a.csv",
		`zip:C:\a.zip!\in\b.csv`:         "zip:file:///mnt/c/a.zip!/in/b.csv",
		"tar:gz:file:///a.tgz!/a!/b":     "tar:gz:file:///a.tgz!/a!/b",
		"sftp://ann:p/w@host:22/in/a@b":  "sftp://ann@host:22/in/a@b",
		"sftp://ann:p@w@host/a.csv":      "sftp://ann@host/a.csv",
		"s3n://s3n/bucket/a.csv":         "s3n://bucket/a.csv",
		`D:\a.csv`:                       "error: SPOON_DRIVE_D",
		"hdfs://user:secret@cluster/a":   "error: hdfs:// are not supported",
		"sftp://user:secret-but-no-host": "error: not valid",
		" ":                              "error: blank",
	} {
		file, err := vfs.Resolve(v, name)
		if part, fails := strings.CutPrefix(want, "error: "); fails {
			if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%s gave the error %v, want %q", name, err, part)
			}
		} else if err != nil || file.String() != want || must(vfs.Resolve(v, file.URL())).String() != want {
			t.Errorf("%s gave %v, %v; want %s", name, file.Path(), err, want)
		}
	}
}

func TestWithin(t *testing.T) {
	folder := vfs.Local(t.TempDir())
	for _, name := range []string{"../a", `..\a`, "/etc/a", `C:\a`, "a/../../b"} {
		if file, err := folder.Within(name); err == nil {
			t.Errorf("%s was let through as %s", name, file)
		}
	}
}

func TestReplacingKeepsModeAndLinks(t *testing.T) {
	unixOnly(t)
	dir := vfs.Local(t.TempDir())
	file, soft, hard := dir.Join("file"), dir.Join("soft"), dir.Join("hard")
	check(t, os.WriteFile(file.Path(), []byte("old"), 0o640))
	check(t, os.Symlink("file", soft.Path()))
	check(t, soft.WriteAll([]byte("through the link")))
	wantContent(t, file, "through the link")
	check(t, os.Link(file.Path(), hard.Path()))
	check(t, file.WriteAll([]byte("new")))
	wantContent(t, hard, "new")
	wantContent(t, soft, "new")
	if mode := must(file.Stat()).Mode(); mode != 0o640 || len(below(dir)) != 3 {
		t.Errorf("the mode is %v, and the folder holds %q", mode, below(dir))
	}
}

func TestFailedOutputStaysPartial(t *testing.T) {
	dir := vfs.Local(t.TempDir())
	out := must(dir.Join("a").Create())
	must(io.WriteString(out, "half"))
	check(t, out.Close())
	check(t, must(dir.Join("b").Create()).Close())
	if wantContent(t, dir.Join("a.partial"), "half"); len(below(dir)) != 1 {
		t.Errorf("the folder holds %q", below(dir))
	}
}

func TestTwoWritersOfOneFile(t *testing.T) {
	for _, appenderFirst := range []bool{false, true} {
		file := vfs.Local(t.TempDir()).Join("a")
		check(t, file.WriteAll([]byte("old ")))
		var head, tail *vfs.Output
		if appenderFirst {
			tail, head = must(file.Append()), must(file.Create())
		} else {
			head, tail = must(file.Create()), must(file.Append())
			if _, err := file.Create(); err == nil {
				t.Error("a file can be replaced twice at once")
			}
		}
		must(io.WriteString(head, "head "))
		check(t, head.Commit())
		must(io.WriteString(tail, "tail"))
		check(t, tail.Commit())
		wantContent(t, file, "head tail")
	}
}

func TestLinksInWalksAndDeletes(t *testing.T) {
	unixOnly(t)
	dir, other := vfs.Local(t.TempDir()).Join("dir"), vfs.Local(t.TempDir())
	check(t, dir.MkdirAll())
	check(t, other.Join("kept").WriteAll(nil))
	check(t, os.Symlink(dir.Path(), dir.Join("circle").Path()))
	check(t, os.Symlink(other.Path(), dir.Join("other").Path()))
	if got, want := below(dir), []string{"circle", "other", "other/kept"}; !slices.Equal(got, want) {
		t.Errorf("walked %q, want %q", got, want)
	}
	check(t, dir.RemoveAll())
	wantContent(t, other.Join("kept"), "")
}

func TestArchives(t *testing.T) {
	dir, v := vfs.Local(t.TempDir()), vars.New(nil)
	var zipped, taped bytes.Buffer
	z, tape := zip.NewWriter(&zipped), tar.NewWriter(&taped)
	for _, name := range []string{"a.txt", "in/b.txt"} {
		must(io.WriteString(must(z.Create(name)), name))
		check(t, tape.WriteHeader(&tar.Header{Name: name, Size: int64(len(name))}))
		must(io.WriteString(tape, name))
	}
	check(t, z.Close())
	check(t, tape.Close())
	check(t, dir.Join("a.zip").WriteFrom(&zipped))
	check(t, must(vfs.Resolve(v, "gz:"+dir.URL()+"/a.tgz!/a.tar")).WriteFrom(&taped))
	for _, name := range []string{"zip:" + dir.URL() + "/a.zip", "tgz:" + dir.URL() + "/a.tgz!/", "tar:gz:" + dir.URL() + "/a.tgz!/a.tar!/"} {
		top := must(vfs.Resolve(v, name))
		if got, want := below(top), []string{"a.txt", "in", "in/b.txt"}; !slices.Equal(got, want) {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
		wantContent(t, top.Join("in/b.txt"), "in/b.txt")
		if must(top.Join("c.txt").Exists()) || top.Join("a.txt").Remove() == nil {
			t.Errorf("%s has a file too many, or lost one", name)
		}
	}
}
