package mail

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"

	"spoon/engine/email/mailtest"
	"spoon/engine/entry/entrytest"
	"spoon/engine/netconn/nettest"
)

func getting(protocol, port string, pairs ...string) string {
	return tags(pairs...) + tags("protocol", protocol, "servername", nettest.Host, "sslport", port, "username", mailtest.User,
		"password", mailtest.Password, "outputdirectory", "${DIR}/in", "createlocalfolder", "Y", "filenamepattern", "m#IdFile#.eml")
}

func TestGetFromPOP(t *testing.T) {
	dotted := mailtest.Plain("bob@example.org", "report", ".\r\n..two")
	attached := mailtest.WithFiles("Report too", "../../a.csv", "caf\xe9", `c:\a.csv`, "2", "=?iso-8859-1?Q?M=E4rz.csv?=", "3", "b.exe", "4")
	other := mailtest.Plain("bob@example.org", "other", "")
	s, j := mailtest.StartPOP(t, dotted, other, attached), entrytest.New(t)
	j.Expect(false, "GET_POP", getting("POP3", s.Port, "password", "wrong"))
	j.Expect(false, "GET_POP", getting("POP3", s.Port, "delete", "Y", "filenamepattern", "missing/folder"))
	r := j.Expect(true, "GET_POP", getting("POP3", s.Port, "delete", "Y", "subjectsearch", "REPORT", "attachmentwildcard", `.*\.csv`))
	want := map[string]string{"in/m1.eml": dotted, "in/m2.eml": attached, "in/a.csv": "caf\xe9", "in/a1.csv": "2", "in/März.csv": "3"}
	if !maps.Equal(j.Files(), want) || !slices.Equal(s.Messages(), []string{other}) || r.Retrieved != 3 || r.Lines.Written != 2 || r.Lines.Deleted != 2 {
		t.Errorf("saved %q, left %q, counted %+v", j.Files(), s.Messages(), r)
	}
	j.Expect(true, "GET_POP", getting("POP3", s.Port, "actiontype", "delete", "conditionreceiveddate", "smaller", "receiveddate1", "2019-01-01 00:00:00"))
	if len(s.Messages()) != 1 {
		t.Error("a newer message was deleted")
	}
}

func TestGetFromIMAP(t *testing.T) {
	certificate, trusted := nettest.Certificate(t)
	s, j := mailtest.StartIMAP(t, certificate), entrytest.New(t)
	s.Add("INBOX", mailtest.Plain("ann@example.org", "read", ""), time.Now(), imap.FlagSeen)
	s.Add("INBOX", mailtest.Plain("ann@example.org", "first", ""), time.Now())
	s.Add("INBOX/Orders", mailtest.Plain("ann@example.org", "second", ""), time.Now())
	get := func(ok bool, pairs ...string) {
		t.Helper()
		j.Expect(ok, "GET_POP", getting("IMAP", s.Port, append(pairs, "usessl", "Y", "valueimaplist", "imaplistunread", "includesubfolders", "Y")...))
	}
	if get(false); !strings.Contains(j.Logged(), "certificate") {
		t.Error(j.Logged())
	}
	j.Vars.Set(nettest.TrustVariable, trusted)
	get(false, "aftergetimap", "move", "movetoimapfolder", "INBOX/Done")
	get(true, "aftergetimap", "move", "movetoimapfolder", "INBOX/Done", "createmovetofolder", "Y")
	saved := j.Files()
	left, _ := s.Count("INBOX")
	if moved, unread := s.Count("INBOX/Done"); left != 1 || moved != 2 || unread != 0 || len(saved) != 2 || !strings.Contains(saved["in/m11.eml"], "second") {
		t.Errorf("%d left, %d moved, %d unread, saved %q", left, moved, unread, saved)
	}
	get(true, "actiontype", "delete", "imapfolder", "INBOX/Done", "valueimaplist", "imaplistall", "imapfirstmails", "1")
	if left, _ := s.Count("INBOX/Done"); left != 1 {
		t.Errorf("%d are left", left)
	}
}

func TestANameWithTheTimeReplacesNoEarlierMessage(t *testing.T) {
	j := entrytest.New(t)
	want := map[string]string{}
	for _, name := range []string{"in/at.eml", "in/at1.eml"} {
		want[name] = mailtest.Plain("bob@example.org", name, "")
		j.Expect(true, "GET_POP", getting("POP3", mailtest.StartPOP(t, want[name]).Port, "delete", "Y", "filenamepattern", "{SYS|'at'|}.eml"))
	}
	if !maps.Equal(j.Files(), want) {
		t.Errorf("saved %q", j.Files())
	}
}
