// Package mail holds the steps that send and read mail.
package mail

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/beevik/etree"

	"spoon/engine/email"
	"spoon/engine/encr"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[Mail](spec.About{
		ID: "Mail", Name: "Mail", Category: "Utility", Icon: "mail/mail", SideEffects: true,
		Help: "Sends a mail for each row, taking its addresses, server and text from fields.",
		Differences: slices.Concat(email.Differences, []string{
			"A Binary field is attached byte for byte. Kettle damages it.",
		}),
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Mail sends a mail for each row.
type Mail struct {
	step.SameLayout

	To       string `path:"destination" label:"Destination address field" is:"field,required" tab:"Addresses"`
	Cc       string `path:"destinationCc" label:"Cc field" is:"field"`
	Bcc      string `path:"destinationBCc" label:"Bcc field" is:"field"`
	FromName string `path:"replytoname" label:"Sender name field" is:"field"`
	From     string `path:"replyto" label:"Sender address field" is:"field,required"`
	ReplyTo  string `path:"replyToAddresses" label:"Reply to field" is:"field"`
	Person   string `path:"contact_person" label:"Contact field" is:"field"`
	Phone    string `path:"contact_phone" label:"Contact phone field" is:"field"`

	Server   string `path:"server" label:"SMTP server field" is:"field,required" tab:"Server"`
	Port     string `path:"port" label:"Port field" is:"field"`
	LogIn    bool   `path:"use_auth" label:"Use authentication"`
	User     string `path:"auth_user" label:"Authentication user field" is:"field,required" when:"LogIn"`
	Password string `path:"auth_password" label:"Authentication password field" is:"field,vars,required" when:"LogIn"`
	email.Security

	Subject string `path:"subject" label:"Subject field" is:"field" tab:"Message"`
	Comment string `path:"comment" label:"Comment field" is:"field"`
	email.Style

	AttachContent    bool        `path:"attachContentFromField" label:"Attach content file" tab:"Attached files"`
	ContentField     string      `path:"attachContentField" label:"Content fieldname" is:"field,required" when:"AttachContent"`
	ContentNameField string      `path:"attachContentFileNameField" label:"Filename fieldname" is:"field,required" when:"AttachContent"`
	SourceInField    bool        `path:"isFilenameDynamic" label:"Dynamic filenames" when:"!AttachContent"`
	SourceField      string      `path:"dynamicFieldname" label:"File name field" is:"field,required" when:"SourceInField"`
	WildcardField    string      `path:"dynamicWildcard" label:"Wildcard field" is:"field" when:"SourceInField"`
	Source           string      `path:"sourcefilefoldername" label:"Filename/foldername" is:"file,vars" when:"!SourceInField&!AttachContent"`
	Wildcard         string      `path:"sourcewildcard" label:"Wildcard" is:"regex,vars" when:"!SourceInField&!AttachContent"`
	Subfolders       bool        `path:"include_subfolders" label:"Include subfolders" when:"!AttachContent"`
	Zip              bool        `path:"zip_files" label:"Zip files" when:"!AttachContent"`
	ZipNameInField   bool        `path:"zipFilenameDynamic" label:"Is zip filename dynamic" when:"Zip"`
	ZipNameField     string      `path:"dynamicZipFilename" label:"Zip filename field" is:"field,required,beside" when:"ZipNameInField"`
	ZipName          string      `path:"zip_name" label:"Zip filename" is:"vars" when:"Zip"`
	ZipAbove         spec.Number `path:"zip_limit_size" label:"Zip files if size greater than (MB)" is:"vars" new:"0" when:"Zip"`
	IncludeFiles     bool        `path:"include_files" inert:"Kettle ignores it too"`

	Images []email.Image `path:"embeddedimages/embeddedimage" label:"Embedded images" tab:"Embedded images"`
}

// AfterRead decodes the password field's name, which Kettle saves as if it were the password.
func (s *Mail) AfterRead(*etree.Element) {
	if name, err := (encr.Encoder{}).Reveal(s.Password); err == nil {
		s.Password = name
	}
}

// withPlainPort drops the mask of a numeric port field, which might group or pad its digits.
func (s *Mail) withPlainPort(in *row.Layout) *row.Layout {
	at := in.Index(s.Port)
	if at < 0 || !in.Fields[at].Type.IsNumeric() {
		return in
	}
	plain := value.NewMeta(s.Port, in.Fields[at].Type)
	plain.Mask = "0"
	return in.With(at, plain)
}

func (s *Mail) Open(c *step.Context) (step.Work, error) {
	sender := &email.Sender{Scope: c.Scope}
	c.Closing(sender)
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		textsOf, err := files.SettingTexts(c, s.withPlainPort(in), s)
		images := email.Embed(c.Scope, s.Images)
		return func(values []value.Value, out *step.RowWriter) error {
			if err := s.send(c, sender, textsOf(values), images); err != nil {
				return step.BadRow("", "MAIL001", err)
			}
			return out.Add(values...)
		}, err
	}), nil
}

