package value

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkMasks gives the time of one value.
func BenchmarkMasks(b *testing.B) {
	const rows = 2048
	money := func(r *rand.Rand) Value { return OfFloat(float64(r.IntN(1e7)-1e6) / 100) }
	measured := func(r *rand.Rand) Value { return OfFloat(r.Float64()*180 - 90) }
	large := func(r *rand.Rand) Value { return OfInt(r.Int64N(1e15)) }
	instant := func(r *rand.Rand) Value { return OfInt(r.Int64N(2e12)) }
	truth := func(r *rand.Rand) Value { return OfInt(r.Int64N(2)) }
	sparse := func(r *rand.Rand) Value { return []Value{Null, money(r)}[r.IntN(2)] }
	for _, c := range []struct {
		name string
		meta Meta
		draw func(*rand.Rand) Value
	}{
		{"Integer", Meta{Type: Integer, Mask: "#"}, money},
		{"LongInteger", Meta{Type: Integer}, large},
		{"Padded", Meta{Type: Integer, Mask: " 0000000;-0000000", Trim: TrimBoth}, money},
		{"Money", Meta{Type: Number, Mask: "0.00"}, money},
		{"Number", Meta{Type: Number}, money},
		{"Sparse", Meta{Type: Number}, sparse},
		{"Measured", Meta{Type: Number, Mask: "#.################"}, measured},
		{"Rounded", Meta{Type: Number}, measured},
		{"Grouped", Meta{Type: Number, Mask: "#,##0.00"}, money},
		{"Currency", Meta{Type: Number, Mask: "$#,##0.##"}, money},
		{"BigNumber", Meta{Type: BigNumber}, money},
		{"BigGrouped", Meta{Type: BigNumber, Mask: "#,##0.00", Decimal: ",", Group: "."}, money},
		{"Boolean", Meta{Type: Boolean}, truth},
		{"Date", Meta{Type: Date, Mask: "yyyy-MM-dd"}, instant},
		{"ShortDate", Meta{Type: Date, Mask: "M/d/yyyy H:mm"}, instant},
		{"Time", Meta{Type: Date, Zone: "Europe/Berlin"}, instant},
		{"Zoned", Meta{Type: Date, Mask: "yyyy-MM-dd'T'HH:mm:ssXXX", Zone: "Europe/Berlin"}, instant},
		{"Timestamp", Meta{Type: Timestamp, Mask: "yyyy-MM-dd HH:mm:ss.SSSSSS"}, instant},
		{"Named", Meta{Type: Date, Mask: "d-MMM-yy"}, instant},
	} {
		e, random, column := envWith(nil), rand.New(rand.NewPCG(1, 2)), NewColumn(c.meta.Type, rows)
		for i := range rows {
			if v := c.draw(random); v.IsNull() {
				column.SetNull(i)
			} else {
				v, _ = convert(e, v, Meta{}, c.meta.Type)
				column.Set(i, v)
			}
		}
		formatter, _ := e.Formatter(c.meta)
		if c.meta.Trim.Trims() {
			c.meta.Mask = "#"
		}
		parser, _ := e.Parser(c.meta)
		texts := formatter.FormatColumn(column).Strings
		b.Run("Parse"+c.name, func(b *testing.B) {
			for done := 0; done < b.N; done += rows {
				if _, faults := parser.ParseColumn(texts); len(faults) > 0 {
					b.Fatal(faults[0].Err)
				}
			}
		})
		b.Run("Format"+c.name, func(b *testing.B) {
			for done := 0; done < b.N; done += rows {
				formatter.FormatColumn(column)
			}
		})
	}
}
