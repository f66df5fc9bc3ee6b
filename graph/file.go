package graph

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Open reads a .ktr or .kjb file.
func Open(path string) (*Document, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(data, path)
}

// Bytes is what Save would write.
func (d *Document) Bytes() ([]byte, error) { return d.file.Bytes() }

// Save writes the document to its file.
func (d *Document) Save() error {
	if d.filename == "" {
		return errors.New("the document has no file name yet")
	}
	return d.SaveAs(d.filename)
}

// SaveAs writes the document to path, which becomes its file name.
func (d *Document) SaveAs(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	data, err := d.Bytes()
	if err == nil {
		err = os.WriteFile(path, data, 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	d.filename = path
	return nil
}
