// Package mail holds the job entries that send, fetch and check mail.
package mail

import (
	"slices"
	"strings"

	"spoon/engine/email"
	"spoon/engine/entry"
	"spoon/engine/files"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[sendMail](spec.About{
		ID: "MAIL", Name: "Mail", Category: "Mail", Icon: "mail/mail", SideEffects: true,
		Help: "Sends a mail, with a report on the job and the result's files. To attach an entry's log, give that entry a log file and choose the file type Log here.",
		Differences: slices.Concat(email.Differences, []string{
			"The report gives the errors of the entry before. Kettle always writes 0.",
		}),
	}, entry.Traits{KeepsErrors: true}) // to report them; Run then clears them
}

type sendMail struct {
	To       string `path:"destination" label:"Destination address" is:"vars,required" tab:"Addresses"`
	Cc       string `path:"destinationCc" label:"Cc" is:"vars"`
	Bcc      string `path:"destinationBCc" label:"Bcc" is:"vars"`
	FromName string `path:"replytoname" label:"Sender name" is:"vars"`
	From     string `path:"replyto" label:"Sender address" is:"vars,required"`
	ReplyTo  string `path:"replyToAddresses" label:"Reply to" is:"vars"`
	Person   string `path:"contact_person" label:"Contact person" is:"vars"`
	Phone    string `path:"contact_phone" label:"Contact phone" is:"vars"`

	Server   string      `path:"server" label:"SMTP server" is:"vars,required" tab:"Server"`
	Port     spec.Number `path:"port" label:"Port" is:"vars"`
	LogIn    bool        `path:"use_auth" label:"Use authentication"`
	User     string      `path:"auth_user" label:"Authentication user" is:"vars" when:"LogIn"`
	Password string      `path:"auth_password" label:"Authentication password" is:"secret,vars" when:"LogIn"`
	email.Security

	Subject string `path:"subject" label:"Subject" is:"vars" tab:"Message"`
	Comment string `path:"comment" label:"Comment" is:"lines,vars"`
	email.Style

	Attach  bool          `path:"include_files" label:"Attach files to message" tab:"Attached files"`
	Kinds   []string      `path:"filetypes/filetype" label:"Select file type" item:"File type" choices:"GENERAL=General|LOG=Log|ERRORLINE=Error line|ERROR=Error|WARNING=Warning" when:"Attach"`
	Zip     bool          `path:"zip_files" label:"Zip files to single archive" when:"Attach"`
	ZipName string        `path:"zip_name" label:"Name of zip archive" is:"vars" when:"Zip"`
	Images  []email.Image `path:"embeddedimages/embeddedimage" label:"Embedded images"`
}

func (s *sendMail) Run(c *entry.Context) (bool, error) {
	m := &email.Message{
		From: s.From, FromName: s.FromName, To: s.To, Cc: s.Cc, Bcc: s.Bcc, ReplyTo: s.ReplyTo,
		Subject: s.Subject, Text: s.text(c), Style: s.Style,
	}
	c.Result.Errors = 0
	m.Images = email.Embed(c.Scope, slices.DeleteFunc(s.Images, func(image email.Image) bool {
		return !strings.Contains(m.Text, "cid:"+image.ContentID)
	}))
	if found := s.resultFiles(c); s.Zip {
		m.Attachments = email.Zipped(s.ZipName, found)
	} else {
		m.Attachments = email.Files(found...)
	}
	sender := email.Sender{Scope: c.Scope}
	defer sender.Close()
	return true, sender.Send(c.Ctx, email.Account{
		Server: s.Server, Port: s.Port, Security: s.Security, LogIn: s.LogIn, User: s.User, Password: s.Password,
	}, m)
}

func (s *sendMail) resultFiles(c *entry.Context) (found []vfs.Entry) {
	for _, listed := range c.Result.Files {
		if !s.Attach || !slices.ContainsFunc(s.Kinds, func(kind string) bool { return result.FileKind(kind) == listed.Kind }) {
			continue
		}
		if file, err := files.LookupFile(c.Scope, listed.Name); err != nil {
			c.Log.Basicf("%s is not attached: %v", listed.Name, err)
		} else {
			found = append(found, file)
		}
	}
	return found
}

func (s *sendMail) text(c *entry.Context) string {
	var notes email.Notes
	if !s.OnlyComment {
		notes.Section("Job", "JobName", c.Vars.Get("Internal.Job.Name"),
			"Directory", c.Vars.Get("Internal.Job.Repository.Directory"), "JobEntry", c.Name)
	}
	if s.IncludeDate {
		notes.Date(c.Scope)
	}
	if s.OnlyComment {
		return notes.After(s.Comment, s.HTML)
	}
	r := c.Result
	notes.Section("Previous results", "Job entry Nr", r.EntryNr, "Errors", r.Errors,
		"Lines read", r.Lines.Read, "Lines written", r.Lines.Written, "Lines input", r.Lines.Input, "Lines output", r.Lines.Output,
		"Lines updated", r.Lines.Updated, "Lines rejected", r.Lines.Rejected, "Script exit status", r.ExitStatus, "Result", r.OK)
	notes.Contact(s.Person, s.Phone)
	if c.Trail != nil {
		notes.Section("Path to this job entry", trail(c)...)
	}
	comment := s.Comment
	if s.HTML { // Kettle keeps the comment's lines when the report follows
		comment = strings.ReplaceAll(comment, "\n", "<br>\n")
	}
	return notes.After(comment, s.HTML)
}

func trail(c *entry.Context) (pairs []any) {
	for _, visit := range c.Trail() {
		outcome := "failed"
		if visit.Running {
			outcome = "running"
		} else if visit.OK {
			outcome = "succeeded"
		}
		pairs = append(pairs, strings.Repeat("  ", visit.Depth)+visit.Job+" : "+visit.Entry, outcome+" (started "+email.Stamp(c.Values, visit.Started)+")")
	}
	return pairs
}
