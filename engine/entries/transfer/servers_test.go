package transfer

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/textproto"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	ftpd "goftp.io/server/v2"
	"goftp.io/server/v2/driver/file"

	"spoon/engine/entry/entrytest"
	"spoon/engine/netconn/nettest"
	"spoon/engine/sshclient/sshtest"
)

var tags = entrytest.Tags

// server is a test's server. Its files are written and read as a job's are.
type server struct {
	*entrytest.Job
	port string
}

// with gives an entry's tags. Those given come first, and so overrule the usual ones.
func (s server) with(pairs ...string) string {
	return tags(pairs...) + tags("servername", nettest.Host, "port", s.port, "serverport", s.port,
		"username", sshtest.User, "password", sshtest.Password, "binary", "Y", "targetdirectory", "${DIR}")
}

func startSFTP(t *testing.T) (server, *sshtest.Server) {
	ssh, files := sshtest.Start(t), entrytest.New(t)
	files.Dir = ssh.Dir
	return server{files, strconv.Itoa(ssh.Port)}, ssh
}

// faultyDisk breaks off files named broken, lists those named outside under a name that leaves the folder,
// and like a Windows server renames onto no file.
type faultyDisk struct {
	ftpd.Driver
}

type renamed struct {
	fs.FileInfo
}

func (r renamed) Name() string { return strings.Replace(r.FileInfo.Name(), "outside", "../outside", 1) }

func (d faultyDisk) ListDir(c *ftpd.Context, path string, each func(os.FileInfo) error) error {
	return d.Driver.ListDir(c, path, func(info os.FileInfo) error { return each(renamed{info}) })
}

func (d faultyDisk) GetFile(c *ftpd.Context, path string, offset int64) (int64, io.ReadCloser, error) {
	if strings.Contains(path, "broken") {
		return 8, io.NopCloser(io.MultiReader(strings.NewReader("half"), iotest.ErrReader(errors.New("disk fault")))), nil
	}
	return d.Driver.GetFile(c, path, offset)
}

func (d faultyDisk) Rename(c *ftpd.Context, from, to string) error {
	if _, err := d.Stat(c, to); err == nil || strings.Contains(to, "fixed") {
		return fs.ErrPermission
	}
	return d.Driver.Rename(c, from, to)
}

func startFTP(t *testing.T, certificate *tls.Config) server {
	files := entrytest.New(t)
	disk, err := file.NewDriver(files.Dir)
	if err != nil {
		t.Fatal(err)
	}
	listener, port := nettest.Listen(t)
	s, err := ftpd.NewServer(&ftpd.Options{
		Driver: faultyDisk{disk}, Auth: &ftpd.SimpleAuth{Name: sshtest.User, Password: sshtest.Password}, Perm: ftpd.NewSimplePerm("ann", "ann"),
		Hostname: nettest.Host, Port: listener.Addr().(*net.TCPAddr).Port, Logger: new(ftpd.DiscardLogger),
		TLS: certificate != nil, TLSConfig: certificate, ExplicitFTPS: true, ForceTLS: certificate != nil,
	})
	if err != nil {
		t.Fatal(err)
	}
	_ = listener.Close() // the library sets up TLS only when it opens the port itself
	go func() { _ = s.ListenAndServe() }()
	for range 500 {
		if conn, err := net.Dial("tcp", listener.Addr().String()); err == nil {
			_ = conn.Close()
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return server{files, port}
}

// startImplicitFTPS puts TLS from the start in front of an explicit server, because the library's own implicit mode encrypts no files.
func startImplicitFTPS(t *testing.T, certificate *tls.Config) server {
	behind := startFTP(t, certificate)
	identity, _ := x509.ParseCertificate(certificate.Certificates[0].Certificate[0])
	trust := &tls.Config{ServerName: nettest.Host, RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(identity)
	listener, port := nettest.Listen(t)
	nettest.Serve(tls.NewListener(listener, certificate), func(client net.Conn) {
		conn, err := net.Dial("tcp", net.JoinHostPort(nettest.Host, behind.port))
		if err != nil {
			return
		}
		commands := textproto.NewConn(conn)
		_, _, _ = commands.ReadResponse(220)
		_ = commands.PrintfLine("AUTH TLS")
		_, _, _ = commands.ReadResponse(234)
		join(client, client, tls.Client(conn, trust), "220 ready\r\n")
	})
	return server{behind.Job, port}
}

func relay(client net.Conn, from io.Reader, address string, agreed string) {
	if target, err := net.Dial("tcp", address); err == nil {
		join(client, from, target, agreed)
	}
}

func join(client net.Conn, from io.Reader, target net.Conn, agreed string) {
	_, _ = io.WriteString(client, agreed)
	go func() {
		_, _ = io.Copy(target, from)
		_ = target.Close()
	}()
	_, _ = io.Copy(client, target)
}

// startHTTPProxy takes the login u:p.
func startHTTPProxy(t *testing.T) (port string) {
	listener, port := nettest.Listen(t)
	nettest.Serve(listener, func(conn net.Conn) {
		r := bufio.NewReader(conn)
		if request, err := http.ReadRequest(r); err == nil && request.Header.Get("Proxy-Authorization") == "Basic dTpw" {
			relay(conn, r, request.Host, "HTTP/1.1 200 OK\r\n\r\n")
		} else {
			_, _ = io.WriteString(conn, "HTTP/1.1 407 Log in\r\n\r\n")
		}
	})
	return port
}

// startSOCKSProxy tells each port that it is asked for.
func startSOCKSProxy(t *testing.T) (port string, asked chan int) {
	listener, port := nettest.Listen(t)
	asked = make(chan int, 100)
	nettest.Serve(listener, func(conn net.Conn) {
		request := make([]byte, 10)
		_, _ = io.ReadFull(conn, request[:3])
		_, _ = conn.Write([]byte{5, 0})
		_, _ = io.ReadFull(conn, request)
		to := int(request[8])<<8 | int(request[9])
		asked <- to
		relay(conn, conn, net.JoinHostPort(nettest.Host, strconv.Itoa(to)), "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
	})
	return port, asked
}
