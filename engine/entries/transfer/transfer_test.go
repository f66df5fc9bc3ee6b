package transfer

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"spoon/engine/entry/entrytest"
	"spoon/engine/fileserver"
	"spoon/engine/netconn/nettest"
)

type tree = map[string]string

func holds(t *testing.T, j *entrytest.Job, want tree) {
	t.Helper()
	if got := j.Files(); !maps.Equal(got, want) {
		t.Errorf("the files are %.200q, not %.200q", got, want)
	}
}

func logs(t *testing.T, j *entrytest.Job, want string) {
	t.Helper()
	if !strings.Contains(j.Logged(), want) {
		t.Errorf("the log lacks %q:\n%s", want, j.Logged())
	}
}

func TestPutGetAndDeleteOnEveryProtocol(t *testing.T) {
	certificate, trusted := nettest.Certificate(t)
	sftp, _ := startSFTP(t)
	for name, c := range map[string]struct {
		server
		put, get, protocol, protection string
	}{
		"SFTP":     {sftp, "SFTPPUT", "SFTP", "SFTP", ""},
		"FTP":      {startFTP(t, nil), "FTP_PUT", "FTP", "FTP", ""},
		"explicit": {startFTP(t, certificate), "FTPS_PUT", "FTPS_GET", "FTPS", "AUTH_TLS_FTP_CONNECTION"},
		"implicit": {startImplicitFTPS(t, certificate), "FTPS_PUT", "FTPS_GET", "FTPS", "IMPLICIT_SSL_FTP_CONNECTION"},
	} {
		t.Run(name, func(t *testing.T) {
			j, big := entrytest.New(t), strings.Repeat("\xff\r\n\n\x00", 100_000)
			with := func(pairs ...string) string {
				return c.with(append(pairs, "connection_type", c.protection, "ftps_connection_type", c.protection, "protocol", c.protocol, "localdirectory", "${DIR}",
					"sftpdirectory", "in", "ftpdirectory", "in", "FTPSdirectory", "in", "remoteDirectory", "in")...)
			}
			j.Write(tree{"März 1.csv": big, "empty.csv": "", "a.txt": "a", "sub/b.csv": "b"})
			c.Write(tree{"in/empty.csv": "old", "in/folder.csv/x": "x"})
			if c.protection != "" {
				j.Expect(false, c.put, with())
				logs(t, j, "certificate")
				j.Vars.Set(nettest.TrustVariable, trusted)
			}
			j.Expect(false, c.put, with("password", "wrong"))
			j.Expect(false, c.put, with("localdirectory", "${DIR}/missing"))
			j.Expect(true, c.put, with("wildcard", `.*\.csv`, "remove", "Y"))
			holds(t, j, tree{"a.txt": "a", "sub/b.csv": "b"})
			holds(t, c.Job, tree{"in/März 1.csv": big, "in/empty.csv": "", "in/folder.csv/x": "x"})

			if r := j.Expect(true, c.get, with()); r.Retrieved != 2 || len(r.Files) != 2 {
				t.Errorf("the result is %+v", r)
			}
			holds(t, j, tree{"März 1.csv": big, "empty.csv": "", "a.txt": "a", "sub/b.csv": "b"})

			j.Expect(true, "FTP_DELETE", with())
			j.Expect(false, "FTP_DELETE", with("wildcard", "M.*", "success_condition", "success_when_at_least", "nr_limit_success", "2"))
			holds(t, c.Job, tree{"in/empty.csv": "", "in/folder.csv/x": "x"})
			j.Expect(true, c.get, with("remove", "Y"))
			holds(t, c.Job, tree{"in/folder.csv/x": "x"})
		})
	}
}

func TestSFTPOptions(t *testing.T) {
	s, ssh := startSFTP(t)
	j, proxy := entrytest.New(t), startHTTPProxy(t)
	j.Write(tree{"key": string(ssh.ClientKey), "out/a": "1", "out/b": "2"})
	j.SetRows([]string{"name"}, []string{filepath.Join(j.Dir, "out", "a")})
	j.Expect(false, "SFTPPUT", s.with("copyprevious", "Y", "sftpdirectory", "x/y"))
	j.Expect(true, "SFTPPUT", s.with("copyprevious", "Y", "sftpdirectory", "x/y", "createRemoteFolder", "Y", "password", "", "usekeyfilename", "Y", "keyfilename", "${DIR}/key",
		"aftersftpput", "move", "destinationfolder", "${DIR}/done", "createdestinationfolder", "Y"))
	s.Write(tree{"x/y/other": ""})

	j.SetRows([]string{"name"}, []string{"a"})
	get := []string{"copyprevious", "Y", "sftpdirectory", "x/y", "targetdirectory", "${DIR}/new", "createtargetfolder", "Y", "proxyHost", nettest.Host, "proxyPort", proxy}
	j.Expect(false, "SFTP", s.with(get...))
	logs(t, j, "407")
	j.Expect(true, "SFTP", s.with(append(get, "proxyUsername", "u", "proxyPassword", "p")...))
	holds(t, j, tree{"key": string(ssh.ClientKey), "done/a": "1", "out/b": "2", "new/a": "1"})
	j.Expect(true, "SFTPPUT", s.with("copypreviousfiles", "Y"))
	holds(t, s.Job, tree{"x/y/a": "1", "x/y/other": "", "a": "1"})

	j.SetRows([]string{"name"}, []string{filepath.Join(j.Dir, "done", "a")}, []string{filepath.Join(j.Dir, "new", "a")})
	j.Expect(false, "SFTPPUT", s.with("copyprevious", "Y"))
	logs(t, j, "would replace")

	ssh.ChangeHostKey()
	j.Expect(false, "SFTP", s.with())
	logs(t, j, "key has changed")
}

