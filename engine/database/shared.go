package database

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

// WriteShared puts a <connection> in a shared.xml or .kdb file, in place of that with the name, or removes that when el is nil.
func WriteShared(file vfs.File, name string, el *etree.Element) error {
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
	case parsed.Root().Tag != "connection":
		replaceConnection(parsed.Root(), name, el)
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

func replaceConnection(root *etree.Element, name string, el *etree.Element) {
	at := len(root.Child)
	for _, old := range root.SelectElements("connection") {
		if strings.EqualFold(spec.TextAt(old, "name"), name) {
			at = old.Index()
			root.RemoveChild(old)
		}
	}
	if el != nil {
		root.InsertChildAt(at, el.Copy())
	}
}
