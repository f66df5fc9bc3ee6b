package nested

import (
	"errors"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func init() {
	step.Register[SetVariable](spec.About{
		ID: "SetVariable", Name: "Set variables", Category: "Job", Icon: "job/variable-set",
		Help: "Sets variables from the fields of one row, for the entries that follow in the job. " +
			"The other steps of this transformation do not see them. A second row is an error.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// SetVariable sets variables from one row.
type SetVariable struct {
	step.SameLayout
	Formatted bool         `path:"use_formatting" label:"Apply formatting" new:"Y" inject:"USE_FORMATTING"`
	Variables []Assignment `path:"fields/field" label:"Field values" fill:"input"`
}

// Assignment puts a field in a variable.
type Assignment struct {
	Field   string `path:"field_name" label:"Field name" is:"field" inject:"FIELD_NAME"`
	Name    string `path:"variable_name" label:"Variable name" is:"variable,required" inject:"VARIABLE_NAME"`
	Scope   string `path:"variable_type" label:"Variable scope type" is:"loose" default:"JVM" new:"ROOT_JOB" inject:"VARIABLE_TYPE" choices:"JVM=Valid in the whole run|PARENT_JOB=Valid in the parent job|GP_JOB=Valid in the grand-parent job|ROOT_JOB=Valid in the root job"`
	Default string `path:"default_value" label:"Default value" inject:"DEFAULT_VALUE" help:"For when no row arrives." is:"ownvars"`
}

var reaches = map[string]vars.Reach{"JVM": vars.WholeRun, "PARENT_JOB": vars.OwnJob, "GP_JOB": vars.ParentJob, "ROOT_JOB": vars.RootJob}

func (s *SetVariable) Open(c *step.Context) (step.Work, error) {
	return func() error {
		rows := 0
		err := c.Each(func(b *row.Batch) (err error) {
			if rows == 0 {
				if err = s.set(c, b); err == nil {
					err = c.Send(b.Slice(0, 1))
				}
			}
			if rows += b.Len; rows > 1 && err == nil {
				err = errors.New("only one row can set the variables, but more came")
			}
			return err
		})
		for _, v := range s.Variables {
			if err == nil && rows == 0 && v.Default != "" {
				err = c.Vars.SetIn(reaches[v.Scope], v.Name, c.Vars.Expand(v.Default))
			}
		}
		return err
	}, nil
}

func (s *SetVariable) set(c *step.Context, b *row.Batch) error {
	for _, v := range s.Variables {
		at, err := b.Layout.Find(v.Field)
		if err != nil {
			return err
		}
		textOf := plainText
		if s.Formatted {
			textOf = formattedText
		}
		text, err := textOf(c, b, 0, at)
		if err != nil {
			return err
		}
		if err := c.Vars.SetIn(reaches[v.Scope], v.Name, text); err != nil {
			return err
		}
		// The value stays out of the log, since it may be a password.
		c.Log.Basicf("Set the variable %s", v.Name)
	}
	return nil
}

func formattedText(c *step.Context, b *row.Batch, i, at int) (string, error) {
	return b.TextAt(c.Values, i, at)
}

// plainText writes Integers, Numbers and Dates without regard to the field's mask.
func plainText(c *step.Context, b *row.Batch, i, at int) (string, error) {
	switch v := b.Columns[at].Value(i); v.Type() {
	case value.Integer, value.Number:
		return string(c.Values.AppendJavaString(nil, v)), nil
	case value.Date:
		return v.Time().In(c.Values.Zone).Format("2006/01/02 15:04:05.000"), nil
	}
	return formattedText(c, b, i, at)
}
