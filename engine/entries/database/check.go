package database

import (
	"fmt"
	"time"

	"spoon/engine/database"
	"spoon/engine/entry"
	"spoon/engine/spec"
)

func init() {
	entry.Register[CheckConnections](spec.About{
		ID: "CHECK_DB_CONNECTIONS", Name: "Check DB connections", Category: "Conditions", Icon: "conditions/database-check",
		Help: "Succeeds when every one of the connections can be opened.",
	}, entry.Traits{})
	entry.Register[TableExists](spec.About{
		ID: "TABLE_EXISTS", Name: "Table exists", Category: "Conditions", Icon: "conditions/table-check",
		Help: "Succeeds when a table or view can be read.",
	}, entry.Traits{})
	entry.Register[ColumnsExist](spec.About{
		ID: "COLUMNS_EXIST", Name: "Columns exist in a table", Category: "Conditions", Icon: "conditions/columns",
		Help: "Succeeds when a table has all of the columns.",
	}, entry.Traits{})
}

// CheckConnections tries connections.
type CheckConnections struct {
	Connections []CheckedConnection `path:"connections/connection" label:"Connections"`
}

// CheckedConnection is a connection, and how long to keep it open.
type CheckedConnection struct {
	Name string      `path:"name" label:"Connection" is:"connection"`
	Wait spec.Number `path:"waitfor" label:"Wait" new:"0"`
	Unit string      `path:"waittime" label:"Units of time" default:"millisecond" is:"loose" choices:"millisecond=Milliseconds|second=Seconds|minute=Minutes|hour=Hours"`
}

var timeUnits = map[string]time.Duration{"millisecond": time.Millisecond, "second": time.Second, "minute": time.Minute, "hour": time.Hour}

func (e *CheckConnections) Run(c *entry.Context) (bool, error) {
	for _, checked := range e.Connections {
		_, err := using(c, checked.Name, func(*database.Session) (bool, error) {
			return true, c.Sleep(time.Duration(c.NumberOr(checked.Wait, 0)) * timeUnits[checked.Unit])
		})
		if c.Ctx.Err() != nil {
			return false, c.Ctx.Err()
		} else if err != nil {
			c.Log.Errorf("%v", err)
			c.Result.Errors++
		}
	}
	return c.Result.Errors == 0, nil
}

// TableExists checks for a table.
type TableExists struct {
	Connection string `path:"connection" label:"Connection" is:"connection,required"`
	Schema     string `path:"schemaname" label:"Schema name" is:"schema,vars"`
	Table      string `path:"tablename" label:"Table name" is:"table,vars,required"`
}

func (e *TableExists) Run(c *entry.Context) (bool, error) {
	return using(c, e.Connection, func(s *database.Session) (bool, error) { return s.Exists(c.Ctx, s.Table(e.Schema, e.Table), "") })
}

// ColumnsExist checks for columns.
type ColumnsExist struct {
	TableExists
	Columns []NamedColumn `path:"fields/field" label:"Columns"`
}

// NamedColumn is a column to check for.
type NamedColumn struct {
	Name string `path:"name" label:"Column" is:"column,vars,required"`
}

func (e *ColumnsExist) Run(c *entry.Context) (bool, error) {
	return using(c, e.Connection, func(s *database.Session) (bool, error) {
		table := s.Table(e.Schema, e.Table)
		if _, err := s.Columns(c.Ctx, table); err != nil {
			return false, err
		}
		var missing []string
		for _, column := range e.Columns {
			if exists, err := s.Exists(c.Ctx, table, column.Name); err != nil {
				return false, err
			} else if !exists {
				missing = append(missing, column.Name)
			}
		}
		if c.Result.Lines.Written = int64(len(e.Columns) - len(missing)); len(missing) > 0 {
			return false, fmt.Errorf("the table %s lacks the columns %q", table, missing)
		}
		return true, nil
	})
}
