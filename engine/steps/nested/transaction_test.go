package nested_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"spoon/delegates"
	"spoon/engine/entry/entrytest"
)

func TestATransactionalSubTransformationJoinsItsCallersTransaction(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	folder := entrytest.New(t)
	file := filepath.Join(folder.Dir, "a.db")
	db, err := sql.Open("sqlite3", file)
	if err == nil {
		_, err = db.Exec("create table t (n integer)")
	}
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	transactional := func(xml string) string {
		return strings.Replace(xml, "</info>", tags("unique_connections", "Y")+"</info>"+tags("connection", tags("name", "db", "type", "SQLITE", "database", file)), 1)
	}
	caller := func(last string) string {
		return transactional(transXML("rows run abort", last,
			stepXML("rows", "RowGenerator", tags("limit", "1")+entrytest.Field("name", "n", "type", "Integer", "nullif", "1")),
			stepXML("run", "TransExecutor", tags("filename", folder.Dir+"/sub.ktr", "execution_result_target_step", "abort"))))
	}
	folder.Write(map[string]string{
		"sub.ktr":   transactional(transXML("i insert", fromResult, stepXML("insert", "TableOutput", tags("connection", "db", "table", "t", "commit", "1")))),
		"fails.ktr": caller(abort), "works.ktr": caller(stepXML("abort", "Dummy", "")),
	})
	for want, name := range []string{"fails.ktr", "works.ktr"} {
		h, err := delegates.RunFile(t.Context(), filepath.Join(folder.Dir, name), delegates.ExecutionConfiguration{})
		if err != nil {
			t.Fatal(err)
		}
		<-h.Done()
		var rows int
		if err := db.QueryRow("select count(*) from t").Scan(&rows); err != nil || rows != want {
			lines, _ := h.Log(0)
			t.Errorf("after %s the table has %d rows: %v\n%v", name, rows, err, lines)
		}
	}
}
