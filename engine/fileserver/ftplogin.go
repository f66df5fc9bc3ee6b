package fileserver

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jlaffaye/ftp"

	"spoon/engine/charset"
	"spoon/engine/host"
	"spoon/engine/netconn"
	"spoon/engine/spec"
)

// FTPDifferences is where every FTP and FTPS type differs from Kettle.
var FTPDifferences = []string{"Connections are always passive, so a server that allows only active ones cannot be used."}

// FTPLogin is the settings that lead to an FTP server, but for the port, whose tag differs between the types.
type FTPLogin struct {
	User     string `path:"username" label:"Username" is:"vars"`
	Password string `path:"password" label:"Password" is:"secret,vars"`
	Timeout  int    `path:"timeout" label:"Timeout (ms)" default:"10000" new:"0" help:"The longest that the server may be silent; 0 waits for ever."`
	Active   bool   `path:"active" inert:"connections are always passive, which brings the same files"`

	ProxyHost     string      `path:"proxy_host" label:"Proxy host" is:"vars" group:"Proxy"`
	ProxyPort     spec.Number `path:"proxy_port" label:"Proxy port" is:"vars,beside" when:"ProxyHost"`
	ProxyUser     string      `path:"proxy_username" label:"Proxy username" is:"vars" when:"ProxyHost"`
	ProxyPassword string      `path:"proxy_password" label:"Proxy password" is:"secret,vars,beside" when:"ProxyHost"`
}

// SOCKSProxy is the settings of a SOCKS 5 proxy on the way to an FTP server.
type SOCKSProxy struct {
	SOCKSHost     string      `path:"socksproxy_host" label:"SOCKS host" is:"vars" group:"SOCKS proxy"`
	SOCKSPort     spec.Number `path:"socksproxy_port" label:"SOCKS port" is:"vars,beside" new:"1080" when:"SOCKSHost"`
	SOCKSUser     string      `path:"socksproxy_username" label:"SOCKS user" is:"vars" when:"SOCKSHost"`
	SOCKSPassword string      `path:"socksproxy_password" label:"SOCKS password" is:"secret,vars,beside" when:"SOCKSHost"`
}

// Protection is Kettle's code for how an FTPS connection is secured. Blank is not at all.
type Protection string

// Choices lists Kettle's kinds. Here SSL means TLS too, and files are always encrypted along with the commands.
func (Protection) Choices() []spec.Choice {
	return []spec.Choice{
		{Code: "FTP_CONNECTION", Label: "Not secured"},
		{Code: "AUTH_TLS_FTP_CONNECTION", Label: "Explicit TLS"},
		{Code: "AUTH_SSL_FTP_CONNECTION", Label: "Explicit SSL"},
		{Code: "IMPLICIT_TLS_FTP_CONNECTION", Label: "Implicit TLS"},
		{Code: "IMPLICIT_SSL_FTP_CONNECTION", Label: "Implicit SSL"},
		{Code: "IMPLICIT_TLS_WITH_CRYPTED_DATA_FTP_CONNECTION", Label: "Implicit TLS, encrypted data"},
		{Code: "IMPLICIT_SSL_WITH_CRYPTED_DATA_FTP_CONNECTION", Label: "Implicit SSL, encrypted data"},
	}
}

func (p Protection) explicit() bool { return strings.HasPrefix(string(p), "AUTH_") }
func (p Protection) implicit() bool { return strings.HasPrefix(string(p), "IMPLICIT_") }

// FTP is all that an FTP or FTPS connection is made from.
type FTP struct {
	Server string
	Port   spec.Number
	FTPLogin
	SOCKSProxy
	Protection Protection
	Text       bool   // line ends are converted
	Encoding   string // of names
}

