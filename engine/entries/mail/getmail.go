package mail

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"spoon/engine/email"
	"spoon/engine/entry"
	"spoon/engine/mailbox"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[getMail](spec.About{
		ID: "GET_POP", Name: "Get mails (POP3/IMAP)", Category: "Mail", Icon: "mail/mail-read", SideEffects: true,
		Help: "Saves messages and their attachments from a mailbox, or moves or deletes them. A message is deleted only once it is saved.",
		Differences: slices.Concat(mailbox.Differences, []string{
			"Messages of one run that would get the same file name are numbered. Kettle keeps only the last.",
			"A file name with the time in it is also numbered when an earlier run has used it. Kettle overwrites that message.",
			"An attachment's name cannot lead outside the folder.",
		}),
	}, entry.Traits{})
}

type getMail struct {
	mailbox.Account

	Action       string      `path:"actiontype" label:"Action" choices:"get=Get the messages|move=Move them to a folder|delete=Delete them" default:"get" is:"loose" tab:"Messages"`
	Which        string      `path:"retrievemails" label:"Retrieve" choices:"0=All|1=Unread, which on POP3 is all|2=The first few" default:"0" is:"loose" when:"Protocol=POP3"`
	FirstOnPOP   spec.Number `path:"firstmails" label:"How many" is:"vars" when:"Which=2"`
	DeleteOnPOP  bool        `path:"delete" label:"Delete emails after retrieval" when:"Protocol=POP3"`
	Folder       string      `path:"imapfolder" label:"IMAP folder" is:"vars" when:"Protocol=IMAP"`
	Subfolders   bool        `path:"includesubfolders" label:"Include subfolders" when:"Protocol=IMAP"`
	FirstOnIMAP  spec.Number `path:"imapfirstmails" label:"Only the first" is:"vars" new:"0" when:"Protocol=IMAP" help:"In each folder; 0 takes all."`
	Afterwards   string      `path:"aftergetimap" label:"After retrieved" choices:"nothing=Leave them|delete=Delete them|move=Move them to a folder" default:"nothing" is:"loose" when:"Protocol=IMAP"`
	MoveTo       string      `path:"movetoimapfolder" label:"Move to folder" is:"vars" when:"Protocol=IMAP"`
	CreateMoveTo bool        `path:"createmovetofolder" label:"Create folder" when:"MoveTo"`

	Target             string `path:"outputdirectory" label:"Target folder" is:"folder,vars,required" when:"Action=get" tab:"Files"`
	CreateTarget       bool   `path:"createlocalfolder" label:"Create folder" when:"Action=get"`
	SaveMessage        bool   `path:"savemessage" label:"Save message content" default:"Y" when:"Action=get"`
	Pattern            string `path:"filenamepattern" label:"Target filename pattern" is:"vars" default:"name_{SYS|hhmmss_MMddyyyy|}_#IdFile#.mail" when:"SaveMessage" help:"#IdFile# is a counter, and {SYS|mask|} the time."`
	SaveAttachments    bool   `path:"saveattachment" label:"Get mail attachments" default:"Y" when:"Action=get"`
	OwnFolder          bool   `path:"usedifferentfolderforattachment" label:"Different folder for attachments" when:"SaveAttachments"`
	AttachmentFolder   string `path:"attachmentfolder" label:"Attachment files folder" is:"folder,vars,required" when:"OwnFolder"`
	AttachmentWildcard string `path:"attachmentwildcard" label:"Attachment wildcard" is:"regex,vars" when:"SaveAttachments"`

	mailbox.Filter
	Recipient    string `path:"receipientsearch" label:"Recipient contains" is:"vars" after:"NotSender"`
	NotRecipient bool   `path:"nottermreceipientsearch" label:"Not" when:"Recipient" after:"Recipient" is:"beside"`
	Body         string `path:"bodysearch" label:"Body contains" is:"vars" after:"NotSubject"`
	NotBody      bool   `path:"nottermbodysearch" label:"Not" when:"Body" after:"Body" is:"beside"`
}

func (s *getMail) moves() bool {
	return s.Action == "move" || s.Action == "get" && s.Protocol == mailbox.IMAP && s.Afterwards == "move"
}

func (s *getMail) deletes() bool {
	if s.Protocol == mailbox.POP3 {
		return s.Action == "delete" || s.DeleteOnPOP
	}
	return s.Action == "delete" || s.moves() || s.Protocol == mailbox.IMAP && s.Afterwards == "delete"
}

func (s *getMail) Validate() error {
	switch {
	case s.moves() && s.Protocol != mailbox.IMAP:
		return errors.New("only IMAP has folders to move messages to")
	case s.moves() && s.MoveTo == "":
		return errors.New("the folder to move messages to is not set")
	case s.deletes() && s.Protocol == mailbox.Mbox:
		return errors.New("messages cannot be deleted from an mbox file")
	}
	return nil
}

func (s *getMail) limit() (int64, error) {
	switch {
	case s.Protocol != mailbox.POP3:
		return s.FirstOnIMAP.Or(0)
	case s.Which == "2":
		return s.FirstOnPOP.Or(0)
	}
	return 0, nil
}

