package login

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestEveryFormOfPassword(t *testing.T) {
	name := filepath.Join(t.TempDir(), "kettle.pwd")
	text := "\ufeff# users\r\nplain: cluster\r\nobf: OBF:1v8w1uh21z7k1ym71z7i1ugo1v9q,admin \r\nmd5=MD5:06b2d4b91b5c9eaa8c20a1c270f95b3c\r\nhashed: old"
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var logins Logins
	if err := Store(name, "hashed", "cluster"); err != nil {
		t.Fatal(err)
	}
	if err := logins.Read(name); err != nil || logins.Len() != 4 {
		t.Fatalf("read %d users, %v", logins.Len(), err)
	}
	for _, user := range []string{"plain", "obf", "md5", "hashed"} {
		for _, password := range []string{"", "old", "cluster", "Cluster", "cluster", "cluster "} {
			if logins.Admits(user, password) != (password == "cluster") {
				t.Errorf("%s with %q is judged wrongly", user, password)
			}
		}
	}
	if logins.Admits("", "") || logins.Admits("nobody", "cluster") {
		t.Error("a stranger is admitted")
	}
}

func TestFaultyPasswordsAreRefusedUnquoted(t *testing.T) {
	for _, stored := range []string{"", "OBF:", "OBF:1v8w1u", "OBF:U", "MD5:xyzzy", "BCRYPT:xyzzy", "CRYPT:xyzzy"} {
		if err := new(Logins).Add("ana", stored); err == nil || strings.Contains(err.Error(), "xyzzy") {
			t.Errorf("%q gave %v", stored, err)
		}
	}
}

func TestANewFileIsPrivate(t *testing.T) {
	name := filepath.Join(t.TempDir(), ".kettle", "kettle.pwd")
	if Store(name, "a\nb", "x") == nil || Store(name, "ana", "") == nil {
		t.Error("a faulty user was stored")
	}
	if err := Store(name, "ana", "x"); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}
