// Package samples holds the transformations and jobs that the designer offers on its welcome page. They run with no set-up.
package samples

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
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

// Texts lists what people read in the samples: notes, descriptions, messages, and the names of steps and entries.
func Texts() (texts []string) {
	element := regexp.MustCompile(`<(?:note|description|message|logmessage|from|to)>([A-Z][^<]*)<`)
	for _, sample := range All {
		data, _ := files.ReadFile(sample.File) // embedded, so it is there
		for _, found := range element.FindAllSubmatch(data, -1) {
			texts = append(texts, string(found[1]))
		}
	}
	return texts
}

// Unpack writes the samples and their data to a folder. Files that are there already may have been edited, and stay.
func Unpack(folder string) error {
	return UnpackTranslated(folder, func(text string) string { return text })
}

// UnpackTranslated is Unpack with the documents' Texts in another language.
func UnpackTranslated(folder string, translate func(string) string) error {
	var pairs []string
	for _, text := range Texts() {
		pairs = append(pairs, ">"+text+"<", ">"+translate(text)+"<")
	}
	translator := strings.NewReplacer(pairs...)
	entries, err := files.ReadDir(".")
	err = errors.Join(err, os.MkdirAll(folder, 0o700))
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if _, missing := os.Stat(path); errors.Is(missing, fs.ErrNotExist) {
			data, failure := files.ReadFile(entry.Name())
			err = errors.Join(err, failure, os.WriteFile(path, []byte(translator.Replace(string(data))), 0o644))
		}
	}
	return err
}
