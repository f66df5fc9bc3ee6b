package value

import (
	"cmp"
	"errors"
)

// Encoding turns a Binary into a String and back.
type Encoding interface {
	Decode(data []byte) (string, error)
	Encode(text string) ([]byte, error)
}

var findEncoding = func(string) (Encoding, error) { return nil, errors.New("no encodings are linked in") }

// RegisterEncodings is how package charset, which builds on this one, lends it the encodings.
func RegisterEncodings(find func(name string) (Encoding, error)) { findEncoding = find }

// encodingOf gives nil for UTF-8 that nobody named, where text and bytes are the same.
func (e *Env) encodingOf(m Meta) (Encoding, error) {
	if name := cmp.Or(m.Encoding, e.encoding); name != "" {
		return findEncoding(name)
	}
	return nil, nil
}
