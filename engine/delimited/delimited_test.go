package delimited

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

var comma = Dialect{Separator: ",", Enclosure: `"`}

func scan(text string, d Dialect, trickle bool) (records []Record, err error) {
	s := NewScanner(strings.NewReader(text), d)
	if trickle {
		s = NewScanner(iotest.OneByteReader(strings.NewReader(text)), d)
		s.BeforeRead = func() error { return nil }
	}
	for {
		record, err := s.Next()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		records = append(records, record)
	}
}

func table(records []Record, d Dialect) (rows [][]string) {
	for _, record := range records {
		rows = append(rows, d.Fields(record.Text))
	}
	return rows
}

func TestFields(t *testing.T) {
	escaping := Dialect{Separator: ",", Enclosure: `"`, Escape: `\`}
	for _, c := range []struct {
		dialect Dialect
		text    string
		want    [][]string
	}{
		{comma, "a,b\r\nc,\rd\n\ne", [][]string{{"a", "b"}, {"c", ""}, {"d"}, {""}, {"e"}}},
		{comma, "\"a,\r\n\"\"b\"\"\",\"\"\n", [][]string{{"a,\r\n\"b\"", ""}}},
		{comma, "2,5\" nail\n3,x", [][]string{{"2", `5" nail`}, {"3", "x"}}},
		{comma, `"5" nail","Big" Joe,"a" ,b`, [][]string{{`5" nail`, `"Big" Joe`, "a", "b"}}},
		{escaping, `"a ""q"" \"b\"",c\,d,C:\x\\,"\\"`, [][]string{{`a "q" "b"`, "c,d", `C:\x\`, `\`}}},
		{Dialect{Separator: "||", Enclosure: "«"}, "a|||«b||«c||\n«", [][]string{{"a", "|«b", "c||\n"}}},
		{Dialect{Separator: ",", Enclosure: `"`, OneLine: true}, "\"a,b\nc", [][]string{{`"a`, "b"}, {"c"}}},
		{Dialect{}, "\"a,b\nc", [][]string{{`"a,b`}, {"c"}}},
	} {
		records, err := scan(c.text, c.dialect, false)
		if got := table(records, c.dialect); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q gave %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestStrayEnclosureSwallowsNoLines(t *testing.T) {
	for _, text := range []string{"\"1\n\",a\n4,\"open\n5,y\n", "\"1\n\",a\n4,\"open\n5,\"y\"\n"} {
		records, err := scan(text, comma, false)
		if len(records) != 1 || err == nil || !strings.HasPrefix(err.Error(), "line 3: ") {
			t.Errorf("%q gave %v, %v", text, records, err)
		}
	}
}

func TestLongRecordsCrossBlocks(t *testing.T) {
	long := strings.Repeat("x,\r\n", largestBlock)
	records, err := scan("a\n\""+long+"\",b\nc", comma, false)
	if err != nil || len(records) != 3 || comma.Fields(records[1].Text)[0] != long || records[2].Line != largestBlock+3 {
		t.Errorf("%d records, %v", len(records), err)
	}
}

func TestEnclosedFieldsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := Dialect{Separator: rapid.SampledFrom([]string{",", "¦", "<>"}).Draw(t, "separator"), Enclosure: `"`}
		cell := rapid.StringOf(rapid.SampledFrom([]rune("a \",¦<>\r\né")))
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 1, 5).Draw(t, "rows")
		var text strings.Builder
		for _, cells := range rows {
			for i, cell := range cells {
				if i > 0 {
					text.WriteString(d.Separator)
				}
				text.WriteString(`"` + strings.ReplaceAll(cell, `"`, `""`) + `"`)
			}
			text.WriteString(rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
		}
		records, err := scan(text.String(), d, rapid.Bool().Draw(t, "trickle"))
		if got := table(records, d); err != nil || !reflect.DeepEqual(got, rows) {
			t.Fatalf("%q gave %q, %v", text.String(), got, err)
		}
	})
}

func TestPlainDialectsFindTheRecordsThatOthersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{",", `"`, `,"`, `",`, `""`, "\n", " ", "~", "0123456789", strings.Repeat("x", 59)}
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		plain := Dialect{Separator: ",", Enclosure: `"`, Escape: rapid.SampledFrom([]string{"", "~"}).Draw(t, "escape")}
		other := Dialect{Separator: "¦", Enclosure: `"`, Escape: plain.Escape}
		got, err := scan(text, plain, false)
		want, wantErr := scan(strings.ReplaceAll(text, ",", "¦"), other, false)
		same := func(a, b Record) bool { return a.Line == b.Line && a.Text == strings.ReplaceAll(b.Text, "¦", ",") }
		if !slices.EqualFunc(got, want, same) || (err == nil) != (wantErr == nil) {
			t.Fatalf("%v, %v; want %v, %v", got, err, want, wantErr)
		}
		for _, record := range got {
			checkInto(t, plain, record.Text)
		}
	})
}

func TestAllUTF8MissesNoFaultAndMindsNoCutCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{"\n", "\r", "北", strings.Repeat("京", firstBlock/2), "\"\n\",", "\xe5"}
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
		s := NewScanner(iotest.HalfReader(strings.NewReader(text)), comma)
		if rapid.Bool().Draw(t, "pipe") {
			s.BeforeRead = func() error { return nil }
		}
		for record, err := s.Next(); err == nil; record, err = s.Next() {
			if s.AllUTF8() && !utf8.ValidString(record.Text) || !s.AllUTF8() && utf8.ValidString(text) {
				t.Fatalf("line %d: AllUTF8 is %v", record.Line, s.AllUTF8())
			}
		}
	})
}

// FuzzScanner demands that neither the size of the reads nor the path for plain dialects shows in a result.
func FuzzScanner(f *testing.F) {
	f.Add("a,\"b\"\"\r\n\",c\r\n\"x\" y,\\,z", ",", `"`, "")
	f.Add("a||'b\\'\n'||c\n", "||", "'", `\`)
	f.Fuzz(func(t *testing.T, text, separator, enclosure, escape string) {
		if strings.ContainsAny(separator+enclosure+escape, "\r\n") {
			t.Skip()
		}
		d := Dialect{Separator: separator, Enclosure: enclosure, Escape: escape}.Normal()
		records, err := scan(text, d, false)
		trickled, trickledErr := scan(text, d, true)
		if !reflect.DeepEqual(records, trickled) || (err == nil) != (trickledErr == nil) {
			t.Fatalf("%v, %v at once; %v, %v byte by byte", records, err, trickled, trickledErr)
		}
		for _, record := range records {
			checkInto(t, d, record.Text)
		}
	})
}

func checkInto(t interface{ Fatalf(string, ...any) }, d Dialect, record string) {
	fields := append(d.Fields(record), "")
	columns := make([][]string, len(fields))
	for i := range columns {
		columns[i] = make([]string, 1)
	}
	(&Splitter{Dialect: d}).Into(columns, 0, record)
	if got := slices.Concat(columns...); !slices.Equal(got, fields) {
		t.Fatalf("%q: %q, but %q one by one", record, got, fields)
	}
}

func TestWordsAgreeWithBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{",", `"`, "-", "\n", "é", "¬", "0123456789", strings.Repeat("x", 61)}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		checkInto(t, comma, text)
		got, suspect := NewTelltales(",", `"`).Append([]byte("<"), text)
		if string(got) != "<"+text || suspect != strings.ContainsAny(text, ",\"\n") {
			t.Fatalf("%q gave %q, %v", text, got, suspect)
		}
	})
}
