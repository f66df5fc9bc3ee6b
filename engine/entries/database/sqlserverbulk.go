package database

import (
	"fmt"
	"strings"
	"time"

	"spoon/engine/database"
	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/spec"
)

func init() {
	entry.Register[SQLServerLoad](spec.About{
		ID: "MSSQL_BULK_LOAD", Name: "Bulk load into MSSQL", Category: "Bulk loading", Icon: "bulk/bulk", SideEffects: true,
		Help: "Has SQL Server load a file into a table with BULK INSERT. The files are named as the server knows them.",
		Differences: []string{
			"The file need not be on this machine too.",
			"A specific code page, the type widechar, and a first row together with a last one all reach the server.",
		},
	}, entry.Traits{})
}

// SQLServerLoad loads a file.
type SQLServerLoad struct {
	Connection string `path:"connection" label:"Connection" is:"connection,required" tab:"General"`
	Schema     string `path:"schemaname" label:"Target schema" is:"schema,vars"`
	Table      string `path:"tablename" label:"Table name" is:"table,vars,required"`
	Truncate   bool   `path:"truncate" label:"Truncate table"`
	File       string `path:"filename" label:"Source file name" is:"vars,required"`
	FileType   string `path:"datafiletype" label:"Data file type" default:"char" choices:"char|native|widechar|widenative"`
	Separator  string `path:"fieldterminator" label:"Fields terminated by" is:"vars,required" when:"FileType=char|widechar"`
	LineEnd    string `path:"lineterminated" label:"Row terminated by" is:"vars"`

	CodePage     string `path:"codepage" label:"Code page" default:"OEM" choices:"ACP|OEM|RAW|Specific" tab:"Advanced"`
	OwnCodePage  string `path:"specificcodepage" label:"Specific code page" is:"vars,required,beside" when:"CodePage=Specific"`
	FormatFile   string `path:"formatfilename" label:"Format file" is:"vars"`
	Triggers     bool   `path:"firetriggers" label:"Fire triggers"`
	Constraints  bool   `path:"checkconstraints" label:"Check constraints" is:"beside"`
	KeepNulls    bool   `path:"keepnulls" label:"Keep nulls"`
	KeepIdentity bool   `path:"keepidentity" label:"Keep identity" is:"beside"`
	LockTable    bool   `path:"tablock" label:"Lock the table"`
	FirstRow     int    `path:"startfile" label:"Start at line"`
	LastRow      int    `path:"endfile" label:"End at line" is:"beside"`
	OrderBy      string `path:"orderby" label:"Order by"`
	Direction    string `path:"orderdirection" label:"Direction" default:"Asc" is:"loose,beside" choices:"Asc=Ascending|Desc=Descending" when:"OrderBy"`
	ErrorFile    string `path:"errorfilename" label:"Error file" is:"vars"`
	StampErrors  bool   `path:"adddatetime" label:"Add the date and time to its name" when:"ErrorFile"`
	MostErrors   int    `path:"maxerrors" label:"Max. errors"`
	BatchSize    int    `path:"batchsize" label:"Batch size"`
	RowsPerBatch int    `path:"rowsperbatch" label:"Rows per batch" is:"beside"`
	AddToResult  bool   `path:"addfiletoresult" label:"Add file to result"`
}

func (e *SQLServerLoad) Run(c *entry.Context) (bool, error) {
	return using(c, e.Connection, func(s *database.Session) (bool, error) {
		if s.Family() != database.SQLServer {
			return false, fmt.Errorf("the connection %q is not to SQL Server", e.Connection)
		}
		path := e.File
		file, err := c.File(e.File)
		if local, ok := file.Local(); err == nil && ok {
			if exists, _ := file.Exists(); exists {
				path = local
			}
		}
		if _, err := s.Exec(c.Ctx, e.sql(s.Table(e.Schema, e.Table).SQL, path, time.Now().In(c.Values.Zone))); err != nil {
			return false, err
		}
		if e.AddToResult && err == nil {
			c.AddFiles(result.GeneralFile, file)
		}
		return true, nil
	})
}

func (e *SQLServerLoad) sql(table, path string, now time.Time) string {
	quoted := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	var options []string
	add := func(wanted bool, option string) {
		if wanted {
			options = append(options, option)
		}
	}
	text := func(name, setting string) { add(setting != "", name+" = "+quoted(setting)) }
	number := func(name string, n int) { add(n > 0, fmt.Sprint(name, " = ", n)) }

	text("DATAFILETYPE", e.FileType)
	add(strings.HasSuffix(e.FileType, "char"), "FIELDTERMINATOR = "+quoted(e.Separator))
	text("ROWTERMINATOR", e.LineEnd)
	add(e.CodePage == "Specific", "CODEPAGE = "+quoted(e.OwnCodePage))
	add(e.CodePage == "ACP" || e.CodePage == "RAW", "CODEPAGE = "+quoted(e.CodePage)) // OEM is the server's default
	text("FORMATFILE", e.FormatFile)
	add(e.Triggers, "FIRE_TRIGGERS")
	add(e.Constraints, "CHECK_CONSTRAINTS")
	add(e.KeepNulls, "KEEPNULLS")
	add(e.KeepIdentity, "KEEPIDENTITY")
	add(e.LockTable, "TABLOCK")
	add(e.OrderBy != "", "ORDER ("+e.OrderBy+" "+strings.ToUpper(e.Direction)+")")
	if e.StampErrors && e.ErrorFile != "" {
		text("ERRORFILE", e.ErrorFile+now.Format("_20060102_150405"))
	} else {
		text("ERRORFILE", e.ErrorFile)
	}
	number("FIRSTROW", e.FirstRow)
	number("LASTROW", e.LastRow)
	number("MAXERRORS", e.MostErrors)
	number("BATCHSIZE", e.BatchSize)
	number("ROWS_PER_BATCH", e.RowsPerBatch)
	sql := fmt.Sprintf("BULK INSERT %s FROM %s WITH (%s)", table, quoted(path), strings.Join(options, ", "))
	if e.Truncate {
		return "TRUNCATE TABLE " + table + "; " + sql
	}
	return sql
}
