package database_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"spoon/engine/database"
	"spoon/engine/database/dbtest"
	"spoon/engine/row"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func repeated(b *row.Batch, times int) *row.Batch {
	all := row.NewBuilder(b.Layout)
	for range times {
		all.AddBatch(b)
	}
	return all.Batch()
}

func numbers(ids ...int64) *row.Batch {
	return &row.Batch{Layout: row.NewLayout(value.NewMeta("id", value.Integer)), Columns: []*value.Column{{Type: value.Integer, Ints: ids}}, Len: len(ids)}
}

func upTo(n int64) (ids []int64) {
	for id := range n {
		ids = append(ids, id+1)
	}
	return ids
}

// Every type comes back as it went in, through a table made for it, whether rows go singly or together.
func TestValuesSurvive(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		for _, zone := range []string{"UTC", "America/St_Johns"} {
			for _, times := range []int{1, 10} {
				db := fresh(t)
				big := db.Pick("12345678901234567890.123456789", "12345678901234567890.123456789", "1234567.125")
				rows := repeated(steptest.Table(t, `
					i:Integer            | n:Number | big:BigNumber:30:9 | select                  | d:Date                  | raw:Binary
					-9223372036854775808 | 1e-300   | `+big+`            | "tab\t\\N\r\n\"{,}'😀 " | 2020-06-01 02:03:04.567 | 005c0aff
					9223372036854775807  | -0.1     | -0.000000001       | NULL                    | 1969-12-31 23:59:59.999 | 41
					0                    | 1e21     | 7.000000001        | ?                       | 1200-03-01 12:00:00     | 27
					null                 | null     | null               | null                    | null                    | null`), times)
				s := db.Open(map[string]string{"user.timezone": zone})
				table := s.Table("", "all types")
				must(s.Script(t.Context(), must(s.TableSQL(t.Context(), database.TableDesign{Table: table, Fields: rows.Layout.Fields}))))
				if again := must(s.TableSQL(t.Context(), database.TableDesign{Table: table, Fields: rows.Layout.Fields})); again != "" {
					t.Errorf("the table that was made does not do: %s", again)
				}
				w := database.Writer{Session: s, CommitSize: int64(rows.Len)}
				must(w.Write(t.Context(), s.Insert(table, rows.Layout.Names(), rows.Layout.Fields).Calls(rows), false))
				got := must(s.Rows(t.Context(), s.Once("SELECT * FROM "+table.SQL, nil), 0))
				if got, want := steptest.Lines(got)[1:], steptest.Lines(rows)[1:]; !slices.Equal(got, want) {
					t.Errorf("in %s, %d rows came back as\n%s\nnot\n%s", zone, rows.Len, strings.Join(got[:4], "\n"), strings.Join(want[:4], "\n"))
				}
			}
		}
	})
}

func TestColumnTypes(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		db := fresh(t).Exec("CREATE TABLE t (a BIGINT, b NUMERIC(9, 2), c NUMERIC(12), d NUMERIC(25), e NUMERIC(20, 4), f DOUBLE PRECISION, g VARCHAR(30), h TEXT, i DATE, j DATETIME, k BOOLEAN)")
		s := db.Open(nil)
		var got []string
		for _, c := range must(s.Columns(t.Context(), s.Table("", "t"))) {
			if got = append(got, c.Type.String()); c.Type.IsNumeric() || c.Type == value.String {
				got[len(got)-1] += fmt.Sprintf("(%d,%d)", c.Length, c.Precision)
			}
		}
		want := "Integer(15,0) Number(9,2) Integer(12,0) BigNumber(25,0) BigNumber(20,4) Number(-1,-1) String(30,-1) String(-1,-1) Date Timestamp Boolean"
		if strings.Join(got, " ") != want {
			t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
		}
	})
}

func TestDatesAreWallClocksInTheRunsZone(t *testing.T) {
	for _, fresh := range []dbtest.Maker{dbtest.Postgres, dbtest.MariaDB} {
		db := fresh(t).Exec("CREATE TABLE t (at DATETIME, on_day DATE)")
		s := db.Open(map[string]string{"user.timezone": "Asia/Tokyo"})
		rows := repeated(steptest.Table(t, "at:Timestamp | on_day:Date\n2021-03-06 15:00:00.123456 | 2021-03-06 15:00:00"), 20)
		for _, part := range []*row.Batch{rows, rows.Slice(0, 1)} {
			must((&database.Writer{Session: s, CommitSize: int64(part.Len)}).Write(t.Context(), s.Insert(s.Table("", "t"), rows.Layout.Names(), rows.Layout.Fields).Calls(part), false))
		}
		db.Expect("SELECT DISTINCT CONCAT(at, ' ', on_day) FROM t", `"2021-03-07 00:00:00.123456 2021-03-07"`)
	}
}

