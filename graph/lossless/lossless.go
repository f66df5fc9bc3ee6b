// Package lossless reads XML into an etree and writes it back, changing only
// the bytes of what was edited.
//
// The tree holds elements, attributes and values. Indentation, comments and
// spellings such as &#x2f; stay in the source, to which a side table ties each
// element, so the tree is edited with plain etree calls.
package lossless

import (
	"fmt"
	"strings"
	"sync"

	"github.com/beevik/etree"
)

// Parse refuses a file beyond these limits.
const (
	MaxSize     = 128 << 20
	MaxDepth    = 500
	MaxElements = 4_000_000
)

// ErrTooLarge is the error for a file of more than MaxSize bytes.
var ErrTooLarge = fmt.Errorf("the file is larger than the limit of %d MB", MaxSize>>20)

// SyntaxError says where and why a file cannot be read.
type SyntaxError struct {
	Line  int
	Cause string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

func errorAt(text string, offset int, format string, args ...any) *SyntaxError {
	return &SyntaxError{1 + strings.Count(text[:offset], "\n"), fmt.Sprintf(format, args...)}
}

// origin is where an element stood in the source.
type origin struct {
	// Offsets, in order: the gap before it, its start tag, its value, the gap
	// after its last child, its end tag, and the end.
	lead, start, value, valueEnd, trail, closing, end int32

	parent int32 // index of the parent's origin; -1 for the root
	tag    string
	text   string
}

func (o *origin) selfClosed() bool { return o.closing == o.end }

// source is a file as it was read. It never changes.
type source struct {
	data    []byte
	text    string
	charset charset
	origins []origin // in document order
}

// File is a parsed XML file. Several goroutines may use one while nobody edits its tree.
type File struct {
	*source
	elements []*etree.Element // beside origins
	originOf func() map[*etree.Element]int32
}

func newFile(s *source, elements []*etree.Element) *File {
	return &File{s, elements, sync.OnceValue(func() map[*etree.Element]int32 {
		indexes := make(map[*etree.Element]int32, len(elements))
		for i, e := range elements {
			indexes[e] = int32(i)
		}
		return indexes
	})}
}

// Parse reads an XML file. The caller must not change data afterwards.
// It expands no entity but XML's own five, and so fetches nothing.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	text, charset, err := decode(data)
	if err != nil {
		return nil, err
	}
	p := newParser(text)
	if err := p.document(); err != nil {
		return nil, err
	}
	return newFile(&source{data, text, charset, p.origins}, p.elements), nil
}

func (f *File) Root() *etree.Element { return f.elements[0] }

// Clone returns a copy that shares no element with f.
func (f *File) Clone() *File {
	elements, originOf := make([]*etree.Element, len(f.elements)), f.originOf()
	var pair func(old, copied *etree.Element)
	pair = func(old, copied *etree.Element) {
		if i, ok := originOf[old]; ok {
			elements[i] = copied
		}
		for i, token := range old.Child {
			if e, ok := token.(*etree.Element); ok {
				pair(e, copied.Child[i].(*etree.Element))
			}
		}
	}
	pair(f.Root(), f.Root().Copy())
	return newFile(f.source, elements)
}

// Line is where an element stood when the file was read, or 0 for a new one.
func (f *File) Line(e *etree.Element) int {
	i, ok := f.originOf()[e]
	if !ok {
		return 0
	}
	return 1 + strings.Count(f.text[:f.origins[i].start], "\n")
}
