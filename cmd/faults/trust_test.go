//go:build linux

package faults_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func postgresAt(port, password string) string {
	return tags("connection", tags("name", "db", "type", "POSTGRESQL", "server", "127.0.0.1", "port", port, "database", "d", "username", "u", "password", password))
}

func query(sql string) string { return tags("type", "TableInput", "connection", "db", "sql", sql) }

func TestLookingAtADocumentRunsNothing(t *testing.T) {
	s := newSite(t, nil)
	listener, port := s.listen()
	remote := "sftp://u:p@127.0.0.1:" + port
	script := tags("jsScripts", tags("jsScript", tags("jsScript_type", "0", "jsScript_script", `appendToFile("out/script", "ran")`)))
	s.write("a.ktr", chainWith(postgresAt(port, ""), query("SELECT 1"), tags("type", "ScriptValueMod")+script,
		tags("type", "HTTP", "url", "http://127.0.0.1:"+port), writeText("out/rows")))
	s.write("b.ktr", chain(readCSV(remote+"/a.csv"), tags("type", "SimpleMapping", "specification_method", "filename", "filename", remote+"/c.ktr")))
	s.write("c.ktr", chain(tags("type", "CubeInput", "file", tags("name", remote+"/a.cube")), writeText("out/rows")))
	s.write("d.ktr", strings.Replace(chain(query("SELECT 1"), nothing), "<info>", "<info>"+tags("shared_objects_file", remote+"/shared.xml"), 1))
	s.write("a.kjb", job("SHELL", tags("insertScript", "Y", "script", "touch out/shell")))
	s.write("b.kjb", job("TRANS", tags("filename", remote+"/c.ktr")))
	for _, args := range [][]string{{"spoonctl", "check", "."}, {"spoonctl", "diff", "a.ktr", "b.ktr"}, {"pan", "-file=a.ktr", "-listparam"}} {
		p := s.start(args[0], args[1:]...)
		for ended := false; !ended; {
			select {
			case <-p.ended:
				ended = true
			default:
			}
			s.must(listener.SetDeadline(time.Now().Add(20 * time.Millisecond)))
			if _, err := listener.Accept(); !errors.Is(err, os.ErrDeadlineExceeded) {
				t.Fatalf("%q connected: %v", args, err)
			}
		}
	}
	s.expectList("out")
}

func TestNoSecretIsShown(t *testing.T) {
	const secret = "s3cr3t-word"
	s := newSite(t, map[string]string{".kettle/kettle.properties": "DB_PASSWORD=" + secret, "a.kjb": job("TRANS", tags("filename", "a.ktr"))})
	listener, port := s.listen()
	s.must(listener.Close())
	s.write("a.ktr", chainWith(postgresAt(port, "${DB_PASSWORD}"), query("SELECT 1"), nothing))
	s.write("b.ktr", chainWith(postgresAt(port, secret), query("SELECT 1"), nothing))
	s.write("c.ktr", chain(readCSV("sftp://u:"+secret+"@127.0.0.1:"+port+"/a.csv"), nothing))
	for _, p := range []*process{
		s.start("kitchen", "-file=a.kjb", "-level=Rowlevel").expect(1, "refused"),
		s.start("pan", "-file=b.ktr", "-level=Rowlevel").expect(3, "refused"),
		s.start("pan", "-file=c.ktr", "-level=Rowlevel").expect(1, "refused"),
		s.start("spoonctl", "diff", "a.ktr", "b.ktr").expect(1, "password"),
		s.start("spoonctl", "diff", "b.ktr", "c.ktr").expect(1, "a.csv"),
	} {
		if strings.Contains(p.printed(), secret) {
			t.Errorf("%q shows the password:\n%s", p.cmd.Args, p.printed())
		}
	}
}

func TestValuesReadLikeKettleAreCounted(t *testing.T) {
	s := newSite(t, map[string]string{
		"a.csv": "1\n1.9\n2.5\n",
		"a.ktr": chain(strings.Replace(readCSV("a.csv"), "String", "Integer", 1), writeText("out/rows")),
	})
	s.start("pan", "-file=a.ktr").expect(1, "a.csv", "line 2", `"v"`, "1.9", "SPOON_READ_LIKE_KETTLE")
	s.env = []string{"PENTAHO_DI_JAVA_OPTIONS=-DSPOON_READ_LIKE_KETTLE=Y"}
	s.start("pan", "-file=a.ktr").expect(0, "2 values")
}

func TestChecksPointOutStepsThatRunTheirRows(t *testing.T) {
	perRow := tags("type", "ExecSQL", "connection", "db", "sql", "DELETE FROM t WHERE v = ?", "execute_each_row", "Y", "arguments", tags("argument", tags("name", "v")))
	s := newSite(t, map[string]string{"a.ktr": chainWith(postgresAt("5432", ""), generate(1),
		perRow,
		perRow+tags("set_params", "Y"),
		tags("type", "ExecSQLRow", "connection", "db", "sql_field", "v"),
		tags("type", "ExecProcess", "processfield", "v", "resultfieldname", "r"),
	)})
	if printed := s.start("spoonctl", "check", "a.ktr").expect(0).printed(); strings.Count(printed, "runs text from its rows") != 3 {
		t.Errorf("all but the step that binds its values should be named:\n%s", printed)
	}
}
