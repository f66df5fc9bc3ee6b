package spill

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Encode appends a batch's columns to dst. The form is this machine's memory, for temporary files only.
func Encode(dst []byte, b *row.Batch) []byte {
	for _, c := range b.Columns {
		dst = append(dst, memoryOf([]bool{c.Nulls != nil, c.AsRead != nil})...)
		dst = append(dst, memoryOf(c.Nulls)...)
		dst = append(dst, memoryOf(c.Ints)...)
		dst = append(dst, memoryOf(c.Nanos)...)
		dst = append(dst, memoryOf(c.Floats)...)
		for _, s := range c.Strings {
			dst = appendText(dst, s)
		}
		for _, s := range c.AsRead {
			dst = appendText(dst, s)
		}
		for _, d := range c.Decimals {
			if d == nil {
				dst = appendText(dst, "")
			} else {
				dst = appendText(dst, d.String())
			}
		}
	}
	return dst
}

// Decode reads n rows that Encode wrote. Their strings keep data, which must not change afterwards.
func Decode(data []byte, layout *row.Layout, n int) (*row.Batch, error) {
	b := &row.Batch{Layout: layout, Columns: make([]*value.Column, layout.Len()), Len: n}
	for f := range b.Columns {
		c := value.NewColumn(layout.Fields[f].Type, n)
		if data[0] == 1 {
			c.Nulls = make([]bool, n)
		}
		if data[1] == 1 {
			c.AsRead = make([]string, n)
		}
		data = data[2:]
		for _, memory := range [][]byte{memoryOf(c.Nulls), memoryOf(c.Ints), memoryOf(c.Nanos), memoryOf(c.Floats)} {
			data = data[copy(memory, data):]
		}
		for i := range c.Strings {
			c.Strings[i], data = cutText(data)
		}
		for i := range c.AsRead {
			c.AsRead[i], data = cutText(data)
		}
		for i := range c.Decimals {
			var text string
			if text, data = cutText(data); text == "" {
				continue
			}
			var err error
			if c.Decimals[i], _, err = apd.NewFromString(text); err != nil {
				return nil, fmt.Errorf("a temporary file is damaged: %w", err)
			}
		}
		b.Columns[f] = c
	}
	return b, nil
}

func memoryOf[T bool | int32 | int64 | float64](s []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(one)))
}

func appendText(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

func cutText(data []byte) (string, []byte) {
	size, skip := binary.Uvarint(data)
	text := data[skip : skip+int(size)]
	return unsafe.String(unsafe.SliceData(text), len(text)), data[skip+int(size):]
}
