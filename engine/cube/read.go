package cube

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Reader reads rows. After its first fault, it reads only zeros.
type Reader struct {
	Layout *row.Layout

	r       *bufio.Reader
	env     *value.Env
	values  []func() value.Value // one for each field
	scratch [8]byte
	err     error
}

// NewReader reads the layout at the start of r.
func NewReader(r io.Reader, env *value.Env) (*Reader, error) {
	c := &Reader{Layout: new(row.Layout), r: bufio.NewReader(r), env: env}
	for n := c.int(); n > 0 && c.err == nil; n-- {
		m, read := c.field(true)
		c.Layout.Fields, c.values = append(c.Layout.Fields, m), append(c.values, read)
	}
	return c, c.err
}

// Next appends the values of the next row to dst, or gives io.EOF.
func (c *Reader) Next(dst []value.Value) ([]value.Value, error) {
	if _, err := c.r.Peek(1); err != nil {
		return nil, err
	}
	if len(c.values) == 0 {
		c.flag()
	}
	for _, read := range c.values {
		if c.flag() {
			dst = append(dst, value.Null)
		} else {
			dst = append(dst, read())
		}
	}
	return dst, c.err
}

func (c *Reader) fail(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if c.err == nil {
		c.err = err
	}
}

func (c *Reader) fixed(n int) []byte {
	if _, err := io.ReadFull(c.r, c.scratch[:n]); err != nil || c.err != nil {
		c.fail(err)
		clear(c.scratch[:])
	}
	return c.scratch[:n]
}

func (c *Reader) flag() bool  { return c.fixed(1)[0] != 0 }
func (c *Reader) int() int    { return int(int32(binary.BigEndian.Uint32(c.fixed(4)))) }
func (c *Reader) long() int64 { return int64(binary.BigEndian.Uint64(c.fixed(8))) }

// text grows with what is really there, so that a damaged length takes no memory.
func (c *Reader) text() string {
	var text strings.Builder
	for n := c.int(); n > 0 && c.err == nil; {
		piece, err := c.r.Peek(min(n, c.r.Size()))
		c.fail(err)
		text.Write(piece)
		_, _ = c.r.Discard(len(piece))
		n -= len(piece)
	}
	return text.String()
}

func (c *Reader) field(outer bool) (m value.Meta, read func() value.Value) {
	code, storage := c.int(), c.int()
	if m.Type = value.Type(code); int(m.Type) != code || m.Type != value.None && !slices.Contains(value.Types, m.Type) {
		c.fail(fmt.Errorf("a field has the unknown type %d", code))
		return value.Meta{}, nil
	}
	read = func() value.Value { return c.value(m.Type) }
	switch {
	case storage == storedAsIndex:
		read = c.indexed(m.Type)
	case storage == storedAsText && outer:
		read = c.lazy(m.Type)
	case storage != storedPlain:
		c.fail(fmt.Errorf("a field has the unknown storage %d", storage))
	}
	m.Name, m.Length, m.Precision = c.text(), c.int(), c.int()
	m.Origin, m.Comments, m.Mask, m.Decimal, m.Group, m.Currency = c.text(), c.text(), c.text(), c.text(), c.text(), c.text()
	m.Trim = trims[c.int()&3]
	m.Order.IgnoreCase, _, m.Order.Collated, m.Order.Strength = c.flag(), c.text(), !c.flag(), c.int()
	m.Order.Descending, m.Padded, m.LenientDate = c.flag(), c.flag(), c.flag()
	m.Locale, m.Zone, m.LenientNumber = c.text(), c.text(), c.flag()
	return m, read
}

func (c *Reader) indexed(t value.Type) func() value.Value {
	var index []value.Value
	for n := c.int(); n > 0 && c.err == nil; n-- {
		index = append(index, c.value(t))
	}
	return func() value.Value {
		if at := c.int(); at >= 0 && at < len(index) {
			return index[at]
		}
		c.fail(errors.New("a value is not in its field's index"))
		return value.Null
	}
}

// lazy reads what a step with lazy conversion left as text.
func (c *Reader) lazy(t value.Type) func() value.Value {
	stored := value.NewMeta("", t)
	if c.flag() {
		stored, _ = c.field(false)
		stored.Type = t
	}
	parser, err := c.env.Parser(stored)
	c.fail(err)
	return func() value.Value {
		text := c.text()
		if t != value.Binary && !utf8.ValidString(text) {
			c.fail(fmt.Errorf("%.60q was left unconverted in an encoding that the file does not name", text))
		}
		v, err := parser.Parse(text)
		c.fail(err)
		return v
	}
}

func (c *Reader) value(t value.Type) value.Value {
	switch t {
	case value.Integer:
		return value.OfInt(c.long())
	case value.Date:
		return value.OfMillis(c.long())
	case value.Timestamp:
		return value.OfTimestamp(time.Unix(time.UnixMilli(c.long()).Unix(), int64(c.int())))
	case value.Number:
		return value.OfFloat(math.Float64frombits(uint64(c.long())))
	case value.Boolean:
		return value.OfBool(c.flag())
	case value.BigNumber:
		number, _, err := apd.NewFromString(c.text())
		c.fail(err)
		return value.OfBig(number)
	case value.Binary:
		return value.OfBytes([]byte(c.text()))
	case value.Inet:
		address, ok := netip.AddrFromSlice([]byte(c.text()))
		if !ok {
			c.fail(errors.New("an address is damaged"))
		}
		return value.OfInet(address.String())
	case value.String:
		return value.OfString(c.text())
	}
	c.fail(errors.New("a field of no type has a value"))
	return value.Null
}
