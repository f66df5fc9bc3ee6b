package logs

import (
	"io"
	"strings"
	"sync"
	"time"

	"github.com/sirupsen/logrus"
)

// Line is one message in a log.
type Line struct {
	Time    time.Time
	Level   Level
	Subject string // the job, transformation, entry or step copy that speaks
	Message string
	// Verbatim is the part of Message that the user wrote, which the designer does not translate.
	Verbatim Span `json:",omitzero"`
}

// String is the message in Kettle's format, each of its lines under the same time and subject.
func (l Line) String() string {
	prefix := l.Time.Format("2006/01/02 15:04:05") + " - " + l.Subject + " - "
	if l.Level == Error {
		prefix += "ERROR: "
	}
	return prefix + strings.ReplaceAll(strings.TrimRight(l.Message, "\r\n"), "\n", "\n"+prefix)
}

// Sink receives a log's lines, from many goroutines at once.
type Sink func(Line)

// To is a sink that prints lines.
func To(w io.Writer) Sink {
	var mu sync.Mutex
	return func(l Line) {
		mu.Lock()
		defer mu.Unlock()
		// There is nowhere left to report that the log cannot be written.
		_, _ = io.WriteString(w, l.String()+"\n")
	}
}

const (
	subjectKey  = "subject"
	levelKey    = "kettle-level"
	verbatimKey = "verbatim"
)

// hook hands logrus entries to a sink.
type hook struct {
	sink  Sink
	limit Level
}

func (hook) Levels() []logrus.Level { return logrus.AllLevels }

func (h hook) Fire(e *logrus.Entry) error {
	level, _ := e.Data[levelKey].(Level)
	subject, _ := e.Data[subjectKey].(string)
	verbatim, _ := e.Data[verbatimKey].(Span)
	if level <= h.limit {
		h.sink(Line{Time: e.Time, Level: level, Subject: subject, Message: e.Message, Verbatim: verbatim})
	}
	return nil
}

// hooksOnly is the formatter of a logger whose hooks do all the writing.
type hooksOnly struct{}

func (hooksOnly) Format(*logrus.Entry) ([]byte, error) { return nil, nil }
