package packed_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func repack(b *row.Batch) *row.Batch {
	var list packed.List
	for i := range b.Len {
		list.Data = packed.AppendRow(list.Data, b.Columns, i)
		list.End()
	}
	return list.Rows(b.Layout, 0, b.Len)
}

func TestEveryTypeSurvives(t *testing.T) {
	table := `
		s    | n:Number | b:BigNumber                      | d:Date     | t:Timestamp                   | y:Boolean | x:Binary | a:Internet Address | i:Integer
		""   | -0       | 1.50                             | 1500-01-01 | 2021-03-07 04:05:06.123456789 | true      | ff00     | 10.0.0.1           | -9223372036854775808
		null | null     | null                             | null       | null                          | null      | null     | null               | null
		東京 | NaN      | -123456789012345678901234567.890 | 1970-01-01 | 1969-12-31 23:59:59.999999999 | false     | 00       | ::1                | 9223372036854775807
		` + strings.Repeat("x", 254) + ` | 1e300 | 0 | 9999-12-31 | 1970-01-01 | true | 01 | ::2 | 1`
	steptest.Equal(t, "unpacking", []*row.Batch{repack(steptest.Table(t, table))}, table, false)
}

func TestIntegersOfEverySizeSurviveAtTheEndOfTheData(t *testing.T) {
	layout := row.NewLayout(value.NewMeta("i", value.Integer))
	for shift := range 64 {
		for _, n := range []int64{math.MaxInt64 >> shift, math.MinInt64 >> shift} {
			b := &row.Batch{Layout: layout, Columns: []*value.Column{{Type: value.Integer, Ints: []int64{n}}}, Len: 1}
			if got := repack(b).Columns[0].Ints[0]; got != n {
				t.Errorf("%d came back as %d", n, got)
			}
		}
	}
}

func TestTextsAsReadSurvive(t *testing.T) {
	b := steptest.Table(t, "n:Number\n1.5\nnull\n2")
	b.Columns[0].AsRead = []string{"1.50", "", "02"}
	if got := repack(b).Columns[0]; !slices.Equal(got.AsRead, b.Columns[0].AsRead) || !slices.Equal(got.Floats, b.Columns[0].Floats) {
		t.Errorf("got %q and %v", got.AsRead, got.Floats)
	}
}

func TestListsOfEvenAndUnevenStrings(t *testing.T) {
	var list packed.List
	for _, texts := range [][]string{{"ab", "cd", "ef"}, {"", "", "a"}, {"ab", "cd", "e", "fgh", "ij"}, {"a", ""}, {""}} {
		list.Reset()
		for _, text := range texts {
			list.Add([]byte(text))
		}
		for i, text := range texts {
			if got := string(list.At(i)); got != text || list.Len() != len(texts) {
				t.Errorf("string %d of %q is %q", i, texts, got)
			}
		}
	}
}
