package sshclient

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"spoon/engine/vars"
)

// KnownHostsFile is where the keys of new hosts are remembered. OpenSSH's own file is consulted too, and never changed.
func KnownHostsFile() string { return filepath.Join(vars.Home(), "known_hosts") }

var remembering sync.Mutex

// knownKeys is what the files say of a key: nothing when it is the host's, and else the keys that the host has there.
func knownKeys(address string, key ssh.PublicKey) (others []knownhosts.KnownKey, matches bool, err error) {
	home, _ := os.UserHomeDir()
	for _, file := range []string{KnownHostsFile(), filepath.Join(home, ".ssh", "known_hosts")} {
		check, err := knownhosts.New(file)
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, false, err
		}
		err = check(address, &net.TCPAddr{}, key)
		if mismatch, ok := errors.AsType[*knownhosts.KeyError](err); ok {
			others = append(others, mismatch.Want...)
		} else {
			return nil, err == nil, err
		}
	}
	return others, false, nil
}

// knownAlgorithms puts first the kinds of key that are known for the host, which may have others too.
func knownAlgorithms(address string) ([]string, error) {
	noKey, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	known, _, err := knownKeys(address, noKey)
	var algorithms []string
	for _, k := range known {
		if k.Key.Type() == ssh.KeyAlgoRSA {
			algorithms = append(algorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		algorithms = append(algorithms, k.Key.Type())
	}
	return slices.Concat(algorithms, []string{
		ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521,
		ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256, ssh.KeyAlgoRSA,
	}), err
}

func checkHostKey(address string, _ net.Addr, key ssh.PublicKey) error {
	remembering.Lock()
	defer remembering.Unlock()
	others, matches, err := knownKeys(address, key)
	switch {
	case err != nil || matches:
		return err
	case len(others) > 0:
		return fmt.Errorf("the host's key has changed, to %s, so it may be another machine; if the change is right, delete line %d of %s",
			ssh.FingerprintSHA256(key), others[0].Line, others[0].Filename)
	}
	if err := remember(address, key); err != nil {
		return fmt.Errorf("the host's key cannot be remembered: %w", err)
	}
	return nil
}

func remember(address string, key ssh.PublicKey) error {
	if err := os.MkdirAll(filepath.Dir(KnownHostsFile()), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(KnownHostsFile(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, knownhosts.Line([]string{address}, key))
	return errors.Join(err, file.Close())
}
