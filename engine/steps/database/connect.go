// Package database holds the steps that read and write databases.
package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// session is a step copy's connection.
type session struct {
	*database.Session
	c *step.Context
	// ctx outlasts the step's a little, so that a stop does not cut off a short statement and with it the connection.
	ctx context.Context
}

const stopGrace = 500 * time.Millisecond

// connect opens a step copy's session. It is committed when the copy ends, unless that is by a failure.
func connect(c *step.Context, name string) (*session, error) {
	db, err := database.Resolve(c.Scope, name, c.Partition)
	if err != nil {
		return nil, err
	}
	return connectTo(c, db)
}

func connectTo(c *step.Context, db *database.Database) (*session, error) {
	opened, err := db.OpenForStep(c)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(c.Ctx))
	unwatch := context.AfterFunc(c.Ctx, func() { time.AfterFunc(stopGrace, cancel) })
	c.OnClose(func(outcome step.Outcome) (err error) {
		unwatch()
		defer cancel()
		if outcome == step.Failed {
			_ = opened.Rollback(context.Background()) // a connection that is lost has rolled back
		} else {
			err = opened.Commit(context.Background())
		}
		return errors.Join(err, opened.Close())
	})
	return &session{opened, c, ctx}, nil
}

// inspect connects for the designer, where that is allowed.
func inspect[T any](d *step.Design, connection string, ask func(*database.Session) (T, error)) (none T, err error) {
	if !d.Live {
		return none, step.ErrUnknownLayout
	}
	s, err := database.Open(d.Ctx, d.Scope, connection)
	if err != nil {
		return none, err
	}
	defer s.Close()
	return ask(s)
}

// describeQuery gives the designer a query's fields.
func describeQuery(d *step.Design, connection, sql string, params []value.Meta) (*row.Layout, error) {
	return inspect(d, connection, func(s *database.Session) (*row.Layout, error) {
		columns, err := s.Describe(d.Ctx, s.Once(sql, row.Empty(&row.Layout{Fields: params})).Statement)
		return database.Layout(columns), err
	})
}

// tableColumns gives the designer a table's columns.
func tableColumns(d *step.Design, connection, schema, table string) ([]database.Column, error) {
	return inspect(d, connection, func(s *database.Session) ([]database.Column, error) { return s.Columns(d.Ctx, s.Table(schema, table)) })
}

// alone reports whether nothing else in the transformation seems to use the table.
func alone(c *step.Context, table string) bool {
	return c.Copies == 1 && len(otherUsers(c, table)) == 0
}

// contended reports whether something else in the transformation may change the table.
func contended(c *step.Context, table string) bool {
	return c.Copies > 1 || slices.ContainsFunc(otherUsers(c, table), func(id string) bool {
		kind, known := step.Types.Lookup(id)
		return !known || kind.SideEffects
	})
}

// otherUsers gives the types of the other steps that name the table.
func otherUsers(c *step.Context, table string) (types []string) {
	table = strings.ToLower(strings.Trim(table, "\"`[]"))
	for _, node := range c.Doc.Nodes() {
		el := node.Element()
		if node.Name() == c.Name || spec.TextAt(el, "connection") == "" {
			continue
		}
		for _, path := range []string{"table", "lookup/table", "sql"} {
			if strings.Contains(strings.ToLower(c.Vars.Expand(spec.TextAt(el, path))), table) {
				types = append(types, node.Type())
			}
		}
	}
	return types
}

// pick is some of a batch's columns, in any order and with repeats, as a statement's arguments.
func pick(b *row.Batch, places []int) *row.Batch {
	picked := &row.Batch{Layout: &row.Layout{Fields: fieldsAt(b.Layout, places)}, Columns: make([]*value.Column, len(places)), Len: b.Len}
	for i, at := range places {
		picked.Columns[i] = b.Columns[at]
	}
	return picked
}

func fieldsAt(layout *row.Layout, places []int) []value.Meta {
	return mapped(places, func(at int) value.Meta { return layout.Fields[at] })
}

func mapped[A, B any](items []A, change func(A) B) []B {
	changed := make([]B, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// originated marks fields as the step's own.
func originated(c *step.Context, fields []value.Meta) []value.Meta {
	return mapped(fields, func(m value.Meta) value.Meta { m.Origin = c.Name; return m })
}

// textColumn gives a field's values as text, in the field's own format. Nulls are blank.
func textColumn(c *step.Context, b *row.Batch, field string) ([]string, error) {
	at, err := b.Layout.Find(field)
	if err != nil {
		return nil, err
	}
	texts, err := castColumn(c.Values, b, at, value.String)
	if err != nil {
		return nil, err
	}
	return texts.Strings, nil
}

// badIfRefused makes what the database refused the fault of one row.
func badIfRefused(code string, err error) error {
	if database.Refused(err) {
		return step.BadRow("", code, err)
	}
	return err
}

// midnights is a column of dates without their times.
func midnights(values *value.Env, dates *value.Column) *value.Column {
	days, zone := dates.Clone(), calendar.ZoneOf(values.Zone)
	for i, millis := range days.Ints {
		if !days.IsNull(i) {
			days.Ints[i] = zone.Midnight(millis)
		}
	}
	clear(days.Nanos)
	return days
}

// castColumn gives a batch's column in a type, and fails at a value that does not convert.
func castColumn(values *value.Env, b *row.Batch, at int, t value.Type) (*value.Column, error) {
	converter, err := values.Converter(b.Layout.Fields[at], value.NewMeta("", t))
	if err != nil {
		return nil, err
	}
	column, faults := converter.ConvertColumn(b.Columns[at])
	if len(faults) > 0 {
		return nil, fmt.Errorf("field %q: %w", b.Layout.Fields[at].Name, faults[0].Err)
	}
	return column, nil
}

// untilNull hands on the rows before the first in which a field is null, and fails at that one. The field may be blank.
func untilNull(c *step.Context, field, role string, handle func(*row.Batch) error) func(*row.Batch) error {
	return func(b *row.Batch) error {
		at, end := b.Layout.Index(field), 0
		for end < b.Len && (field == "" || at < 0 || !c.Values.IsNullAt(b.Columns[at], end)) {
			end++
		}
		if end > 0 {
			if err := handle(b.Slice(0, end)); err != nil || end == b.Len {
				return err
			}
		}
		return fmt.Errorf("the %s field %q is empty", role, field)
	}
}
