package general

import (
	"cmp"

	"spoon/engine/entry"
	"spoon/engine/logs"
	"spoon/engine/spec"
)

func init() {
	entry.Register[WriteToLog](spec.About{
		ID: "WRITE_TO_LOG", Name: "Write to log", Category: "Utility", Icon: "utility/log",
		Help: "Writes a message to the log. The errors of the entry before it still count.",
	}, entry.Traits{KeepsErrors: true})
	entry.Register[MessageBox](spec.About{
		ID: "MSGBOX_INFO", Name: "Display msgbox info", Category: "Utility", Icon: "utility/message",
		Help:        "Shows a message in the log.",
		Differences: []string{"The message goes to the log, in the designer too, and the job does not wait for an answer."},
	}, entry.Traits{KeepsErrors: true})
}

// WriteToLog logs a message.
type WriteToLog struct {
	Level   logLevel `path:"loglevel" label:"Log level" is:"loose" default:"Basic"`
	Subject string   `path:"logsubject" label:"Log subject" is:"vars"`
	Message string   `path:"logmessage" label:"Log message" is:"lines,vars"`
}

func (s *WriteToLog) Run(c *entry.Context) (bool, error) {
	if s.Message != "" {
		c.Log.For(c.Log.Redact(cmp.Or(s.Subject, c.Name))).Logf(s.Level.level(), "%s", logs.Verbatim(s.Message))
	}
	return true, nil
}

// MessageBox logs a message that Kettle shows in a window.
type MessageBox struct {
	Title string `path:"titremessage" label:"Message title" is:"vars"`
	Body  string `path:"bodymessage" label:"Message body" is:"lines,vars"`
}

func (s *MessageBox) Run(c *entry.Context) (bool, error) {
	return (&WriteToLog{logLevel(logs.Minimal.String()), s.Title, s.Body}).Run(c)
}
