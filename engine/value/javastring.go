package value

import (
	"strconv"

	"spoon/engine/value/numberformat"
)

// AppendJavaString adds a value as Java's toString writes it, which is "null" for null.
func (e *Env) AppendJavaString(dst []byte, v Value) []byte {
	switch v.typ {
	case None:
		return append(dst, "null"...)
	case Integer:
		return strconv.AppendInt(dst, v.Int(), 10)
	case Boolean:
		return strconv.AppendBool(dst, v.Bool())
	case Number:
		return numberformat.AppendDouble(dst, v.Float())
	case BigNumber:
		return numberformat.AppendBigString(dst, v.Big())
	case Date:
		return v.Time().In(e.Zone).AppendFormat(dst, "Mon Jan 02 15:04:05 MST 2006")
	case Timestamp:
		if dst = v.Time().In(e.Zone).AppendFormat(dst, "2006-01-02 15:04:05.999999999"); v.Time().Nanosecond() == 0 {
			return append(dst, ".0"...)
		}
		return dst
	}
	return append(dst, v.text...)
}
