package deflate

import (
	"archive/zip"
	"encoding/binary"
	"hash/crc32"
	"io"
)

// gzipHeader has no name, time or system (RFC 1952).
const gzipHeader = "\x1f\x8b\x08\x00" + "\x00\x00\x00\x00" + "\x00\xff"

type gzipWriter struct {
	stream    *Writer
	sum, size uint32
}

// NewGzipWriter writes one gzip member. Close ends that, and leaves out open.
func NewGzipWriter(out io.Writer) io.WriteCloser {
	return &gzipWriter{stream: &Writer{out: out, head: []byte(gzipHeader)}}
}

func (g *gzipWriter) Write(data []byte) (int, error) {
	g.sum, g.size = crc32.Update(g.sum, crc32.IEEETable, data), g.size+uint32(len(data))
	return g.stream.Write(data)
}

func (g *gzipWriter) Close() error {
	if err := g.stream.Close(); err != nil {
		return err
	}
	_, err := g.stream.out.Write(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, g.sum), g.size))
	return err
}

// NewZipWriter is zip.NewWriter with this package's compressor.
func NewZipWriter(out io.Writer) *zip.Writer {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return NewWriter(w), nil })
	return archive
}
