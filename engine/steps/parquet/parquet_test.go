package parquet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spoon/engine/files"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

const everyType = `
	s      | i:Integer            | x:Number | b:BigNumber               | d:Date                  | t:Timestamp                   | y:Boolean | z:Binary
	Åsa 北 | 1                    | 0.1      | 12.5                      | 2021-03-04 05:06:07.089 | 2021-03-04 05:06:07.123456789 | true      | 00ff
	null   | null                 | null     | null                      | null                    | null                          | null      | null
	=1     | -9223372036854775808 | -1e300   | -12345678901234567890.125 | 1969-12-31 23:59:59.999 | 1901-01-01 00:00:00.000000001 | false     | 01`

func writing(name string, fields ...OutputField) *Output {
	return steptest.New(func(s *Output) { s.FileName, s.Extension, s.Overwrite, s.Fields = name, "", true, fields })
}

func reading(name string, fields ...InputField) *Input {
	return &Input{List: files.List{Files: []files.Source{{Name: name}}}, Fields: fields}
}

func duckDB(t *testing.T, sql string, args ...any) string {
	t.Helper()
	if _, err := exec.LookPath("duckdb"); err != nil {
		t.Skip("DuckDB is not installed")
	}
	out, err := exec.Command("duckdb", "-csv", "-noheader", "-c", "SET TimeZone='UTC';"+fmt.Sprintf(sql, args...)).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(strings.ReplaceAll(string(out), "\r\n", "\n"))
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	name := filepath.Join(t.TempDir(), "made", "a.parquet")
	steptest.Check(t, steptest.Case{Name: "write", Settings: writing(name), In: everyType, Want: everyType})
	readBack := strings.NewReplacer("d:Date", "d:Timestamp", "12.5 ", "12.500000000000000000 ", ".125 ", ".125000000000000000 ")
	for _, compression := range []string{"None", "Snappy", "GZIP", "Zstd"} {
		out := writing(name)
		if out.Compression, out.Dictionary = compression, compression != "None"; compression == "GZIP" {
			out.Version = "Parquet 2.0"
		}
		steptest.Case{Settings: out, In: everyType}.Run(t)
		steptest.Check(t, steptest.Case{
			Name: compression, Settings: reading(name, InputField{Path: "d", Type: value.Date}, InputField{Path: "I", Name: "n", Type: value.String}, InputField{Path: "s"}),
			Want: "d:Date | n | s \n 2021-03-04 05:06:07.089 | 1 | Åsa 北 \n null | null | null \n 1969-12-31 23:59:59.999 | -9223372036854775808 | =1",
		})
		steptest.Case{Settings: reading(name), Want: readBack.Replace(everyType)}.Run(t)
	}
}

func TestDuckDBReadsOurs(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.parquet")
	steptest.Case{Settings: writing(name), In: everyType}.Run(t)
	want := `"Åsa 北",1,0.1,12.500000000000000000,2021-03-04 05:06:07.089+00,2021-03-04 05:06:07.123456,true,\x00\xFF` + "\n" +
		strings.Repeat("NULL,", 7) + "NULL\n" +
		`=1,-9223372036854775808,-1e+300,-12345678901234567890.125000000000000000,1969-12-31 23:59:59.999+00,1901-01-01 00:00:00,false,\x01`
	if got := duckDB(t, "FROM '%s'", name); got != want {
		t.Errorf("got\n%s", got)
	}

	steptest.Case{
		Settings: writing(name,
			OutputField{Name: "x", Path: "small", Type: asDecimal, Precision: "5", Scale: "2", Default: "7"},
			OutputField{Name: "x", Path: "medium", Type: asDecimal, Precision: "12", Scale: "1", Nullable: true},
			OutputField{Name: "x", Path: "rounded", Type: asDouble, Scale: "2", Nullable: true},
			OutputField{Name: "x", Path: "whole", Type: asInt32, Nullable: true},
			OutputField{Name: "d", Type: asDate, Default: "2000/01/02 00:00:00.000"}),
		In: "x:Number | d:Date \n -2.675 | 1969-12-31 23:00:00 \n null | null \n 100 | 2021-03-04",
	}.Run(t)
	if got := duckDB(t, "FROM '%s'", name); got != "-2.68,-2.7,-2.68,-3,1969-12-31\n7.00,NULL,NULL,NULL,2000-01-02\n100.00,100.0,100.0,100,2021-03-04" {
		t.Errorf("got\n%s", got)
	}
}

func TestManyGroupsAndPagesSurviveDuckDB(t *testing.T) {
	folder := t.TempDir()
	ours, theirs, table := filepath.Join(folder, "a.parquet"), filepath.Join(folder, "b.parquet"), steptest.RandomTable(1, 80_000, 50_000)
	out := writing(ours)
	out.RowGroupSize, out.PageSize, out.DictionarySize, out.Compression = "1", "8", "4", "None"
	steptest.Case{Settings: out, In: table}.Run(t)
	if groups := duckDB(t, "SELECT num_row_groups FROM parquet_file_metadata('%s')", ours); groups == "1" {
		t.Error("there is only one row group")
	}
	duckDB(t, "COPY (FROM '%s') TO '%s' (ROW_GROUP_SIZE 10000, PARQUET_VERSION v2, COMPRESSION zstd)", ours, theirs)
	steptest.Case{Settings: reading(theirs), Want: table}.Run(t)
}

