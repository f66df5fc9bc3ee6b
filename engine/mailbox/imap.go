package mailbox

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-sasl"
)

type imapBox struct {
	client    *imapclient.Client
	separator string // of folder names
	deleted   imap.UIDSet
}

func openIMAP(conn net.Conn, a Account, password string) (Box, error) {
	b := &imapBox{client: imapclient.New(conn, nil), separator: "/"}
	var err error
	if a.UseProxy {
		err = b.client.Authenticate(sasl.NewPlainClient(a.ProxyUser, a.User, password))
	} else {
		err = b.client.Login(a.User, password).Wait()
	}
	var root []*imap.ListData
	if err == nil {
		root, err = b.client.List("", "", nil).Collect()
	}
	if err != nil {
		_ = b.client.Close()
		return nil, err
	}
	if len(root) > 0 && root[0].Delim != 0 {
		b.separator = string(root[0].Delim)
	}
	return b, nil
}

func (b *imapBox) onServer(folder string) string {
	return strings.ReplaceAll(strings.Trim(folder, "/"), "/", b.separator)
}

func (b *imapBox) Subfolders(folder string) (names []string, err error) {
	listed, err := b.client.List("", b.onServer(folder)+b.separator+"*", nil).Collect()
	for _, f := range listed {
		if !slices.Contains(f.Attrs, imap.MailboxAttrNoSelect) {
			names = append(names, strings.ReplaceAll(f.Mailbox, b.separator, "/"))
		}
	}
	slices.Sort(names)
	return names, err
}

func (b *imapBox) NeedFolder(folder string, create bool) error {
	_, err := b.client.Status(b.onServer(folder), &imap.StatusOptions{NumMessages: true}).Wait()
	if err != nil && create {
		err = b.client.Create(b.onServer(folder), nil).Wait()
	}
	if err != nil {
		return fmt.Errorf("the folder %s: %w", folder, err)
	}
	return nil
}

func (b *imapBox) Each(folder string, q Query, visit func(*Message) error) error {
	found, err := b.search(folder, q)
	if err != nil {
		return fmt.Errorf("the folder %s: %w", folder, err)
	}
	section := &imap.FetchItemBodySection{Peek: true}
	if q.HeaderOnly {
		section.Specifier = imap.PartSpecifierHeader
	}
	for len(found) > 0 && err == nil {
		n := fetchedTogether(found)
		err = b.fetch(found[:n], section, visit)
		found = found[n:]
	}
	return errors.Join(unlessSkipped(err), b.expunge())
}

// fetchedTogether is how many messages to ask for at once: enough to spread the wait, and few enough to hold.
func fetchedTogether(messages []Message) int {
	var size int64
	for i, m := range messages {
		if size += m.Size; i == 100 || i > 0 && size > 16<<20 {
			return i
		}
	}
	return len(messages)
}

func (b *imapBox) fetch(messages []Message, section *imap.FetchItemBodySection, visit func(*Message) error) error {
	var uids imap.UIDSet
	for _, m := range messages {
		if uids.AddNum(imap.UID(m.uid)); m.Size > largestMessage {
			return errTooLarge
		}
	}
	fetched, err := b.client.Fetch(uids, &imap.FetchOptions{UID: true, BodySection: []*imap.FetchItemBodySection{section}}).Collect()
	if err != nil {
		return err
	}
	for _, m := range messages {
		at := slices.IndexFunc(fetched, func(f *imapclient.FetchMessageBuffer) bool { return uint32(f.UID) == m.uid && len(f.BodySection) > 0 })
		if at < 0 {
			continue // another program has just deleted it
		}
		m.Raw = fetched[at].BodySection[0].Bytes
		if err := visit(&m); err != nil {
			return err
		}
	}
	return nil
}

