package mailbox

import (
	"slices"
	"strings"
	"testing"

	"spoon/engine/vfs"
)

func TestBodyAndAttachments(t *testing.T) {
	multipart := func(kind string, parts ...string) string {
		return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\n\n--" + kind + "\n" + strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
	}
	const (
		plain = "Content-Type: text/plain; charset=koi8-r\nContent-Transfer-Encoding: quoted-printable\n\n=C4=C1"
		html  = "Content-Type: text/html\n\n<p>"
		logo  = "Content-Type: image/png; name=logo.png\nContent-Disposition: inline\n\nx"
		file  = "Content-Disposition: attachment; filename*=utf-8''%C3%A4.csv\n\nx"
	)
	for name, c := range map[string]struct {
		raw, body string
		files     []string
		damaged   bool
	}{
		"signed":           {multipart("signed", multipart("mixed", multipart("alternative", plain, multipart("related", html, logo)), file)), "да", []string{"ä.csv"}, false},
		"inline file":      {multipart("mixed", html, logo), "<p>", []string{"logo.png"}, false},
		"only a file":      {file, "", []string{"ä.csv"}, false},
		"unknown charset":  {"Content-Type: text/plain; charset=x-none\n\né", "é", nil, false},
		"no last boundary": {strings.TrimSuffix(multipart("mixed", plain), "\n--mixed--\n"), "да", nil, true},
	} {
		m := Message{Raw: []byte(c.raw)}
		var files []string
		filesErr := m.EachAttachment(func(p Part) error {
			files = append(files, p.Name)
			return nil
		})
		if body, _, err := m.Body(); err != nil || body != c.body || !slices.Equal(files, c.files) || (filesErr != nil) != c.damaged {
			t.Errorf("%s: %q, %v; %q, %v", name, body, err, files, filesErr)
		}
	}
}

func TestMboxAsItIsSaved(t *testing.T) {
	const clean = "From a\nSubject: one\n\ntext\n\nFrom b\nSubject: two\n\nend\n"
	file := vfs.Local(t.TempDir()).Join("mbox")
	for content, want := range map[string]string{
		clean: "onetwo", strings.ReplaceAll(clean, "\n", "\r\n"): "onetwo", "\ufeff" + clean: "onetwo", "\n" + clean + "\n\n": "onetwo",
		"": "", "Subject: one\n": "error", strings.ReplaceAll(clean, "\n", "\r"): "error",
	} {
		if err := file.WriteAll([]byte(content)); err != nil {
			t.Fatal(err)
		}
		got := ""
		if err := (mbox{file}).Each("", Query{}, func(m *Message) error {
			got += m.Text("Subject")
			return nil
		}); err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q gives %q", content, got)
		}
	}
}

func TestADateMayNameItsZone(t *testing.T) {
	for zone, hour := range map[string]int{"-0500": 15, "EST": 15, "CEST": 8, "GMT": 10, "XYZ": 10} {
		date := "Tue, 2 Jan 2024 10:00:00 " + zone
		m := Message{Raw: []byte("Date: " + date + "\r\nReceived: by a; " + date + "\r\n\r\n")}
		if m.Sent().UTC().Hour() != hour || !m.arrival().Equal(m.Sent()) {
			t.Errorf("%s was sent at %v, and arrived at %v", date, m.Sent(), m.arrival())
		}
	}
}
