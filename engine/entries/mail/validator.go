package mail

import (
	"fmt"
	"strings"
	"time"

	"spoon/engine/entry"
	"spoon/engine/mailcheck"
	"spoon/engine/spec"
)

func init() {
	entry.Register[validateMail](spec.About{
		ID: "MAIL_VALIDATOR", Name: "Mail validator", Category: "Mail", Icon: "mail/mail-check",
		Help: "Succeeds when mail addresses are well formed and, if asked, their server takes mail for them. It sends nothing.",
	}, entry.Traits{})
}

type validateMail struct {
	Addresses string      `path:"emailAddress" label:"Email address" is:"vars,required" help:"With spaces between them."`
	AskServer bool        `path:"smtpCheck" label:"SMTP check"`
	Timeout   spec.Number `path:"timeout" label:"Timeout (ms)" is:"vars" new:"0" when:"AskServer"`
	Sender    string      `path:"emailSender" label:"Email sender" is:"vars,required" new:"noreply@domain.com" when:"AskServer"`
	Server    string      `path:"defaultSMTP" label:"Default SMTP server" is:"vars" when:"AskServer" help:"When blank, the servers of each address's domain are asked."`
}

func (s *validateMail) Run(c *entry.Context) (bool, error) {
	probe := mailcheck.Probe{Sender: s.Sender, Server: s.Server, Timeout: time.Duration(c.NumberOr(s.Timeout, 0)) * time.Millisecond}
	addresses := strings.Fields(s.Addresses)
	for _, address := range addresses {
		if !mailcheck.WellFormed(address) {
			return false, fmt.Errorf("%q is not a mail address", address)
		}
		if s.AskServer {
			if err := probe.Check(c.Ctx, address); err != nil {
				return false, err
			}
		}
	}
	return len(addresses) > 0, nil
}