// search leaves the texts to the server. It knows only whole days and need not know \Recent, so the rest is picked here.
func (b *imapBox) search(folder string, q Query) (found []Message, err error) {
	if _, err := b.client.Select(b.onServer(folder), &imap.SelectOptions{ReadOnly: !q.Changes}).Wait(); err != nil {
		return nil, err
	}
	matches, err := b.client.UIDSearch(criteria(q), nil).Wait()
	if err != nil {
		return nil, err
	}
	for uids := range slices.Chunk(matches.AllUIDs(), 500) { // servers limit a command's length
		facts, err := b.client.Fetch(imap.UIDSetNum(uids...), &imap.FetchOptions{UID: true, Flags: true, InternalDate: true, RFC822Size: true}).Collect()
		if err != nil {
			return nil, err
		}
		for _, f := range facts {
			m := Message{Number: int(f.SeqNum), Size: f.RFC822Size, Flags: imapFlags(f.Flags), Received: f.InternalDate, uid: uint32(f.UID)}
			if q.picksNumber(m.Number) && q.picksState(m.Flags, m.Received) {
				found = append(found, m)
			}
		}
	}
	slices.SortFunc(found, func(a, b Message) int { return cmp.Compare(a.uid, b.uid) })
	return found, nil
}

func criteria(q Query) *imap.SearchCriteria {
	all := new(imap.SearchCriteria)
	for header, term := range map[string]Term{"From": q.Sender, "To": q.Recipient, "Subject": q.Subject, "": q.Body} {
		one := imap.SearchCriteria{Body: []string{term.Text}}
		if header != "" {
			one = imap.SearchCriteria{Header: []imap.SearchCriteriaHeaderField{{Key: header, Value: term.Text}}}
		}
		switch {
		case term.Text == "":
		case term.Not:
			all.Not = append(all.Not, one)
		default:
			all.And(&one)
		}
	}
	if !q.since.IsZero() && !q.outside {
		all.Since = q.since.AddDate(0, 0, -2) // the server's days may be another zone's
	}
	for flag, name := range flagNames() {
		if q.has&flag&^Recent != 0 {
			all.Flag = append(all.Flag, name)
		} else if q.lacks&flag&^Recent != 0 {
			all.NotFlag = append(all.NotFlag, name)
		}
	}
	return all
}

func flagNames() map[Flags]imap.Flag {
	return map[Flags]imap.Flag{
		Recent: `\Recent`, Seen: imap.FlagSeen, Flagged: imap.FlagFlagged, Draft: imap.FlagDraft, Deleted: imap.FlagDeleted, Answered: imap.FlagAnswered,
	}
}

func imapFlags(names []imap.Flag) (flags Flags) {
	for flag, name := range flagNames() {
		if slices.ContainsFunc(names, func(n imap.Flag) bool { return strings.EqualFold(string(n), string(name)) }) {
			flags |= flag
		}
	}
	return flags
}

func (b *imapBox) mark(m *Message, flag imap.Flag) error {
	return b.client.Store(imap.UIDSetNum(imap.UID(m.uid)), &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{flag}}, nil).Close()
}

func (b *imapBox) MarkRead(m *Message) error { return b.mark(m, imap.FlagSeen) }

func (b *imapBox) Delete(m *Message) error {
	b.deleted.AddNum(imap.UID(m.uid))
	return b.mark(m, imap.FlagDeleted)
}

func (b *imapBox) Copy(m *Message, folder string) error {
	_, err := b.client.Copy(imap.UIDSetNum(imap.UID(m.uid)), b.onServer(folder)).Wait()
	return err
}

// expunge spares the messages that others have marked as deleted, where the server can.
func (b *imapBox) expunge() error {
	deleted := b.deleted
	b.deleted = nil
	switch {
	case len(deleted) == 0:
		return nil
	case b.client.Caps().Has(imap.CapUIDPlus):
		return b.client.UIDExpunge(deleted).Close()
	}
	return b.client.Expunge().Close()
}

func (b *imapBox) Close() error {
	_ = b.client.Logout().Wait() // every change has been confirmed by now
	_ = b.client.Close()
	return nil
}
