// Package email writes and sends mail, for the Mail step and job entry.
package email

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"
	"github.com/google/uuid"
)

// Message is a mail to send. Addresses are as users write them, with spaces, commas or semicolons between them.
type Message struct {
	From, FromName       string
	To, Cc, Bcc, ReplyTo string
	Subject, Text        string
	Style
	Images, Attachments []Attachment
}

// parseAddresses reads a list of addresses, which may have names.
func parseAddresses(text string) ([]*mail.Address, error) {
	if list, err := mail.ParseAddressList(strings.ReplaceAll(text, ";", ",")); err == nil && !strings.Contains(text, ":") {
		return list, nil
	}
	var list []*mail.Address
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }) {
		address, err := mail.ParseAddress(word)
		if err != nil {
			return nil, fmt.Errorf("%q is not a mail address", word)
		}
		list = append(list, address)
	}
	return list, nil
}

// oneLine keeps a text inside its header.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// envelope is a message whose addresses have been read.
type envelope struct {
	header     mail.Header
	sender     string
	recipients []string
}

func (m *Message) envelope() (e envelope, err error) {
	from, err := mail.ParseAddress(m.From)
	if err != nil {
		return e, fmt.Errorf("the sender %q is not a mail address", m.From)
	}
	from.Name, e.sender = cmp.Or(oneLine(m.FromName), from.Name), from.Address
	e.header.SetAddressList("From", []*mail.Address{from})
	for _, field := range []struct{ name, text string }{{"To", m.To}, {"Cc", m.Cc}, {"Bcc", m.Bcc}, {"Reply-To", m.ReplyTo}} {
		list, err := parseAddresses(field.text)
		if err != nil {
			return e, fmt.Errorf("%s: %w", field.name, err)
		}
		if field.name != "Bcc" {
			e.header.SetAddressList(field.name, list)
		}
		for _, address := range list {
			if field.name != "Reply-To" && !slices.Contains(e.recipients, address.Address) {
				e.recipients = append(e.recipients, address.Address)
			}
		}
	}
	if len(e.recipients) == 0 {
		return e, errors.New("the mail has no recipient")
	}
	e.header.SetSubject(oneLine(m.Subject))
	e.header.SetDate(time.Now())
	e.header.SetMessageID(uuid.NewString() + e.sender[strings.LastIndexByte(e.sender, '@'):])
	if m.UsePriority {
		e.header.Set("X-Priority", cmp.Or(map[string]string{"low": "5", "normal": "3"}[m.Priority], "1"))
		e.header.SetText("Importance", oneLine(m.Importance))
		e.header.SetText("Sensitivity", oneLine(m.Sensitivity))
	}
	return e, nil
}

// part is a piece of a message: content, or other parts.
type part struct {
	header message.Header
	write  func(io.Writer) error
	parts  []part
}

// with wraps a part and some files in a multipart of the kind.
func (p part) with(kind, disposition string, files []Attachment) part {
	if len(files) == 0 {
		return p
	}
	whole := part{parts: []part{p}}
	whole.header.SetContentType(kind, nil)
	for _, file := range files {
		attached, name := part{write: file.Write}, oneLine(file.Name)
		mediaType, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
		attached.header.SetContentType(cmp.Or(mediaType, "application/octet-stream"), map[string]string{"name": name})
		attached.header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name}))
		attached.header.Set("Content-Transfer-Encoding", "base64")
		if file.ContentID != "" {
			attached.header.Set("Content-ID", "<"+oneLine(file.ContentID)+">")
		}
		whole.parts = append(whole.parts, attached)
	}
	return whole
}

func (p part) writeTo(create func(message.Header) (*message.Writer, error)) error {
	w, err := create(p.header)
	if err == nil && p.write != nil {
		err = p.write(w)
	}
	for _, inner := range p.parts {
		if err == nil {
			err = inner.writeTo(w.CreatePart)
		}
	}
	if err != nil {
		return err
	}
	return w.Close()
}

func (m *Message) write(w io.Writer, e envelope) error {
	text, mediaType := part{write: Bytes("", m.Text).Write}, "text/plain"
	if m.HTML {
		mediaType = "text/html"
	}
	text.header.SetContentType(mediaType, map[string]string{"charset": "utf-8"})
	text.header.Set("Content-Transfer-Encoding", "quoted-printable")
	whole := text.with("multipart/related", "inline", m.Images).with("multipart/mixed", "attachment", m.Attachments)
	for fields := e.header.Fields(); fields.Next(); {
		whole.header.Add(fields.Key(), fields.Value())
	}
	return whole.writeTo(func(h message.Header) (*message.Writer, error) { return message.CreateWriter(w, h) })
}
