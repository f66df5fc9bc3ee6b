package database

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spoon/engine/database/dbtest"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
)

// randomRows has long runs of distinct keys, keys that repeat at once or in another case, nulls, and values that are refused.
func randomRows(t *testing.T, seed uint64) *row.Batch {
	random := rand.New(rand.NewPCG(seed, 0))
	text, id := "code | n:Integer | m:Integer | op | at:Date | rare:Integer", 0
	for i := range 250 {
		if random.IntN(40) > 0 {
			id = (id + 7) % 180
		}
		code, n := fmt.Sprint("k", id), random.IntN(3)
		switch random.IntN(60) {
		case 0:
			code = "null"
		case 1:
			code = strings.ToUpper(code)
		case 2:
			n = -1
		}
		text += fmt.Sprintf("\n%s | %d | %d | %s | %d-01-01 | %d", code, n, random.IntN(2), []string{"new", "changed", "deleted", "same"}[random.IntN(4)], 1910+i, i/70)
	}
	return steptest.Table(t, text)
}

// outcomeOf runs a step, and gives the rows that it sent and rejected, its counts, and the tables.
func outcomeOf(t *testing.T, db *dbtest.DB, id, tags string, rows *row.Batch, batchSize int) []string {
	f := steptest.NewFlow(t)
	f.Root().AddChild(db.Element())
	f.Step("in", steptest.Rows(rows))
	f.Step("step", fromXML(t, id, tags))
	f.Step("bad", steptest.Pass())
	if f.Hops("in", "step"); id != "DimensionLookup" && !strings.Contains(tags, "autoinc") {
		f.ErrorHop("step", "bad")
	}
	f.Options.BatchSize = batchSize
	o := f.Run()
	if o.Result.Errors > 0 || row.Count(o.Sent("step")) == 0 {
		t.Fatal(o.Log())
	}
	counts := o.Trans.Metrics()[slices.IndexFunc(o.Trans.Metrics(), func(m step.Metrics) bool { return m.Step == "step" })].Lines
	outcome := slices.Concat(steptest.Lines(o.Sent("step")...), steptest.Lines(o.Sent("bad")...), []string{fmt.Sprint(counts.Output, counts.Updated)})
	for _, table := range []string{"t", "dim", "combi"} {
		outcome = append(outcome, slices.Sorted(slices.Values(steptest.Lines(db.Query("SELECT * FROM "+table))))...)
	}
	return outcome
}

