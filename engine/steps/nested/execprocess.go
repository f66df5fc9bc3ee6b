package nested

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/process"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[ExecProcess](spec.About{
		ID: "ExecProcess", Name: "Execute a process", Category: "Utility", Icon: "utility/terminal", SideEffects: true,
		Help: "Runs the command in a field, and adds its output, its error output and its exit status. No shell is involved: " +
			"the command is cut at its spaces, unless its arguments come from fields.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// ExecProcess runs a program for each row.
type ExecProcess struct {
	Command      string     `path:"processfield" label:"Process field" is:"field,required"`
	HasArguments bool       `path:"argumentsInFields" label:"Arguments in fields"`
	Arguments    []Argument `path:"argumentFields/argumentField" label:"Argument fields" when:"HasArguments" fill:"input"`
	MustSucceed  bool       `path:"failwhennotsuccess" label:"Fail if not success" help:"Success is an exit status of 0."`
	Delimiter    string     `path:"outputlinedelimiter" label:"Output line delimiter" is:"vars" group:"Output"`
	OutputField  string     `path:"resultfieldname" label:"Result fieldname" is:"newfield,vars,required" new:"Result output"`
	ErrorField   string     `path:"errorfieldname" label:"Error fieldname" is:"newfield,vars" new:"Error output"`
	StatusField  string     `path:"exitvaluefieldname" label:"Exit value fieldname" is:"newfield,vars" new:"Exit value"`
}

// Argument is a field that is handed to the program.
type Argument struct {
	Field string `path:"argumentFieldName" label:"Field" is:"field"`
}

func (*ExecProcess) RunsRowText() bool { return true }

func (s *ExecProcess) Layout(d *step.Design) (*row.Layout, error) {
	added := []Declared{{s.OutputField, value.String, 100, -1}, {s.ErrorField, value.String, 100, -1}, {s.StatusField, value.Integer, 10, 0}}
	return d.In.Add(layoutOf(added).Fields...), nil
}

func (s *ExecProcess) Open(c *step.Context) (step.Work, error) {
	encoding, err := charset.For(c.Scope, "")
	fields := []Argument{{s.Command}}
	if s.HasArguments {
		fields = append(fields, s.Arguments...)
	}
	return step.EachRow(c, func(in, _ *row.Layout) (_ step.RowFunc, err error) {
		texts := make([]func([]value.Value) string, len(fields))
		for i := 0; i < len(fields) && err == nil; i++ {
			texts[i], err = files.TextOf(c, in, fields[i].Field)
		}
		return func(values []value.Value, out *step.RowWriter) error {
			words := make([]string, len(texts))
			for i, text := range texts {
				words[i] = text(values)
			}
			added, err := s.execute(c, encoding, words)
			if c.Ctx.Err() != nil {
				return step.ErrStopped
			} else if err != nil {
				return step.BadRow(s.OutputField, "ExecProcess001", err)
			}
			return out.Add(append(values, added...)...)
		}, err
	}), err
}

// execute reports a program that cannot be started as Kettle does: in the error field, with the status 1.
func (s *ExecProcess) execute(c *step.Context, encoding charset.Charset, words []string) ([]value.Value, error) {
	if strings.TrimSpace(words[0]) == "" {
		return nil, errors.New("the command is blank")
	} else if !s.HasArguments {
		words = strings.Fields(words[0])
	}
	var stdout, stderr bytes.Buffer
	status, err := process.Run(c.Ctx, exec.Command(words[0], words[1:]...), into(&stdout), into(&stderr))
	if err != nil {
		status = 1
		stderr.WriteString(err.Error())
	}
	output, errOutput := encoding.Decode(stdout.Bytes())
	faults, errFaults := encoding.Decode(stderr.Bytes())
	if output, faults = s.joinLines(output), s.joinLines(faults); s.MustSucceed && status != 0 {
		return nil, fmt.Errorf("%s ended with the exit status %d: %s", words[0], status, cmp.Or(faults, output))
	}
	added := []value.Value{value.OfString(output)}
	if s.ErrorField != "" {
		added = append(added, value.OfString(faults))
	}
	if s.StatusField != "" {
		added = append(added, value.OfInt(int64(status)))
	}
	return added, cmp.Or(errOutput, errFaults)
}

func into(buffer *bytes.Buffer) func(io.Reader) error {
	return func(r io.Reader) error {
		_, err := buffer.ReadFrom(r)
		return err
	}
}

// joinLines drops the blank lines at the start, as Kettle does.
func (s *ExecProcess) joinLines(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimLeft(text, "\n"), "\n"), "\n", s.Delimiter)
}