func TestRefusedRowsAreFound(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		for _, commitSize := range []int64{0, 1, 7, 100} {
			db := fresh(t).Exec("CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1), (40), (41), (300)")
			s, rows := db.Open(nil), numbers(upTo(300)...)
			w := database.Writer{Session: s, CommitSize: commitSize, Tolerant: true, Alone: true}
			var refused []int
			for calls := s.Insert(s.Table("", "t"), []string{"id"}, rows.Layout.Fields).Calls(rows); len(calls) > 0; {
				done, err := w.Write(t.Context(), calls, false)
				if calls = calls[done:]; database.Refused(err) {
					refused, calls = append(refused, calls[0].Row+1), calls[1:]
				} else if err != nil {
					t.Fatal(err)
				}
			}
			if err := s.Commit(t.Context()); err != nil || !slices.Equal(refused, []int{1, 40, 41, 300}) {
				t.Errorf("commit size %d: refused %v, %v", commitSize, refused, err)
			}
			db.Expect("SELECT COUNT(*) FROM t", "300")
		}
	})
}

func TestAFailureKeepsWhatWasCommitted(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		db := fresh(t).Exec("CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (75)")
		s, rows := db.Open(nil), numbers(upTo(100)...)
		w := database.Writer{Session: s, CommitSize: 20, Alone: true}
		if done, err := w.Write(t.Context(), s.Insert(s.Table("", "t"), []string{"id"}, rows.Layout.Fields).Calls(rows), false); done != 74 || !database.Refused(err) {
			t.Errorf("%d rows were written: %v", done, err)
		}
		if err := s.Rollback(t.Context()); err != nil {
			t.Fatal(err)
		}
		db.Expect("SELECT COUNT(*) FROM t WHERE id < 75", "60")
	})
}

func TestLookupTogetherAndSingly(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		s := fresh(t).Exec("CREATE TABLE t (id INTEGER, v INTEGER); INSERT INTO t VALUES (2, 1), (2, 3), (2, 2), (70, 9), (99, NULL)").Open(nil)
		keys := numbers(append([]int64{70}, upTo(100)...)...)
		for _, st := range []*database.Statement{
			s.Select(s.Table("", "t"), []string{"v"}, "id = ?", "v DESC", keys.Layout.Fields),
			s.Prepare("SELECT v FROM t WHERE id = ? ORDER BY v DESC -- any ?", keys.Layout.Fields...),
		} {
			matches := must(s.Lookup(t.Context(), st, keys, 2))
			var got []string
			for i := range keys.Len {
				for at, end := matches.Span(i); at < end; at++ {
					got = append(got, fmt.Sprint(i, matches.Rows.Describe(int(at))))
				}
			}
			if want := "[0[9] 2[3] 2[2] 70[9] 99[null]]"; fmt.Sprint(got) != want {
				t.Errorf("%s found %v, not %s", st.SQL, got, want)
			}
		}
	})
}

func TestQueryStreamsAndLimits(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		db := fresh(t).Exec("CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10)")
		s := db.Open(nil)
		for limit, want := range map[int64]int{0: 10000, 3: 3} {
			count := 0
			err := s.Query(t.Context(), s.Once("SELECT a.id FROM t a, t b, t c, t d", nil), limit, func(b *row.Batch) error {
				if count += b.Len; b.Len > row.BatchSize {
					t.Errorf("a batch has %d rows", b.Len)
				}
				return nil
			})
			if err != nil || count != want {
				t.Errorf("limit %d gave %d rows, %v", limit, count, err)
			}
		}
	})
}

