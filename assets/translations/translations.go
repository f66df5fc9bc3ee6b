// Package translations holds the designer's texts in other languages than English.
// A language is a folder of JSON files, each of which maps English texts to their translations.
package translations

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
)

// Chinese is the tag of Simplified Chinese.
const Chinese = "zh-Hans"

//go:embed */*.json
var files embed.FS

// Load reads a language's catalogue, which is empty for a language that has none.
func Load(tag string) (map[string]string, error) {
	names, err := fs.Glob(files, tag+"/*.json")
	if err != nil {
		return nil, err
	}
	catalogue := map[string]string{}
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(data, &catalogue)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return catalogue, nil
}
