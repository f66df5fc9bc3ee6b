package database

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spoon/engine/database/dbtest"
	"spoon/engine/entry/entrytest"
	"spoon/engine/row"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const connection = "<connection>db</connection>"

func jobOn(t *testing.T, db *dbtest.DB) *entrytest.Job {
	j := entrytest.New(t)
	j.Doc.Root().AddChild(db.Element())
	return j
}

func TestEntries(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		db := fresh(t)
		j := jobOn(t, db)
		j.Expect(true, "CHECK_DB_CONNECTIONS", "<connections><connection><name>db</name></connection></connections>")
		j.Expect(false, "CHECK_DB_CONNECTIONS", "<connections><connection><name>none</name></connection><connection><name>db</name></connection></connections>")
		j.Expect(false, "TABLE_EXISTS", connection+"<tablename>t</tablename>")

		j.Vars.Set("N", "2")
		j.Write(map[string]string{"make.sql": "\ufeffCREATE TABLE t (id INTEGER);\r\n-- it's here;\r\nINSERT INTO t VALUES (1), (${N});\r\nnonsense; INSERT INTO t VALUES (3)"})
		j.Expect(false, "SQL", connection+"<sqlfromfile>T</sqlfromfile><sqlfilename>${DIR}/make.sql</sqlfilename><useVariableSubstitution>T</useVariableSubstitution>")
		db.Expect("SELECT id FROM t ORDER BY id", "1; 2")

		j.Expect(true, "TABLE_EXISTS", connection+"<tablename>t</tablename>")
		j.Expect(true, "COLUMNS_EXIST", connection+"<tablename>t</tablename><fields><field><name>ID</name></field></fields>")
		j.Expect(false, "COLUMNS_EXIST", connection+"<tablename>t</tablename><fields><field><name>id</name></field><field><name>none</name></field></fields>")
		j.Expect(false, "EVAL_TABLE_CONTENT", connection+"<tablename>t</tablename><success_condition>rows_count_greater</success_condition><limit>${N}</limit>")
		const query = "<is_custom_sql>Y</is_custom_sql><custom_sql>SELECT id FROM t</custom_sql><add_rows_result>Y</add_rows_result>"
		j.Expect(true, "EVAL_TABLE_CONTENT", connection+query+"<limit>2</limit>")
		if r := j.Expect(true, "WAIT_FOR_SQL", connection+query+"<rows_count_value>2</rows_count_value>"); row.Count(r.Rows) != 4 {
			t.Errorf("the result has %d rows", row.Count(r.Rows))
		}

		j.SetRows([]string{"table"}, []string{"none"}, []string{"t"})
		j.Expect(false, "TRUNCATE_TABLES", connection+"<arg_from_previous>Y</arg_from_previous>")
		db.Expect("SELECT COUNT(*) FROM t", "2")
		j.Expect(true, "TRUNCATE_TABLES", connection+"<fields><field><name>t</name></field></fields>")
		db.Expect("SELECT COUNT(*) FROM t", "0")
	})
}

func TestWaitTimesOut(t *testing.T) {
	j := jobOn(t, dbtest.SQLite(t))
	if j.Expect(false, "WAIT_FOR_SQL", connection+"<tablename>none</tablename><maximum_timeout>1</maximum_timeout>"); !strings.Contains(j.Logged(), "did not come within 1s") {
		t.Error(j.Logged())
	}
}

func TestMySQLBulkFiles(t *testing.T) {
	db := dbtest.MariaDB(t).Exec("CREATE TABLE t (id INTEGER PRIMARY KEY, s TEXT); INSERT INTO t VALUES (1, 'old')")
	j := jobOn(t, db)
	j.Write(map[string]string{"in.csv": "s;id\n\"a;b\";1\nc;2\n"})
	const format = "<tablename>t</tablename><separator>;</separator><enclosed>\"</enclosed>"
	j.Expect(true, "MYSQL_BULK_LOAD", connection+format+`<filename>${DIR}/in.csv</filename><escaped>\</escaped><localinfile>Y</localinfile><replacedata>Y</replacedata>`+
		"<ignorelines>1</ignorelines><listattribut>s, id</listattribut><prorityvalue>-1</prorityvalue>")
	db.Expect("SELECT * FROM t ORDER BY id", `1 | "a;b"; 2 | "c"`)

	// The server writes the file, so it goes in the server's own folder.
	file := filepath.Join(db.Query("SELECT @@datadir").Columns[0].Strings[0], "out.csv")
	dump := connection + format + "<filename>" + file + "</filename><optionenclosed>Y</optionenclosed><limitlines>1</limitlines>"
	j.Expect(true, "MYSQL_BULK_FILE", dump)
	if text, err := os.ReadFile(file); err != nil || string(text) != "1;\"a;b\"\n" {
		t.Errorf("the file holds %q, %v", text, err)
	}
	j.Expect(false, "MYSQL_BULK_FILE", dump)
	j.Expect(true, "MYSQL_BULK_FILE", dump+"<iffileexists>0</iffileexists>")
}
