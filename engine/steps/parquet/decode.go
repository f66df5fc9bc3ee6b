package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// julianDayOf1970 is the day count of an Int96 timestamp on 1 January 1970.
const julianDayOf1970 = 2440588

// decoder stores a value that is not null at a place of a column.
type decoder func(dst *value.Column, i int, v parquet.Value)

// decoderOf gives the type that holds a column's values. It gives no decoder for bytes that are kept as they are.
func decoderOf(stored parquet.Type, zone *calendar.Zone) (value.Type, decoder) {
	var logical format.LogicalTypeValue
	if stored.LogicalType() != nil {
		logical = stored.LogicalType().Value
	}
	switch t := logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType, *format.NullType:
		return value.String, nil
	case *format.UUIDType:
		return value.String, func(dst *value.Column, i int, v parquet.Value) {
			id := v.ByteArray()
			dst.Strings[i] = fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}
	case *format.DecimalType:
		return value.BigNumber, func(dst *value.Column, i int, v parquet.Value) { dst.Decimals[i] = decimalOf(v, t.Scale) }
	case *format.DateType:
		return value.Date, func(dst *value.Column, i int, v parquet.Value) {
			dst.Ints[i] = zone.Instant(signed(v) * calendar.DayMillis)
		}
	case *format.TimestampType:
		return value.Timestamp, timeDecoder(t.Unit.Value.Duration(), t.IsAdjustedToUTC, zone)
	case *format.TimeType:
		return value.Timestamp, timeDecoder(t.Unit.Value.Duration(), false, zone)
	case *format.IntType:
		if !t.IsSigned && t.BitWidth == 64 {
			return value.BigNumber, func(dst *value.Column, i int, v parquet.Value) {
				dst.Decimals[i] = apd.NewWithBigInt(new(apd.BigInt).SetUint64(v.Uint64()), 0)
			}
		} else if !t.IsSigned {
			return value.Integer, func(dst *value.Column, i int, v parquet.Value) { dst.Ints[i] = int64(v.Uint32()) }
		}
	}
	return plainDecoderOf(stored.Kind())
}

func plainDecoderOf(kind parquet.Kind) (value.Type, decoder) {
	switch kind {
	case parquet.Boolean:
		return value.Boolean, func(dst *value.Column, i int, v parquet.Value) { dst.Set(i, value.OfBool(v.Boolean())) }
	case parquet.Int32, parquet.Int64:
		return value.Integer, func(dst *value.Column, i int, v parquet.Value) { dst.Ints[i] = signed(v) }
	case parquet.Int96:
		return value.Timestamp, func(dst *value.Column, i int, v parquet.Value) {
			parts := v.Int96()
			dst.Set(i, value.OfTimestamp(time.Unix((int64(int32(parts[2]))-julianDayOf1970)*24*60*60, int64(parts[1])<<32|int64(parts[0]))))
		}
	case parquet.Float:
		return value.Number, func(dst *value.Column, i int, v parquet.Value) { // by its digits, so that 0.1 stays 0.1
			var digits [24]byte
			dst.Floats[i], _ = strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], float64(v.Float()), 'g', -1, 32)), 64)
		}
	case parquet.Double:
		return value.Number, func(dst *value.Column, i int, v parquet.Value) { dst.Floats[i] = v.Double() }
	}
	return value.Binary, nil
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func timeDecoder(unit time.Duration, isInstant bool, zone *calendar.Zone) decoder {
	inMilli := int64(time.Millisecond / unit)
	return func(dst *value.Column, i int, v parquet.Value) {
		millis, rest := signed(v)/inMilli, signed(v)%inMilli
		if rest < 0 {
			millis, rest = millis-1, rest+inMilli
		}
		if !isInstant {
			millis = zone.Instant(millis)
		}
		dst.Ints[i], dst.Nanos[i] = millis, int32(rest*int64(unit))
	}
}

