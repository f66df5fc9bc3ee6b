package fileserver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"spoon/engine/host"
	"spoon/engine/netconn"
	"spoon/engine/spec"
	"spoon/engine/sshclient"
	"spoon/engine/vfs"
	"spoon/engine/vfs/sftpfs"
)

// SSHDifferences is where every type that logs in by SSH differs from Kettle.
var SSHDifferences = []string{"A server's key is remembered the first time, and a server whose key has changed is refused. Kettle trusts any."}

// SFTPLogin is the settings that lead to an SSH server.
type SFTPLogin struct {
	Server     string      `path:"servername" label:"SFTP server name / IP" is:"vars,required" tab:"Server"`
	Port       spec.Number `path:"serverport" label:"Port" is:"vars" new:"22"`
	User       string      `path:"username" label:"Username" is:"vars"`
	Password   string      `path:"password" label:"Password" is:"secret,vars"`
	UseKey     bool        `path:"usekeyfilename" label:"Use private keyfile"`
	KeyFile    string      `path:"keyfilename" label:"Private key filename" is:"file,vars,required" when:"UseKey"`
	Passphrase string      `path:"keyfilepass" label:"Key passphrase" is:"secret,vars" when:"UseKey"`

	Compression string `path:"compression" new:"none" inert:"files arrive the same without it"`
	ProxyType   string `path:"proxyType" label:"Proxy type" choices:"HTTP=HTTP|SOCKS5=SOCKS 5" default:"HTTP" is:"loose" group:"Proxy" when:"ProxyHost" after:"ProxyPort"`
	SSHProxy
}

// SSHProxy is the settings of a proxy on the way to an SSH server.
type SSHProxy struct {
	ProxyHost     string      `path:"proxyHost" label:"Proxy host" is:"vars" group:"Proxy"`
	ProxyPort     spec.Number `path:"proxyPort" label:"Proxy port" is:"vars,beside" when:"ProxyHost"`
	ProxyUser     string      `path:"proxyUsername" label:"Proxy username" is:"vars" when:"ProxyHost"`
	ProxyPassword string      `path:"proxyPassword" label:"Proxy password" is:"secret,vars" when:"ProxyHost"`
}

func (p SSHProxy) proxy(scope *host.Scope, socks bool) (proxy netconn.Proxy, err error) {
	if p.ProxyHost == "" {
		return proxy, nil
	}
	proxy.SOCKS, proxy.User = socks, p.ProxyUser
	usualPort := 80
	if socks {
		usualPort = 1080
	}
	if proxy.Address, err = netconn.Address(p.ProxyHost, p.ProxyPort, usualPort); err == nil {
		proxy.Password, err = scope.Reveal(p.ProxyPassword)
	}
	return proxy, err
}

// SSH logs in, within the timeout unless that is 0. The connection ends with ctx.
func (l SFTPLogin) SSH(ctx context.Context, scope *host.Scope, timeout time.Duration) (*ssh.Client, error) {
	port, portErr := netconn.Port(l.Port, 22)
	password, passwordErr := scope.Reveal(l.Password)
	passphrase, passphraseErr := scope.Reveal(l.Passphrase)
	proxy, proxyErr := l.proxy(scope, l.ProxyType == "SOCKS5")
	key, keyErr := l.key(scope)
	if err := errors.Join(portErr, passwordErr, passphraseErr, proxyErr, keyErr); err != nil {
		return nil, err
	}
	client, err := sshclient.Dial(ctx, sshclient.Config{
		Host: strings.TrimSpace(l.Server), Port: port, User: l.User, Password: password, Key: key, Passphrase: passphrase,
		Timeout: timeout, Dial: proxy.DialContext,
	})
	if err != nil {
		return nil, err
	}
	unwatch := context.AfterFunc(ctx, func() { _ = client.Close() })
	go func() {
		_ = client.Wait()
		unwatch()
	}()
	return client, nil
}

func (l SFTPLogin) key(scope *host.Scope) (key []byte, err error) {
	if !l.UseKey {
		return nil, nil
	}
	file, err := vfs.Resolve(scope.Vars, l.KeyFile)
	if err == nil {
		key, err = file.ReadAll()
	}
	if err != nil {
		return nil, fmt.Errorf("the private key: %w", err)
	}
	return key, nil
}

// Connect logs in. The connection ends with ctx.
func (l SFTPLogin) Connect(ctx context.Context, scope *host.Scope) (*Server, error) {
	session, err := l.SSH(ctx, scope, 0)
	if err != nil {
		return nil, err
	}
	client, err := sftp.NewClient(session, sftp.UseConcurrentWrites(true))
	if err != nil {
		_ = session.Close()
		return nil, fmt.Errorf("%s offers no SFTP: %w", l.Server, err)
	}
	return &Server{&overSFTP{client: client, session: session}, scope, "."}, nil
}

// Test logs in and out again.
func (l SFTPLogin) Test(ctx context.Context, scope *host.Scope) error {
	return Tested(l.Connect(ctx, scope))
}

type overSFTP struct {
	client  *sftp.Client
	session *ssh.Client
	folder  string
}

func (s *overSFTP) at(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(".", s.folder, name)
}

func (s *overSFTP) home() error {
	s.folder = ""
	return nil
}

func (s *overSFTP) enter(folder string) error {
	info, err := s.client.Stat(s.at(folder))
	if err != nil {
		return err
	} else if !info.IsDir() {
		return errors.New("it is not a folder")
	}
	s.folder = s.at(folder)
	return nil
}

func (s *overSFTP) files() (names []string, err error) {
	listed, err := s.client.ReadDir(s.at("."))
	for _, info := range listed {
		if info.Mode()&fs.ModeSymlink != 0 {
			if target, err := s.client.Stat(s.at(info.Name())); err != nil || target.IsDir() {
				continue
			}
		}
		if !info.IsDir() {
			names = append(names, info.Name())
		}
	}
	return names, err
}

func (s *overSFTP) get(name string, w io.Writer) error {
	file, err := s.client.Open(s.at(name))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteTo(w)
	return err
}

func (s *overSFTP) put(name string, r io.Reader) error {
	file, err := s.client.OpenFile(s.at(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	if old, err := s.client.Stat(s.at(strings.TrimSuffix(name, vfs.PartialSuffix))); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // many servers do not let their users set modes
	}
	_, err = file.ReadFromWithConcurrency(bufio.NewReader(r), 0)
	return errors.Join(err, file.Close())
}

func (s *overSFTP) makeFolder(name string) error { return s.client.Mkdir(s.at(name)) }
func (s *overSFTP) replace(from, to string) error {
	return sftpfs.Replace(s.client, s.at(from), s.at(to))
}
func (s *overSFTP) remove(name string) error { return s.client.Remove(s.at(name)) }

// Close never fails: the server has already answered for each file.
func (s *overSFTP) Close() error {
	_ = s.session.Close()
	_ = s.client.Close()
	return nil
}
