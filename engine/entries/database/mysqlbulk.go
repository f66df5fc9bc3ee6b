package database

import (
	"fmt"
	"path/filepath"
	"strings"

	"spoon/engine/database"
	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[MySQLLoad](spec.About{
		ID: "MYSQL_BULK_LOAD", Name: "Bulk load into MySQL", Category: "Bulk loading", Icon: "bulk/database-write", SideEffects: true,
		Help: "Loads a file into a table with LOAD DATA.",
	}, entry.Traits{})
	entry.Register[MySQLDump](spec.About{
		ID: "MYSQL_BULK_FILE", Name: "Bulk load from MySQL into file", Category: "Bulk loading", Icon: "bulk/database-read", SideEffects: true,
		Help: "Has the server write a table to a file on its own machine, with SELECT INTO OUTFILE.",
	}, entry.Traits{})
}

// BulkFile is a table, and a text file that MySQL reads or writes. MySQL's own escapes, such as \t, apply in the texts.
type BulkFile struct {
	Connection  string `path:"connection" label:"Connection" is:"connection,required"`
	Schema      string `path:"schemaname" label:"Schema" is:"schema,vars"`
	Table       string `path:"tablename" label:"Table name" is:"table,vars,required"`
	File        string `path:"filename" label:"File name" is:"file,vars,required"`
	Separator   string `path:"separator" label:"Fields terminated by" is:"vars"`
	Enclosure   string `path:"enclosed" label:"Fields enclosed by" is:"vars"`
	LineEnd     string `path:"lineterminated" label:"Lines terminated by" is:"vars"`
	AddToResult bool   `path:"addfiletoresult" label:"Add file to result"`
}

// run runs the statement that sql makes of the file's path.
func (e *BulkFile) run(c *entry.Context, file vfs.File, sql func(s *database.Session, path string) string) (bool, error) {
	return using(c, e.Connection, func(s *database.Session) (bool, error) {
		if s.Family() != database.MySQL {
			return false, fmt.Errorf("the connection %q is not to MySQL", e.Connection)
		}
		local, _ := file.Local()
		if _, err := s.Exec(c.Ctx, sql(s, s.Literal(filepath.ToSlash(local)))); err != nil {
			return false, err
		}
		if e.AddToResult {
			c.AddFiles(result.GeneralFile, file)
		}
		return true, nil
	})
}

