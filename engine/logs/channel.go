package logs

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/sirupsen/logrus"
)

// Channel is where one subject logs. It is safe for concurrent use.
type Channel struct {
	subject string
	level   Level
	hooks   []hook
	logger  *logrus.Logger
	secrets *secrets
}

// New starts a log that sends its lines up to the level to the sinks.
func New(subject string, level Level, sinks ...Sink) *Channel {
	c := &Channel{subject: subject, level: cmp.Or(level, Basic), secrets: new(secrets)}
	for _, sink := range sinks {
		c.hooks = append(c.hooks, hook{sink, Rowlevel})
	}
	c.connect()
	return c
}

// Discard is a log that keeps nothing.
func Discard() *Channel { return New("", Nothing) }

func (c *Channel) connect() {
	c.logger = &logrus.Logger{Out: io.Discard, Formatter: hooksOnly{}, Hooks: logrus.LevelHooks{}, Level: logrus.TraceLevel}
	for _, h := range c.hooks {
		c.logger.AddHook(h)
	}
}

// For is the same log under another subject.
func (c *Channel) For(subject string) *Channel {
	child := *c
	child.subject = subject
	return &child
}

// Tee is the same log, also sent to sink up to its own level. The earlier sinks get no more than before.
func (c *Channel) Tee(sink Sink, level Level) *Channel {
	child := *c
	child.level = max(c.level, level)
	child.hooks = []hook{{sink, level}}
	for _, h := range c.hooks {
		child.hooks = append(child.hooks, hook{h.sink, min(h.limit, c.level)})
	}
	child.connect()
	return &child
}

// Subject is who speaks on this channel.
func (c *Channel) Subject() string { return c.subject }

// Level is the most detailed level that is kept.
func (c *Channel) Level() Level { return c.level }

// Enabled reports whether lines of the level are kept.
func (c *Channel) Enabled(level Level) bool { return level > Nothing && level <= c.level }

var logrusLevels = map[Level]logrus.Level{
	Error: logrus.ErrorLevel, Minimal: logrus.WarnLevel, Basic: logrus.InfoLevel,
	Detailed: logrus.DebugLevel, Debug: logrus.DebugLevel, Rowlevel: logrus.TraceLevel,
}

// Logf logs a line at the level.
func (c *Channel) Logf(level Level, format string, args ...any) {
	if !c.Enabled(level) {
		return
	}
	message, fields := c.Redact(fmt.Sprintf(format, args...)), logrus.Fields{subjectKey: c.subject, levelKey: level}
	if own := usersText(args); own != "" {
		fields[verbatimKey] = spanOf(c.Redact(own), message)
	}
	c.logger.WithFields(fields).Log(logrusLevels[level], message)
}

func (c *Channel) Errorf(format string, args ...any)    { c.Logf(Error, format, args...) }
func (c *Channel) Minimalf(format string, args ...any)  { c.Logf(Minimal, format, args...) }
func (c *Channel) Basicf(format string, args ...any)    { c.Logf(Basic, format, args...) }
func (c *Channel) Detailedf(format string, args ...any) { c.Logf(Detailed, format, args...) }
func (c *Channel) Rowlevelf(format string, args ...any) { c.Logf(Rowlevel, format, args...) }

type secrets struct {
	mu    sync.RWMutex
	texts []string
}

// shortestSecret keeps a password such as "1" from blanking every digit in the log.
const shortestSecret = 4

// Hide keeps a secret out of the whole run's log from now on.
func (c *Channel) Hide(secret string) {
	c.secrets.mu.Lock()
	defer c.secrets.mu.Unlock()
	if len(secret) >= shortestSecret && !slices.Contains(c.secrets.texts, secret) {
		c.secrets.texts = append(c.secrets.texts, secret)
	}
}

// Redact is text without the run's secrets.
func (c *Channel) Redact(text string) string {
	c.secrets.mu.RLock()
	defer c.secrets.mu.RUnlock()
	for _, secret := range c.secrets.texts {
		text = strings.ReplaceAll(text, secret, "******")
	}
	return text
}
