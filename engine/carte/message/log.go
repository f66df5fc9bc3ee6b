package message

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"spoon/engine/logs"
)

// Log is a run's log lines. On the wire they are packed, inside what only looks like a CDATA section:
// clients cut its brackets off as text.
type Log []logs.Line

const logOpens, logCloses = "<![CDATA[", "]]>"

func (l Log) MarshalText() ([]byte, error) {
	if l == nil {
		return []byte(logOpens + logCloses), nil
	}
	var text strings.Builder
	for _, line := range l {
		text.WriteString(line.String() + "\n")
	}
	return []byte(logOpens + pack(text.String()) + logCloses), nil
}

var logLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d) - (?:(.*?) - )?(ERROR(?: \(version .*?\) )?: ?)?(.*)$`)
})

// UnmarshalText takes every line that is no error for Basic, since the text does not tell the level.
func (l *Log) UnmarshalText(wire []byte) error {
	text, err := unpack(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(string(wire)), logOpens), logCloses))
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		parts := logLine().FindStringSubmatch(line)
		switch {
		case parts != nil:
			at, _ := time.ParseInLocation(secondsLayout, parts[1], time.Local)
			level := logs.Basic
			if parts[3] != "" {
				level = logs.Error
			}
			*l = append(*l, logs.Line{Time: at, Level: level, Subject: parts[2], Message: parts[4]})
		case len(*l) > 0:
			(*l)[len(*l)-1].Message += "\n" + line
		default:
			*l = append(*l, logs.Line{Time: time.Now(), Level: logs.Basic, Message: line})
		}
	}
	return err
}
