package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	ora "github.com/sijms/go-ora/v2"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Procedure is a stored procedure or function.
type Procedure struct {
	Name   string // as SQL
	Args   []Argument
	Result value.Type // None when it has none

	statement *Statement
}

// Argument is one argument of a procedure.
type Argument struct {
	In  bool
	Out value.Type // None when nothing comes back in it
}

// outputs lists the types of what a call gives.
func (p *Procedure) outputs() []value.Type {
	types := []value.Type{p.Result}
	for _, arg := range p.Args {
		types = append(types, arg.Out)
	}
	return slices.DeleteFunc(types, func(t value.Type) bool { return t == value.None })
}

// CallProcedure gives the result, if there is one, and then the outgoing arguments.
// Row i of args holds the incoming ones.
func (s *Session) CallProcedure(ctx context.Context, p *Procedure, args *row.Batch, i int) (values []value.Value, err error) {
	if s.dialect.call == nil {
		return nil, fmt.Errorf("%s has no stored procedures", s.dialect.family)
	}
	err = s.Try(ctx, func() (err error) {
		values, err = s.dialect.call(ctx, s, p, Call{Args: args, Row: i})
		return err
	})
	return values, err
}

// selectOutputs makes a call whose first row holds the procedure's outputs.
func (s *Session) selectOutputs(ctx context.Context, p *Procedure, call Call) ([]value.Value, error) {
	rows, err := s.Rows(ctx, call, 0)
	if err != nil {
		return nil, err
	}
	return s.outputsIn(rows, p)
}

func (d *Database) outputsIn(rows *row.Batch, p *Procedure) ([]value.Value, error) {
	types := p.outputs()
	if len(rows.Columns) < len(types) {
		return nil, fmt.Errorf("%s gives %d values, but %d are expected", p.Name, len(rows.Columns), len(types))
	}
	values := make([]value.Value, len(types))
	for i := 0; i < len(types) && rows.Len > 0; i++ {
		column, err := d.as(rows, i, types[i])
		if err != nil {
			return nil, err
		}
		values[i] = column.Value(0)
	}
	return values, nil
}

func callPostgres(ctx context.Context, s *Session, p *Procedure, call Call) ([]value.Value, error) {
	if p.statement == nil {
		const notAFunction, noSuchFunction = "42809", "42883"
		params := call.Args.Layout.Fields
		st := s.Prepare("SELECT * FROM "+p.Name+markerRow(len(params))+" AS result", params...)
		_, err := s.Describe(ctx, st)
		if refused, ok := errors.AsType[*pgconn.PgError](err); ok && (refused.Code == notAFunction || refused.Code == noSuchFunction) {
			args := make([]string, len(p.Args))
			for i, arg := range p.Args {
				if args[i] = "NULL"; arg.In {
					args[i] = "?"
				}
			}
			procedure := s.Prepare("CALL "+p.Name+"("+strings.Join(args, ", ")+")", params...)
			if _, failure := s.Describe(ctx, procedure); failure == nil {
				st, err = procedure, nil
			}
		}
		if err != nil {
			return nil, err
		}
		p.statement = st
	}
	call.Statement = p.statement
	return s.selectOutputs(ctx, p, call)
}

// callMySQL passes a procedure's arguments through user variables, the only way to get them back.
func callMySQL(ctx context.Context, s *Session, p *Procedure, call Call) ([]value.Value, error) {
	params := call.Args.Layout.Fields
	if p.Result != value.None {
		if p.statement == nil {
			p.statement = s.Prepare("SELECT "+p.Name+markerRow(len(params)), params...)
		}
		call.Statement = p.statement
		return s.selectOutputs(ctx, p, call)
	}
	var all, set, out []string
	for i, arg := range p.Args {
		name := "@spoon_" + strconv.Itoa(i)
		if all = append(all, name); arg.In {
			set = append(set, name+" = ?")
		}
		if arg.Out.IsTime() {
			out = append(out, "CAST("+name+" AS DATETIME(6))")
		} else if arg.Out != value.None {
			out = append(out, name)
		}
	}
	if len(set) > 0 {
		if p.statement == nil {
			p.statement = s.Prepare("SET "+strings.Join(set, ", "), params...)
		}
		if _, err := s.Do(ctx, Call{Statement: p.statement, Args: call.Args, Row: call.Row}); err != nil {
			return nil, err
		}
	}
	if _, err := s.Exec(ctx, "CALL "+p.Name+"("+strings.Join(all, ", ")+")"); err != nil || len(out) == 0 {
		return nil, err
	}
	return s.selectOutputs(ctx, p, s.Once("SELECT "+strings.Join(out, ", "), nil))
}