func TestCatalog(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		s := fresh(t).Exec("CREATE TABLE t (b INTEGER, a INTEGER, s VARCHAR(5), PRIMARY KEY (a, b)); CREATE VIEW v AS SELECT a FROM t").Open(nil)
		ctx := t.Context()
		schema := must(s.CurrentSchema(ctx))
		objects := must(s.Objects(ctx, schema))
		if want := []database.Object{{schema, "t", database.Tables}, {schema, "v", database.Views}}; !slices.Equal(objects, want) || !slices.Contains(must(s.Schemas(ctx)), schema) {
			t.Fatalf("the schema %s holds %v", schema, objects)
		}
		if key := must(s.DesignOf(ctx, objects[0])).PrimaryKey; !slices.Equal(key, []string{"a", "b"}) {
			t.Errorf("the primary key is %v", key)
		}
		if err := s.Begin(ctx); err != nil {
			t.Fatal(err)
		}
		exists := func(table, column string) bool { return must(s.Exists(ctx, s.Table("", table), column)) }
		if exists("none", "") || exists("t", "none") || exists(`t" WHERE 1=1; --`, "") || !exists("v", "a") || must(s.Test(ctx)) == "" {
			t.Error("Exists is wrong")
		}
		design := database.TableDesign{Table: s.Table("", "t"), Fields: steptest.Table(t, "s:String:50 | extra:Integer").Layout.Fields}
		must(s.Script(ctx, must(s.TableSQL(ctx, design))))
		if columns := must(s.Columns(ctx, design.Table)); len(columns) != 4 || columns[2].Length != 50 && s.Family() != database.SQLite {
			t.Errorf("after altering, the table is %+v", columns)
		}
	})
}

func TestPlainTables(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		db := fresh(t).Exec("CREATE TABLE plain (id INTEGER PRIMARY KEY); CREATE TABLE watched (id INTEGER REFERENCES plain (id)); CREATE VIEW seen AS SELECT * FROM plain")
		db.ExecWhole(db.Pick(
			"CREATE FUNCTION f() RETURNS trigger AS $$ BEGIN RETURN NEW; END $$ LANGUAGE plpgsql; CREATE TRIGGER g BEFORE INSERT ON watched FOR EACH ROW EXECUTE FUNCTION f()",
			"CREATE TRIGGER g BEFORE INSERT ON watched FOR EACH ROW SET NEW.id = NEW.id",
			"CREATE TRIGGER g BEFORE INSERT ON watched BEGIN SELECT 1; END"))
		s := db.Open(nil)
		for table, want := range map[string]bool{"plain": true, "watched": false, "seen": false, "none": false} {
			if got := must(s.Plain(t.Context(), s.Table("", table))); got != want {
				t.Errorf("%s is plain: %t", table, got)
			}
		}
	})
}

func TestALostConnectionIsNoRefusal(t *testing.T) {
	for _, fresh := range []dbtest.Maker{dbtest.Postgres, dbtest.MariaDB} {
		db := fresh(t).Exec("CREATE TABLE t (id INTEGER)")
		s, rows := db.Open(nil), numbers(upTo(50)...)
		w := database.Writer{Session: s, Tolerant: true}
		calls := s.Insert(s.Table("", "t"), []string{"id"}, rows.Layout.Fields).Calls(rows)
		must(w.Write(t.Context(), calls, false))
		id := must(s.Value(t.Context(), s.Once(db.Pick("SELECT pg_backend_pid()", "SELECT CONNECTION_ID()", ""), nil), value.Integer))
		db.Exec(fmt.Sprintf(db.Pick("SELECT pg_terminate_backend(%d, 5000)", "KILL %d", ""), id.Int()))
		if _, err := w.Write(t.Context(), calls, false); err == nil || database.Refused(err) || s.Commit(t.Context()) == nil {
			t.Errorf("%s: writing gave %v", db.Type, err)
		}
		db.Expect("SELECT COUNT(*) FROM t", "0")
	}
}

func TestAQueryCanBeStopped(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		db := fresh(t)
		endless := db.Pick("SELECT pg_sleep(3600)", "SELECT SLEEP(3600)", "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT COUNT(*) FROM r")
		for way := range 3 {
			s := db.Open(nil)
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			var err error
			switch way {
			case 0:
				_, err = s.Rows(ctx, s.Once(endless, nil), 0)
			case 1:
				_, err = s.Exec(ctx, endless)
			default:
				_, err = s.Do(ctx, s.Once(endless, nil))
			}
			if cancel(); err != context.DeadlineExceeded { //nolint:errorlint // it must not be dressed up as the database's
				t.Errorf("way %d gave %v", way, err)
			}
		}
	})
}

