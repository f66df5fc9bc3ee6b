package mail

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"spoon/engine/files"
	"spoon/engine/mailbox"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Input](spec.About{
		ID: "MailInput", Name: "Email messages input", Category: "Input", Icon: "mail/mail-read",
		Help:        "Reads a row for each message in a POP3 or IMAP mailbox or an mbox file. It changes nothing there.",
		Differences: slices.Concat(mailbox.Differences, []string{"Names in addresses and other headers are decoded."}),
	}, step.Traits{Reads: step.ReadsNamed})
}

// Input reads a row for each message in a mailbox.
type Input struct {
	mailbox.Account

	Folder        string      `path:"imapfolder" label:"IMAP folder" is:"vars" when:"Protocol=IMAP" tab:"Messages"`
	FolderInField bool        `path:"usedynamicfolder" label:"Get folder from field"`
	FolderField   string      `path:"folderfield" label:"Folder field" is:"field,required,beside" when:"FolderInField"`
	Subfolders    bool        `path:"includesubfolders" label:"Include subfolders" when:"Protocol=IMAP"`
	FirstOnPOP    spec.Number `path:"firstmails" label:"Look only at the first" is:"vars" when:"Protocol=POP3"`
	FirstOnIMAP   spec.Number `path:"imapfirstmails" label:"Read only the first" is:"vars" new:"0" when:"Protocol=IMAP"`
	Limit         spec.Number `path:"rowlimit" label:"Limit" is:"vars" new:"0" when:"!FolderInField"`
	UseRange      bool        `path:"useBatch" label:"Fetch in batches" help:"Reads only a range of messages."`
	Start         spec.Number `path:"startMsg" label:"Start at message number" is:"vars" when:"UseRange"`
	End           spec.Number `path:"endMsg" label:"End at message number" is:"vars,beside" when:"UseRange"`
	StopOnError   bool        `path:"stopOnError" label:"Fail at a message that cannot be read" new:"Y"`
	BatchSize     string      `path:"batchSize" new:"500" inert:"messages are always fetched a few at a time"`
	Which         string      `path:"retrievemails" new:"0" inert:"Kettle ignores it too"`
	Delete        bool        `path:"delete" inert:"Kettle deletes nothing either"`

	mailbox.Filter
	Recipient    string `path:"recipientsearch" label:"Recipient contains" is:"vars" after:"NotSender"`
	NotRecipient bool   `path:"notTermRecipientSearch" label:"Not" when:"Recipient" after:"Recipient" is:"beside"`

	Fields []InputField `path:"fields/field" label:"Fields" fill:"own" tab:"Fields"`
}

// InputField is one fact about a message.
type InputField struct {
	Name   string `path:"name" label:"Name" is:"newfield,vars,required"`
	Column Column `path:"column" label:"Column" default:"messagenumber" is:"loose"`
}

// Column is Kettle's code for a fact about a message.
type Column string

// Choices lists the facts.
func (Column) Choices() (choices []spec.Choice) {
	for _, f := range facts() {
		choices = append(choices, spec.Choice{Code: string(f.column), Label: f.label})
	}
	return choices
}

// source is what a field's value is taken from.
type source struct {
	*mailbox.Message
	folder, field string
}

type fact struct {
	column Column
	label  string
	kind   value.Type
	inBody bool
	of     func(source) (value.Value, error)
}

func textOrNull(text string) value.Value {
	if text == "" {
		return value.Null
	}
	return value.OfString(text)
}

func facts() []fact {
	text := func(column Column, label string, of func(source) string) fact {
		return fact{column, label, value.String, false, func(m source) (value.Value, error) { return textOrNull(of(m)), nil }}
	}
	number := func(column Column, label string, of func(source) int64) fact {
		return fact{column, label, value.Integer, false, func(m source) (value.Value, error) { return value.OfInt(of(m)), nil }}
	}
	date := func(column Column, label string, of func(source) time.Time) fact {
		return fact{column, label, value.Date, false, func(m source) (value.Value, error) {
			if t := of(m); !t.IsZero() {
				return value.OfDate(t), nil
			}
			return value.Null, nil
		}}
	}
	flag := func(column Column, label string, flag mailbox.Flags) fact {
		return fact{column, label, value.Boolean, false, func(m source) (value.Value, error) { return value.OfBool(m.Flags&flag != 0), nil }}
	}
	return []fact{
		number("messagenumber", "Message number", func(m source) int64 { return int64(m.Number) }),
		text("subject", "Subject", func(m source) string { return m.Text("Subject") }),
		text("sender", "Sender", func(m source) string { return cmp.Or(m.Addresses("From"), m.Addresses("Sender")) }),
		text("replyto", "Reply to", func(m source) string { return cmp.Or(m.Addresses("Reply-To"), m.Addresses("From")) }),
		text("recipients", "Recipients", func(m source) string { return m.Addresses("To", "Cc", "Bcc") }),
		text("description", "Description", func(m source) string { return m.Text("Content-Description") }),
		{"body", "Body", value.String, true, func(m source) (value.Value, error) {
			body, _, err := m.Body()
			return textOrNull(body), err
		}},
		date("receiveddate", "Received date", func(m source) time.Time { return m.Received }),
		date("sendeddate", "Sent date", source.Sent),
		text("contenttype", "Content type", func(m source) string { return cmp.Or(m.Text("Content-Type"), "text/plain") }),
		text("folder", "Folder", func(m source) string { return path.Base(m.folder) }),
		number("size", "Size", func(m source) int64 { return m.Size }),
		flag("flag_new", "Is new", mailbox.Recent),
		flag("flag_read", "Is read", mailbox.Seen),
		flag("flag_flagged", "Is flagged", mailbox.Flagged),
		flag("flag_draft", "Is a draft", mailbox.Draft),
		flag("flag_deleted", "Is deleted", mailbox.Deleted),
		{"attached_files_count", "Attached files", value.Integer, true, func(m source) (value.Value, error) {
			var n int64
			err := m.EachAttachment(func(mailbox.Part) error { n++; return nil })
			return value.OfInt(n), err
		}},
		text("header", "The header with the field's name", func(m source) string { return m.Text(m.field) }),
		{"body_contenttype", "Body content type", value.String, true, func(m source) (value.Value, error) {
			_, contentType, err := m.Body()
			return textOrNull(contentType), err
		}},
	}
}

