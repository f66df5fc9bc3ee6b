package mailbox

import (
	"fmt"
	"strings"
	"time"

	"spoon/engine/value"
)

// Differences is where both the step and the entry differ from Kettle.
var Differences = []string{
	"Every filter applies. Kettle ignores the answered state, Not on recipients and dates, and all dates on POP3.",
	"Before, after and between respect the time of day. Kettle compares whole days.",
	"Attachments in nested parts, as in signed mail, are found too.",
}

// Filter is the settings that pick messages.
type Filter struct {
	Sender       string `path:"sendersearch" label:"Sender contains" is:"vars" tab:"Filters"`
	NotSender    bool   `path:"nottermsendersearch" label:"Not" when:"Sender" is:"beside"`
	Subject      string `path:"subjectsearch" label:"Subject contains" is:"vars"`
	NotSubject   bool   `path:"nottermsubjectsearch" label:"Not" when:"Subject" is:"beside"`
	Received     string `path:"conditionreceiveddate" label:"Received" choices:"ignore=At any time|equal=On the day|smaller=Before|greater=After|between=Between" default:"ignore" is:"loose"`
	Date1        string `path:"receiveddate1" label:"Date 1" is:"vars,required" when:"!Received=ignore" help:"As yyyy-MM-dd HH:mm:ss."`
	Date2        string `path:"receiveddate2" label:"Date 2" is:"vars,required" when:"Received=between"`
	NotReceived  bool   `path:"nottermreceiveddatesearch" label:"Not" when:"!Received=ignore" after:"Received" is:"beside"`
	MessageState string `path:"valueimaplist" label:"Messages" default:"imaplistall" is:"loose" when:"!Protocol=POP3" choices:"imaplistall=All|imaplistnew=New|imaplistold=Old|imaplistread=Read|imaplistunread=Unread|imaplistflagged=Flagged|imaplistnotflagged=Not flagged|imaplistdraft=Drafts|imaplistnotdraft=Not drafts|imaplistanswered=Answered|imaplistnotanswered=Not answered"`
}

// Term is a text that a part of a message contains, whatever its case, or does not. A blank one picks all.
type Term struct {
	Text string
	Not  bool
}

func (t Term) picks(text func() string) bool {
	return t.Text == "" || strings.Contains(strings.ToLower(text()), strings.ToLower(t.Text)) != t.Not
}

// Query picks messages. The zero Query picks all.
type Query struct {
	Sender, Recipient, Subject, Body Term

	First, Last int  // message numbers; 0 for no bound
	HeaderOnly  bool // the bodies are not needed
	Changes     bool // messages will be marked or deleted

	since, before time.Time
	outside       bool
	has, lacks    Flags
}

// Query reads the filter for a kind of mailbox.
func (f Filter) Query(env *value.Env, protocol string) (q Query, err error) {
	q = Query{Sender: Term{f.Sender, f.NotSender}, Subject: Term{f.Subject, f.NotSubject}}
	if protocol != POP3 {
		state := strings.TrimPrefix(f.MessageState, "imaplist")
		q.has = map[string]Flags{"new": Recent, "read": Seen, "flagged": Flagged, "draft": Draft, "answered": Answered}[state]
		q.lacks = map[string]Flags{"old": Recent, "unread": Seen, "notflagged": Flagged, "notdraft": Draft, "notanswered": Answered}[state]
	}
	if f.Received == "ignore" {
		return q, nil
	}
	q.outside = f.NotReceived
	if q.since, err = parseTime(f.Date1, env.Zone); err != nil {
		return q, err
	}
	switch f.Received {
	case "equal":
		year, month, day := q.since.Date()
		q.since = time.Date(year, month, day, 0, 0, 0, 0, env.Zone)
		q.before = q.since.AddDate(0, 0, 1)
	case "smaller":
		q.since, q.before = time.Time{}, q.since
	case "between":
		q.before, err = parseTime(f.Date2, env.Zone)
	}
	return q, err
}

func parseTime(text string, zone *time.Location) (time.Time, error) {
	t, err := time.ParseInLocation("2006-1-2 15:4:5", strings.TrimSpace(text), zone)
	if err != nil {
		return t, fmt.Errorf("the received date %q is not written as yyyy-MM-dd HH:mm:ss", text)
	}
	return t, nil
}

func (q Query) picksNumber(n int) bool { return n >= q.First && (q.Last <= 0 || n <= q.Last) }

func (q Query) picksState(flags Flags, arrived time.Time) bool {
	within := !arrived.Before(q.since) && (q.before.IsZero() || arrived.Before(q.before))
	return flags&q.has == q.has && flags&q.lacks == 0 && within != q.outside
}

// picks does the searching for a mailbox that cannot.
func (q Query) picks(m *Message) bool {
	header := func(name string) func() string { return func() string { return m.Text(name) } }
	body := func() string {
		text, _, _ := m.Body()
		return text
	}
	return q.picksState(m.Flags, m.arrival()) && q.Sender.picks(header("From")) && q.Recipient.picks(header("To")) &&
		q.Subject.picks(header("Subject")) && q.Body.picks(body)
}