func TestAResultCanBeLeftUnread(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		s := fresh(t).Exec("CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1)" + strings.Repeat(", (1)", 999)).Open(nil)
		if err := s.Query(t.Context(), s.Once("SELECT a.id FROM t a, t b, t c, t d", nil), 0, func(*row.Batch) error { return io.ErrClosedPipe }); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("the query gave %v", err)
		}
	})
}

func TestProcedures(t *testing.T) {
	for _, fresh := range []dbtest.Maker{dbtest.Postgres, dbtest.MariaDB} {
		db := fresh(t)
		db.ExecWhole(db.Pick("CREATE PROCEDURE p(a bigint, INOUT b bigint, OUT c text) AS $$ BEGIN b := a + b; c := NULL; END $$ LANGUAGE plpgsql",
			"CREATE PROCEDURE p(a bigint, INOUT b bigint, OUT c text) BEGIN SET b = a + b; SET c = NULL; END", ""))
		db.ExecWhole(db.Pick("CREATE FUNCTION f(a bigint, b bigint) RETURNS bigint RETURN a * b", "CREATE FUNCTION f(a bigint, b bigint) RETURNS bigint RETURN a * b", ""))
		s, args := db.Open(nil), steptest.Table(t, "a:Integer | b:Integer\n3 | 4")
		for want, p := range map[string]*database.Procedure{
			"7 null": {Name: "p", Args: []database.Argument{{In: true}, {In: true, Out: value.Integer}, {Out: value.String}}},
			`"12"`:   {Name: "f", Args: []database.Argument{{In: true}, {In: true}}, Result: value.String},
		} {
			var got []string
			for _, v := range must(s.CallProcedure(t.Context(), p, args, 0)) {
				got = append(got, strings.TrimSpace(value.Display(v)))
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: %s gave %v, not %s", db.Type, p.Name, got, want)
			}
		}
	}
}

func TestPostgresValues(t *testing.T) {
	db := dbtest.Postgres(t)
	db.Expect(`SELECT '-12.50'::money, '10.0.0.1'::inet, '2020-01-01 00:00+05:30'::timestamptz, B'1'::bit(1), '{1,2}'::int[], '08:30:15.5'::time, ARRAY[1] @> '{}' AND '{"a":1}'::jsonb ? 'a'`,
		`-12.5 | "10.0.0.1" | 2019-12-31 18:30:00 | true | "{1,2}" | 1970-01-01 08:30:15.5 | true`)
	db.Exec("CREATE TABLE t (at timestamp); CREATE TABLE u (at timestamp); INSERT INTO t VALUES ('infinity'), ('-infinity'), ('0044-03-15 BC'), ('12000-01-01')")
	s, rows := db.Open(nil), db.Query("SELECT at FROM t")
	must((&database.Writer{Session: s, CommitSize: 1}).Write(t.Context(), s.Insert(s.Table("", "u"), []string{"at"}, rows.Layout.Fields).Calls(rows), false))
	db.Expect("SELECT COUNT(*) FROM t JOIN u USING (at)", "4")
	if _, err := s.Rows(t.Context(), s.Once("SELECT 'NaN'::numeric AS n", nil), 0); err == nil || !strings.Contains(err.Error(), `"n"`) {
		t.Errorf("NaN as a BigNumber gave %v", err)
	}
}

// COPY has no casts, so it must be given what an INSERT's would make of a value.
func TestCopyStoresWhatInsertDoes(t *testing.T) {
	db := dbtest.Postgres(t).Exec("CREATE TABLE t (i integer, n numeric, r real, s text, b text, d text); CREATE TABLE u (LIKE t); CREATE TABLE v (s text); CREATE TABLE w (s text)")
	s := db.Open(nil)
	for tables, rows := range map[string]*row.Batch{
		"t u": steptest.Table(t, "i:Number | n:Number | r:Number | s:BigNumber | b:Boolean | d:Date\n2.5 | 0.30000000000000004 | 1.1 | 1.50 | true | 2020-01-02\n-3.5 | 1e20 | 1e-5 | 100 | false | null"),
		"v w": steptest.Table(t, "s:Number\n1000000\n1e-7"),
	} {
		names := strings.Fields(tables)
		for i, part := range []*row.Batch{rows, repeated(rows, 10)} {
			must((&database.Writer{Session: s, CommitSize: int64(part.Len)}).Write(t.Context(), s.Insert(s.Table("", names[i]), rows.Layout.Names(), rows.Layout.Fields).Calls(part), false))
		}
		db.Expect("SELECT DISTINCT x::text FROM "+names[1]+" x ORDER BY 1", db.Text("SELECT x::text FROM "+names[0]+" x ORDER BY 1"))
	}
}

