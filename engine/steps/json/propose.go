package json

import (
	"errors"
	"io"
	"slices"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/documents"
	"spoon/engine/files"
	"spoon/engine/step"
	"spoon/engine/steps/json/jsonpath"
	"spoon/engine/value"
)

func init() {
	files.RegisterProposer(documents.Proposer("JsonInput", func(s *Input) *files.List { return &s.List }), "json", "jsonl", "ndjson")
}

// GetFields proposes the values of the longest list in the first file, or of each document when it holds several or no list.
func (s *Input) GetFields(d *step.Design, _ string) error {
	var roots []jsonpath.Node
	err := documents.Sample(d, s.List, func(data io.Reader) error {
		stream := jsonpath.NewStream(charset.UTF8.NewReader(data))
		for len(roots) < documents.SampleRows && stream.More() {
			root, err := stream.Next()
			if err != nil {
				return err
			}
			roots = append(roots, root)
		}
		return nil
	})
	if err != nil {
		return err
	}
	prefix, items := "$", roots
	if len(roots) == 1 {
		if path, list := longestList("$", roots[0]); list != nil {
			prefix, items = path+"[*]", list
		}
	}
	var found documents.Survey
	quoted := map[string]bool{}
	for _, item := range items[:min(len(items), documents.SampleRows)] {
		survey(&found, quoted, prefix, nil, item)
	}
	if len(found.Paths) == 0 {
		return errors.New("the file holds no value")
	}
	s.Fields = nil
	for i, m := range found.Guess(d.Scope) {
		isBelow := func(other string) bool {
			return strings.HasPrefix(other, found.Paths[i]+".") || strings.HasPrefix(other, found.Paths[i]+"[")
		}
		if !quoted[found.Paths[i]] && m.Type == value.String && slices.ContainsFunc(found.Paths, isBelow) {
			continue // an object that some items have as null
		}
		// Digits in quotes are a code, and JSON's own numbers need no symbols.
		if path := found.Paths[i]; quoted[path] && !m.Type.IsTime() {
			m = value.NewMeta(m.Name, value.String)
		} else if m.Type.IsNumeric() {
			m = value.NewMeta(m.Name, m.Type)
		}
		s.Fields = append(s.Fields, InputField{Name: m.Name, Path: found.Paths[i], FieldFormat: files.FormatOf(m)})
	}
	return nil
}

// longestList looks through objects for the array with the most items. Only a document's own array may hold simple values.
func longestList(path string, n jsonpath.Node) (bestPath string, best []jsonpath.Node) {
	switch n.Kind() {
	case jsonpath.Array:
		items := slices.Collect(n.Values())
		if path == "$" || len(items) > 0 && items[0].Kind() == jsonpath.Object {
			return path, items
		}
	case jsonpath.Object:
		for v := range n.Values() {
			if path, items := longestList(path+jsonpath.Member(v.Key()), v); len(items) > len(best) {
				bestPath, best = path, items
			}
		}
	}
	return bestPath, best
}

func survey(found *documents.Survey, quoted map[string]bool, path string, names []string, n jsonpath.Node) {
	text := ""
	switch n.Kind() {
	case jsonpath.Object:
		for v := range n.Values() {
			survey(found, quoted, path+jsonpath.Member(v.Key()), append(names, v.Key()), v)
		}
		return
	case jsonpath.Number:
		if text = n.Literal(); strings.ContainsAny(text, "eE") {
			text = "0.5" // stands for any Number
		}
	case jsonpath.String, jsonpath.Array:
		text, quoted[path] = n.Text(), true
	case jsonpath.Boolean:
		text = n.Text()
	}
	found.Add(path, strings.Join(names, "_"), text)
}
