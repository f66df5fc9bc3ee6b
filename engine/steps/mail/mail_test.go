package mail

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"

	"spoon/engine/email/mailtest"
	"spoon/engine/encr"
	"spoon/engine/entry/entrytest"
	"spoon/engine/netconn/nettest"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
)

var tags = entrytest.Tags

func TestMail(t *testing.T) {
	s, dir := mailtest.StartSMTP(t, nil, false), t.TempDir()
	for _, name := range []string{"a.txt", "b.csv"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const header = "to | host | port:Integer | user | pw | name | data:Binary\n"
	row := func(to string) string {
		return strings.Join([]string{to, nettest.Host, s.Port, mailtest.User, mailtest.Password, "x.bin", "ff000a"}, " | ") + "\n"
	}
	passwordField, _ := encr.Encoder{}.Conceal("pw")
	settings := func(pairs ...string) step.Settings {
		return steptest.FromXML(t, "Mail", tags(pairs...)+tags("destination", "to", "replyto", "to", "server", "host", "port", "port",
			"subject", "name", "use_auth", "Y", "auth_user", "user", "auth_password", passwordField))
	}
	both := header + row("ann@example.org") + row("bob@example.org")
	sends := func(name string, want map[string]string, pairs ...string) steptest.Case {
		return steptest.Case{
			Name: name, Settings: settings(pairs...), In: both, Want: both,
			Setup: func(*testing.T, *steptest.Flow) { s.Take() },
			Then: func(t *testing.T, _ *steptest.Outcome) {
				got := s.Take()
				if len(got) != 2 || !got[1].LoggedIn || got[1].To[0] != "bob@example.org" || !maps.Equal(got[1].Attachments(t), want) {
					t.Errorf("got %+v", got)
				}
			},
		}
	}
	steptest.Check(t,
		sends("content", map[string]string{"x.bin": "\xff\x00\n"}, "attachContentFromField", "Y", "attachContentField", "data", "attachContentFileNameField", "name"),
		sends("too small to zip", map[string]string{"b.csv": "b.csv"}, "sourcefilefoldername", dir, "sourcewildcard", `.*\.csv`, "zip_files", "Y", "zip_limit_size", "1"),
		sends("a whole folder", map[string]string{"a.txt": "a.txt", "b.csv": "b.csv"}, "sourcefilefoldername", dir),
		steptest.Case{Name: "refused", Settings: settings(), In: header + row("nobody@example.org"), WantError: "nobody@example.org is refused"},
	)
}

func reads(t *testing.T, account string, columns string, pairs ...string) step.Settings {
	var fields string
	for column := range strings.FieldsSeq(columns) {
		fields += tags("field", tags("name", column, "column", column))
	}
	return steptest.FromXML(t, "MailInput", tags(pairs...)+account+tags("fields", fields, "username", mailtest.User, "password", mailtest.Password))
}

func TestInputFromIMAP(t *testing.T) {
	s := mailtest.StartIMAP(t, nil)
	day := func(n int) time.Time { return time.Date(2020, 1, n, 12, 0, 0, 0, time.UTC) }
	s.Add("INBOX", mailtest.Plain("=?utf-8?Q?J=C3=B6?= <jo@example.org>", "one", "caf\xe9"), day(2), imap.FlagAnswered)
	s.Add("INBOX", mailtest.WithFiles("two", "a.csv", "1"), day(12))
	s.Add("INBOX/Old", mailtest.Plain("bob@example.org", "three", ""), day(22), imap.FlagSeen)
	account := tags("protocol", "IMAP", "servername", nettest.Host, "sslport", s.Port)
	subjects := func(want string, pairs ...string) steptest.Case {
		return steptest.Case{
			Name: strings.Join(pairs, " "), Settings: reads(t, account, "subject", append(pairs, "includesubfolders", "Y")...),
			Want: "subject\n" + strings.ReplaceAll(want, " ", "\n"),
		}
	}
	steptest.Check(t,
		steptest.Case{
			Name: "facts", Settings: reads(t, account, "messagenumber sender body receiveddate flag_read attached_files_count"),
			Want: `messagenumber:Integer | sender | body | receiveddate:Date | flag_read:Boolean | attached_files_count:Integer
				1 | Jö <jo@example.org> | "café\r\n" | 2020-01-02 12:00:00 | false | 0
				2 | ann@example.org | See the files. | 2020-01-12 12:00:00 | false | 1`,
		},
		steptest.Case{
			Name: "folder in a field", Settings: reads(t, account, "folder subject", "usedynamicfolder", "Y", "folderfield", "f"),
			In: "f\nINBOX/Old", Want: "f | folder | subject\nINBOX/Old | Old | three",
		},
		steptest.Case{Name: "missing folder", Settings: reads(t, account, "subject", "imapfolder", "Gone"), WantError: "the folder Gone"},
		subjects("one two", "rowlimit", "2"),
		subjects("one", "valueimaplist", "imaplistanswered"),
		subjects("two", "recipientsearch", "etl", "notTermRecipientSearch", "Y"),
		subjects("two", "useBatch", "Y", "startMsg", "2"),
		subjects("two three", "conditionreceiveddate", "greater", "receiveddate1", "2020-01-07 00:00:00"),
		subjects("one three", "conditionreceiveddate", "between", "receiveddate1", "2020-01-07 00:00:00", "receiveddate2", "2020-01-17 00:00:00", "nottermreceiveddatesearch", "Y"),
	)
	if _, unread := s.Count("INBOX"); unread != 2 {
		t.Error("reading marked messages as read")
	}
}

func TestInputFromPOPAndMbox(t *testing.T) {
	s := mailtest.StartPOP(t, mailtest.Plain("ann@example.org", "one", ""), mailtest.Plain("bob@example.org", "two", ""))
	file := filepath.Join(t.TempDir(), "mbox")
	content := "From a Thu Jan  2 03:04:05 2020\nSubject: one\nStatus: RO\n\ntext\nFrom here\n\n>From there\n\nFrom b Fri Jan  3 03:04:05 2020\nSubject: two\n\nend"
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	steptest.Check(t,
		steptest.Case{
			Name: "POP3", Settings: reads(t, tags("servername", nettest.Host, "sslport", s.Port), "subject sendeddate", "sendersearch", "BOB", "delete", "Y"),
			Want: "subject | sendeddate:Date\ntwo | 2020-01-02 03:04:05",
		},
		steptest.Case{
			Name: "mbox", Settings: reads(t, tags("protocol", "MBOX", "servername", file), "subject body flag_read"),
			Want: `subject | body | flag_read:Boolean
				one | "text\nFrom here\n\nFrom there\n" | true
				two | end | false`,
		},
	)
}
