package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
	"spoon/engine/value/numberformat"
)

// Stored is Kettle's number for a Parquet type.
type Stored string

const (
	automatic   Stored = "0"
	asBytes     Stored = "1"
	asBoolean   Stored = "2"
	asDouble    Stored = "3"
	asFloat     Stored = "4"
	asInt32     Stored = "5"
	asDecimal   Stored = "7"
	asDecimal32 Stored = "8"
	asDecimal64 Stored = "9"
	asDate      Stored = "11"
	asInt64     Stored = "15"
	asInt96     Stored = "16"
	asText      Stored = "21"
	asMillis    Stored = "23"
)

// Choices lists the types that Kettle writes.
func (Stored) Choices() []spec.Choice {
	choice := func(code Stored, label string) spec.Choice { return spec.Choice{Code: string(code), Label: label} }
	return []spec.Choice{
		choice(automatic, "Automatic"), choice(asText, "UTF8"), choice(asInt32, "Int32"), choice(asInt64, "Int64"), choice(asFloat, "Float"),
		choice(asDouble, "Double"), choice(asDecimal, "Decimal"), choice(asDecimal32, "Decimal (Int32)"), choice(asDecimal64, "Decimal (Int64)"),
		choice(asBoolean, "Boolean"), choice(asDate, "Date"), choice(asMillis, "TimestampMillis"), choice(asInt96, "Int96"), choice(asBytes, "ByteArray"),
	}
}

// encoding is a type of column, and how it is filled from values of one type that are not null.
type encoding struct {
	node  parquet.Node
	takes value.Type
	of    func(c *value.Column, i int) (parquet.Value, error)
}

func encodingOf(field OutputField, zone *calendar.Zone) (encoding, error) {
	scale, err := field.Scale.Or(0)
	if err != nil {
		return encoding{}, err
	}
	switch field.Type {
	case asDecimal, asDecimal32, asDecimal64:
		return decimalEncoding(field, int(scale))
	case asDouble, asFloat:
		return floatEncoding(field.Type == asFloat, int(scale)), nil
	case asBoolean:
		return encoding{parquet.Leaf(parquet.BooleanType), value.Boolean, func(c *value.Column, i int) (parquet.Value, error) {
			return parquet.BooleanValue(c.Ints[i] != 0), nil
		}}, nil
	case asInt32:
		return encoding{parquet.Leaf(parquet.Int32Type), value.Integer, func(c *value.Column, i int) (parquet.Value, error) { return narrow(c.Ints[i]) }}, nil
	case asInt64:
		return encoding{parquet.Leaf(parquet.Int64Type), value.Integer, wide}, nil
	case asMillis:
		return encoding{parquet.Timestamp(parquet.Millisecond), value.Date, wide}, nil
	case asDate:
		return encoding{parquet.Date(), value.Date, func(c *value.Column, i int) (parquet.Value, error) {
			days, _ := zone.Split(c.Ints[i])
			return narrow(days)
		}}, nil
	case asInt96:
		return encoding{parquet.Leaf(parquet.Int96Type), value.Timestamp, func(c *value.Column, i int) (parquet.Value, error) {
			days, clock := calendar.Split(c.Ints[i])
			nanos := int64(clock)*int64(time.Millisecond) + int64(c.Nanos[i])
			return parquet.Int96Value(deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(days + julianDayOf1970)}), nil
		}}, nil
	case asBytes:
		return encoding{parquet.Leaf(parquet.ByteArrayType), value.Binary, bytesOf}, nil
	}
	return encoding{parquet.String(), value.String, bytesOf}, nil
}

func wide(c *value.Column, i int) (parquet.Value, error) { return parquet.Int64Value(c.Ints[i]), nil }

func narrow(n int64) (parquet.Value, error) {
	if n != int64(int32(n)) {
		return parquet.Value{}, fmt.Errorf("%d is too large for an Int32 column", n)
	}
	return parquet.Int32Value(int32(n)), nil
}

// bytesOf lends a text's bytes, which the library only copies.
func bytesOf(c *value.Column, i int) (parquet.Value, error) {
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(c.Strings[i]), len(c.Strings[i]))), nil
}

func floatEncoding(single bool, scale int) encoding {
	stored := parquet.DoubleType
	if single {
		stored = parquet.FloatType
	}
	return encoding{parquet.Leaf(stored), value.Number, func(c *value.Column, i int) (parquet.Value, error) {
		x := c.Floats[i]
		finite := !math.IsInf(x, 0) && !math.IsNaN(x)
		if scale > 0 && finite {
			x = roundedFloat(x, scale)
		}
		if !single {
			return parquet.DoubleValue(x), nil
		} else if finite && math.Abs(x) > math.MaxFloat32 {
			return parquet.Value{}, fmt.Errorf("%v is too large for a Float column", x)
		}
		return parquet.FloatValue(float32(x)), nil
	}}
}

