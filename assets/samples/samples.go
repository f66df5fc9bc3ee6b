// Package samples holds the transformations and jobs that the designer offers on its welcome page. They run with no set-up.
package samples

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed *.ktr *.kjb *.csv
var files embed.FS

// Sample is one of the documents.
type Sample struct{ File, Title, About, Icon string }

// All lists the samples, the simplest first.
var All = []Sample{
	{"clean-customers.ktr", "Clean a customer list", "Tidy a CSV file, and set faulty rows aside.", "transform/text"},
	{"sales-report.ktr", "Report on sales", "Look up products, add up, and sort.", "statistics/sum"},
	{"five-million-rows.ktr", "Five million rows", "Make, filter and total them, with live metrics.", "flow/gauge"},
	{"daily-load.kjb", "A daily job", "Run two transformations, and handle failure.", "job/job"},
}

// Unpack writes the samples and their data to a folder. Files that are there already may have been edited, and stay.
func Unpack(folder string) error {
	entries, err := files.ReadDir(".")
	err = errors.Join(err, os.MkdirAll(folder, 0o700))
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if _, missing := os.Stat(path); errors.Is(missing, fs.ErrNotExist) {
			data, failure := files.ReadFile(entry.Name())
			err = errors.Join(err, failure, os.WriteFile(path, data, 0o644))
		}
	}
	return err
}
