// Package sshtest is an SFTP server on loopback, for tests.
package sshtest

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
)

// The one login that the server takes. It also takes the user with the server's ClientKey.
const (
	User     = "ann"
	Password = "s3cret:p@ss"
)

// Server serves this machine's files, starting in Dir.
type Server struct {
	Host      string
	Port      int
	Dir       string
	ClientKey []byte
	Exec      func(command string, stdout, stderr io.Writer) (status uint32) // when set, it stands for a shell

	client  ssh.PublicKey
	mu      sync.Mutex
	hostKey ssh.Signer
	conns   []net.Conn
}

// Start runs a server until the test ends. It gives the test a home folder of its own, so that no real key is read or remembered.
func Start(tb testing.TB) *Server {
	home := tb.TempDir()
	for _, variable := range []string{"KETTLE_HOME", "HOME", "USERPROFILE"} {
		tb.Setenv(variable, home)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	public, private, _ := ed25519.GenerateKey(nil)
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		tb.Fatal(err)
	}
	s := &Server{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, Dir: tb.TempDir(), ClientKey: pem.EncodeToMemory(block)}
	s.client, _ = ssh.NewPublicKey(public)
	s.ChangeHostKey()
	tb.Cleanup(func() {
		_ = listener.Close()
		s.HangUp()
	})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(conn)
		}
	}()
	return s
}

// ChangeHostKey makes the server look like another machine to later connections.
func (s *Server) ChangeHostKey() {
	_, private, _ := ed25519.GenerateKey(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hostKey, _ = ssh.NewSignerFromKey(private)
}

// HangUp ends the open connections.
func (s *Server) HangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.conns {
		_ = conn.Close()
	}
	s.conns = nil
}

func (s *Server) serve(conn net.Conn) {
	admit := func(ok bool) (*ssh.Permissions, error) {
		if !ok {
			return nil, errors.New("wrong login")
		}
		return nil, nil
	}
	config := &ssh.ServerConfig{
		PasswordCallback: func(c ssh.ConnMetadata, password []byte) (*ssh.Permissions, error) {
			return admit(c.User() == User && string(password) == Password)
		},
		PublicKeyCallback: func(c ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			return admit(c.User() == User && bytes.Equal(key.Marshal(), s.client.Marshal()))
		},
	}
	s.mu.Lock()
	config.AddHostKey(s.hostKey)
	s.conns = append(s.conns, conn)
	s.mu.Unlock()
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for asked := range channels {
		if channel, requests, err := asked.Accept(); err == nil {
			go s.session(channel, requests)
		}
	}
}

func (s *Server) session(channel ssh.Channel, requests <-chan *ssh.Request) {
	defer channel.Close()
	for request := range requests {
		if request.Type == "exec" && s.Exec != nil {
			var exec struct{ Command string }
			if request.Reply(ssh.Unmarshal(request.Payload, &exec) == nil, nil) == nil {
				status := s.Exec(exec.Command, channel, channel.Stderr())
				_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{status}))
			}
			return
		}
		isSFTP := request.Type == "subsystem"
		if request.Reply(isSFTP, nil) == nil && isSFTP {
			if server, err := sftp.NewServer(channel, sftp.WithServerWorkingDirectory(s.Dir)); err == nil {
				_ = server.Serve()
			}
			return
		}
	}
}
