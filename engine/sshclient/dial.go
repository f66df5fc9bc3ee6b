// Package sshclient logs in to SSH servers, for sftp: names and the SFTP and SSH job entries.
package sshclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	"golang.org/x/crypto/ssh"
)

// Config says where and how to log in. With both a key and a password, the key is tried first.
type Config struct {
	Host       string
	Port       int // 0 means 22
	User       string
	Password   string
	Key        []byte // a private key file's content
	Passphrase string // of the Key
	Timeout    time.Duration

	// Dial, where set, makes the connection, such as through a proxy.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

const defaultTimeout = 30 * time.Second

// Dial connects and logs in. A host's key is remembered the first time, and a host whose key has changed is refused.
// ctx bounds only the logging in.
func Dial(ctx context.Context, c Config) (*ssh.Client, error) {
	address := net.JoinHostPort(c.Host, strconv.Itoa(cmp.Or(c.Port, 22)))
	client, err := c.dial(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("cannot log in to %s as %s: %w", address, c.User, err)
	}
	return client, nil
}

func (c Config) dial(ctx context.Context, address string) (*ssh.Client, error) {
	methods, err := c.methods()
	if err != nil {
		return nil, err
	}
	algorithms, err := knownAlgorithms(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, defaultTimeout))
	defer cancel()
	if c.Dial == nil {
		c.Dial = new(net.Dialer).DialContext
	}
	conn, err := c.Dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	stillOpen := context.AfterFunc(ctx, func() { _ = conn.Close() })
	session, channels, requests, err := ssh.NewClientConn(conn, address, &ssh.ClientConfig{
		User: c.User, Auth: methods, HostKeyCallback: checkHostKey, HostKeyAlgorithms: algorithms,
	})
	if !stillOpen() {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	return ssh.NewClient(session, channels, requests), nil
}

func (c Config) methods() (methods []ssh.AuthMethod, err error) {
	if len(c.Key) > 0 {
		signer, err := ssh.ParsePrivateKey(c.Key)
		if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked && c.Passphrase != "" {
			signer, err = ssh.ParsePrivateKeyWithPassphrase(c.Key, []byte(c.Passphrase))
		}
		if err != nil {
			return nil, fmt.Errorf("the private key cannot be read: %w", err)
		}
		methods = append(methods, ssh.PublicKeys(signer))
	}
	if c.Password != "" || len(methods) == 0 {
		// Many servers ask for the password only as a keyboard prompt.
		answer := func(_, _ string, questions []string, _ []bool) ([]string, error) {
			return slices.Repeat([]string{c.Password}, len(questions)), nil
		}
		methods = append(methods, ssh.Password(c.Password), ssh.KeyboardInteractive(answer))
	}
	return methods, nil
}
