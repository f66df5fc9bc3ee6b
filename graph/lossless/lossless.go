// Package lossless reads XML into an etree and writes it back.
package lossless

import "github.com/beevik/etree"

// File is a parsed XML file.
type File struct{ root *etree.Element }

// Parse reads an XML file.
func Parse(data []byte) (*File, error) {
	doc := etree.NewDocument()
	if err := doc.ReadFromBytes(data); err != nil {
		return nil, err
	}
	if doc.Root() == nil {
		return nil, etree.ErrXML
	}
	doc.IndentWithSettings(&etree.IndentSettings{Spaces: etree.NoIndent, PreserveLeafWhitespace: true})
	return &File{doc.Root()}, nil
}

func (f *File) Root() *etree.Element { return f.root }
func (f *File) Clone() *File         { return &File{f.root.Copy()} }
func (f *File) Bytes() ([]byte, error) {
	doc := etree.NewDocumentWithRoot(f.root.Copy())
	doc.WriteSettings.CanonicalText = true
	return doc.WriteToBytes()
}
