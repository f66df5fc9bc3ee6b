package server

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/beevik/etree"

	"spoon/engine/carte/login"
	"spoon/engine/carte/message"
	"spoon/engine/encr"
	"spoon/engine/execution"
	"spoon/engine/keystore"
	"spoon/engine/logs"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph/lossless"
)

// Config is how a server is set up.
type Config struct {
	Name       string
	Address    string
	Logins     login.Logins
	TLS        *tls.Config             // nil for plain HTTP
	Repository message.RepositoryLogin // for runTrans and runJob
	Log        logs.Sink               // gets the server's lines and those of every run; may be nil
	Limits
}

// Limits bound what a server takes on and keeps.
type Limits struct {
	Running, Queued int // runs
	Kept            int // runs that have ended, or were never started
	KeptBytes       int64
	KeptFor         time.Duration
	LogLines        int           // of one run
	LogAge          time.Duration // 0 for any
	Upload          int64         // bytes of a request, and of a package once it is unpacked
	Drain           time.Duration // before the runs are stopped at shutdown; 0 to wait for them all
}

// DefaultLimits apply where a configuration says nothing.
func DefaultLimits() Limits {
	return Limits{
		Running: max(16, 4*runtime.NumCPU()), Queued: 1000, Kept: 1000, KeptBytes: 256 << 20, KeptFor: 24 * time.Hour,
		LogLines: execution.DefaultLogLines, Upload: 64 << 20,
	}
}

// configFile reads the settings of a slave_config, and remembers what is wrong with them.
type configFile struct {
	root   *etree.Element
	space  *vars.Space
	faults []error
}

func (f *configFile) text(path string) string {
	return f.space.Expand(strings.TrimSpace(spec.TextAt(f.root, path)))
}

func (f *configFile) password(path string) string {
	for _, name := range vars.Names(f.text(path)) { // else the variable's name would be the password
		f.note(path, fmt.Errorf("the variable ${%s} is not set", name))
	}
	password, err := encr.For(f.space).Reveal(f.text(path))
	if err == nil {
		password, err = login.Deobfuscate(password)
	}
	f.note(path, err)
	return password
}

// number is 0 for a setting that is missing.
func (f *configFile) number(path string) int {
	n, err := strconv.ParseUint(cmp.Or(f.text(path), "0"), 10, 24)
	if err != nil {
		f.note(path, fmt.Errorf("%q is not a whole number from 0 to 16777215", f.text(path)))
	}
	return int(n)
}

func (f *configFile) minutes(path string) time.Duration {
	return time.Duration(f.number(path)) * time.Minute
}

func (f *configFile) note(path string, err error) {
	if err != nil {
		f.faults = append(f.faults, fmt.Errorf("<%s>: %w", path, err))
	}
}

// ReadConfig reads Kettle's slave_config. It also lists the tags that have no meaning here.
func ReadConfig(data []byte, space *vars.Space) (c Config, unused []string, err error) {
	parsed, err := lossless.Parse(data)
	if err != nil {
		return c, nil, err
	}
	f := &configFile{root: parsed.Root(), space: space}
	if spec.ElementAt(f.root, "slaveserver") == nil {
		return c, nil, errors.New("it is no <slave_config> with a <slaveserver> in it")
	}
	c = Config{Name: f.text("slaveserver/name"), Address: f.address(), TLS: f.tls(), Limits: f.limits()}
	if user := f.text("slaveserver/username"); user != "" {
		f.note("slaveserver/password", c.Logins.Add(user, f.password("slaveserver/password")))
	}
	c.Repository = message.RepositoryLogin{
		Name: f.text("repository/name"), User: f.text("repository/username"), Password: message.Password(f.password("repository/password")),
	}
	for _, tag := range []string{"masters", "sequences", "autosequence", "jetty_options"} {
		if el := spec.ElementAt(f.root, tag); el != nil && len(el.ChildElements()) > 0 {
			unused = append(unused, tag)
		}
	}
	return c, unused, errors.Join(f.faults...)
}

func (f *configFile) limits() Limits {
	d := DefaultLimits()
	return Limits{
		Running: cmp.Or(f.number("max_running"), d.Running), Queued: cmp.Or(f.number("max_queued"), d.Queued),
		Kept: cmp.Or(f.number("max_kept"), d.Kept), KeptBytes: cmp.Or(int64(f.number("max_kept_mb"))<<20, d.KeptBytes),
		KeptFor:  cmp.Or(f.minutes("object_timeout_minutes"), d.KeptFor),
		LogLines: cmp.Or(f.number("max_log_lines"), d.LogLines), LogAge: f.minutes("max_log_timeout_minutes"),
		Upload: cmp.Or(int64(f.number("max_upload_mb"))<<20, d.Upload), Drain: f.minutes("drain_timeout_minutes"),
	}
}

func (f *configFile) address() string {
	host, port := f.text("slaveserver/hostname"), f.text("slaveserver/port")
	if name := f.text("slaveserver/network_interface"); name != "" {
		var err error
		host, err = addressOf(name)
		f.note("slaveserver/network_interface", err)
	}
	if port == "" {
		f.note("slaveserver/port", errors.New("it is missing"))
	}
	return net.JoinHostPort(cmp.Or(host, "localhost"), port)
}

func addressOf(networkInterface string) (string, error) {
	found, err := net.InterfaceByName(networkInterface)
	if err != nil {
		return "", err
	}
	addresses, err := found.Addrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil {
			return network.IP.String(), nil
		}
	}
	return "", cmp.Or(err, errors.New("it has no IPv4 address"))
}

func (f *configFile) tls() *tls.Config {
	const path = "slaveserver/sslConfig/"
	if spec.ElementAt(f.root, "slaveserver/sslConfig") == nil && !strings.EqualFold(f.text("slaveserver/sslMode"), "Y") {
		return nil
	}
	if f.text(path+"keyStore") == "" {
		f.note(path+"keyStore", errors.New("it is missing"))
		return nil
	}
	name, err := vfs.LocalPath(f.space, f.text(path+"keyStore"))
	var data []byte
	if err == nil {
		data, err = os.ReadFile(name)
	}
	if f.note(path+"keyStore", err); err != nil {
		return nil
	}
	password := f.password(path + "keyStorePassword")
	pair, err := keystore.KeyPair(data, password, cmp.Or(f.password(path+"keyPassword"), password))
	f.note(path+"keyStore", err)
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
}
