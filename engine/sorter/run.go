package sorter

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"spoon/engine/spill"
)

// run is records in order. Each is three sizes, the part of its key that the key before lacks, and its payload.
type run struct {
	store  *store // nil for a run that stays in memory uncharged
	blocks []block
}

// store is where the runs of a sorter keep their blocks.
type store struct {
	share *spill.Share
	file  *spill.File
}

// block is whole records, in memory or, when data is nil, in the file.
type block struct {
	data    []byte
	spilled spill.Block
}

func (r *run) push(data []byte) (err error) {
	var b block
	if r.store == nil || r.store.share.Grow(len(data)) {
		b.data = bytes.Clone(data)
	} else {
		b.spilled, err = r.store.file.Write(data)
	}
	r.blocks = append(r.blocks, b)
	return err
}

func (r *run) pop() ([]byte, error) {
	b := r.blocks[0]
	r.blocks[0], r.blocks = block{}, r.blocks[1:]
	if b.data == nil {
		return r.store.file.Read(b.spilled)
	}
	if r.store != nil {
		r.store.share.Shrink(len(b.data))
	}
	return b.data, nil
}

// writer fills a run. An error waits for flush.
type writer struct {
	run      *run
	unique   bool
	block    []byte
	previous []byte
	begun    bool
	err      error
}

func (w *writer) add(key, payload []byte) {
	shared := commonPrefix(w.previous, key)
	if w.unique && w.begun && shared == len(key) {
		return
	}
	suffix := key[shared:]
	w.previous, w.begun = append(w.previous[:shared], suffix...), true
	if len(w.block)+len(suffix)+len(payload)+3*binary.MaxVarintLen32 > blockSize {
		_ = w.flush() // kept for the last flush
	}
	b := binary.AppendUvarint(w.block, uint64(shared))
	b = binary.AppendUvarint(b, uint64(len(suffix)))
	b = binary.AppendUvarint(b, uint64(len(payload)))
	w.block = append(append(b, suffix...), payload...)
}

func (w *writer) flush() error {
	if len(w.block) > 0 && w.err == nil {
		w.err = w.run.push(w.block)
	}
	w.block = w.block[:0]
	return w.err
}

func commonPrefix(a, b []byte) int {
	n, i := min(len(a), len(b)), 0
	for ; i+8 <= n; i += 8 {
		if differ := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); differ != 0 {
			return i + bits.TrailingZeros64(differ)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

func cutSize(data []byte) (int, []byte) {
	if data[0] < 0x80 {
		return int(data[0]), data[1:]
	}
	size, skip := binary.Uvarint(data)
	return int(size), data[skip:]
}
