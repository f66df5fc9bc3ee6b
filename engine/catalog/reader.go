package catalog

import (
	"context"
	"path/filepath"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// readers are the steps that read each kind of data file.
var readers = map[string]string{
	".csv": "CsvInput", ".tsv": "CsvInput", ".txt": "CsvInput", ".gz": "ParallelGzipCsvInput",
	".xls": "ExcelInput", ".xlsx": "ExcelInput", ".ods": "ExcelInput",
	".json": "JsonInput", ".xml": "getXMLData", ".yaml": "YamlInput", ".yml": "YamlInput",
	".parquet": "ParquetInput", ".properties": "PropertyInput",
}

func readerID(filename string) string { return readers[strings.ToLower(filepath.Ext(filename))] }

// IsData reports whether ReaderOf finds a step for a file.
func IsData(filename string) bool {
	_, ok := step.Types.Lookup(readerID(filename))
	return ok
}

// ReaderOf finds the step that reads a data file, by the ending of its name.
func ReaderOf(filename string) (Item, bool) {
	return Find(graph.Transformation, readerID(filename))
}

// Reading is a reader set to a file, with the fields that it finds there. It adds a step to the document of scope.
// With an error, the item has the file but lacks its fields.
func (item Item) Reading(ctx context.Context, scope *host.Scope, filename string) (Item, error) {
	record := item.New()
	setFile(record, filename)
	item.Name, item.New = filepath.Base(filename), record.Clone
	settings := record.Settings().(step.Settings)
	layouts := analysis.NewLayouts(ctx, scope)
	layouts.Live = true
	design, err := layouts.Design(item.Add(scope.Doc, graph.Point{}), settings)
	for _, list := range record.Schema.Settings {
		if list.Fill == spec.FillByStep && err == nil {
			err = step.Fill(design, settings, list)
		}
	}
	return item, err
}

// setFile fills in the first setting that names a file, be it in a list.
func setFile(record spec.Record, filename string) bool {
	for _, s := range record.Schema.Settings {
		if !record.Applies(s) {
			continue
		}
		if s.Role == spec.File && s.Kind == spec.Text {
			return record.SetText(s, filename) == nil
		}
		if s.Kind == spec.List && HasRole(s.Item, spec.File) {
			if item := record.NewItem(s); setFile(item, filename) {
				record.SetItems(s, []spec.Record{item})
				return true
			}
		}
	}
	return false
}
