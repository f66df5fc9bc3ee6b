package logs

import (
	"errors"
	"strings"
)

// Verbatim marks a value of a log message as the user's own text, such as what a script prints.
// It is also an error in the user's words.
type Verbatim string

func (v Verbatim) Error() string  { return string(v) }
func (v Verbatim) Quoted() string { return string(v) }

// Quoter is an error whose text may hold the user's own, such as what a script threw.
type Quoter interface {
	error
	Quoted() string
}

// Span is a part of a message, in bytes.
type Span struct{ From, To int }

// Cut divides a message at the span. One that does not lie within the message counts as empty.
func (s Span) Cut(message string) (before, within, after string) {
	if s.From < 0 || s.To < s.From || s.To > len(message) {
		return "", "", message
	}
	return message[:s.From], message[s.From:s.To], message[s.To:]
}

// Relay logs a line that comes from a run elsewhere.
func (c *Channel) Relay(line Line) {
	before, own, after := line.Verbatim.Cut(line.Message)
	c.For(line.Subject).Logf(line.Level, "%s%s%s", before, Verbatim(own), after)
}

// VerbatimIn finds the user's own text in the message of an error.
func VerbatimIn(message string, err error) Span { return spanOf(usersText([]any{err}), message) }

func usersText(values []any) string {
	for _, value := range values {
		err, _ := value.(error)
		if quoter, ok := errors.AsType[Quoter](err); ok {
			return quoter.Quoted()
		}
	}
	return ""
}

func spanOf(part, message string) Span {
	if at := strings.LastIndex(message, part); at >= 0 && part != "" {
		return Span{at, at + len(part)}
	}
	return Span{}
}
