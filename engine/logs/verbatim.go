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