func TestNoHalfFileAndNoneOutside(t *testing.T) {
	s, j := startFTP(t, nil), entrytest.New(t)
	s.Write(tree{"broken": "whole", "good": "1", "outside": "2"})
	j.Write(tree{"in/broken": "previous"})
	get := []string{"targetdirectory", "${DIR}/in", "remove", "Y"}
	j.Expect(false, "FTP", s.with(get...))
	if r := j.Run("FTP", s.with(append(get, "success_condition", "success_if_errors_less")...)); !r.OK || r.Errors != 2 {
		t.Errorf("the result is %+v", r)
	}
	holds(t, j, tree{"in/broken": "previous", "in/good": "1"})
	holds(t, s.Job, tree{"broken": "whole", "outside": "2"})
	j.Expect(false, "FTP", s.with("password", "wrong", "success_condition", "success_if_errors_less"))
}

func TestFTPOptions(t *testing.T) {
	s, j := startFTP(t, nil), entrytest.New(t)
	proxy, asked := startSOCKSProxy(t)
	j.Write(tree{"a.txt": "1\n2\r\n3\r"})
	j.Expect(true, "FTP_PUT", s.with("localDirectory", "${DIR}", "binary", "N", "socksproxy_host", nettest.Host, "socksproxy_port", proxy))
	j.Write(tree{"a.txt": "mine"})
	j.Expect(true, "FTP_PUT", s.with("localDirectory", "${DIR}", "only_new", "Y"))
	holds(t, s.Job, tree{"a.txt": "1\r\n2\r\n3\r"})
	if len(asked) != 2 {
		t.Errorf("%d connections went through the proxy", len(asked))
	}

	j.Expect(true, "FTP", s.with("only_new", "Y", "remove", "Y"))
	j.Expect(false, "FTP", s.with("only_new", "Y", "ifFileExists", "ifFileExistsFail"))
	j.Expect(false, "FTP", s.with("movefiles", "Y", "movetodirectory", "old/er"))
	j.Expect(true, "FTP", s.with("binary", "N", "movefiles", "Y", "movetodirectory", "old/er", "createmovefolder", "Y",
		"SpecifyFormat", "Y", "date_time_format", "_yyyy", "AddDateBeforeExtension", "Y"))
	text := "1\n2\n3\r"
	if runtime.GOOS == "windows" {
		text = "1\r\n2\r\n3\r"
	}
	holds(t, j, tree{"a.txt": "mine", "a_" + strconv.Itoa(time.Now().Year()) + ".txt": text})
	holds(t, s.Job, tree{"old/er/a.txt": "1\r\n2\r\n3\r"})
}

func TestAServerThatForbidsRenaming(t *testing.T) {
	s, j := startFTP(t, nil), entrytest.New(t)
	j.Write(tree{"fixed": "1"})
	j.Expect(false, "FTP_PUT", s.with("localDirectory", "${DIR}", "remove", "Y"))
	logs(t, j, fileserver.InPlaceVariable)
	holds(t, s.Job, tree{})
	j.Vars.Set(fileserver.InPlaceVariable, "Y")
	j.Expect(true, "FTP_PUT", s.with("localDirectory", "${DIR}"))
	holds(t, s.Job, tree{"fixed": "1"})
}

func TestPing(t *testing.T) {
	j := entrytest.New(t)
	_, echoPort = nettest.Listen(t)
	t.Setenv("PATH", j.Dir)
	j.Expect(true, "PING", tags("hostname", nettest.Host, "pingtype", "systemPing", "timeout", "5000"))
	j.Expect(false, "PING", tags("hostname", nettest.Host))
	if runtime.GOOS == "windows" {
		return
	}
	if err := os.WriteFile(filepath.Join(j.Dir, "ping"), []byte("#!/bin/sh\ntest \"$*\" = '-c 3 up'"), 0o700); err != nil {
		t.Fatal(err)
	}
	j.Expect(true, "PING", tags("hostname", "up", "nbrpaquets", "3"))
	j.Expect(false, "PING", tags("hostname", "down"))
	j.Expect(false, "PING", tags("hostname", "-f"))
	logs(t, j, "not a host's name")
}