// callWithOutputs is for drivers that fill in output parameters. The text names them by a prefix and their number.
func callWithOutputs(text func(*Procedure) (sql, prefix string)) func(context.Context, *Session, *Procedure, Call) ([]value.Value, error) {
	return func(ctx context.Context, s *Session, p *Procedure, call Call) ([]value.Value, error) {
		l := s.link.(*driverLink)
		call.Statement = s.Prepare("", call.Args.Layout.Fields...)
		call.Statement.zones = s.zonesOf(call.Statement.params, l.zone)
		statement, prefix := text(p)
		args, outputs, err := s.procedureArguments(p, call, prefix)
		if err != nil {
			return nil, err
		}
		if _, err := l.execWith(ctx, statement, args); err != nil {
			return nil, s.explain(ctx, statement, err)
		}
		columns, values := make([]Column, len(outputs)), make([]driver.Value, len(outputs))
		for i, t := range p.outputs() {
			columns[i].Meta = value.NewMeta("output "+strconv.Itoa(i+1), t)
			values[i], _ = outputs[i].Value() // these types cannot fail
		}
		out := newCollector(columns, l.zone, false)
		if err := out.addValues(values); err != nil {
			return nil, err
		}
		return s.outputsIn(out.batch(), p)
	}
}

// output is where a driver puts an outgoing argument.
type output interface {
	sql.Scanner
	driver.Valuer
}

func newOutput(t value.Type) output {
	switch t {
	case value.Integer, value.Boolean:
		return new(sql.NullInt64)
	case value.Number:
		return new(sql.NullFloat64)
	case value.Date, value.Timestamp:
		return new(sql.NullTime)
	}
	return new(sql.NullString)
}

func (s *Session) procedureArguments(p *Procedure, call Call, prefix string) (args []driver.NamedValue, outputs []output, err error) {
	const longestText = 32767
	l, st, all := s.link.(*driverLink), call.Statement, p.Args
	if p.Result != value.None {
		all = append([]Argument{{Out: p.Result}}, all...)
	}
	param := 0
	for i, arg := range all {
		var given, bound driver.Value
		if arg.In {
			given = s.argument(&st.params[param], call.Args.Columns[param], call.Row, st.zones[param])
			if bound, err = l.bind(given, st.params[param].Type); err != nil {
				return nil, nil, err
			}
			param++
		}
		if arg.Out != value.None {
			out := newOutput(arg.Out)
			if err := out.Scan(scannable(given)); err != nil {
				return nil, nil, err
			}
			if outputs, bound = append(outputs, out), (sql.Out{Dest: out, In: arg.In}); s.dialect.family == Oracle {
				bound = ora.Out{Dest: out, In: arg.In, Size: longestText}
			}
		}
		if args = append(args, driver.NamedValue{Ordinal: i + 1, Value: bound}); prefix != "" {
			args[i].Name = prefix + strconv.Itoa(i+1)
		}
	}
	return args, outputs, l.check(args)
}

func scannable(argument driver.Value) driver.Value {
	switch v := argument.(type) {
	case moment:
		return v.asTime()
	case bool:
		return value.OfBool(v).Int()
	case fmt.Stringer:
		return v.String()
	}
	return argument
}
