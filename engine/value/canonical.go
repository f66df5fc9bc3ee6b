package value

import (
	"encoding/base64"
	"strconv"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// ParseCanonical reads a value as programs spell it, whatever the locale: numbers with a point, times in RFC 3339, and Binary in Base64.
func ParseCanonical(t Type, text string) (Value, error) {
	switch t {
	case None:
		return Null, nil
	case Integer:
		n, err := strconv.ParseInt(text, 10, 64)
		return OfInt(n), err
	case Number:
		f, err := strconv.ParseFloat(text, 64)
		return OfFloat(f), err
	case BigNumber:
		d, _, err := apd.NewFromString(text)
		if err != nil {
			return Null, err
		}
		return OfBig(d), nil
	case Date:
		at, err := time.Parse(time.RFC3339Nano, text)
		return OfDate(at), err
	case Timestamp:
		at, err := time.Parse(time.RFC3339Nano, text)
		return OfTimestamp(at), err
	case Boolean:
		b, err := strconv.ParseBool(text)
		return OfBool(b), err
	case Binary:
		data, err := base64.StdEncoding.DecodeString(text)
		return OfBytes(data), err
	case Inet:
		return OfInet(text), nil
	}
	return OfString(text), nil
}
