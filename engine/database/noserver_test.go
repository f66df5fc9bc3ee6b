package database

// SQL Server and Oracle are tested without a server: their URLs by their drivers' own parsers,
// and their types and SQL against the drivers' documentation.

import (
	"database/sql/driver"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/microsoft/go-mssqldb/msdsn"
	"github.com/sijms/go-ora/v2/configurations"

	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

func TestSQLServerAddress(t *testing.T) {
	for jdbc, want := range map[string]string{
		"jdbc:jtds:sqlserver://h:1433/d;instance=I;domain=CORP":                `h I 0 d CORP\u p@ss; false`,
		`jdbc:sqlserver://h\I:1500;databaseName=d;encrypt=true`:                "h I 1500 d u p@ss; true verified",
		"jdbc:sqlserver://h;encrypt=true;trustServerCertificate=true":          "h  1433  u p@ss; true",
		"jdbc:jtds:sqlserver://h/d;ssl=require;sendStringParametersAsUnicode=": "h  1433 d u p@ss; true",
	} {
		a, _ := parseURL(jdbc)
		a.user, a.password = "u", "p@ss;"
		dsn, err := sqlServerURL(a)
		if err != nil {
			t.Fatal(err)
		}
		c, err := msdsn.Parse(dsn)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("%s %s %d %s %s %s %t", c.Host, c.Instance, c.Port, c.Database, c.User, c.Password, c.Encryption == msdsn.EncryptionRequired)
		if !c.TLSConfig.InsecureSkipVerify {
			got += " verified"
		}
		if got != want {
			t.Errorf("%s\ngives  %s\nshould %s", jdbc, got, want)
		}
	}
	if _, err := sqlServerURL(resolved(t, "MSSQLNATIVE", func(c *Connection) { c.WindowsUser = true }).address); (err == nil) != (runtime.GOOS == "windows") {
		t.Errorf("integrated security gave %v", err)
	}
}

func TestOracleAddress(t *testing.T) {
	for place, want := range map[[2]string]string{
		{"h", "SID"}: "h:1521 SID ", {"h", ":SID"}: "h:1521 SID ", {"h", "/svc"}: "h:1521  svc", {"", "//h:1522/svc"}: "h:1522  svc",
		{"", "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=h)(PORT=1523))(CONNECT_DATA=(SERVICE_NAME=svc)))"}: "h:1523  svc",
	} {
		dsn, err := oracleURL(address{host: place[0], database: place[1], user: "u", password: "p/@ss"})
		if err != nil {
			t.Fatal(err)
		}
		c, err := configurations.ParseConfig(dsn)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s:%d %s %s", c.Servers[0].Addr, c.Servers[0].Port, c.SID, c.ServiceName); got != want || c.Password != "p/@ss" {
			t.Errorf("%v gives %q with the password %q", place, got, c.Password)
		}
	}
}

// reported is one column as a driver describes it.
type reported struct {
	driver.Rows
	sqlType             string
	length, size, scale int64
}

func (r reported) Columns() []string                     { return []string{"c"} }
func (r reported) ColumnTypeDatabaseTypeName(int) string { return r.sqlType }
func (r reported) ColumnTypeLength(int) (int64, bool)    { return r.length, r.length > 0 }
func (r reported) ColumnTypePrecisionScale(int) (int64, int64, bool) {
	return r.size, r.scale, r.size > 0
}

