package message

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"

	"github.com/beevik/etree"

	"spoon/graph"
)

// ConfigurationFile is the name of the configuration in a package, for transformations too.
const ConfigurationFile = "__job_execution_configuration__.xml"

// Submission is the XML that hands a server one document.
func Submission(doc *graph.Document, config Configuration) ([]byte, error) {
	tree := etree.NewDocumentWithRoot(doc.Root().Copy())
	tree.WriteSettings.CanonicalText = true // keeps carriage returns
	document, err := tree.WriteToBytes()
	if err != nil {
		return nil, err
	}
	settings, err := config.Element(doc.Kind())
	return fmt.Appendf(nil, "<%s_configuration>\n%s\n%s\n</%[1]s_configuration>\n", doc.Kind(), document, settings), err
}

// ReadSubmission gives the XML of the document, and its configuration.
func ReadSubmission(kind graph.Kind, data []byte) (document []byte, config Configuration, err error) {
	var submitted struct {
		Parts []struct {
			XMLName xml.Name
			Content []byte `xml:",innerxml"`
		} `xml:",any"`
	}
	if err := xml.Unmarshal(data, &submitted); err != nil {
		return nil, config, fmt.Errorf("the request is no %s_configuration: %w", kind, err)
	}
	for _, part := range submitted.Parts {
		whole := fmt.Appendf(nil, "<%s>%s</%[1]s>", part.XMLName.Local, part.Content)
		switch part.XMLName.Local {
		case kind.String():
			document = whole
		case kind.String() + "_execution_configuration":
			if err := xml.Unmarshal(whole, &config); err != nil {
				return nil, config, fmt.Errorf("the execution configuration: %w", err)
			}
		}
	}
	if document == nil {
		return nil, config, fmt.Errorf("the request holds no <%s> inside a <%[1]s_configuration>", kind)
	}
	return document, config, nil
}

// Package is a zip of files, by name.
func Package(files map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// Word is how the protocol calls a kind of document in a parameter.
func Word(kind graph.Kind) string {
	if kind == graph.Job {
		return "job"
	}
	return "trans"
}

// Title is Word with a capital, as it stands in a path.
func Title(kind graph.Kind) string {
	if kind == graph.Job {
		return "Job"
	}
	return "Trans"
}
