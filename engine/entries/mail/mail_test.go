package mail

import (
	"archive/zip"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spoon/engine/email/mailtest"
	"spoon/engine/encr"
	"spoon/engine/entry/entrytest"
	"spoon/engine/netconn/nettest"
	"spoon/engine/result"
)

var tags = entrytest.Tags

// sending gives the tags of a mail. Those given come first, and so overrule the usual ones.
func sending(s *mailtest.SMTP, pairs ...string) string {
	return tags(pairs...) + tags("server", nettest.Host, "port", s.Port, "replyto", "etl@example.org", "destination", "ann@example.org")
}

func theMail(t *testing.T, s *mailtest.SMTP) mailtest.Delivery {
	t.Helper()
	taken := s.Take()
	if len(taken) != 1 {
		t.Fatalf("%d mails came", len(taken))
	}
	return taken[0]
}

func TestMailReportsAFailureAndSucceeds(t *testing.T) {
	s, j := mailtest.StartSMTP(t, nil, false), entrytest.New(t)
	j.Result = result.Result{Errors: 3, Lines: result.Lines{Read: 7}}
	r := j.Expect(true, "MAIL", sending(s, "destination", "ann@example.org bob@example.org;cy@example.org", "destinationCc", "Di Doe &lt;di@example.org>",
		"destinationBCc", "hidden@example.org", "replytoname", "Büro, Nacht", "subject", "Größe", "comment", "Sorry: €\n.\nend", "contact_person", "Eve"))
	m := theMail(t, s)
	body, _, _ := m.Body()
	for _, want := range []string{"Sorry: €\r\n.\r\nend", "Errors : 3", "Lines read : 7", "Result : false", "Person to contact : Eve"} {
		if !strings.Contains(body, want) {
			t.Errorf("the body lacks %q:\n%s", want, body)
		}
	}
	if r.Errors != 0 || len(m.To) != 5 || strings.Contains(string(m.Raw), "hidden@") || m.Text("Subject") != "Größe" ||
		m.Addresses("From", "Cc") != `"Büro, Nacht" <etl@example.org>;Di Doe <di@example.org>` {
		t.Errorf("%d errors, to %v:\n%s", r.Errors, m.To, m.Raw)
	}
}

func TestTextInAHeaderStaysText(t *testing.T) {
	s, j := mailtest.StartSMTP(t, nil, false), entrytest.New(t)
	j.Vars.Set("TEXT", "hi\r\nBcc: other@example.org\r\n\r\nbody")
	j.Expect(true, "MAIL", sending(s, "subject", "${TEXT}", "replytoname", "${TEXT}", "only_comment", "Y", "comment", "text"))
	m := theMail(t, s)
	if body, _, _ := m.Body(); len(m.To) != 1 || m.Header().Has("Bcc") || strings.TrimSpace(body) != "text" || m.Text("Subject") != "hi Bcc: other@example.org body" {
		t.Errorf("to %v:\n%s", m.To, m.Raw)
	}
	j.Expect(false, "MAIL", sending(s, "destination", "ann@example.org ${TEXT}"))
	j.Expect(false, "MAIL", sending(s, "destinationCc", "nobody@example.org"))
	if len(s.Take()) > 0 || !strings.Contains(j.Logged(), "nobody@example.org is refused") {
		t.Error(j.Logged())
	}
}

func TestMailAttachments(t *testing.T) {
	s, j := mailtest.StartSMTP(t, nil, false), entrytest.New(t)
	j.Write(map[string]string{"a/run.log": "one\n", "b/run.log": "two", "März.csv": "\xff\x00\r", "logo.png": "png"})
	for name, kind := range map[string]result.FileKind{"a/run.log": result.LogFile, "b/run.log": result.LogFile, "gone": result.GeneralFile, "März.csv": result.GeneralFile} {
		j.Result = j.Result.WithFiles(result.File{Kind: kind, Name: filepath.Join(j.Dir, name)})
	}
	image := func(id string) string {
		return tags("embeddedimage", tags("image_name", "${DIR}/logo.png", "content_id", id))
	}
	j.Expect(true, "MAIL", sending(s, "include_files", "Y", "filetypes", tags("filetype", "GENERAL"), "use_HTML", "Y",
		"comment", `&lt;img src="cid:logo">`, "contact_person", "&lt;b>", "embeddedimages", image("logo")+image("unused")))
	m := theMail(t, s)
	body, contentType, _ := m.Body()
	if got := m.Attachments(t); !maps.Equal(got, map[string]string{"März.csv": "\xff\x00\r"}) || !strings.HasPrefix(contentType, "text/html") ||
		!strings.Contains(body, `<img src="cid:logo">`) || !strings.Contains(body, "&lt;b&gt;") ||
		!strings.Contains(string(m.Raw), "<logo>") || strings.Contains(string(m.Raw), "<unused>") {
		t.Errorf("%q\n%s", got, m.Raw)
	}

	j.Expect(true, "MAIL", sending(s, "include_files", "Y", "filetypes", tags("filetype", "LOG"), "zip_files", "Y", "zip_name", "logs.zip"))
	packed := theMail(t, s).Attachments(t)["logs.zip"]
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err != nil || len(archive.File) != 2 || archive.File[1].Name != "run1.log" {
		t.Errorf("the archive is %+v, %v", archive, err)
	}
}

func TestMailVerifiesTLS(t *testing.T) {
	certificate, trusted := nettest.Certificate(t)
	password, _ := encr.Encoder{}.Conceal(mailtest.Password)
	for _, kind := range []string{"SSL", "TLS"} {
		s, j := mailtest.StartSMTP(t, certificate, kind == "SSL"), entrytest.New(t)
		secure := []string{"use_secure_auth", "Y", "secureconnectiontype", kind, "use_auth", "Y", "auth_user", mailtest.User, "auth_password", password}
		if j.Expect(false, "MAIL", sending(s, secure...)); !strings.Contains(j.Logged(), "certificate") {
			t.Errorf("%s: %s", kind, j.Logged())
		}
		j.Vars.Set(nettest.TrustVariable, trusted)
		j.Expect(false, "MAIL", sending(s, slices.Concat([]string{"auth_password", "wrong"}, secure)...))
		j.Expect(true, "MAIL", sending(s, secure...))
		if m := theMail(t, s); !m.Secure || !m.LoggedIn || strings.Contains(j.Logged(), mailtest.Password) {
			t.Errorf("%s: %+v", kind, m)
		}
	}
	entrytest.New(t).Expect(false, "MAIL", sending(mailtest.StartSMTP(t, nil, false), "use_secure_auth", "Y", "secureconnectiontype", "TLS"))
}

func TestMailValidator(t *testing.T) {
	s, j := mailtest.StartSMTP(t, nil, false), entrytest.New(t)
	asking := tags("smtpCheck", "Y", "emailSender", "etl@example.org", "defaultSMTP", nettest.Host+":"+s.Port)
	j.Expect(true, "MAIL_VALIDATOR", tags("emailAddress", "ann@example.org nobody@example.org"))
	j.Expect(false, "MAIL_VALIDATOR", tags("emailAddress", "ann@example.org bob"))
	j.Expect(true, "MAIL_VALIDATOR", tags("emailAddress", "ann@example.org")+asking)
	j.Expect(false, "MAIL_VALIDATOR", tags("emailAddress", "nobody@example.org")+asking)
}
