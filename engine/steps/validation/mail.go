package validation

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"spoon/engine/mailcheck"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[MailValidator](spec.About{
		ID: "MailValidator", Name: "Mail validator", Category: "Validation", Icon: "validation/mail-check",
		Help: "Checks that a mail address is well formed and, when asked to, that its server takes mail for it. No mail is sent.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// MailValidator checks mail addresses.
type MailValidator struct {
	Field         string      `path:"emailfield" label:"Email fieldname" is:"field,required"`
	Ask           bool        `path:"smtpCheck" label:"SMTP check?" group:"Settings"`
	Timeout       spec.Number `path:"timeout" label:"Time out (ms)" new:"0" when:"Ask"`
	Sender        string      `path:"emailSender" label:"Email sender" is:"vars" new:"noreply@example.com" when:"Ask"`
	ServerInField bool        `path:"isdynamicDefaultSMTP" label:"Dynamic default SMTP?" when:"Ask"`
	Server        string      `path:"defaultSMTP" label:"Default SMTP server" is:"vars" when:"Ask"`
	ServerField   string      `path:"defaultSMTPField" label:"Default SMTP field" is:"field" when:"ServerInField"`
	Result        string      `path:"resultfieldname" label:"Result field name" is:"newfield,vars,required" new:"result" group:"Result"`
	AsText        bool        `path:"ResultAsString" label:"Result is a string"`
	ValidText     string      `path:"emailValideMsg" label:"Email is valid" is:"vars,required" new:"valid" when:"AsText"`
	InvalidText   string      `path:"emailNotValideMsg" label:"Email is not valid" is:"vars,required" new:"not valid" when:"AsText"`
	ProblemField  string      `path:"errorsFieldName" label:"Errors field" is:"newfield,vars" new:"Error message"`
}

func (s *MailValidator) Layout(d *step.Design) (*row.Layout, error) {
	text := func(name string) value.Meta {
		return value.Meta{Name: name, Type: value.String, Length: 100, Precision: -1}
	}
	out := d.In.Add(value.NewMeta(s.Result, value.Boolean))
	if s.AsText {
		out = d.In.Add(text(s.Result))
	}
	if s.ProblemField != "" {
		out = out.Add(text(s.ProblemField))
	}
	return out, nil
}

func (s *MailValidator) verdict(problem error) []value.Value {
	result, text, why := value.OfBool(problem == nil), s.ValidText, value.Null
	if problem != nil {
		text, why = s.InvalidText, value.OfString(problem.Error())
	}
	if s.AsText {
		result = value.OfString(text)
	}
	return []value.Value{result, why}
}

func (s *MailValidator) Open(c *step.Context) (step.Work, error) {
	timeout, err := s.Timeout.Or(0)
	probe := mailcheck.Probe{Sender: s.Sender, Server: s.Server, Timeout: time.Duration(timeout) * time.Millisecond}
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		names := []string{s.Field}
		if s.Ask && s.ServerInField {
			// Kettle takes the field's name from the server setting.
			names = append(names, cmp.Or(s.ServerField, s.Server))
		}
		places, err := in.FindAll(names)
		if err != nil {
			return nil, err
		}
		formatter, err := c.Values.Formatter(in.Fields[places[0]])
		return func(values []value.Value, out *step.RowWriter) error {
			var problem error
			switch address := formatter.Format(values[places[0]]); {
			case address == "":
				problem = errors.New("Email address is empty!")
			case !mailcheck.WellFormed(address):
				problem = fmt.Errorf("Malformed address %s!", address)
			case s.Ask:
				if len(places) > 1 {
					probe.Server = values[places[1]].Text()
				}
				problem = probe.Check(c.Ctx, address)
			}
			return out.Add(append(values, s.verdict(problem)...)...)
		}, err
	}), err
}
