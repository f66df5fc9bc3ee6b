package workspace

import (
	"errors"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"spoon/engine/vars"
	"spoon/graph"
)

// ReadProperties is the text of the user's kettle.properties, which Kettle writes in Latin-1 and editors in UTF-8.
func ReadProperties() (string, error) {
	data, err := os.ReadFile(vars.PropertiesFile())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err == nil && !utf8.Valid(data) {
		data, err = charmap.ISO8859_1.NewDecoder().Bytes(data)
	}
	return string(data), err
}

// WriteProperties replaces the user's kettle.properties, unless the text cannot be read as one. Only the user can read a new file.
func WriteProperties(text string) error {
	if _, err := vars.ParseProperties([]byte(text)); err != nil {
		return err
	}
	if err := os.MkdirAll(vars.Home(), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(vars.PropertiesFile(), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return graph.WriteFile(vars.PropertiesFile(), []byte(text))
}
