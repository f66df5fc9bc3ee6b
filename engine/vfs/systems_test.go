package vfs_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"spoon/engine/sshclient/sshtest"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	_ "spoon/engine/vfs/s3fs"
	_ "spoon/engine/vfs/sftpfs"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, f vfs.File, want string) {
	t.Helper()
	if got, err := f.ReadAll(); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", f, got, err, want)
	}
}

func below(folder vfs.File) (names []string) {
	_ = folder.Walk(func(e vfs.Entry) error {
		name, _ := e.Below(folder)
		names = append(names, name)
		return nil
	})
	return names
}

// exercise is what every writable system must do.
func exercise(t *testing.T, v vfs.Variables, name string) {
	top := must(vfs.Resolve(v, name)).Join("top")
	file := top.Join(`sub\é 1%.txt`)
	if _, err := file.Open(); !errors.Is(err, fs.ErrNotExist) || must(file.Exists()) {
		t.Errorf("a missing file gave %v", err)
	}
	check(t, file.Parent().MkdirAll())
	check(t, file.WriteAll([]byte("one")))

	failed := must(file.Create())
	must(io.WriteString(failed, "half"))
	wantContent(t, file, "one")
	check(t, failed.Close())
	wantContent(t, file, "one")

	more := must(file.Append())
	if more.Size() != 3 {
		t.Errorf("the size before appending is %d", more.Size())
	}
	must(io.WriteString(more, " two"))
	check(t, more.Commit())
	wantContent(t, must(vfs.Resolve(v, file.String())), "one two")

	check(t, file.WriteAll([]byte("three")))
	check(t, file.Parent().CopyTo(top.Join("copy")))
	check(t, file.Rename(top.Join("moved.txt")))
	here := vfs.Local(t.TempDir()).Join("here.txt")
	check(t, top.Join("moved.txt").Rename(here))
	wantContent(t, here, "three")
	check(t, file.Parent().RemoveAll())
	if got, want := below(top), []string{"copy", "copy/é 1%.txt"}; !slices.Equal(got, want) {
		t.Errorf("left %q, want %q", got, want)
	}
	random := must(top.Join("copy/é 1%.txt").OpenRandom())
	if got := must(io.ReadAll(io.NewSectionReader(random, 2, 3))); string(got) != "ree" || random.Close() != nil {
		t.Errorf("read %q in the middle", got)
	}
	if top.Remove() == nil {
		t.Error("a folder with files was removed")
	}
}

func TestLocal(t *testing.T) { exercise(t, vars.New(nil), t.TempDir()) }

func TestSFTP(t *testing.T) {
	server := sshtest.Start(t)
	root := fmt.Sprintf("sftp://%s:%s@%s:%d/", sshtest.User, sshtest.Password, server.Host, server.Port)
	exercise(t, vars.New(nil), root+filepath.ToSlash(server.Dir))

	file := must(vfs.Resolve(vars.New(map[string]string{"vfs.sftp.userDirIsRoot": "true"}), root+"top/copy/é 1%25.txt"))
	server.HangUp()
	wantContent(t, file, "three")

	server.ChangeHostKey()
	server.HangUp()
	if _, err := file.ReadAll(); err == nil || !strings.Contains(err.Error(), "key has changed") || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("a changed host key gave %v", err)
	}
}

func TestS3(t *testing.T) {
	store := s3mem.New()
	check(t, store.CreateBucket("data"))
	server := httptest.NewServer(gofakes3.New(store).Server())
	defer server.Close()
	v := vars.New(map[string]string{"AWS_ENDPOINT_URL_S3": server.URL, "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret"})
	exercise(t, v, "s3://data")

	old := must(vfs.Resolve(v, "s3://key:se/cret@s3/data/top/copy/é 1%25.txt"))
	if wantContent(t, old, "three"); strings.Contains(old.String(), "cret") {
		t.Errorf("the name %s holds the secret", old)
	}
}
