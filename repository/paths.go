package repository

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"spoon/graph"
)

// Clean makes a path start at the top, and keeps it inside the repository. Either slash divides it.
func Clean(p string) string { return path.Clean("/" + strings.ReplaceAll(p, `\`, "/")) }

// PathOf is the path of the document with a name, which may already have its extension, in a folder.
func PathOf(folder, name string, kind graph.Kind) string {
	if found, ok := KindOf(name); !ok || found != kind {
		name += kind.Extension()
	}
	return Clean(folder + "/" + name)
}

// KindOf tells a document's kind from its path. It is false for a folder.
func KindOf(p string) (graph.Kind, bool) {
	for _, kind := range bothKinds {
		if strings.EqualFold(path.Ext(p), kind.Extension()) {
			return kind, true
		}
	}
	return 0, false
}

var bothKinds = []graph.Kind{graph.Transformation, graph.Job}

// CheckName says why a folder or document cannot have a name.
func CheckName(name string) error {
	if strings.Trim(name, ". ") == "" || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q cannot be a name in a repository: it is blank, or holds a slash or a control character", name)
	}
	return nil
}

func checkFolder(folder string) error {
	for name := range strings.FieldsFuncSeq(folder, func(r rune) bool { return r == '/' }) {
		if _, isDocument := KindOf(name); isDocument {
			return fmt.Errorf("%q cannot name a folder, since it ends as a document does", name)
		}
		if err := CheckName(name); err != nil {
			return err
		}
	}
	return nil
}

func checkDocument(p string, kind graph.Kind) error {
	if found, ok := KindOf(p); !ok || found != kind {
		return fmt.Errorf("the path of a %s must end in %s, which %s does not", kind, kind.Extension(), p)
	}
	if err := CheckName(Entry{Path: p}.Name()); err != nil {
		return err
	}
	return checkFolder(path.Dir(p))
}
