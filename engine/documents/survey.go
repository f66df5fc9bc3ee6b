package documents

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"spoon/engine/files"
	"spoon/engine/host"
	"spoon/engine/step"
	"spoon/engine/value"
)

// SampleRows is how many rows Get fields looks at.
const SampleRows = 1000

// Sample opens the first selected file for Get fields. The list holds variables as written.
func Sample(d *step.Design, list files.List, look func(io.Reader) error) error {
	list.Files = slices.Clone(list.Files)
	for i := range list.Files {
		f := &list.Files[i]
		f.Name, f.Wildcard, f.Exclude = d.Vars.Expand(f.Name), d.Vars.Expand(f.Wildcard), d.Vars.Expand(f.Exclude)
	}
	file, err := list.First(d.Scope)
	if err != nil {
		return fmt.Errorf("the fields are taken from a selected file, also when the run reads a field: %w", err)
	}
	data, err := file.Open()
	if err != nil {
		return err
	}
	defer data.Close()
	if err := look(data); err != nil {
		return fmt.Errorf("%s: %w", file.File, err)
	}
	return nil
}

// Proposer sets up a new step of a type for a dropped file, by its own Get fields.
func Proposer[S interface {
	step.Settings
	step.Filler
}](id string, list func(S) *files.List) files.Proposer {
	return func(d *step.Design, name string) (step.Settings, error) {
		t, _ := step.Types.Lookup(id)
		s := t.New().(S)
		list(s).Files = []files.Source{{Name: name, Required: true}}
		return s, s.GetFields(d, "Fields")
	}
}

// Survey collects the paths in a sample, in the order met, and their values.
type Survey struct {
	Paths []string

	names  []string
	texts  [][]string
	places map[string]int
}

// Add notes a value. The name is used when the path is new, and made unique.
func (s *Survey) Add(path, name, text string) {
	at, known := s.places[path]
	if !known {
		if at = len(s.Paths); at == 0 {
			s.places = map[string]int{}
		}
		name = cmp.Or(name, "value")
		unique := name
		for n := 2; slices.ContainsFunc(s.names, func(taken string) bool { return strings.EqualFold(taken, unique) }); n++ {
			unique = name + "_" + strconv.Itoa(n)
		}
		s.Paths, s.names, s.texts, s.places[path] = append(s.Paths, path), append(s.names, unique), append(s.texts, nil), at
	}
	s.texts[at] = append(s.texts[at], text)
}

// Guess proposes a field for each path.
func (s *Survey) Guess(scope *host.Scope) []value.Meta {
	return files.GuessFields(scope, s.names, s.texts)
}
