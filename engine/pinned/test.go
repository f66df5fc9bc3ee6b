// Package pinned tests a transformation away from its databases and files: some steps are pinned to recorded rows,
// and others are expected to send certain rows.
package pinned

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"spoon/graph"
)

// Ending is that of a test's file name.
const Ending = ".test.yaml"

// Test is what a test's file holds.
type Test struct {
	Transformation string            `yaml:"transformation"` // from the test's folder
	Parameters     map[string]string `yaml:"parameters,omitempty"`
	Variables      map[string]string `yaml:"variables,omitempty"`
	Pinned         []Table           `yaml:"pinned,omitempty"`
	Expected       []Expectation     `yaml:"expected"`
}

// Expectation is the rows that a step must send or, if it has side effects, be given.
type Expectation struct {
	AnyOrder bool     `yaml:"any_order,omitempty"`
	Ignore   []string `yaml:"ignore,omitempty,flow"` // fields whose values may differ
	Table    `yaml:",inline"`
}

// Beside is the usual file name for the test of a transformation.
func Beside(transformation string) string {
	return strings.TrimSuffix(transformation, filepath.Ext(transformation)) + Ending
}

// Read reads a test's file.
func Read(filename string) (*Test, error) {
	data, err := os.ReadFile(filename)
	if err != nil {
		return nil, err
	}
	t, decoder := new(Test), yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err = decoder.Decode(t); err == nil && (t.Transformation == "" || len(t.Expected) == 0) {
		err = errors.New("a test needs a transformation, and a step that is expected to send rows")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	return t, nil
}

// Open reads the transformation of the test that was read from filename.
func (t *Test) Open(filename string) (*graph.Document, error) {
	name := filepath.FromSlash(t.Transformation)
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(filename), name)
	}
	return graph.Open(name)
}

// Write saves the test of a transformation that is in a file.
func (t *Test) Write(filename string, doc *graph.Document) error {
	folder, err := filepath.Abs(filepath.Dir(filename))
	if err != nil {
		return err
	}
	relative, err := filepath.Rel(folder, doc.Filename())
	if err != nil {
		return err
	}
	t.Transformation = filepath.ToSlash(relative)
	var data bytes.Buffer
	encoder := yaml.NewEncoder(&data)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(t), encoder.Close()); err != nil {
		return err
	}
	return graph.WriteFile(filename, data.Bytes())
}