// Connect logs in. The connection ends with ctx.
func (f FTP) Connect(ctx context.Context, scope *host.Scope) (*Server, error) {
	s := &overFTP{text: f.Text, listed: map[string]string{}}
	if err := f.logIn(ctx, scope, s); err != nil {
		if s.conn != nil {
			_ = s.Close()
		}
		return nil, fmt.Errorf("cannot log in to %s as %s: %w", f.Server, f.User, err)
	}
	return &Server{s, scope, "."}, nil
}

func (f FTP) logIn(ctx context.Context, scope *host.Scope, s *overFTP) (err error) {
	if s.encoding, err = charset.Named(cmp.Or(f.Encoding, "ISO-8859-1")); err != nil {
		return err
	}
	user, password, err := f.credentials(scope)
	if err != nil {
		return err
	}
	if f.ProxyHost != "" {
		f.Server, f.Port = f.ProxyHost, f.ProxyPort
	}
	if s.conn, err = f.dial(ctx, scope, ftp.DialWithDisabledUTF8(s.ownEncoding())); err != nil {
		return err
	}
	if err = s.conn.Login(user, password); err != nil {
		return err
	}
	s.start, err = s.conn.CurrentDir()
	return err
}

// credentials tell an FTP proxy where to go, in the form that Kettle uses.
func (f FTP) credentials(scope *host.Scope) (user, password string, err error) {
	user = f.User
	if password, err = scope.Reveal(f.Password); err != nil || f.ProxyHost == "" {
		return user, password, err
	}
	proxyPassword, err := scope.Reveal(f.ProxyPassword)
	if proxyPassword != "" {
		password += " " + proxyPassword
	}
	return strings.TrimSpace(user + "@" + f.Server + " " + f.ProxyUser), password, err
}

func (f FTP) dial(ctx context.Context, scope *host.Scope, options ...ftp.DialOption) (*ftp.ServerConn, error) {
	usualPort := 21
	if f.Protection.implicit() {
		usualPort = 990
	}
	address, addressErr := netconn.Address(f.Server, f.Port, usualPort)
	socks, err := SSHProxy{f.SOCKSHost, f.SOCKSPort, f.SOCKSUser, f.SOCKSPassword}.proxy(scope, true)
	if err := errors.Join(addressErr, err); err != nil {
		return nil, err
	}
	var config *tls.Config
	if f.Protection.explicit() || f.Protection.implicit() {
		if config, err = netconn.TLS(scope, f.Server); err != nil {
			return nil, err
		}
		options = append(options, ftp.DialWithTLS(config))
	}
	if f.Protection.explicit() {
		options = append(options, ftp.DialWithExplicitTLS(config))
	}
	dialer, connections := netconn.Dialer{Proxy: socks, Silence: time.Duration(f.Timeout) * time.Millisecond}, 0
	return ftp.Dial(address, append(options, ftp.DialWithDialFunc(func(_, to string) (net.Conn, error) {
		connections++
		if _, port, _ := net.SplitHostPort(to); f.SOCKSHost != "" {
			to = net.JoinHostPort(strings.TrimSpace(f.Server), port) // the library takes the proxy for the server
		}
		conn, err := dialer.Dial(ctx, to)
		if err != nil || config == nil || f.Protection.explicit() && connections == 1 {
			return conn, err
		}
		if connections == 1 {
			return tls.Client(conn, config), nil
		}
		return secureData{tls.Client(conn, config)}, nil
	}))...)
}

// secureData is the connection that carries one file or listing.
type secureData struct {
	*tls.Conn
}

// Close keeps the socket until what the server has sent is read, such as TLS 1.3's tickets. One that is closed
// with bytes unread is reset, and the server then loses the end of an upload.
func (d secureData) Close() error {
	_ = d.CloseWrite() // the server's next answer tells whether all went well
	patience := time.AfterFunc(5*time.Second, func() { _ = d.NetConn().Close() })
	go func() {
		_, _ = io.CopyN(io.Discard, d.Conn, 1)
		patience.Reset(0)
	}()
	return nil
}
