package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"spoon/cmd/cartetest"
	"spoon/delegates"
	"spoon/engine/entry/entrytest"
	"spoon/engine/execution"
	"spoon/graph"
)

var must, tags = cartetest.Must, entrytest.Tags

func TestProgram(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	program := cartetest.Build(t, "carte")
	command := func(home, input string, args ...string) (string, error) {
		c := exec.Command(program, args...)
		c.Stdin, c.Env = strings.NewReader(input), append(os.Environ(), "KETTLE_HOME="+home)
		output, err := c.CombinedOutput()
		return string(output), err
	}

	t.Run("the first start makes a password and shows it once", func(t *testing.T) {
		home := t.TempDir()
		first := cartetest.Launch(t, program, home, "127.0.0.1", "0")
		stored, err := os.ReadFile(filepath.Join(home, ".kettle", "kettle.pwd"))
		if must(t, err); first.User != "admin" || strings.Contains(string(stored), first.Password) {
			t.Fatalf("stored %s and printed %s", stored, first.Printed())
		}
		if output, err := command(home, "", first.Host, string(first.Port), "-s", "-u", "admin", "-p", "cluster"); err == nil {
			t.Errorf("a wrong password ended it: %s", output)
		}
		_, err = command(home, first.Password+"\n", first.Host, string(first.Port), "-s", "-u", "admin")
		must(t, err)
		must(t, first.Wait())

		_, err = command(home, "cluster\n", "-add-user", "cluster")
		must(t, err)
		second := cartetest.Launch(t, program, home, "127.0.0.1", "0")
		added, _ := second.Ask("status?xml=Y", "")
		second.User, second.Password = first.User, first.Password
		if kept, _ := second.Ask("status?xml=Y", ""); added != 200 || kept != 200 || strings.Contains(second.Printed(), "password") {
			t.Errorf("the logins gave %d and %d\n%s", added, kept, second.Printed())
		}
	})

	t.Run("SIGTERM lets a run over TLS end", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows has no SIGTERM")
		}
		dir := t.TempDir()
		config, store, gate := filepath.Join(dir, "config.xml"), filepath.Join(dir, "store.pem"), filepath.Join(dir, "gate")
		must(t, os.WriteFile(store, selfSigned(t), 0o600))
		must(t, os.WriteFile(config, []byte(tags("slave_config", tags("slaveserver", tags(
			"hostname", "127.0.0.1", "port", "0", "username", "cluster", "password", "Encrypted 2be98afc86aa7f2e4cb1aa265cd86aac8",
			"sslConfig", tags("keyStore", store))))), 0o600))
		carte := cartetest.Launch(t, program, dir, config)
		doc, err := graph.Parse([]byte(cartetest.Job("slow", "Start - wait > say", cartetest.AwaitFile("wait", gate), cartetest.Say("say", "through"))), "")
		must(t, err)
		start := func(trusted string) delegates.Handle {
			h, err := delegates.ExecuteJob(context.Background(), doc, delegates.JobExecutionConfiguration{Configuration: execution.Configuration{
				Target: delegates.Remote{Server: carte.SlaveServer}, Variables: map[string]string{"javax.net.ssl.trustStore": trusted},
			}})
			must(t, err)
			return h
		}
		if _, err := start("").Wait(); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("a certificate that nobody trusts gave %v", err)
		}
		running := start(store)
		cartetest.Until(t, "the run", func() bool { return len(running.EntryResults()) == 2 })
		must(t, carte.Process.Signal(syscall.SIGTERM))
		cartetest.Until(t, "the drain", func() bool { return strings.Contains(carte.Printed(), "waiting for 1 to end") })
		if _, err := start(store).Wait(); err == nil || !strings.Contains(err.Error(), "shutting down") {
			t.Errorf("a run during the drain gave %v", err)
		}
		must(t, os.WriteFile(gate, nil, 0o600))
		if outcome, err := running.Wait(); err != nil || !outcome.OK {
			t.Errorf("the run gave %+v, %v", outcome, err)
		}
		must(t, carte.Wait())
	})

	t.Run("a second signal stops the runs", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows has no SIGTERM")
		}
		dir := t.TempDir()
		name := filepath.Join(dir, "slow.kjb")
		must(t, os.WriteFile(name, []byte(cartetest.Job("slow", "Start - wait", cartetest.AwaitFile("wait", name+".never"))), 0o600))
		carte := cartetest.Launch(t, program, dir, "127.0.0.1", "0")
		carte.Ask("executeJob?job="+url.QueryEscape(name), "")
		must(t, carte.Process.Signal(syscall.SIGTERM))
		cartetest.Until(t, "the drain", func() bool { return strings.Contains(carte.Printed(), "waiting for 1 to end") })
		must(t, carte.Process.Signal(syscall.SIGTERM))
		must(t, carte.Wait())
	})
}

func selfSigned(t *testing.T) []byte {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
}