// With batches of one row, a step does just what Kettle does. Whole batches must give the same rows and the same table.
func TestBatchesGiveWhatSingleRowsDo(t *testing.T) {
	const key, values = "<key><name>code</name><field>code</field></key>", "<value><name>code</name></value><value><name>n</name></value>"
	const keyed = "<commit>70</commit><lookup><table>t</table>" + key + values + "</lookup>"
	const fields = "<table>t</table><specify_fields>Y</specify_fields><fields><field><column_name>code</column_name><stream_name>code</stream_name></field>" +
		"<field><column_name>n</column_name><stream_name>n</stream_name></field></fields>"
	const operations = "<operation_order_field>op</operation_order_field><order_insert>new</order_insert><order_update>changed</order_update><order_delete>deleted</order_delete>"
	const lookup = "<lookup><table>t</table>" + key + "<value><name>n</name><rename>found</rename></value></lookup>"
	const dimension = "<update>Y</update><commit>33</commit><table>dim</table><fields><key><name>code</name><lookup>code</lookup></key><date><name>at</name><from>d1</from><to>d2</to></date>" +
		"<field><name>n</name><lookup>n</lookup><update>Insert</update></field><field><name>m</name><lookup>m</lookup><update>Punch through</update></field>" +
		"<field><lookup>latest</lookup><update>LastVersion</update></field><return><name>tk</name><version>version</version></return></fields>"
	combination := func(method string) string {
		return "<table>combi</table><commit>50</commit><fields><key><name>code</name><lookup>code</lookup></key><key><name>m</name><lookup>m</lookup></key>" +
			"<return><name>tk</name><creation_method>" + method + "</creation_method></return></fields><crc>Y</crc><crcfield>hashed</crcfield>"
	}
	join := func(sql string) string {
		return "<sql>" + sql + "</sql><outer_join>Y</outer_join><parameter><field><name>code</name></field></parameter>"
	}
	const counting = "<sql>UPDATE t SET n = n * 2 + ? - 1 WHERE code = ?</sql><execute_each_row>Y</execute_each_row><update_field>changed</update_field>" +
		"<arguments><argument><name>m</name></argument><argument><name>code</name></argument></arguments>"
	tables := "CREATE TABLE dim (tk INTEGER PRIMARY KEY, version INTEGER, d1 DATETIME, d2 DATETIME, code VARCHAR(9), n INTEGER, m INTEGER, latest BOOLEAN);" +
		"CREATE TABLE combi (tk SERIAL KEY, code VARCHAR(9), m INTEGER, hashed BIGINT);" +
		"CREATE TABLE t (code VARCHAR(9) UNIQUE, n INTEGER CHECK (n >= 0)); INSERT INTO t VALUES ('other', 0)"
	for id := 0; id < 180; id += 2 {
		tables += fmt.Sprintf(", ('k%d', 1)", id)
	}
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		for seed, c := range [][2]string{
			{"TableOutput", fields + "<commit>90</commit>"}, {"InsertUpdate", keyed}, {"InsertUpdate", strings.Replace(keyed, "</field>", "</field><condition>= ~NULL</condition>", 1)},
			{"Update", keyed}, {"Update", keyed + "<skip_lookup>Y</skip_lookup>"}, {"Delete", keyed},
			{"SynchronizeAfterMerge", keyed + operations}, {"SynchronizeAfterMerge", keyed + operations + "<perform_lookup>Y</perform_lookup>"},
			{"Update", strings.Replace(keyed, values, "<value><name>code</name><rename>op</rename></value><value><name>n</name></value>", 1) + "<error_ignored>Y</error_ignored>"},
			{"DBLookup", lookup}, {"DBLookup", lookup + "<cache>Y</cache>"},
			{"DimensionLookup", strings.NewReplacer("<name>n</name>", "<name>rare</name>", "<name>m</name>", "<name>rare</name>", "<name>code</name>", "<name>op</name>").Replace(dimension)},
			{"DimensionLookup", dimension}, {"CombinationLookup", combination("tablemax")}, {"CombinationLookup", combination("autoinc")},
			{"Update", strings.Replace(keyed, key, key+"<key><name>n</name><field>n</field><condition>&gt;</condition></key>", 1) + "<error_ignored>Y</error_ignored>"},
			{"InsertUpdate", strings.Replace(keyed, "70", "1", 1)}, {"TableOutput", fields + "<commit>1</commit>"},
			{"DBJoin", join("SELECT * FROM t WHERE code &gt; ? AND code LIKE 'k1_' ORDER BY 1 DESC; -- all")},
			{"DBJoin", join("SELECT code FROM t WHERE code &lt; ? ORDER BY code DESC") + "<rowlimit>2</rowlimit>"},
			{"DBJoin", join("SELECT code FROM t WHERE code &lt; ? ORDER BY code DESC LIMIT 3")},
			{"DBJoin", join("SELECT code FROM t WHERE code &lt; ? ORDER BY code DESC LIMIT 3") + "<rowlimit>2</rowlimit>"},
			{"DBJoin", join("SELECT DISTINCT n FROM t WHERE code &gt; ? ORDER BY n")},
			{"DBJoin", join("SELECT LENGTH(code) AS l, COUNT(*) AS c FROM t WHERE code &gt; ? GROUP BY 1 ORDER BY 2, 1")},
			{"DBJoin", join("SELECT MAX(code) AS last, COUNT(*) AS c FROM t WHERE code = ?")},
			{"DBJoin", join("SELECT n FROM t WHERE code = ? UNION SELECT 7 ORDER BY 1")},
			{"ExecSQL", counting + "<set_params>Y</set_params>"}, {"ExecSQL", counting + "<quoteString>Y</quoteString>"},
		} {
			t.Run(c[0], func(t *testing.T) {
				rows := randomRows(t, uint64(seed))
				singly, together := outcomeOf(t, fresh(t).Exec(tables), c[0], c[1], rows, 1), outcomeOf(t, fresh(t).Exec(tables), c[0], c[1], rows, 0)
				for len(singly) > 0 && len(together) > 0 && singly[0] == together[0] {
					singly, together = singly[1:], together[1:]
				}
				if len(singly)+len(together) > 0 {
					t.Fatalf("singly %q,\ntogether %q", singly[:min(3, len(singly))], together[:min(3, len(together))])
				}
			})
		}
	})
}

