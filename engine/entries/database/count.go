package database

import (
	"slices"
	"time"

	"spoon/engine/database"
	"spoon/engine/entry"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/value"
)

func init() {
	entry.Register[EvalTableContent](spec.About{
		ID: "EVAL_TABLE_CONTENT", Name: "Evaluate rows number in a table", Category: "Conditions", Icon: "conditions/table-count",
		Help: "Succeeds when the number of rows in a table, or in a query's result, meets a condition.",
	}, entry.Traits{})
	entry.Register[WaitForSQL](spec.About{
		ID: "WAIT_FOR_SQL", Name: "Wait for SQL", Category: "Utility", Icon: "utility/database-clock",
		Help: "Waits until the number of rows in a table, or in a query's result, meets a condition.",
	}, entry.Traits{})
}

// Counted is the rows that an entry counts, and how their number must compare with a limit.
type Counted struct {
	Connection string `path:"connection" label:"Connection" is:"connection,required"`
	Schema     string `path:"schemaname" label:"Target schema" is:"schema,vars" when:"!Custom"`
	Table      string `path:"tablename" label:"Target table name" is:"table,vars,required" when:"!Custom"`
	Custom     bool   `path:"is_custom_sql" label:"Custom SQL"`
	Variables  bool   `path:"is_usevars" label:"Use variable substitution" is:"beside" when:"Custom"`
	ClearRows  bool   `path:"clear_result_rows" label:"Clear list of result rows before execution" new:"Y" when:"Custom"`
	AddRows    bool   `path:"add_rows_result" label:"Add rows to result" is:"beside" when:"Custom"`
	SQL        string `path:"custom_sql" label:"SQL script" is:"sql,required" when:"Custom"`
	Condition  string `path:"success_condition" label:"Success when rows count" group:"Success condition" default:"rows_count_equal" new:"rows_count_greater" is:"loose" choices:"rows_count_equal=Equal to|rows_count_different=Different from|rows_count_smaller=Less than|rows_count_smaller_equal=Less than or equal to|rows_count_greater=Greater than|rows_count_greater_equal=Greater than or equal to"`
}

func (e *Counted) meets(count, limit int64) bool {
	return map[string]bool{
		"rows_count_equal": count == limit, "rows_count_different": count != limit,
		"rows_count_smaller": count < limit, "rows_count_smaller_equal": count <= limit,
		"rows_count_greater": count > limit, "rows_count_greater_equal": count >= limit,
	}[e.Condition]
}

// count also gives the query's rows, when they are for the result.
func (e *Counted) count(c *entry.Context, s *database.Session) (count int64, rows []*row.Batch, err error) {
	if !e.Custom {
		n, err := s.Value(c.Ctx, s.Once("SELECT COUNT(*) FROM "+s.Table(e.Schema, e.Table).SQL, nil), value.Integer)
		return n.Int(), nil, err
	}
	sql := e.SQL
	if e.Variables {
		sql = c.Vars.Expand(sql)
	}
	if e.ClearRows {
		c.Result.Rows = nil
	}
	err = s.Query(c.Ctx, s.Once(sql, nil), 0, func(b *row.Batch) error {
		if count += int64(b.Len); e.AddRows && b.Len > 0 {
			rows = append(rows, b)
		}
		return nil
	})
	return count, rows, err
}

// EvalTableContent checks a number of rows.
type EvalTableContent struct {
	Counted
	Limit spec.Number `path:"limit" label:"Limit" default:"0"`
}

func (e *EvalTableContent) Run(c *entry.Context) (bool, error) {
	return using(c, e.Connection, func(s *database.Session) (bool, error) {
		count, rows, err := e.count(c, s)
		if err != nil {
			return false, err
		}
		c.Log.Detailedf("%d rows were counted", count)
		c.Result.Lines.Read, c.Result.Rows = count, slices.Concat(c.Result.Rows, rows)
		ok := e.meets(count, c.NumberOr(e.Limit, 0))
		if !ok && c.Vars.Get("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES") == "Y" {
			c.Result.Errors = 1
		}
		return ok, nil
	})
}

// WaitForSQL waits for a number of rows.
type WaitForSQL struct {
	Counted
	Limit            spec.Number `path:"rows_count_value" label:"Value" default:"0"`
	Timeout          spec.Number `path:"maximum_timeout" label:"Maximum timeout" new:"0" help:"In seconds. 0 waits for ever."`
	Interval         spec.Number `path:"check_cycle_time" label:"Check cycle time" is:"beside" new:"60" help:"In seconds."`
	SuccessOnTimeout bool        `path:"success_on_timeout" label:"Success on timeout"`
}

func (e *WaitForSQL) Run(c *entry.Context) (bool, error) {
	const usualInterval = 60
	limit, timeout := c.NumberOr(e.Limit, 0), time.Duration(c.NumberOr(e.Timeout, 0))*time.Second
	interval := time.Duration(c.NumberOr(e.Interval, usualInterval)) * time.Second
	if interval <= 0 {
		interval = usualInterval * time.Second
	}
	for began, connected := time.Now(), false; ; {
		met, err := using(c, e.Connection, func(s *database.Session) (bool, error) {
			connected = true
			count, rows, err := e.count(c, s)
			if err != nil || !e.meets(count, limit) {
				return false, err
			}
			c.Result.Rows = slices.Concat(c.Result.Rows, rows)
			return true, nil
		})
		// Once it has connected, an error is taken to pass, as when the table is yet to be made.
		if met || !connected || c.Ctx.Err() != nil {
			return met, err
		} else if err != nil {
			c.Log.Errorf("%v", err)
		}
		pause := interval
		if timeout > 0 {
			pause = min(pause, timeout-time.Since(began))
		}
		if pause <= 0 {
			c.Log.Basicf("The rows did not come within %v", timeout)
			if !e.SuccessOnTimeout {
				c.Result.Errors = 1
			}
			return e.SuccessOnTimeout, nil
		}
		if err := c.Sleep(pause); err != nil {
			return false, err
		}
	}
}
