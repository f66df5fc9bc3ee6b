package deflate

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"testing/synctest"
)

// sample repeats itself from near and far, and has a stretch that cannot be packed.
func sample(size int) (data []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for len(data) < size {
		data = fmt.Appendf(data, "%d;customer %d;some words\n", len(data), random.IntN(3000))
	}
	for i := range size / 10 {
		data[size/2+i] = byte(random.Int())
	}
	return data[:size]
}

func gzipped(t *testing.T, data []byte, piece int) []byte {
	var out bytes.Buffer
	w := NewGzipWriter(&out)
	if out.Len() > 0 {
		t.Error("a file that is appended to would not look new")
	}
	for ; len(data) > 0; data = data[min(piece, len(data)):] {
		if n, err := w.Write(data[:min(piece, len(data))]); err != nil || n != min(piece, len(data)) {
			t.Fatal(n, err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestAnySizeIsOneMember(t *testing.T) {
	for _, size := range []int{0, 1, blockSize - 1, blockSize, blockSize + 1, 2 * blockSize, 11*blockSize + 5} {
		data := sample(size)
		packed := gzipped(t, data, 7777)
		if !bytes.Equal(packed, gzipped(t, data, size)) {
			t.Errorf("%d bytes: the pieces show in the result", size)
		}
		source := bytes.NewReader(packed)
		r, err := gzip.NewReader(source)
		if err != nil {
			t.Fatal(err)
		}
		r.Multistream(false)
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data) || source.Len() > 0 || len(packed) > size/2+30 {
			t.Errorf("%d bytes, packed to %d, read back as %d: %v", size, len(packed), len(got), err)
		}
	}
}

var errFull = errors.New("the disk is full")

type failing struct{ room int }

func (f *failing) Write(data []byte) (int, error) {
	if f.room--; f.room < 0 {
		return 0, errFull
	}
	return len(data), nil
}

// synctest fails a test whose goroutines wait for ever.
func TestAFailureIsToldAndNothingStays(t *testing.T) {
	data := sample(3 * blockSize)
	synctest.Test(t, func(t *testing.T) {
		for room := range 5 {
			w := NewGzipWriter(&failing{room})
			_, _ = w.Write(data)
			if err := w.Close(); !errors.Is(err, errFull) {
				t.Errorf("with room for %d writes: %v", room, err)
			}
		}
		if _, err := NewWriter(io.Discard).Write(data); err != nil { // it is never closed
			t.Error(err)
		}
	})
}
