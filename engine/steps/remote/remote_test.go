package remote

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"strconv"
	"testing"

	"spoon/engine/entry/entrytest"
	"spoon/engine/sshclient/sshtest"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
)

func settings(t *testing.T, s *sshtest.Server, id string, pairs ...string) step.Settings {
	port := strconv.Itoa(s.Port)
	return steptest.FromXML(t, id, entrytest.Tags(append(pairs,
		"servername", s.Host, "port", port, "serverport", port, "username", sshtest.User, "password", sshtest.Password)...))
}

func TestSSH(t *testing.T) {
	s := sshtest.Start(t)
	s.Exec = func(command string, stdout, stderr io.Writer) uint32 {
		if command == "bad" {
			_, _ = fmt.Fprintln(stderr, "not found")
			return 127
		}
		_, _ = fmt.Fprintf(stdout, "ran\r\n%s\n", command)
		return 0
	}
	steptest.Check(t,
		steptest.Case{Name: "once", Settings: settings(t, s, "SSH", "command", "ls", "stdOutFieldName", "out"), Want: "out\n" + `"ran\nls"`},
		steptest.Case{
			Name: "each row", Settings: settings(t, s, "SSH", "dynamicCommandField", "Y", "commandfieldname", "c", "stdOutFieldName", "out", "stdErrFieldName", "err"),
			In: "c\nls\nbad", Want: `c | out | err:Boolean
				ls | "ran\nls" | false
				bad | not found | true`,
		},
	)
}

func TestSFTPPut(t *testing.T) {
	s, local, remote := sshtest.Start(t), entrytest.New(t), entrytest.New(t)
	remote.Dir = s.Dir
	put := func(pairs ...string) step.Settings {
		return settings(t, s, "SFTPPut", append(pairs, "sourceFileFieldName", "source", "remoteDirectoryFieldName", "folder", "createRemoteFolder", "Y")...)
	}
	contents := "source:Binary | folder | name\nff00 | in | a\n01 | in/more | b\n02 | in | c"
	steptest.Check(t, steptest.Case{Name: "content", Settings: put("inputIsStream", "Y", "remoteFilenameFieldName", "name"), In: contents, Want: contents})
	steptest.Case{Settings: put("inputIsStream", "Y", "remoteFilenameFieldName", "name"), In: "source | folder | name\nx | in | ../a", WantError: "inside the folder"}.Run(t)

	local.Write(map[string]string{"d": "3"})
	named := fmt.Sprintf("source | folder | to\n%q | in | %q", filepath.Join(local.Dir, "d"), filepath.Join(local.Dir, "done"))
	steptest.Case{Settings: put("aftersftpput", "move", "destinationfolderFieldName", "to", "createdestinationfolder", "Y"), In: named, Want: named}.Run(t)
	if want := map[string]string{"in/a": "\xff\x00", "in/more/b": "\x01", "in/c": "\x02", "in/d": "3"}; !maps.Equal(remote.Files(), want) || local.Files()["done/d"] != "3" {
		t.Errorf("the server has %q, and here is %q", remote.Files(), local.Files())
	}
}
