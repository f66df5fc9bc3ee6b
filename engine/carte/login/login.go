// Package login holds who may use a Carte server, in the form of Kettle's kettle.pwd.
package login

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/crypto/bcrypt"

	"spoon/engine/vars"
	"spoon/graph"
)

const hashed = "BCRYPT:"

// Logins is users and their passwords. Once it is filled, Admits is safe for concurrent use.
type Logins struct {
	users map[string]*user
}

type user struct {
	matches func(password string) bool

	mu       sync.Mutex        // a slow hash is worked out one at a time
	admitted [sha256.Size]byte // the digest of the password that last matched, so that polling stays cheap
}

// Len is the number of users.
func (l *Logins) Len() int { return len(l.users) }

// Add takes a password that is plain, or starts with OBF:, MD5: or BCRYPT:.
func (l *Logins) Add(name, stored string) error {
	matches, err := matcher(stored)
	if err != nil {
		return fmt.Errorf("the password of %s %w", name, err)
	}
	if l.users == nil {
		l.users = map[string]*user{}
	}
	l.users[name] = &user{matches: matches}
	return nil
}

// Admits reports whether the login is right.
func (l *Logins) Admits(name, password string) bool {
	u := l.users[name]
	if u == nil {
		return false
	}
	digest := sha256.Sum256([]byte(password))
	u.mu.Lock()
	defer u.mu.Unlock()
	if same(digest[:], u.admitted[:]) || u.matches(password) {
		u.admitted = digest
		return true
	}
	return false
}

func same(a, b []byte) bool { return subtle.ConstantTimeCompare(a, b) == 1 }

func matcher(stored string) (func(string) bool, error) {
	switch kind, rest, _ := strings.Cut(stored, ":"); {
	case stored == "":
		return nil, errors.New("is empty")
	case kind+":" == hashed:
		if _, err := bcrypt.Cost([]byte(rest)); err != nil {
			return nil, errors.New("is no bcrypt hash")
		}
		return func(password string) bool {
			return bcrypt.CompareHashAndPassword([]byte(rest), []byte(password)) == nil
		}, nil
	case kind == "MD5":
		want, err := hex.DecodeString(rest)
		if err != nil || len(want) != md5.Size {
			return nil, errors.New("is no MD5 digest")
		}
		return func(password string) bool { digest := md5.Sum([]byte(password)); return same(digest[:], want) }, nil
	case kind == "CRYPT":
		return nil, errors.New("is in the form CRYPT, which counts only 8 characters; set it again with carte -add-user")
	}
	plain, err := Deobfuscate(stored)
	return func(password string) bool { return same([]byte(password), []byte(plain)) }, err
}

// Deobfuscate reads a password that starts with OBF:, as Jetty writes it, and leaves any other as it is.
func Deobfuscate(stored string) (string, error) {
	rest, obfuscated := strings.CutPrefix(stored, "OBF:")
	if !obfuscated {
		return stored, nil
	}
	var plain []byte
	for rest != "" {
		group, wide := strings.CutPrefix(rest, "U")
		n, err := strconv.ParseUint(group[:min(len(group), 4)], 36, 32)
		if err != nil || len(group) < 4 {
			return "", errors.New("is damaged after OBF:")
		}
		if rest = group[4:]; wide {
			plain = append(plain, byte(n>>8))
		} else {
			plain = append(plain, byte((n/256+n%256-254)/2))
		}
	}
	if len(plain) == 0 {
		return "", errors.New("is empty")
	}
	return string(plain), nil
}

// File is the user's kettle.pwd.
func File() string { return filepath.Join(vars.Home(), "kettle.pwd") }

// Read adds the lines of a file: a name, a colon, the password and, after a comma, roles that mean nothing. It may be missing.
func (l *Logins) Read(filename string) error {
	data, err := os.ReadFile(filename)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	lines, err := vars.ParseProperties(data)
	if err != nil {
		return fmt.Errorf("%s is not a list of name: password", filename) // the cause could quote one
	}
	for name, text := range lines.Map() {
		stored, _, _ := strings.Cut(text, ",")
		if err := l.Add(name, strings.TrimSpace(stored)); err != nil {
			return fmt.Errorf("%s: %w", filename, err)
		}
	}
	return nil
}

// Hash is the form in which a password is stored.
func Hash(password string) (string, error) {
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	return hashed + string(hash), err
}

// Store writes a user to a file, with the password hashed, in place of one with that name.
func Store(filename, name, password string) error {
	if !regexp.MustCompile(`^[\pL\pN_.@-]+$`).MatchString(name) {
		return fmt.Errorf("the user name %q may hold only letters, digits and _ . @ -", name)
	}
	if password == "" {
		return errors.New("the password is empty")
	}
	hash, err := Hash(password)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(filename), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filename, os.O_CREATE|os.O_RDONLY, 0o600) // the new content keeps these permissions
	if err != nil {
		return err
	}
	file.Close()
	data, err := os.ReadFile(filename)
	if err != nil {
		return err
	}
	own := regexp.MustCompile(`^\s*` + regexp.QuoteMeta(name) + `[\s:=]`)
	others := strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(string(data))), own.MatchString), "")
	if others != "" && !strings.HasSuffix(others, "\n") {
		others += "\n"
	}
	return graph.WriteFile(filename, fmt.Appendf(nil, "%s%s: %s\n", others, name, hash))
}