func counted(t *testing.T, n int) *row.Batch {
	var text strings.Builder
	text.WriteString("id:Integer")
	for id := range n {
		text.WriteString("\n" + strconv.Itoa(id+1))
	}
	return steptest.Table(t, text.String())
}

// chain runs steps one after the other on rows that count from 1.
func chain(t *testing.T, db *dbtest.DB, rows int, transactional bool, steps ...step.Settings) *steptest.Outcome {
	f, last := steptest.NewFlow(t), "in"
	f.Root().AddChild(db.Element())
	if f.Step(last, steptest.Rows(counted(t, rows))); transactional {
		spec.SetTextAt(f.Root(), "info/unique_connections", "Y")
	}
	for i, settings := range steps {
		f.Step(strconv.Itoa(i), settings)
		f.Hops(last, strconv.Itoa(i))
		last = strconv.Itoa(i)
	}
	return f.Run()
}

// Statements that are sent ahead are committed where single ones are, and none is made after one that fails.
func TestScriptsStopAtTheRowThatFails(t *testing.T) {
	scripts := "q"
	for id := range 400 {
		scripts += fmt.Sprintf("\nINSERT INTO t VALUES (%d)", id%333)
		if id%50 == 0 {
			scripts += "; DELETE FROM t WHERE id = -1"
		}
	}
	for _, deferred := range []string{"", "DEFERRABLE INITIALLY DEFERRED"} {
		for commit, want := range map[string]string{"0": "333 | 332", "1": "333 | 332", "40": "320 | 319"} {
			db, f := dbtest.Postgres(t).Exec("CREATE TABLE t (id integer UNIQUE "+deferred+")"), steptest.NewFlow(t)
			f.Root().AddChild(db.Element())
			f.Step("in", steptest.Rows(steptest.Table(t, scripts)))
			f.Step("run", fromXML(t, "ExecSQLRow", "<sql_field>q</sql_field><commit>"+commit+"</commit>"))
			f.Hops("in", "run")
			o := f.Run()
			if sent := row.Count(o.Sent("run")); o.Result.OK || sent != 333 && (deferred == "" || commit != "40") {
				t.Errorf("with a commit size of %s, %d rows were sent:\n%s", commit, sent, o.Log())
			}
			db.Expect("SELECT COUNT(*), MAX(id) FROM t", want)
			if commit != "40" {
				db.Expect("SELECT COUNT(DISTINCT xmin::text) FROM t", "333")
			}
		}
	}
}

func TestAJoinSendsTheRowsBeforeAValueThatCannotBeRead(t *testing.T) {
	db := dbtest.MariaDB(t).Exec("CREATE TABLE t (id INTEGER, d DATE); INSERT INTO t SELECT seq, '2020-01-01' FROM seq_1_to_200")
	db.Exec("UPDATE t SET d = '0000-00-00' WHERE id = 100")
	db.Type = "MYSQL"
	o := chain(t, db, 200, false, fromXML(t, "DBJoin", "<sql>SELECT d FROM t WHERE id = ?</sql><parameter><field><name>id</name></field></parameter>"))
	if sent := row.Count(o.Sent("0")); sent != 99 || !strings.Contains(o.Log(), "0000-00-00") {
		t.Errorf("%d rows were sent:\n%s", sent, o.Log())
	}
}

func TestSeveralStepsOnOneTable(t *testing.T) {
	const set = "<lookup><table>t</table>" + byID + "<value><name>n</name><rename>id</rename></value></lookup>"
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		for _, writing := range []string{"<commit>1</commit>", "<commit>40</commit><use_batch>Y</use_batch>"} {
			db := fresh(t).Exec("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER)")
			o := chain(t, db, 150, false, fromXML(t, "TableOutput", "<table>t</table>"+writing), fromXML(t, "Update", "<commit>1</commit>"+set),
				fromXML(t, "DBLookup", "<lookup><table>t</table><key><name>id</name><field>n</field></key><eat_row_on_failure>Y</eat_row_on_failure></lookup>"),
				fromXML(t, "Delete", "<commit>25</commit>"+set))
			if o.Result.Errors > 0 || row.Count(o.Sent("3")) != 150 {
				t.Errorf("with %s, %d rows came through:\n%s", writing, row.Count(o.Sent("3")), o.Log())
			}
			db.Expect("SELECT COUNT(*) FROM t", "0")
		}
	})
}

