package database

import (
	"fmt"

	"spoon/engine/database"
	"spoon/engine/entry"
	"spoon/engine/spec"
)

func init() {
	entry.Register[TruncateTables](spec.About{
		ID: "TRUNCATE_TABLES", Name: "Truncate tables", Category: "Utility", Icon: "utility/table-delete", SideEffects: true,
		Help:        "Empties tables, and stops at the first that it cannot.",
		Differences: []string{"It fails when it cannot connect. Kettle logs the error and succeeds."},
	}, entry.Traits{})
}

// TruncateTables empties tables.
type TruncateTables struct {
	Connection string       `path:"connection" label:"Connection" is:"connection,required"`
	FromRows   bool         `path:"arg_from_previous" label:"Copy previous results to args" help:"The first field of each row names a table, and the second its schema."`
	Tables     []NamedTable `path:"fields/field" label:"Selected tables" when:"!FromRows"`
}

// NamedTable is a table to empty.
type NamedTable struct {
	Name   string `path:"name" label:"Table name" is:"table,vars"`
	Schema string `path:"schemaname" label:"Schema name" is:"schema,vars"`
}

func (e *TruncateTables) Run(c *entry.Context) (bool, error) {
	tables := e.Tables
	if e.FromRows {
		tables = nil
		for _, r := range c.Rows() {
			texts, err := r.Texts(2)
			if err != nil {
				return false, err
			}
			tables = append(tables, NamedTable{texts[0], texts[1]})
		}
	}
	if len(tables) == 0 {
		return true, nil
	}
	return using(c, e.Connection, func(s *database.Session) (bool, error) {
		c.Result.Lines.Deleted = 0
		for i, table := range tables {
			if table.Name == "" {
				c.Log.Errorf("Row %d names no table", i+1)
				continue
			}
			if err := s.Truncate(c.Ctx, s.Table(table.Schema, table.Name)); err != nil {
				return false, fmt.Errorf("cannot empty %s: %w", table.Name, err)
			}
			c.Result.Lines.Deleted++
		}
		return true, nil
	})
}