func (s *Input) facts() (chosen []fact) {
	all := facts()
	for _, field := range s.Fields {
		chosen = append(chosen, all[max(0, slices.IndexFunc(all, func(f fact) bool { return f.column == field.Column }))])
	}
	return chosen
}

// GetFields lists every fact.
func (s *Input) GetFields(*step.Design, string) error {
	s.Fields = nil
	for _, f := range facts() {
		if f.column != "header" {
			s.Fields = append(s.Fields, InputField{f.label, f.column})
		}
	}
	return nil
}

func (s *Input) Layout(d *step.Design) (*row.Layout, error) {
	out := files.Passed(d, s.FolderInField)
	for i, f := range s.facts() {
		field := value.NewMeta(s.Fields[i].Name, f.kind)
		switch f.kind {
		case value.Integer:
			field = step.Counter(field.Name)
		case value.String:
			field.Length = 250
		}
		out = out.Add(field)
	}
	return out, nil
}

// reading is one copy of the step at work.
type reading struct {
	*Input
	c      *step.Context
	box    mailbox.Box
	query  mailbox.Query
	chosen []fact
	limit  int64
}

func (s *Input) Open(c *step.Context) (step.Work, error) {
	r := &reading{Input: s, c: c, chosen: s.facts()}
	err := r.plan()
	if err != nil {
		return nil, err
	}
	if r.box, err = s.Account.Open(c.Ctx, c.Scope); err != nil {
		return nil, err
	}
	c.OnClose(func(step.Outcome) error {
		_ = r.box.Close() // nothing was changed
		return nil
	})
	if s.FolderInField {
		return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
			folderOf, err := files.TextOf(c, in, s.FolderField)
			return func(values []value.Value, out *step.RowWriter) error { return r.read(folderOf(values), values, out) }, err
		}), nil
	}
	layout, err := c.Layout(nil)
	return func() error {
		out := step.NewRowWriter(c, layout)
		return out.Finish(r.read(s.Folder, nil, out))
	}, err
}

func (r *reading) plan() (err error) {
	r.query, err = r.Query(r.c.Values, r.Protocol)
	number := func(setting spec.Number) int64 {
		n, numberErr := setting.Or(0)
		err = errors.Join(err, numberErr)
		return n
	}
	r.query.Recipient = mailbox.Term{Text: r.Recipient, Not: r.NotRecipient}
	r.query.HeaderOnly = !slices.ContainsFunc(r.chosen, func(f fact) bool { return f.inBody })
	if r.UseRange {
		r.query.First, r.query.Last = int(number(r.Start)), int(number(r.End))
	} else if r.Protocol == mailbox.POP3 {
		r.query.Last = int(number(r.FirstOnPOP))
	}
	if !r.FolderInField {
		first := map[string]spec.Number{mailbox.POP3: r.FirstOnPOP, mailbox.IMAP: r.FirstOnIMAP}[r.Protocol]
		r.limit = cmp.Or(number(r.Limit), number(first))
	}
	return err
}

func (r *reading) read(top string, passed []value.Value, out *step.RowWriter) error {
	folders, err := mailbox.Folders(r.box, top, r.Subfolders)
	full := func() bool { return r.limit > 0 && r.c.Counts.Input.Load() >= r.limit }
	for i := 0; i < len(folders) && err == nil && !full(); i++ {
		err = r.box.Each(folders[i], r.query, func(m *mailbox.Message) error {
			values, err := r.appendFacts(passed, m, folders[i])
			if err != nil {
				return err
			}
			r.c.Counts.Input.Add(1)
			if err := out.Add(values...); err != nil || !full() {
				return err
			}
			return fs.SkipAll
		})
	}
	return err
}

func (r *reading) appendFacts(values []value.Value, m *mailbox.Message, folder string) ([]value.Value, error) {
	for i, f := range r.chosen {
		v, err := f.of(source{m, folder, r.Fields[i].Name})
		if err != nil {
			if err = fmt.Errorf("message %d of %s, field %s: %w", m.Number, folder, r.Fields[i].Name, err); r.StopOnError {
				return nil, err
			}
			r.c.Log.Errorf("%v", err)
			v = value.Null
		}
		values = append(values, v)
	}
	return values, nil
}
