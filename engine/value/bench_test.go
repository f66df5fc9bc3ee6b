package value

import (
	"math/rand/v2"
	"testing"
)

func BenchmarkMasks(b *testing.B) {
	const rows = 2048
	for name, m := range map[string]Meta{
		"Integer": {Type: Integer, Mask: "#"}, "Money": {Type: Number, Mask: "0.00"}, "Number": {Type: Number},
		"Grouped": {Type: Number, Mask: "#,##0.00"}, "BigNumber": {Type: BigNumber}, "Date": {Type: Date, Mask: "yyyy-MM-dd"},
		"Time": {Type: Date, Zone: "Europe/Berlin"}, "Timestamp": {Type: Timestamp, Mask: "yyyy-MM-dd HH:mm:ss.SSSSSS"},
		"Named": {Type: Date, Mask: "d-MMM-yy"},
	} {
		e, random, column := envWith(nil), rand.New(rand.NewPCG(1, 2)), NewColumn(m.Type, rows)
		for i := range rows {
			v := OfFloat(float64(random.IntN(1e7)) / 100)
			if m.Type.IsTime() {
				v = OfInt(random.Int64N(2e12))
			}
			v, _ = convert(e, v, Meta{}, m.Type)
			column.Set(i, v)
		}
		formatter, _ := e.Formatter(m)
		parser, _ := e.Parser(m)
		texts := formatter.FormatColumn(column).Strings
		b.Run("Parse"+name, func(b *testing.B) {
			for done := 0; done < b.N; done += rows {
				parser.ParseColumn(texts)
			}
		})
		b.Run("Format"+name, func(b *testing.B) {
			var buf []byte
			for i := range b.N {
				buf = formatter.Append(buf[:0], column, i%rows)
			}
		})
	}
}
