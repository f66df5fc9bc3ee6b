package database

import (
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[TableExists](spec.About{
		ID: "TableExists", Name: "Table exists", Category: "Lookup", Icon: "lookup/table-check",
		Help: "Adds whether the table or view that each row names can be read.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
	step.Register[ColumnExists](spec.About{
		ID: "ColumnExists", Name: "Column exists", Category: "Lookup", Icon: "lookup/columns",
		Help: "Adds whether a table has the column that each row names.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// TableExists checks for tables.
type TableExists struct {
	Connection string `path:"connection" label:"Connection" is:"connection,required"`
	Schema     string `path:"schemaname" label:"Schema name" is:"schema,vars"`
	TableField string `path:"tablenamefield" label:"Table name field" is:"field,required"`
	Result     string `path:"resultfieldname" label:"Result field name" is:"newfield,vars,required" new:"result"`
}

func (s *TableExists) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.TypeDefaults(s.Result, value.Boolean)), nil
}

func (s *TableExists) Open(c *step.Context) (step.Work, error) {
	return (&ColumnExists{Connection: s.Connection, Schema: s.Schema, TableInField: true, TableField: s.TableField}).Open(c)
}

// ColumnExists checks for columns.
type ColumnExists struct {
	Connection   string `path:"connection" label:"Connection" is:"connection,required"`
	Schema       string `path:"schemaname" label:"Schema name" is:"schema,vars"`
	Table        string `path:"tablename" label:"Table name" is:"table,vars,required" when:"!TableInField"`
	TableInField bool   `path:"istablenameInfield" label:"Table name is in a field"`
	TableField   string `path:"tablenamefield" label:"Table name field" is:"field,required" when:"TableInField"`
	ColumnField  string `path:"columnnamefield" label:"Column name field" is:"field,required"`
	Result       string `path:"resultfieldname" label:"Result field name" is:"newfield,vars,required" new:"result"`
}

func (s *ColumnExists) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.TypeDefaults(s.Result, value.Boolean)), nil
}

func (s *ColumnExists) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		column, err := files.OptionalTextOf(c, in, s.ColumnField)
		table := func([]value.Value) string { return s.Table }
		if err == nil && s.TableInField {
			table, err = files.TextOf(c, in, s.TableField)
		}
		return func(values []value.Value, out *step.RowWriter) (err error) {
			exists := table(values) != "" && (s.ColumnField == "" || column(values) != "")
			if exists {
				if exists, err = db.Exists(db.ctx, db.Table(s.Schema, table(values)), column(values)); err != nil {
					return err
				}
			}
			return out.Add(append(values, value.OfBool(exists))...)
		}, err
	}), err
}