// clause is a word followed by each keyword that has a text, or nothing when none has.
func clause(word string, keywordsAndTexts ...string) string {
	var parts string
	for i := 0; i < len(keywordsAndTexts); i += 2 {
		text := strings.ReplaceAll(keywordsAndTexts[i+1], "'", "''")
		if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 1 {
			text += `\`
		}
		if text != "" {
			parts += " " + keywordsAndTexts[i] + " '" + text + "'"
		}
	}
	if parts == "" {
		return ""
	}
	return " " + word + parts
}

func columnList(s *database.Session, names string) string {
	var quoted []string
	for name := range strings.SplitSeq(names, ",") {
		quoted = append(quoted, s.Quote(strings.TrimSpace(name)))
	}
	return strings.Join(quoted, ", ")
}

// MySQLLoad loads a file.
type MySQLLoad struct {
	BulkFile
	Local     bool        `path:"localinfile" label:"Local" new:"Y" help:"Otherwise the server reads the file on its own machine."`
	Priority  int         `path:"prorityvalue" label:"Priority" choices:"0=Normal|1=Low priority|2=Concurrent" is:"loose"`
	Escape    string      `path:"escaped" label:"Fields escaped by" is:"vars" after:"Enclosure"`
	LineStart string      `path:"linestarted" label:"Lines started by" is:"vars" after:"Escape"`
	Columns   string      `path:"listattribut" label:"Fields" is:"vars" help:"With commas between them. Blank means all."`
	Replace   bool        `path:"replacedata" label:"Replace data" new:"Y" help:"Otherwise lines with a duplicate key are skipped."`
	Skip      spec.Number `path:"ignorelines" label:"Ignore the first lines" new:"0"`
}

func (e *MySQLLoad) Run(c *entry.Context) (bool, error) {
	file, err := c.File(e.File)
	if err != nil {
		return false, err
	}
	offered := ""
	if e.Local {
		content, err := file.Until(c.Ctx).Open()
		if err != nil {
			return false, err
		}
		defer content.Close()
		name, withdraw := database.OfferToMySQL(content)
		defer withdraw()
		offered = name
	}
	return e.run(c, file, func(s *database.Session, path string) string {
		source, duplicates := "INFILE "+path, "IGNORE"
		if e.Local {
			source = "LOCAL INFILE " + s.Literal(offered)
		}
		if e.Replace {
			duplicates = "REPLACE"
		}
		sql := fmt.Sprintf("LOAD DATA %s%s %s INTO TABLE %s", map[int]string{1: "LOW_PRIORITY ", 2: "CONCURRENT "}[e.Priority], source, duplicates, s.Table(e.Schema, e.Table)) +
			clause("FIELDS", "TERMINATED BY", e.Separator, "ENCLOSED BY", e.Enclosure, "ESCAPED BY", e.Escape) +
			clause("LINES", "STARTING BY", e.LineStart, "TERMINATED BY", e.LineEnd) +
			fmt.Sprintf(" IGNORE %d LINES", max(c.NumberOr(e.Skip, 0), 0))
		if e.Columns != "" {
			sql += " (" + columnList(s, e.Columns) + ")"
		}
		return sql
	})
}

// MySQLDump writes a table to a file.
type MySQLDump struct {
	BulkFile
	HighPriority bool        `path:"highpriority" label:"High priority" new:"Y"`
	Kind         int         `path:"outdumpvalue" label:"Type" choices:"0=OUTFILE|1=DUMPFILE" is:"loose"`
	Optionally   bool        `path:"optionenclosed" label:"Optionally enclosed" after:"Enclosure"`
	Columns      string      `path:"listcolumn" label:"Names of columns" is:"vars" help:"With commas between them. Blank means all."`
	Limit        spec.Number `path:"limitlines" label:"Limit to the first lines" new:"0"`
	IfExists     int         `path:"iffileexists" label:"If file exists" default:"2" choices:"0=Create a file with a unique name|1=Do nothing|2=Fail" is:"loose"`
}

func (e *MySQLDump) Run(c *entry.Context) (bool, error) {
	file, err := c.File(e.File)
	if err != nil {
		return false, err
	}
	switch exists, err := file.Exists(); {
	case err != nil:
		return false, err
	case exists && e.IfExists == 1:
		return true, nil
	case exists && e.IfExists == 2:
		return false, fmt.Errorf("%s exists already", file)
	case exists:
		if file, err = (entry.Stamp{Date: true, Time: true, BeforeExtension: true}).Unused(c, file); err != nil {
			return false, err
		}
	}
	return e.run(c, file, func(s *database.Session, path string) string {
		sql, columns, enclosed := "SELECT ", "*", "ENCLOSED BY"
		if e.HighPriority {
			sql += "HIGH_PRIORITY "
		}
		if e.Columns != "" {
			columns = columnList(s, e.Columns)
		}
		if e.Optionally {
			enclosed = "OPTIONALLY " + enclosed
		}
		target := " INTO DUMPFILE " + path
		if e.Kind == 0 {
			target = " INTO OUTFILE " + path + clause("FIELDS", "TERMINATED BY", e.Separator, enclosed, e.Enclosure) + clause("LINES", "TERMINATED BY", e.LineEnd)
		}
		sql += columns + target + " FROM " + s.Table(e.Schema, e.Table).SQL
		if limit := c.NumberOr(e.Limit, 0); limit > 0 {
			sql += fmt.Sprintf(" LIMIT %d", limit)
		}
		return sql + " LOCK IN SHARE MODE"
	})
}
