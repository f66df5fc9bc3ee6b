// Package mailbox reads mail from POP3 and IMAP servers and from mbox files.
package mailbox

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"

	"spoon/engine/host"
	"spoon/engine/netconn"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

// Kettle's codes for the kinds of mailbox.
const (
	POP3 = "POP3"
	IMAP = "IMAP"
	Mbox = "MBOX"
)

// Inbox is the folder that a blank name means.
const Inbox = "INBOX"

// largestMessage is far above what mail servers accept.
const largestMessage = 512 << 20

var errTooLarge = fmt.Errorf("a message is larger than %d MB", largestMessage>>20)

// Box is an open mailbox. Folders are named with slashes.
type Box interface {
	// Subfolders lists all the folders below one.
	Subfolders(folder string) ([]string, error)
	// Each visits the messages that a query picks, oldest first. visit may return fs.SkipAll.
	Each(folder string, q Query, visit func(*Message) error) error
	// Close makes deletions final.
	Close() error
}

// Deleter is a Box whose messages can be deleted while they are visited.
type Deleter interface {
	Delete(*Message) error
}

// Filer is a Box that has folders, and remembers what was read.
type Filer interface {
	MarkRead(*Message) error
	Copy(m *Message, folder string) error
	NeedFolder(folder string, create bool) error
}

// Account is the settings that lead to a mailbox.
type Account struct {
	Protocol  string      `path:"protocol" label:"Protocol" choices:"POP3=POP3|IMAP=IMAP|MBOX=mbox file" default:"POP3" tab:"Server"`
	Server    string      `path:"servername" label:"Source host, or mbox file" is:"vars,required"`
	Port      spec.Number `path:"sslport" label:"Port" is:"vars" when:"!Protocol=MBOX"`
	SSL       bool        `path:"usessl" label:"Use SSL" when:"!Protocol=MBOX"`
	User      string      `path:"username" label:"Username" is:"vars" when:"!Protocol=MBOX"`
	Password  string      `path:"password" label:"Password" is:"secret,vars" when:"!Protocol=MBOX"`
	UseProxy  bool        `path:"useproxy" label:"Use proxy" when:"Protocol=IMAP" help:"Acts for another user of the server."`
	ProxyUser string      `path:"proxyusername" label:"Proxy username" is:"vars" when:"UseProxy"`
}

// Open connects and logs in. The connection ends with ctx.
func (a Account) Open(ctx context.Context, scope *host.Scope) (Box, error) {
	if a.Protocol == Mbox {
		file, err := vfs.Resolve(scope.Vars, a.Server)
		return mbox{file}, err
	}
	box, err := a.logIn(ctx, scope)
	if err != nil {
		return nil, fmt.Errorf("cannot log in to %s as %s: %w", a.Server, a.User, err)
	}
	return box, nil
}

// Test logs in and out again, or opens the mbox file.
func (a Account) Test(ctx context.Context, scope *host.Scope) error {
	box, err := a.Open(ctx, scope)
	if err != nil {
		return err
	}
	if file, ok := box.(mbox); ok {
		_, err = file.file.Stat()
		return err
	}
	return box.Close()
}

func (a Account) logIn(ctx context.Context, scope *host.Scope) (Box, error) {
	password, err := scope.Reveal(a.Password)
	if err != nil {
		return nil, err
	}
	if a.Protocol == POP3 {
		conn, err := a.dial(ctx, scope, netconn.Dialer{Silence: popSilence}, 110, 995)
		if err != nil {
			return nil, err
		}
		return openPOP(conn, a.User, password)
	}
	conn, err := a.dial(ctx, scope, netconn.Dialer{}, 143, 993) // the IMAP client keeps its own deadlines
	if err != nil {
		return nil, err
	}
	return openIMAP(conn, a, password)
}

func (a Account) dial(ctx context.Context, scope *host.Scope, dialer netconn.Dialer, port, sslPort int) (net.Conn, error) {
	if a.SSL {
		port = sslPort
	}
	address, err := netconn.Address(a.Server, a.Port, port)
	if err != nil {
		return nil, err
	}
	if !a.SSL {
		return dialer.Dial(ctx, address)
	}
	config, err := netconn.TLS(scope, a.Server)
	if err != nil {
		return nil, err
	}
	conn, err := dialer.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	secure := tls.Client(conn, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return secure, nil
}

// Folders is a folder and, if asked, those below it.
func Folders(box Box, folder string, subfolders bool) ([]string, error) {
	if folder == "" {
		folder = Inbox
	}
	if !subfolders {
		return []string{folder}, nil
	}
	below, err := box.Subfolders(folder)
	return append([]string{folder}, below...), err
}
