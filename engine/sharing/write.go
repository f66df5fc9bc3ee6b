package sharing

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/spec"
	"spoon/engine/vfs"
	"spoon/graph/lossless"
)

// Write puts an element in a shared.xml or .kdb file, in place of that with the tag and the name, or removes that when el is nil.
func Write(file vfs.File, tag, name string, el *etree.Element) error {
	data, err := file.ReadAll()
	if errors.Is(err, fs.ErrNotExist) {
		data, err = lossless.Format(etree.NewElement("sharedobjects"))
	}
	if err != nil {
		return err
	}
	parsed, err := lossless.Parse(data)
	switch {
	case err != nil:
		return err
	case parsed.Root().Tag != tag:
		ReplaceNamed(parsed.Root(), tag, name, el)
		data, err = parsed.Bytes()
	case el == nil:
		return file.Remove()
	default:
		data, err = lossless.Format(el)
	}
	if err := cmp.Or(err, file.Parent().MkdirAll()); err != nil {
		return err
	}
	return file.WriteAll(data)
}

// ReplaceNamed puts a copy of el in place of the children that have the tag and the name, or removes them when el is nil.
func ReplaceNamed(root *etree.Element, tag, name string, el *etree.Element) {
	at := len(root.Child)
	for _, old := range root.SelectElements(tag) {
		if strings.EqualFold(spec.TextAt(old, "name"), name) {
			at = old.Index()
			root.RemoveChild(old)
		}
	}
	if el != nil {
		root.InsertChildAt(at, el.Copy())
	}
}
