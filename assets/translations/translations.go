// Package translations holds the designer's texts in other languages than English.
// A language is a folder of JSON files, each of which maps English texts to their translations.
// Those in its folder messages are the formats of errors and log lines.
package translations

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
)

// Chinese is the tag of Simplified Chinese.
const Chinese = "zh-Hans"

//go:embed zh-Hans
var files embed.FS

// Catalogue maps English to a language.
type Catalogue struct {
	Texts    map[string]string // labels and help, which are looked up whole
	Messages map[string]string // formats, which are recognised in what fmt made of them
}

// Load reads a language's catalogue, which is empty for a language that has none.
func Load(tag string) (c Catalogue, err error) {
	if c.Texts, err = read(tag + "/*.json"); err == nil {
		c.Messages, err = read(tag + "/messages/*.json")
	}
	return c, err
}

func read(pattern string) (map[string]string, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return nil, err
	}
	entries := map[string]string{}
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(data, &entries)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return entries, nil
}
