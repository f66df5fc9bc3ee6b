package transfer

import (
	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/syslog"
)

func init() {
	entry.Register[sendSyslog](spec.About{
		ID: "SYSLOG", Name: "Send information using syslog", Category: "Utility", Icon: "utility/log", SideEffects: true,
		Help:        "Sends a message to a syslog server, over UDP.",
		Differences: []string{"A line break in the message becomes a blank."},
	}, entry.Traits{})
}

type sendSyslog struct {
	syslog.Target
	Message string `path:"message" label:"Message" is:"lines,vars,required"`
}

func (s *sendSyslog) Run(c *entry.Context) (bool, error) {
	server, err := s.Open(c.Ctx, c.Values)
	if err != nil {
		return false, err
	}
	defer server.Close()
	return true, server.Send(s.Message)
}
