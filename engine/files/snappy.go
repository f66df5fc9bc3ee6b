package files

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
)

// Kettle's Snappy files are snappy-java's streams: this header, then blocks that each follow their length.
const (
	snappyHeader       = "\x82SNAPPY\x00\x00\x00\x00\x01\x00\x00\x00\x01"
	snappyBlock        = 32 << 10
	largestSnappyBlock = 64 << 20
)

var errSnappy = errors.New("the Snappy stream is damaged")

type snappyReader struct {
	r                      io.Reader
	packed, block, pending []byte
}

func newSnappyReader(r io.Reader) (io.Reader, error) {
	header := make([]byte, len(snappyHeader))
	if _, err := io.ReadFull(r, header); err != nil || string(header[:8]) != snappyHeader[:8] {
		return nil, errors.New("its header is missing")
	}
	return &snappyReader{r: r}, nil
}

func (s *snappyReader) Read(p []byte) (int, error) {
	for len(s.pending) == 0 {
		if err := s.nextBlock(); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

func (s *snappyReader) nextBlock() error {
	var length [4]byte
	if _, err := io.ReadFull(s.r, length[:]); err != nil {
		return err
	}
	if string(length[:]) == snappyHeader[:4] { // the file was appended to
		_, err := io.CopyN(io.Discard, s.r, int64(len(snappyHeader)-4))
		return err
	}
	size := int64(binary.BigEndian.Uint32(length[:]))
	if size > largestSnappyBlock {
		return errSnappy
	}
	s.packed = slices.Grow(s.packed[:0], int(size))[:size]
	if _, err := io.ReadFull(s.r, s.packed); err != nil {
		return errSnappy
	}
	if n, err := snappy.DecodedLen(s.packed); err != nil || n > largestSnappyBlock {
		return errSnappy
	}
	var err error
	s.block, err = snappy.Decode(s.block[:cap(s.block)], s.packed)
	s.pending = s.block
	return err
}

type snappyWriter struct {
	w      io.Writer
	packed []byte
}

func newSnappyWriter(w io.Writer) (io.WriteCloser, error) {
	_, err := io.WriteString(w, snappyHeader)
	return &snappyWriter{w: w, packed: make([]byte, 4+snappy.MaxEncodedLen(snappyBlock))}, err
}

func (s *snappyWriter) Write(p []byte) (int, error) {
	for block := range slices.Chunk(p, snappyBlock) {
		size := len(snappy.Encode(s.packed[4:], block))
		binary.BigEndian.PutUint32(s.packed, uint32(size))
		if _, err := s.w.Write(s.packed[:4+size]); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (s *snappyWriter) Close() error { return nil }