// roundedFloat rounds a number's shortest spelling half up.
func roundedFloat(x float64, scale int) float64 {
	if nearest, sure := numberformat.Nearest(x, scale); sure {
		return nearest
	}
	rounded, _ := numberformat.Round(numberformat.BigOfFloat(x), scale, numberformat.HalfUp)
	return value.BigToFloat(rounded)
}

// decimalEncoding stores the digits in the smallest form that holds the precision.
func decimalEncoding(field OutputField, scale int) (encoding, error) {
	const kettlePrecision, mostPrecision = 20, 1000
	precision, err := field.Precision.Or(0)
	if precision = cmp.Or(precision, kettlePrecision); err != nil || scale < 0 || int64(scale) > precision || precision > mostPrecision {
		return encoding{}, errors.Join(err, fmt.Errorf("a Decimal needs a precision from 1 to %d, and a scale from 0 to that", mostPrecision))
	}
	limit := numberformat.PowerOfTen(new(apd.BigInt), precision)
	size := limit.BitLen()/8 + 1
	stored, wrap := parquet.FixedLenByteArrayType(size), new(apd.BigInt).Lsh(apd.NewBigInt(1), uint(8*size))
	if precision <= 9 {
		stored = parquet.Int32Type
	} else if precision <= 18 {
		stored = parquet.Int64Type
	}
	return encoding{parquet.Decimal(scale, int(precision), stored), value.BigNumber, func(c *value.Column, i int) (parquet.Value, error) {
		d, exact := numberformat.Round(c.Decimals[i], scale, numberformat.HalfUp)
		if !exact && field.Scale == "" {
			return parquet.Value{}, fmt.Errorf("%s has a fraction, and the column has no scale", c.Decimals[i].Text('f'))
		}
		var digits, factor apd.BigInt
		if digits.Mul(&d.Coeff, numberformat.PowerOfTen(&factor, int64(d.Exponent)+int64(scale))).Cmp(limit) >= 0 {
			return parquet.Value{}, fmt.Errorf("%s is too large for a Decimal column of precision %d and scale %d", c.Decimals[i].Text('f'), precision, scale)
		}
		if d.Negative {
			digits.Neg(&digits)
		}
		switch stored.Kind() {
		case parquet.Int32:
			return narrow(digits.Int64())
		case parquet.Int64:
			return parquet.Int64Value(digits.Int64()), nil
		}
		if digits.Sign() < 0 {
			digits.Add(&digits, wrap)
		}
		return parquet.FixedLenByteArrayValue(digits.FillBytes(make([]byte, size))), nil
	}}, nil
}

// columnWriter turns a field of each batch into a column's values.
type columnWriter struct {
	OutputField
	encoding
	env       *value.Env
	at        int
	converter *value.Converter
	fallback  parquet.Value // null where there is none
	values    []parquet.Value
}

func newColumnWriter(env *value.Env, in *row.Layout, field OutputField) (w *columnWriter, err error) {
	w = &columnWriter{OutputField: field, env: env}
	if w.at, err = in.Find(field.Name); err != nil {
		return nil, err
	}
	from := in.Fields[w.at]
	if field.Type == automatic {
		chosen := fieldFor(from)
		w.Type, w.Precision, w.Scale = chosen.Type, cmp.Or(w.Precision, chosen.Precision), cmp.Or(w.Scale, chosen.Scale)
	}
	if w.encoding, err = encodingOf(w.OutputField, env.Calendar().Zone); err != nil {
		return nil, err
	}
	if w.converter, err = env.Converter(from, value.NewMeta(from.Name, w.takes)); err != nil || field.Nullable || field.Default == "" {
		return w, err
	}
	format := value.NewMeta(from.Name, value.String)
	if from.Type.IsTime() {
		format.Mask = from.Mask
	}
	fallback, err := env.FromText(field.Default, format, w.takes)
	if err == nil && !fallback.IsNull() {
		w.fallback, err = w.of(value.Repeat(w.takes, fallback, 1), 0)
	}
	return w, err
}

// encode fills values, for the column at a place in the file, up to the first fault.
func (w *columnWriter) encode(b *row.Batch, place int) []value.Fault {
	column, faults := w.converter.ConvertColumn(b.Columns[w.at])
	w.values = slices.Grow(w.values[:0], b.Len)[:b.Len]
	null, defined := parquet.NullValue().Level(0, 0, place), 0
	if w.Nullable {
		defined = 1
	}
	for i := range b.Len {
		isNull := w.env.IsNullAt(column, i)
		if isNull && w.Nullable {
			w.values[i] = null
			continue
		}
		v, err := w.fallback, error(nil)
		if !isNull {
			v, err = w.of(column, i)
		} else if v.IsNull() {
			err = errors.New("it is null, and the column allows none and has no default")
		}
		if err != nil {
			return append(faults, value.Fault{Row: i, Field: w.Name, Err: err})
		}
		w.values[i] = v.Level(0, defined, place)
	}
	return faults
}