func decimalOf(v parquet.Value, scale int32) *apd.Decimal {
	var unscaled big.Int
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		if signed(v) != math.MinInt64 {
			return apd.New(signed(v), -scale)
		}
		unscaled.SetInt64(signed(v))
	} else if bytes := v.ByteArray(); unscaled.SetBytes(bytes).BitLen() == 8*len(bytes) && len(bytes) > 0 { // two's complement
		unscaled.Sub(&unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(&unscaled), -scale)
}

// columnReader reads one column of a file as a field.
type columnReader struct {
	name      string
	pages     parquet.Pages
	page      parquet.Page
	values    parquet.ValueReader
	stored    value.Type
	decode    decoder
	converter *value.Converter

	buffer []parquet.Value
	bytes  []byte
	ends   []int
}

func newColumnReader(env *value.Env, leaves []*parquet.Column, field InputField, to value.Meta) (r *columnReader, err error) {
	path, paths := cmp.Or(field.Path, field.Name), step.NamesOf(leaves, pathOf)
	at := slices.Index(paths, path)
	if at < 0 {
		at = slices.IndexFunc(paths, func(p string) bool { return strings.EqualFold(p, path) })
	}
	if at < 0 {
		return nil, fmt.Errorf("it has no column %q, only %q", path, paths)
	} else if leaves[at].MaxRepetitionLevel() > 0 {
		return nil, fmt.Errorf("the column %q is in a list or map, which cannot be read as a field", path)
	}
	r = &columnReader{name: to.Name, buffer: make([]parquet.Value, 1024)}
	if r.stored, r.decode = decoderOf(leaves[at].Type(), env.Calendar().Zone); r.stored == value.Binary && to.Type != value.Binary {
		r.stored = value.String // older writers do not mark their texts
	}
	from := value.NewMeta(to.Name, r.stored)
	from.Mask = field.Format
	if r.converter, err = env.Converter(from, to); err != nil {
		return nil, fmt.Errorf("field %q: %w", to.Name, err)
	}
	r.pages = leaves[at].Pages()
	return r, nil
}

func (r *columnReader) close() {
	parquet.Release(r.page)
	r.pages.Close()
}

// read gives some values, at most n, which last until the next call.
func (r *columnReader) read(n int) (values []parquet.Value, err error) {
	for {
		if r.values == nil {
			parquet.Release(r.page)
			if r.page, err = r.pages.ReadPage(); err != nil {
				return nil, fmt.Errorf("the column of field %q is damaged: %w", r.name, err)
			}
			r.values = r.page.Values()
		}
		count, err := r.values.ReadValues(r.buffer[:min(n, len(r.buffer))])
		if errors.Is(err, io.EOF) || err == nil && count == 0 {
			r.values, err = nil, nil
		}
		if count > 0 || err != nil {
			return r.buffer[:count], err
		}
	}
}

func (r *columnReader) next(n int) (*value.Column, []value.Fault, error) {
	column := value.NewColumn(r.stored, n)
	r.bytes, r.ends = r.bytes[:0], r.ends[:0]
	for i := 0; i < n; {
		values, err := r.read(n - i)
		if err != nil {
			return nil, nil, err
		}
		for _, v := range values {
			if v.IsNull() {
				column.SetNull(i)
			} else if r.decode != nil {
				r.decode(column, i, v)
			} else {
				r.bytes = append(r.bytes, v.ByteArray()...)
			}
			if i++; r.decode == nil {
				r.ends = append(r.ends, len(r.bytes))
			}
		}
	}
	faults := r.cutTexts(column)
	column, more := r.converter.ConvertColumn(column)
	return column, append(faults, more...), nil
}

// cutTexts gives a column its bytes, all in one block of memory.
func (r *columnReader) cutTexts(column *value.Column) (faults []value.Fault) {
	all, from := string(r.bytes), 0
	suspect := r.stored == value.String && !utf8.ValidString(all)
	for i, end := range r.ends {
		if column.Strings[i], from = all[from:end], end; suspect && !utf8.ValidString(column.Strings[i]) {
			faults = append(faults, value.Fault{Row: i, Field: r.name, Err: errors.New("its bytes are not UTF-8 text; read the column as Binary")})
		}
	}
	return faults
}