func TestMySQLValues(t *testing.T) {
	db := dbtest.MariaDB(t).Exec(`SET sql_mode = ''; CREATE TABLE t (flag TINYINT(1), bit BIT(1), big BIGINT UNSIGNED, y YEAR, f FLOAT, zero DATETIME);
		INSERT INTO t VALUES (2, 1, 18446744073709551615, 2020, 1.1, '0000-00-00')`)
	for _, c := range []struct{ kind, option, want string }{
		{"MARIADB", "", "true | true | 18446744073709551615 | 2020-01-01 00:00:00 | 1.1 | null"},
		{"MYSQL", "", "zeroDateTimeBehavior=convertToNull"},
		{"MYSQL", "zeroDateTimeBehavior=CONVERT_TO_NULL&tinyInt1isBit=false&yearIsDateType=false", "2 | true | 18446744073709551615 | 2020 | 1.1 | null"},
		{"MYSQL", "zeroDateTimeBehavior=convertToNull&serverTimezone=Asia/Tokyo&useCursorFetch=true", "true | true | 18446744073709551615 | 2019-12-31 15:00:00 | 1.1 | null"},
	} {
		db.Type, db.Options = c.kind, nil
		for pair := range strings.SplitSeq(c.option, "&") {
			name, setting, _ := strings.Cut(pair, "=")
			db.Options = append(db.Options, database.Option{Name: name, Value: setting})
		}
		for sql, args := range map[string]*row.Batch{"SELECT * FROM t": nil, "SELECT * FROM t WHERE 1 = ?": numbers(1)} {
			s := db.Open(nil)
			if rows, err := s.Rows(t.Context(), s.Once(sql, args), 0); err != nil && !strings.Contains(err.Error(), c.want) || err == nil && steptest.Lines(rows)[1] != c.want {
				t.Errorf("%s with %s gave %v, %v", c.kind, c.option, steptest.Lines(orNone(rows)), err)
			}
		}
	}
}

func orNone(rows *row.Batch) *row.Batch {
	if rows == nil {
		return numbers()
	}
	return rows
}

func TestMySQLLeavesTheSessionsZoneAndRefusesLoss(t *testing.T) {
	db := dbtest.MariaDB(t).Exec("CREATE TABLE t (s VARCHAR(2))")
	db.ConnectSQL = "SET time_zone = '+05:00'"
	s := db.Open(nil)
	if at := must(s.Value(t.Context(), s.Once("SELECT FROM_UNIXTIME(0)", nil), value.Date)); at.Int() != 5*3600*1000 {
		t.Errorf("the session's zone gave %v", at.Time())
	}
	if _, err := s.Exec(t.Context(), "INSERT INTO t VALUES ('too long')"); !database.Refused(err) {
		t.Errorf("a text that does not fit gave %v", err)
	}
}

func TestSQLiteValues(t *testing.T) {
	db := dbtest.SQLite(t).Exec(`CREATE TABLE t (at DATE, n NUMERIC, whole NUMERIC);
		INSERT INTO t VALUES ('2020-01-02', 1, 1), ('2020-01-02T03:04:05Z', 1.5, 2), (86400000, NULL, 3), (julianday('2000-01-01'), 2, 4)`)
	steptest.Equal(t, "SQLite", []*row.Batch{db.Query("SELECT *, n * 2 AS twice, 'x' || whole AS s FROM t")}, `
		at:Date             | n:Number | whole:Integer | twice:Number | s
		2020-01-02          | 1        | 1             | 2            | x1
		2020-01-02 03:04:05 | 1.5      | 2             | 3            | x2
		1970-01-02          | null     | 3             | null         | x3
		2000-01-01          | 2        | 4             | 4            | x4`, false)
	s := db.Exec("UPDATE t SET at = 'soon'").Open(nil)
	if _, err := s.Rows(t.Context(), s.Once("SELECT at FROM t", nil), 0); err == nil || !strings.Contains(err.Error(), `"soon" is not a date`) {
		t.Errorf("a text that is no date gave %v", err)
	}
}
