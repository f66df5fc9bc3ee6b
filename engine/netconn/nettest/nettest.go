// Package nettest has what tests need to start servers on loopback.
package nettest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// Host is where every test server listens.
const Host = "127.0.0.1"

// TrustVariable names the file of certificates that a run trusts.
const TrustVariable = "javax.net.ssl.trustStore"

// Listen opens a free port until the test ends.
func Listen(tb testing.TB) (l net.Listener, port string) {
	l, err := net.Listen("tcp", Host+":0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = l.Close() })
	return l, strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
}

// Serve handles each connection to a listener in a goroutine of its own.
func Serve(l net.Listener, handle func(net.Conn)) {
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
}

// Certificate makes a server's self-signed identity, and a file that makes a client trust it.
func Certificate(tb testing.TB) (server *tls.Config, trustFile string) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{IPAddresses: []net.IP{net.ParseIP(Host)}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		tb.Fatal(err)
	}
	trustFile = filepath.Join(tb.TempDir(), "trusted.pem")
	if err := os.WriteFile(trustFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600); err != nil {
		tb.Fatal(err)
	}
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}, trustFile
}
