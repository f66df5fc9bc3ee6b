package split

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/s2"

	"spoon/engine/cluster"
	"spoon/engine/row"
	"spoon/engine/spill"
	"spoon/engine/value"
)

// segmentSize is small enough for a part to fill a hundred segments at once, and large enough to be worth a request to S3.
const segmentSize = 2 << 20

// Segment is a file of rows.
type Segment struct {
	Name     string
	Rows     int64
	Checksum uint32
}

type segmentContent struct {
	Fields  []value.Meta
	Lazy    []bool
	Batches []encodedBatch
}

type encodedBatch struct {
	Rows int
	Data []byte
}

type segmentWriter struct {
	folder  cluster.Folder
	name    func() string
	written []Segment

	layout  *row.Layout
	batches []encodedBatch
	rows    int64
	data    []byte
}

func (w *segmentWriter) add(b *row.Batch) error {
	start := len(w.data)
	w.data = spill.Encode(w.data, b)
	w.layout, w.batches, w.rows = b.Layout, append(w.batches, encodedBatch{b.Len, w.data[start:]}), w.rows+int64(b.Len)
	if len(w.data) < segmentSize {
		return nil
	}
	return w.flush()
}

func (w *segmentWriter) flush() error {
	if len(w.batches) == 0 {
		return nil
	}
	content := segmentContent{Fields: w.layout.Fields, Batches: w.batches}
	for _, field := range content.Fields {
		content.Lazy = append(content.Lazy, field.KeepsText())
	}
	var plain bytes.Buffer
	if err := gob.NewEncoder(&plain).Encode(content); err != nil {
		return err
	}
	packed := s2.Encode(nil, plain.Bytes())
	segment := Segment{w.name(), w.rows, crc32.ChecksumIEEE(packed)}
	w.written, w.batches, w.rows, w.data = append(w.written, segment), nil, 0, w.data[:0]
	return w.folder.Write(segment.Name, packed)
}

type segmentReader struct {
	folder cluster.Folder
	layout *row.Layout
}

// read sends a segment's rows from start to end, which may lie outside it.
func (r *segmentReader) read(s Segment, start, end int64, send func(*row.Batch) error) error {
	content, err := r.load(s)
	if err != nil {
		return err
	}
	for i, lazy := range content.Lazy {
		if lazy {
			content.Fields[i] = content.Fields[i].ReadLazily()
		}
	}
	if r.layout == nil || !slices.Equal(r.layout.Fields, content.Fields) {
		r.layout = &row.Layout{Fields: content.Fields}
		if err := send(row.Empty(r.layout)); err != nil {
			return err
		}
	}
	for _, encoded := range content.Batches {
		n := int64(encoded.Rows)
		if first, last := max(start, 0), min(end, n); first < last {
			b, err := spill.Decode(encoded.Data, r.layout, encoded.Rows)
			if err != nil {
				return err
			}
			if err := send(b.Slice(int(first), int(last))); err != nil {
				return err
			}
		}
		start, end = start-n, end-n
	}
	return nil
}

func (r *segmentReader) load(s Segment) (content segmentContent, err error) {
	file := r.folder.Join(s.Name)
	packed, err := file.ReadAll()
	if err != nil {
		return content, err
	}
	if crc32.ChecksumIEEE(packed) != s.Checksum {
		return content, fmt.Errorf("the rows in %s are not as they were written", file)
	}
	plain, err := s2.Decode(nil, packed)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(plain)).Decode(&content)
	}
	return content, err
}
