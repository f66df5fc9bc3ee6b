// Package dbase reads the .dbf tables of dBase, FoxPro and shapefiles.
package dbase

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"spoon/engine/value"
)

const (
	blockSize   = 32 // of the header's start, and of each field's description
	endOfFields = 0x0d
	deleted     = '*'
)

var errNoTable = errors.New("it is not a dBase table")

type field struct {
	name         string
	kind         byte
	start, width int
}

// Reader reads a table's records in order.
type Reader struct {
	Fields []value.Meta

	in       *bufio.Reader
	encoding value.Encoding
	zone     *time.Location
	fields   []field
	record   []byte
	read, of uint32
}

// NewReader reads the header. Dates are taken to be in the zone.
func NewReader(in io.Reader, encoding value.Encoding, zone *time.Location) (*Reader, error) {
	r := &Reader{in: bufio.NewReader(in), encoding: encoding, zone: zone}
	start, err := r.in.Peek(blockSize)
	if err != nil {
		return nil, errNoTable
	}
	r.of, r.record = binary.LittleEndian.Uint32(start[4:]), make([]byte, binary.LittleEndian.Uint16(start[10:]))
	header := make([]byte, binary.LittleEndian.Uint16(start[8:]))
	if _, err := io.ReadFull(r.in, header); err != nil || len(header) <= blockSize {
		return nil, errNoTable
	}
	used := 1 // the mark of a deleted record
	for rest := header[blockSize:]; len(rest) >= blockSize && rest[0] != endOfFields; rest = rest[blockSize:] {
		name, _, _ := bytes.Cut(rest[:11], []byte{0})
		f := field{kind: rest[11], start: used, width: int(rest[16])}
		if used += f.width; used > len(r.record) {
			return nil, errNoTable
		}
		if f.name, err = encoding.Decode(name); err != nil {
			return nil, err
		}
		if err := r.add(f, int(rest[17])); err != nil {
			return nil, err
		}
	}
	if len(r.fields) == 0 {
		return nil, errNoTable
	}
	return r, nil
}

func (r *Reader) add(f field, decimals int) error {
	var m value.Meta
	switch {
	case f.kind == 'C' || f.kind == 'M':
		m = value.TypeDefaults(f.name, value.String)
		m.Length = f.width
	case f.kind == 'N' || f.kind == 'F' || f.kind == 'I' && f.width == 4:
		m = value.TypeDefaults(f.name, value.Number)
		m.Length, m.Precision = f.width, decimals
	case f.kind == 'L':
		m = value.TypeDefaults(f.name, value.Boolean)
	case f.kind == 'D':
		m = value.TypeDefaults(f.name, value.Date)
	default:
		return fmt.Errorf("the field %q has the type %q, which is not supported", f.name, f.kind)
	}
	r.fields, r.Fields = append(r.fields, f), append(r.Fields, m)
	return nil
}

// Next appends the values of the next record that is not deleted, or gives io.EOF.
func (r *Reader) Next(values []value.Value) ([]value.Value, error) {
	for r.read < r.of {
		r.read++
		if _, err := io.ReadFull(r.in, r.record); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("it ends at record %d of %d", r.read, r.of)
		} else if err != nil {
			return nil, err
		}
		if r.record[0] == deleted {
			continue
		}
		for _, f := range r.fields {
			v, err := r.value(f.kind, r.record[f.start:f.start+f.width])
			if err != nil {
				return nil, fmt.Errorf("record %d, field %q: %w", r.read, f.name, err)
			}
			values = append(values, v)
		}
		return values, nil
	}
	return nil, io.EOF
}

func (r *Reader) value(kind byte, data []byte) (value.Value, error) {
	switch kind {
	case 'C':
		text, err := r.encoding.Decode(bytes.TrimRight(data, " \x00"))
		return value.OfString(text), err
	case 'I':
		return value.OfFloat(float64(int32(binary.LittleEndian.Uint32(data)))), nil
	}
	text := strings.Trim(string(data), " \x00")
	switch {
	case kind == 'L':
		return value.OfBool(strings.ContainsAny(text, "YyTt")), nil
	case kind == 'M' || strings.Trim(text, "?*") == "" || kind == 'D' && text == "00000000":
		return value.Null, nil
	case kind == 'D':
		day, err := time.ParseInLocation("20060102", text, r.zone)
		if err != nil {
			return value.Null, fmt.Errorf("%q is not a date", text)
		}
		return value.OfDate(day), nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return value.Null, fmt.Errorf("%q is not a number", text)
	}
	return value.OfFloat(number), nil
}