func (s *Mail) send(c *step.Context, sender *email.Sender, text files.FieldTexts, images []email.Attachment) error {
	if text(s.Server) == "" {
		return errors.New("the row names no mail server")
	}
	attachments, err := s.attachments(c, text)
	if err != nil {
		return err
	}
	var notes email.Notes
	if s.IncludeDate {
		notes.Date(c.Scope)
	}
	if !s.OnlyComment {
		notes.Contact(text(s.Person), text(s.Phone))
	}
	return sender.Send(c.Ctx, email.Account{
		Server: text(s.Server), Port: spec.Number(text(s.Port)), Security: s.Security,
		LogIn: s.LogIn, User: text(s.User), Password: c.Vars.Expand(text(s.Password)),
	}, &email.Message{
		From: text(s.From), FromName: text(s.FromName), To: text(s.To), Cc: text(s.Cc), Bcc: text(s.Bcc), ReplyTo: text(s.ReplyTo),
		Subject: text(s.Subject), Text: notes.After(text(s.Comment), s.HTML), Style: s.Style,
		Images: images, Attachments: attachments,
	})
}

func (s *Mail) attachments(c *step.Context, text files.FieldTexts) ([]email.Attachment, error) {
	if s.AttachContent {
		return []email.Attachment{email.Bytes(text(s.ContentNameField), text(s.ContentField))}, nil
	}
	source := files.Source{Name: s.Source, Wildcard: s.Wildcard, Subfolders: s.Subfolders}
	if s.SourceInField {
		source.Name, source.Wildcard = text(s.SourceField), text(s.WildcardField)
	}
	found, err := find(c, source)
	if err != nil || !s.Zip {
		return email.Files(found...), err
	}
	var size int64
	for _, file := range found {
		size += file.Info.Size()
	}
	switch megabytes, err := s.ZipAbove.Or(0); {
	case err != nil || megabytes > 0 && size <= megabytes<<20:
		return email.Files(found...), err
	case s.ZipNameInField:
		return email.Zipped(text(s.ZipNameField), found), nil
	}
	return email.Zipped(s.ZipName, found), nil
}

// find gives a file, or those in a folder. As in Kettle, a missing one is logged and the mail still goes.
func find(c *step.Context, source files.Source) ([]vfs.Entry, error) {
	if source.Name == "" {
		return nil, nil
	}
	top, err := files.Lookup(c.Scope, source.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.Log.Errorf("%s does not exist, so it is not attached", top.File)
		return nil, nil
	case err != nil:
		return nil, err
	case !top.Info.IsDir():
		return []vfs.Entry{top}, nil
	case source.Wildcard == "":
		source.Wildcard = ".*"
	}
	found, err := files.Find(c.Scope, files.OnlyFiles, source)
	return found.Files, err
}
