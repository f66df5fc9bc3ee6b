package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"spoon/cmd/cartetest"
)

// column is a field of a generated file: its name, Kettle's type and mask, and DuckDB's type.
type column struct{ name, kind, mask, sqlType string }

type table struct {
	file    string
	columns []column
	rows    int
	line    func(w io.Writer, random *rand.Rand, i int)
}

const users = 600_000

func email(i int) string { return fmt.Sprintf("User.%d@Example%d.com", i/4, i%4) }

var events = table{"events.csv", []column{
	{"id", "Integer", "#", "BIGINT"}, {"token", "String", "", "TEXT"}, {"moment", "Date", "yyyy-MM-dd HH:mm:ss.SSS", "TIMESTAMP"},
	{"email", "String", "", "TEXT"}, {"amount", "BigNumber", "0.00", "DECIMAL(12,2)"}, {"paid", "Boolean", "", "BOOLEAN"},
	{"latitude", "Number", "0.##############", "DOUBLE"}, {"country", "String", "", "TEXT"}, {"tags", "String", "", "TEXT"}, {"remark", "String", "", "TEXT"},
}, 2_000_000, func(w io.Writer, random *rand.Rand, i int) {
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	fmt.Fprintf(w, "%d,%016x%016x,%s,%s,%.2f,%s,%.14f,%s,%s,%s\r\n", i, random.Uint64(), random.Uint64(),
		time.UnixMilli(1.6e12+random.Int64N(1.5e11)).UTC().Format("2006-01-02 15:04:05.000"), email(random.IntN(users)),
		random.Float64()*50_000-2000, pick("Y", "N"), random.Float64()*180-90, pick("DE", "FR", "US", "CN", "BR", "IN", "JP"),
		pick("red", "red|green", "blue|über|北京", "a|b|c|d|e"), pick("", `"Said ""hello"", then left"`, `"Order AB-1204, paid"`))
}}

var people = table{"people.csv", []column{{"email", "String", "", "TEXT"}, {"name", "String", "", "TEXT"}}, users,
	func(w io.Writer, random *rand.Rand, i int) {
		fmt.Fprintf(w, "%s,Name %x\r\n", email(i), random.Uint32())
	}}

func (t table) each(separator string, text func(column) string) string {
	var parts []string
	for _, c := range t.columns {
		parts = append(parts, text(c))
	}
	return strings.Join(parts, separator)
}

func (t table) write(b *testing.B) {
	file, err := os.Create(t.file)
	cartetest.Must(b, err)
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprint(w, t.each(",", func(c column) string { return c.name }), "\r\n")
	for i := range t.rows {
		t.line(w, random, i)
	}
	cartetest.Must(b, w.Flush())
	cartetest.Must(b, file.Close())
}

func (t table) reader() stage {
	return stage{"CsvInput", "<filename>" + t.file + `</filename><separator>,</separator><enclosure>"</enclosure><header>Y</header>` +
		"<newline_possible>N</newline_possible><encoding>UTF-8</encoding><fields>" + t.each("", func(c column) string {
		return fmt.Sprintf("<field><name>%s</name><type>%s</type><format>%s</format><decimal>.</decimal></field>", c.name, c.kind, c.mask)
	}) + "</fields>"}
}

func (t table) view() string {
	return fmt.Sprintf(`create view %s as from read_csv('%s', header=true, auto_detect=false, quote='"', escape='"', columns={%s});`,
		strings.TrimSuffix(t.file, ".csv"), t.file, t.each(",", func(c column) string { return fmt.Sprintf("'%s':'%s'", c.name, c.sqlType) }))
}