// MySQL scans a small table for a change of many rows, and would keep the other step from every row until the commit.
func TestAStepLocksNoRowThatItDoesNotChange(t *testing.T) {
	const set = "<commit>1000</commit><lookup><table>t</table>" + byID + "<value><name>n</name><rename>id</rename></value></lookup>"
	for _, id := range []string{"Update", "Delete"} {
		db, f := dbtest.MariaDB(t).Exec("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t SELECT seq, 0 FROM seq_1_to_50"), steptest.NewFlow(t)
		probed := make(chan struct{})
		f.Root().AddChild(db.Element())
		f.Step("in", steptest.Do(func(c *step.Context) error {
			err := c.Send(counted(t, 40))
			<-probed
			return err
		}))
		f.Step("change", fromXML(t, id, set))
		f.Step("other", fromXML(t, "Delete", set))
		f.Step("probe", steptest.Do(func(c *step.Context) error {
			defer close(probed)
			if _, err := c.Next(); err != nil {
				return err
			}
			_, err := db.Open(nil).Exec(c.Ctx, "SELECT n FROM t WHERE id = 50 FOR UPDATE NOWAIT")
			return err
		}))
		if f.Hops("in", "change", "probe", "other"); f.Run().Result.Errors > 0 {
			t.Errorf("%s has locked another row", id)
		}
	}
}

func TestATableCanBeReadWhileItIsWritten(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		db, f := fresh(t).Exec("CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11), (12), (13)"), steptest.NewFlow(t)
		f.Root().AddChild(db.Element())
		f.Step("read", fromXML(t, "TableInput", "<sql>SELECT a.id FROM t a, t b, t c, t d</sql>"))
		f.Step("write", fromXML(t, "TableOutput", "<table>t</table><commit>5000</commit><use_batch>Y</use_batch>"))
		if f.Hops("read", "write"); f.Run().Result.Errors > 0 {
			t.Error("the run failed")
		}
		db.Expect("SELECT COUNT(*) FROM t", strconv.Itoa(13+13*13*13*13))
	})
}

func TestATransactionalRunIsAllOrNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		for rows, want := range map[int]string{99: "99", 100: "1"} {
			db := fresh(t).Exec("CREATE TABLE a (id INTEGER); CREATE TABLE b (id INTEGER CHECK (id < 100)); INSERT INTO a VALUES (0)")
			chain(t, db, rows, true, fromXML(t, "TableOutput", "<table>a</table><commit>1</commit><truncate>Y</truncate>"), fromXML(t, "TableOutput", "<table>b</table><commit>1</commit>"))
			db.Expect("SELECT COUNT(*) FROM a", want)
		}
	})
}

func TestTriggersSeeEachRowOnce(t *testing.T) {
	db := dbtest.Postgres(t).Exec(`CREATE TABLE t (n serial, id integer CHECK (id <> 20));
		CREATE FUNCTION f() RETURNS trigger AS $$ BEGIN IF NEW.id % 2 = 1 THEN INSERT INTO t (id) VALUES (NEW.id + 1); END IF; RETURN NEW; END $$ LANGUAGE plpgsql;
		CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()`)
	if o := chain(t, db, 18, false, fromXML(t, "InsertUpdate", "<commit>100</commit><lookup><table>t</table>"+byID+"<value><name>id</name></value></lookup>")); o.Result.Errors > 0 {
		t.Fatal(o.Log())
	}
	db.Expect("SELECT COUNT(*), MAX(n) FROM t", "18 | 18")
}

func TestAnAbortKeepsWhatWasWritten(t *testing.T) {
	db, f := dbtest.Postgres(t).Exec("CREATE TABLE t (id integer)"), steptest.NewFlow(t)
	f.Root().AddChild(db.Element())
	f.Step("in", steptest.Rows(counted(t, 5)))
	f.Step("write", fromXML(t, "TableOutput", "<table>t</table><commit>1000</commit>"))
	f.Step("abort", steptest.Do(func(c *step.Context) error {
		return c.Each(func(*row.Batch) error { return &step.AbortError{Message: "enough"} })
	}))
	f.Hops("in", "write", "abort")
	f.Run()
	db.Expect("SELECT COUNT(*) FROM t", "5")
}