func TestTypesWithoutAServer(t *testing.T) {
	for _, c := range []struct {
		kind   string
		column reported
		given  driver.Value
		want   string
	}{
		{"MSSQL", reported{sqlType: "INT"}, int64(7), "Integer(9,0) 7"},
		{"MSSQL", reported{sqlType: "DECIMAL", size: 38, scale: 2}, []byte("123456789012345678901234567890.10"), "BigNumber(38,2) 123456789012345678901234567890.10"},
		{"MSSQL", reported{sqlType: "MONEY"}, []byte("1.2500"), "BigNumber(19,4) 1.2500"},
		{"MSSQL", reported{sqlType: "BIT"}, true, "Boolean(-1,-1) true"},
		{"MSSQL", reported{sqlType: "NVARCHAR", length: 1073741822}, "x", "String(-1,-1) x"},
		{"MSSQL", reported{sqlType: "DATETIME"}, time.Date(2020, 1, 1, 9, 0, 0, 0, time.UTC), "Timestamp(-1,-1) 2020-01-01 00:00:00"},
		{"MSSQL", reported{sqlType: "DATETIMEOFFSET"}, time.Date(2020, 1, 1, 9, 0, 0, 0, time.UTC), "Timestamp(-1,-1) 2020-01-01 09:00:00"},
		{"MSSQL", reported{sqlType: "TIME"}, time.Date(1, 1, 1, 10, 0, 0, 0, time.UTC), "Date(-1,-1) 1970-01-01 01:00:00"},
		{"ORACLE", reported{sqlType: "NUMBER", size: 38, scale: 0xff}, "0.1", "BigNumber(-1,-1) 0.1"},
		{"ORACLE", reported{sqlType: "NUMBER", size: 38}, "9007199254740993", "Integer(15,0) 9007199254740993"},
		{"ORACLE", reported{sqlType: "NUMBER", size: 9, scale: 2}, "1.25", "Number(9,2) 1.25"},
		{"ORACLE", reported{sqlType: "NCHAR", length: 30}, "x", "String(30,-1) x"},
		{"ORACLE", reported{sqlType: "DATE"}, time.Date(2020, 1, 1, 9, 0, 0, 0, time.FixedZone("server", 3600)), "Timestamp(-1,-1) 2020-01-01 00:00:00"},
	} {
		d, describe := resolved(t, c.kind, nil), map[string]func(*Database, driver.Rows, int) Column{"MSSQL": sqlServerColumn, "ORACLE": oracleColumn}[c.kind]
		column := describe(d, c.column, 0)
		out := newCollector([]Column{column}, calendar.ZoneOf(time.FixedZone("", 9*3600)), false)
		if err := out.addValues([]driver.Value{c.given}); err != nil {
			t.Fatal(err)
		}
		v := out.batch().Columns[0].Value(0)
		text := map[value.Type]func() string{
			value.Integer: func() string { return fmt.Sprint(v.Int()) }, value.Number: func() string { return fmt.Sprint(v.Float()) },
			value.BigNumber: func() string { return v.Big().Text('f') }, value.Boolean: func() string { return fmt.Sprint(v.Bool()) }, value.String: v.Text,
			value.Date: func() string { return v.Time().Format(time.DateTime) }, value.Timestamp: func() string { return v.Time().Format(time.DateTime) },
		}[v.Type()]()
		if got := fmt.Sprintf("%s(%d,%d) %s", column.Type, column.Length, column.Precision, text); got != c.want {
			t.Errorf("%s %s is %s, not %s", c.kind, c.column.sqlType, got, c.want)
		}
	}
	id := []driver.Value{[]byte{0x67, 0x45, 0x23, 0x01, 0xab, 0x89, 0xef, 0xcd, 1, 0x23, 0x45, 0x67, 0x89, 0xab, 0xcd, 0xef}}
	if err := mendGUIDs([]Column{{SQLType: "UNIQUEIDENTIFIER"}}, id); err != nil || id[0] != "01234567-89AB-CDEF-0123-456789ABCDEF" {
		t.Errorf("the id is %v, %v", id[0], err)
	}
}

func TestSQLWithoutAServer(t *testing.T) {
	fields := []value.Meta{value.NewMeta("id", value.Integer), {Name: "s", Type: value.String, Length: 20}}
	p := &Procedure{Name: "p", Result: value.Integer, Args: []Argument{{In: true}, {Out: value.String}}}
	for kind, want := range map[string]string{
		"MSSQL": `UPDATE "d"."t" SET "s" = @p1 WHERE x = '?' AND id = @p2|EXEC @p1 = p @p2, @p3 OUTPUT|N'it''s'|` +
			`CREATE TABLE "d"."t" ( "id" BIGINT PRIMARY KEY IDENTITY(0, 1) , "s" NVARCHAR(20) ) ;`,
		"ORACLE": `UPDATE d.t SET s = :1 WHERE x = '?' AND id = :2|BEGIN :1 := p(:2, :3); END;|'it''s'|` +
			`CREATE TABLE d.t ( id INTEGER PRIMARY KEY , s VARCHAR2(20) ) TABLESPACE data;`,
	} {
		d := resolved(t, kind, func(c *Connection) { c.DataTablespace = "data" })
		st := d.Update(d.Table("d", "t"), []string{"s"}, "x = '?' AND id = ?", fields)
		update, _ := st.native(st.SQL)
		call, _ := map[string]func(*Procedure) (string, string){"MSSQL": sqlServerCall, "ORACLE": oracleCall}[kind](p)
		create := d.CreateSQL(TableDesign{Table: d.Table("d", "t"), Fields: fields, Key: "id", AutoKey: true})
		if got := strings.Join([]string{update, call, d.Literal("it's"), strings.Join(strings.Fields(create), " ")}, "|"); got != want {
			t.Errorf("%s\ngives  %s\nshould %s", kind, got, want)
		}
	}
}

func TestOnlyQueriesThatChangeNothingAreJoined(t *testing.T) {
	d := resolved(t, "MYSQL", func(*Connection) {})
	for sql, want := range map[string]string{
		"select a, (SELECT MAX(b) FROM u) -- from\nfrom t where a in (?, 'f(x) for');": "select a, (SELECT MAX(b) FROM u) -- from\n",
		"SELECT EXTRACT(YEAR FROM d) FROM t WHERE a = 2 * (? + 1)":                     "SELECT EXTRACT(YEAR FROM d) ",

		"SELECT next_id(a) FROM t WHERE a = ?": "", "SELECT `f` (a) FROM t WHERE a = ?": "", "SELECT s.max(a) FROM t WHERE a = ?": "",
		"SELECT @n := @n + 1 FROM t WHERE a = ?": "", "SELECT a FROM t WHERE a = ? LIMIT 1 FOR UPDATE": "", "SELECT ? FROM t": "",
		"SELECT a /*!, f(a) */ FROM t WHERE a = ?": "", "SELECT a FROM t WHERE a = ?; DELETE FROM t": "", "DELETE FROM t WHERE a = ?": "",
	} {
		got := ""
		if b := d.Prepare(sql).asBranch(); b.onlyReads {
			got = b.list
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}
