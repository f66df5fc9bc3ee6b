package remote

import (
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/syslog"
	"spoon/engine/value"
)

func init() {
	step.Register[SyslogMessage](spec.About{
		ID: "SyslogMessage", Name: "Send message to syslog", Category: "Utility", Icon: "utility/log", SideEffects: true,
		Help:        "Sends a field of each row to a syslog server, over UDP.",
		Differences: []string{"A line break in a message becomes a blank."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// SyslogMessage sends a message for each row.
type SyslogMessage struct {
	step.SameLayout
	syslog.Target
	Field string `path:"messagefieldname" label:"Message field" is:"field,required"`
}

func (s *SyslogMessage) Open(c *step.Context) (step.Work, error) {
	server, err := s.Target.Open(c.Ctx, c.Values)
	if err != nil {
		return nil, err
	}
	c.Closing(server)
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		message, err := files.TextOf(c, in, s.Field)
		return func(values []value.Value, out *step.RowWriter) error {
			if err := server.Send(message(values)); err != nil {
				return step.BadRow("", "SyslogMessage001", err)
			}
			return out.Add(values...)
		}, err
	}), nil
}
