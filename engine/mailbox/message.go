package mailbox

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime"
	"net/mail"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"spoon/engine/email"
)

// Flags is what a mailbox remembers of a message.
type Flags uint8

// The flags of IMAP.
const (
	Recent Flags = 1 << iota
	Seen
	Flagged
	Draft
	Deleted
	Answered
)

// Message is a mail in a mailbox.
type Message struct {
	Number   int // from 1, in its folder
	Size     int64
	Flags    Flags
	Received time.Time // zero where the mailbox does not say
	Raw      []byte

	uid    uint32
	header *message.Header
}

// Header is as much of the header as can be read.
func (m *Message) Header() *message.Header {
	if m.header == nil {
		header, _ := textproto.ReadHeader(bufio.NewReader(bytes.NewReader(m.Raw)))
		m.header = &message.Header{Header: header}
	}
	return m.header
}

var words = &mime.WordDecoder{CharsetReader: func(label string, r io.Reader) (io.Reader, error) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(r), nil
}}

// decode reads bytes as mail programs do: in the charset named, or else as UTF-8 or Latin-1.
func decode(data, label string) string {
	encoding, err := htmlindex.Get(label)
	if err != nil || strings.EqualFold(label, "us-ascii") {
		if utf8.ValidString(data) {
			return data
		}
		encoding = charmap.Windows1252
	}
	text, _ := encoding.NewDecoder().String(data) // decoders replace what is invalid
	return text
}

func decodeWords(raw string) string {
	if text, err := words.DecodeHeader(raw); err == nil {
		raw = text
	}
	return decode(raw, "")
}

// Text is a header's value, decoded. Several are joined by semicolons.
func (m *Message) Text(name string) string {
	return decodeWords(strings.Join(m.Header().Values(name), ";"))
}

// Addresses lists those in the headers, with semicolons between them.
func (m *Message) Addresses(headers ...string) string {
	var all []string
	for _, name := range headers {
		for _, raw := range m.Header().Values(name) {
			list, err := (&mail.AddressParser{WordDecoder: words}).ParseList(raw)
			if err != nil && raw != "" {
				all = append(all, decodeWords(raw))
			}
			for _, a := range list {
				switch {
				case a.Name == "":
					all = append(all, a.Address)
				case strings.ContainsAny(a.Name, `()<>@,;:.[]`):
					all = append(all, `"`+a.Name+`" <`+a.Address+">")
				default:
					all = append(all, a.Name+" <"+a.Address+">")
				}
			}
		}
	}
	return strings.Join(all, ";")
}

// Sent is the date that the sender gave, or zero.
func (m *Message) Sent() time.Time { return dateOf(m.Header().Get("Date")) }

// dateOf takes an unknown zone for UTC, as RFC 5322 asks, and gives zero for what is no date.
func dateOf(text string) time.Time {
	t, err := email.ParseDate(text)
	if err != nil {
		t, _ = mail.ParseDate(strings.TrimSpace(text))
	}
	return t
}

// arrival is when the message came, by the last server's stamp where the mailbox does not say.
func (m *Message) arrival() time.Time {
	stamp := m.Header().Get("Received")
	return cmp.Or(m.Received, dateOf(stamp[strings.LastIndexByte(stamp, ';')+1:]), m.Sent())
}

// Part is a text or file in a message.
type Part struct {
	Name    string // blank for what is not an attachment
	Content io.Reader

	header message.Header
}

const deepestPart = 50

// eachPart visits the parts that hold content. Their bytes stay in their own charset.
func (m *Message) eachPart(visit func(Part) error) error {
	var walk func(e *message.Entity, err error, depth int) error
	walk = func(e *message.Entity, err error, depth int) error {
		if err != nil && !message.IsUnknownCharset(err) && !message.IsUnknownEncoding(err) {
			return err
		} else if depth > deepestPart {
			return errors.New("the message's parts are nested too deep")
		}
		parts := e.MultipartReader()
		if parts == nil {
			return visit(Part{attachmentName(e.Header, depth), e.Body, e.Header})
		}
		for {
			inner, err := parts.NextPart()
			if err == io.EOF { //nolint:errorlint // a message that is cut short gives a wrapped EOF
				return nil
			} else if err := walk(inner, err, depth+1); err != nil {
				return err
			}
		}
	}
	whole, err := message.Read(bytes.NewReader(m.Raw))
	return walk(whole, err, 0)
}

// attachmentName leaves out the pictures inside an HTML body, which lie deeper than attachments do.
func attachmentName(h message.Header, depth int) string {
	disposition, dispositionParams, _ := h.ContentDisposition()
	_, typeParams, _ := h.ContentType()
	name := decodeWords(cmp.Or(dispositionParams["filename"], typeParams["name"]))
	switch {
	case strings.HasPrefix(strings.ToLower(disposition), "attachment"):
		return cmp.Or(name, "attachment")
	case depth > 1:
		return ""
	}
	return name
}

// EachAttachment visits the attached files. Their names are the sender's, and are not to be trusted.
func (m *Message) EachAttachment(visit func(Part) error) error {
	return m.eachPart(func(p Part) error {
		if p.Name == "" {
			return nil
		}
		return visit(p)
	})
}

// Body is the first text of the message, which is the plain one where there is a choice, and its content type.
func (m *Message) Body() (text, contentType string, err error) {
	found := errors.New("found")
	err = m.eachPart(func(p Part) error {
		mediaType, params, _ := p.header.ContentType()
		if p.Name != "" || !strings.HasPrefix(strings.ToLower(mediaType), "text/") {
			return nil
		}
		data, err := io.ReadAll(p.Content)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = nil // some programs leave out the last boundary
		}
		text, contentType = decode(string(data), params["charset"]), cmp.Or(p.header.Get("Content-Type"), "text/plain")
		return cmp.Or(err, found)
	})
	if errors.Is(err, found) {
		err = nil
	}
	return text, contentType, err
}
