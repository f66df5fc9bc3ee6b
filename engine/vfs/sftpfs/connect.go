// Package sftpfs gives vfs the names sftp://user:password@host:port/path.
package sftpfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/pkg/sftp"

	"spoon/engine/encr"
	"spoon/engine/sshclient"
	"spoon/engine/vfs"
)

func init() { vfs.RegisterRemote(resolve, "sftp") }

// login is all that decides which connection a name uses.
type login struct {
	host, port, user, password string
	keyFile, passphrase        string
}

func resolve(v vfs.Variables, address vfs.Address) (vfs.Remote, string, error) {
	host := url.URL{Host: address.Host}
	option := func(name string) string {
		return cmp.Or(v.Get("vfs.sftp."+name+"."+host.Hostname()), v.Get("vfs.sftp."+name))
	}
	decoder := encr.Encoder{Seed: v.Get(encr.SeedVariable)}
	password, passwordErr := decoder.Reveal(address.Password)
	passphrase, passphraseErr := decoder.Reveal(cmp.Or(option("authkeypassphrase"), option("AuthKeyPassphrase")))
	s := &server{
		login:    login{host.Hostname(), host.Port(), cmp.Or(address.User, v.Get("user.name")), password, option("identity"), passphrase},
		fromHome: strings.EqualFold(option("userDirIsRoot"), "true"),
	}
	s.root = "sftp://" + url.User(s.user).String() + "@" + address.Host
	return s, address.Path, errors.Join(passwordErr, passphraseErr)
}

type connection struct {
	*sftp.Client
	home string
}

// pool keeps connections for as long as they last. It also keeps the logins that worked, because the names
// that steps hand to each other hold no password.
var pool = struct {
	sync.Mutex
	slots  map[login]*slot
	worked map[string]login
}{slots: map[login]*slot{}, worked: map[string]login{}}

type slot struct {
	sync.Mutex
	open *connection
}

func (s *server) slot() (*slot, login) {
	pool.Lock()
	defer pool.Unlock()
	l := s.login
	if earlier, ok := pool.worked[s.root]; ok && l.password == "" && l.keyFile == "" {
		l = earlier
	}
	if pool.slots[l] == nil {
		pool.slots[l] = new(slot)
	}
	return pool.slots[l], l
}

func (s *server) connect() (*connection, error) {
	slot, l := s.slot()
	slot.Lock()
	defer slot.Unlock()
	if slot.open != nil {
		return slot.open, nil
	}
	config, err := l.config()
	if err != nil {
		return nil, err
	}
	session, err := sshclient.Dial(context.Background(), config)
	if err != nil {
		return nil, err
	}
	client, err := sftp.NewClient(session, sftp.UseConcurrentWrites(true))
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	opened := &connection{Client: client}
	opened.home, _ = client.Getwd()
	go func() {
		_ = client.Wait()
		_ = session.Close()
		slot.drop(opened)
	}()
	slot.open = opened
	pool.Lock()
	defer pool.Unlock()
	pool.worked[s.root] = l
	return opened, nil
}

func (s *slot) drop(c *connection) {
	s.Lock()
	defer s.Unlock()
	if s.open == c {
		s.open = nil
	}
}

func (l login) config() (c sshclient.Config, err error) {
	c = sshclient.Config{Host: l.host, User: l.user, Password: l.password, Passphrase: l.passphrase}
	c.Port, _ = strconv.Atoi(l.port)
	if l.keyFile != "" {
		if c.Key, err = os.ReadFile(l.keyFile); err != nil {
			// Not wrapped, so that a missing key is not taken for a missing remote file.
			return c, fmt.Errorf("the key of vfs.sftp.identity: %s", err.Error())
		}
	}
	home, _ := os.UserHomeDir()
	for _, name := range []string{"id_ed25519", "id_ecdsa", "id_rsa"} {
		if c.Key == nil && c.Password == "" {
			c.Key, _ = os.ReadFile(filepath.Join(home, ".ssh", name))
		}
	}
	return c, nil
}