func TestReadsDuckDB(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.parquet")
	duckDB(t, `COPY (SELECT -5::TINYINT a, 4294967295::UINTEGER b, 18446744073709551615::UBIGINT c, 0.1::FLOAT d, -1.25::DECIMAL(4,2) e,
		-1.5::DECIMAL(30,3) f, DATE '1960-02-03' g, TIMESTAMP '1969-07-20 20:17:40.000001' h, TIMESTAMPTZ '2021-01-01 00:00:00+00' i, TIME '01:02:03' j,
		'00112233-4455-6677-8899-aabbccddeeff'::UUID k, {'city': 'Oslo', 'zip': NULL::INT} l, [1, 2] m, NULL n) TO '%s'`, name)
	steptest.Case{
		Settings: reading(name), Vars: map[string]string{"user.timezone": "GMT+02:00"},
		Want: `a:Integer | b:Integer | c:BigNumber | d:Number | e:BigNumber | f:BigNumber | g:Date | h:Timestamp | i:Timestamp | j:Timestamp | k | l.city | l.zip:Integer | n:Integer
			-5 | 4294967295 | 18446744073709551615 | 0.1 | -1.25 | -1.500 | 1960-02-02 22:00:00 | 1969-07-20 18:17:40.000001 | 2021-01-01 00:00:00 | 1969-12-31 23:02:03 | 00112233-4455-6677-8899-aabbccddeeff | Oslo | null | null`,
	}.Run(t)
	steptest.Case{Settings: reading(name, InputField{Path: "m.list.element"}), WantError: "is in a list or map"}.Run(t)
}

func TestFoldersAndFaults(t *testing.T) {
	folder := t.TempDir()
	name := filepath.Join(folder, "part-0.parquet")
	steptest.Case{Settings: reading(folder), WantError: "has no file to read"}.Run(t)
	steptest.Case{Settings: writing(name), In: "n:Integer | z:Binary \n 1 | ff"}.Run(t)
	steptest.Case{Settings: writing(filepath.Join(folder, "part-1.parquet")), In: "n:Integer | z:Binary"}.Run(t)
	if err := os.WriteFile(filepath.Join(folder, "_SUCCESS"), []byte("done"), 0o600); err != nil {
		t.Fatal(err)
	}
	careful := writing(name)
	careful.Overwrite = false
	for _, c := range []steptest.Case{
		{Settings: careful, In: "n\n1", WantError: "is not set to overwrite"},
		{Settings: writing(name, OutputField{Name: "n", Type: asInt32}), In: "n:Integer\n1\n3000000000", WantError: `row 2, field "n": 3000000000 is too large`},
		{Settings: writing(name, OutputField{Name: "n", Type: asInt64}), In: "n:Integer\nnull", WantError: "allows none"},
		{Settings: writing(name, OutputField{Name: "n", Type: asDecimal}), In: "n:Number\n1.5", WantError: "has no scale"},
		{Settings: writing(name, OutputField{Name: "n", Type: asDecimal, Precision: "3", Scale: "1"}), In: "n:Number\n99.95", WantError: "too large for a Decimal"},
		{Settings: reading(folder, InputField{Path: "other"}), WantError: `no column "other"`},
		{Settings: reading(folder, InputField{Path: "z"}), WantError: "not UTF-8"},
		{Settings: reading(filepath.Join(folder, "_SUCCESS")), WantError: "is not a Parquet file"},
		{Settings: reading(folder), Want: "n:Integer | z:Binary \n 1 | ff"},
	} {
		c.Run(t)
	}
}

func TestKettleTags(t *testing.T) {
	s := steptest.FromXML(t, "ParquetOutput", `<fields><field><name>a</name><type>15</type></field>
		<field><name>b</name><type>Date</type></field><field><name>c</name><type>String</type></field></fields>`).(*Output)
	if got := fmt.Sprint(s.Fields[0].Type, " ", s.Fields[1].Type, " ", s.Fields[2].Type); got != "15 11 0" {
		t.Errorf("the types are %s", got)
	}
}

func TestFloatsAreRoundedAsTheyAreSpelled(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		x, scale := float64(random.Int64N(1<<random.IntN(56))-100)/math.Pow10(random.IntN(12)), 1+random.IntN(10)
		exact, _ := numberformat.Round(numberformat.BigOfFloat(x), scale, numberformat.HalfUp)
		if got, want := roundedFloat(x, scale), value.BigToFloat(exact); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%v to %d decimals is %v, want %v", x, scale, got, want)
		}
	}
}