// collection is one run of the entry.
type collection struct {
	*getMail
	c   *entry.Context
	box mailbox.Box

	messages, attachments vfs.File
	wanted                entry.Wildcard
	saved                 map[string]bool
}

func (s *getMail) Run(c *entry.Context) (ok bool, err error) {
	r := &collection{getMail: s, c: c, saved: map[string]bool{}}
	query, queryErr := s.Query(c.Values, s.Protocol)
	limit, limitErr := s.limit()
	if err := errors.Join(queryErr, limitErr, r.prepareFolders()); err != nil {
		return false, err
	}
	query.Recipient, query.Body = mailbox.Term{Text: s.Recipient, Not: s.NotRecipient}, mailbox.Term{Text: s.Body, Not: s.NotBody}
	query.Changes, query.HeaderOnly = true, s.Action != "get"
	if r.box, err = s.Open(c.Ctx, c.Scope); err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, r.box.Close()) }()
	folders, err := mailbox.Folders(r.box, s.Folder, s.Subfolders)
	if err == nil && s.moves() {
		err = r.box.(mailbox.Filer).NeedFolder(s.MoveTo, s.CreateMoveTo)
		folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == strings.Trim(s.MoveTo, "/") })
	}
	c.Result.Retrieved, c.Result.Lines.Written, c.Result.Lines.Deleted, c.Result.Lines.Updated = 0, 0, 0, 0
	for i := 0; i < len(folders) && err == nil; i++ {
		var n int64
		err = r.box.Each(folders[i], query, func(m *mailbox.Message) error {
			n++
			if err := r.handle(m, n); err != nil {
				return fmt.Errorf("message %d of %s: %w", m.Number, folders[i], err)
			} else if n == limit {
				return fs.SkipAll
			}
			return c.Ctx.Err()
		})
	}
	return true, err
}

func (r *collection) prepareFolders() (err error) {
	if r.Action != "get" {
		return nil
	}
	if r.messages, err = r.c.Folder(r.Target, r.CreateTarget); err != nil {
		return err
	}
	if r.attachments = r.messages; r.SaveAttachments && r.OwnFolder {
		if r.attachments, err = r.c.Folder(r.AttachmentFolder, r.CreateTarget); err != nil {
			return err
		}
	}
	r.wanted, err = entry.NewWildcard(r.AttachmentWildcard, "")
	return err
}

func (r *collection) handle(m *mailbox.Message, n int64) error {
	filer, hasFolders := r.box.(mailbox.Filer)
	if r.Action == "get" {
		if err := r.save(m, n); err != nil {
			return err
		}
		if hasFolders && (r.SaveMessage || r.SaveAttachments) {
			if err := filer.MarkRead(m); err != nil {
				return err
			}
		}
	}
	if r.moves() {
		if err := filer.Copy(m, r.MoveTo); err != nil {
			return err
		}
		r.c.Result.Lines.Updated++
	}
	if !r.deletes() {
		return nil
	}
	r.c.Result.Lines.Deleted++
	return r.box.(mailbox.Deleter).Delete(m)
}

func (r *collection) save(m *mailbox.Message, n int64) error {
	if r.SaveMessage {
		name, err := r.messageName(n)
		if err != nil {
			return err
		}
		// A name with the time is meant to be new, though the usual one has a twelve-hour clock.
		timed := strings.Contains(r.Pattern, "{SYS|")
		name = email.FreeName(name, func(name string) bool { return r.saved[name] || timed && holds(r.messages, name) })
		if err := r.messages.Join(name).WriteAll(m.Raw); err != nil {
			return err
		}
		r.saved[name] = true
		r.c.Result.Lines.Written++
	}
	if !r.SaveAttachments {
		return nil
	}
	return m.EachAttachment(r.saveAttachment)
}

func (r *collection) saveAttachment(p mailbox.Part) error {
	name := plainName(p.Name)
	if wanted, err := r.wanted.Matches(name); err != nil || !wanted {
		return err
	}
	file, err := r.attachments.Within(email.FreeName(name, func(name string) bool { return holds(r.attachments, name) }))
	if err != nil {
		return err
	}
	r.c.Result.Retrieved++
	return file.WriteFrom(p.Content)
}

func holds(folder vfs.File, name string) bool {
	exists, _ := folder.Join(name).Exists() // the write reports what is wrong
	return exists
}

// plainName makes a sender's name for a file one that every system takes, without any folder.
func plainName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	if strings.Trim(name, ". ") == "" {
		return "attachment"
	}
	const longest = 200 // bytes, which leaves room for a number and the partial ending
	return strings.ToValidUTF8(name[max(0, len(name)-longest):], "")
}

func (r *collection) messageName(n int64) (string, error) {
	name, rest := "", strings.ReplaceAll(r.Pattern, "#IdFile#", strconv.FormatInt(n, 10))
	for {
		before, inside, _ := strings.Cut(rest, "{SYS|")
		mask, after, closed := strings.Cut(inside, "|}")
		if !closed {
			return name + rest, nil
		}
		now, err := r.c.FormatTime(time.Now(), mask)
		if err != nil {
			return "", err
		}
		name, rest = name+before+now, after
	}
}
