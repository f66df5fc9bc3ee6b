package remote

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/fileserver"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SSH](spec.About{
		ID: "SSH", Name: "Run SSH commands", Category: "Utility", Icon: "utility/terminal", SideEffects: true,
		Help:        "Runs a command on a server, once or for each row, and gives what it printed. Its exit status does not fail the step.",
		Differences: fileserver.SSHDifferences,
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// SSH runs commands on a server.
type SSH struct {
	Server     string      `path:"servername" label:"Server" is:"vars,required" tab:"Server"`
	Port       spec.Number `path:"port" label:"Server port" is:"vars" new:"22"`
	Timeout    spec.Number `path:"timeOut" label:"Timeout for logging in (s)" is:"vars" new:"0"`
	User       string      `path:"userName" label:"Username" is:"vars,required"`
	Password   string      `path:"password" label:"Password" is:"secret,vars"`
	UseKey     bool        `path:"usePrivateKey" label:"Use key" new:"Y"`
	KeyFile    string      `path:"keyFileName" label:"Private key" is:"file,vars,required" when:"UseKey"`
	Passphrase string      `path:"passPhrase" label:"Passphrase" is:"secret,vars" when:"UseKey"`
	fileserver.SSHProxy

	InField      bool   `path:"dynamicCommandField" label:"Get commands from field" tab:"Commands"`
	CommandField string `path:"commandfieldname" label:"Commands field" is:"field,required" when:"InField"`
	Command      string `path:"command" label:"Commands" is:"lines,vars,required" when:"!InField"`
	Output       string `path:"stdOutFieldName" label:"Response fieldname" is:"newfield,vars,required" new:"stdOut"`
	Complained   string `path:"stdErrFieldName" label:"Error response fieldname" is:"newfield,vars" new:"stdErr"`
}

func (s *SSH) RunsRowText() bool { return s.InField }

func (s *SSH) Layout(d *step.Design) (*row.Layout, error) {
	out := files.Passed(d, s.InField).Add(value.NewMeta(s.Output, value.String))
	if s.Complained != "" {
		out = out.Add(value.NewMeta(s.Complained, value.Boolean))
	}
	return out, nil
}

func (s *SSH) connect(ctx context.Context, scope *host.Scope) (*ssh.Client, error) {
	seconds, err := s.Timeout.Or(0)
	if err != nil {
		return nil, err
	}
	return fileserver.SFTPLogin{
		Server: s.Server, Port: s.Port, User: s.User, Password: s.Password,
		UseKey: s.UseKey, KeyFile: s.KeyFile, Passphrase: s.Passphrase, SSHProxy: s.SSHProxy,
	}.SSH(ctx, scope, time.Duration(seconds)*time.Second)
}

// Test logs in and out again.
func (s *SSH) Test(ctx context.Context, scope *host.Scope) error {
	client, err := s.connect(ctx, scope)
	if err != nil {
		return err
	}
	return client.Close()
}

func (s *SSH) Open(c *step.Context) (step.Work, error) {
	encoding, err := charset.For(c.Scope, "")
	if err != nil {
		return nil, err
	}
	client, err := s.connect(c.Ctx, c.Scope)
	if err != nil {
		return nil, err
	}
	c.OnClose(func(step.Outcome) error {
		_ = client.Close() // a stop has closed it already
		return nil
	})
	answer := func(command string, values []value.Value, out *step.RowWriter) error {
		stdout, stderr, err := run(client, command, encoding)
		if err != nil {
			return step.BadRow("", "SSH001", err)
		}
		if values = append(values, value.OfString(stdout+stderr)); s.Complained != "" {
			values = append(values, value.OfBool(stderr != ""))
		}
		return out.Add(values...)
	}
	if s.InField {
		return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
			commandOf, err := files.TextOf(c, in, s.CommandField)
			return func(values []value.Value, out *step.RowWriter) error { return answer(commandOf(values), values, out) }, err
		}), nil
	}
	layout, err := c.Layout(nil)
	return func() error {
		out := step.NewRowWriter(c, layout)
		return out.Finish(c.RejectIfBad(row.Nulls(row.NewLayout(), 1), 0, answer(s.Command, nil, out)))
	}, err
}

func run(client *ssh.Client, command string, encoding charset.Charset) (stdout, stderr string, err error) {
	if command == "" {
		return "", "", errors.New("the command is empty")
	}
	session, err := client.NewSession()
	if err != nil {
		return "", "", err
	}
	defer session.Close()
	var printed, complained bytes.Buffer
	session.Stdout, session.Stderr = &printed, &complained
	err = session.Run(command)
	if _, exited := errors.AsType[*ssh.ExitError](err); err != nil && !exited {
		return "", "", err
	}
	lines := func(output *bytes.Buffer) (string, error) {
		text, err := encoding.Decode(output.Bytes())
		return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), err
	}
	stdout, stdoutErr := lines(&printed)
	stderr, err = lines(&complained)
	return stdout, stderr, errors.Join(stdoutErr, err)
}
