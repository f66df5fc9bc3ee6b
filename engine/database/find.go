package database

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph/lossless"
)

// Library is a host that keeps connections for its documents, as a repository does.
type Library interface {
	// SharedConnections gives the <connection> elements that come before the document's own.
	SharedConnections(from *host.Scope) ([]*etree.Element, error)
}

// sources is where connections are looked for, in Kettle's order: a shared one replaces the document's own copy.
var sources = []func(*host.Scope) ([]*etree.Element, error){inLibrary, inSharedFile, inDocument, inRepositoryFolder}

// Find gives the connection of that name, with variables as written.
func Find(scope *host.Scope, name string) (*Connection, error) {
	if name == "" {
		return nil, errors.New("no database connection is chosen")
	}
	for _, source := range sources {
		elements, err := source(scope)
		if err != nil {
			return nil, err
		}
		for _, el := range slices.Backward(elements) {
			if stored := spec.TextAt(el, "name"); strings.EqualFold(stored, name) || strings.EqualFold(stored, scope.Vars.Expand(name)) {
				return ReadConnection(el), nil
			}
		}
	}
	return nil, fmt.Errorf("there is no database connection %q in the document, in shared.xml or in a .kdb file", name)
}

// Names lists the connections that a document can use.
func Names(scope *host.Scope) ([]string, error) {
	var names []string
	for _, source := range sources {
		elements, err := source(scope)
		if err != nil {
			return nil, err
		}
		for _, el := range elements {
			names = append(names, spec.TextAt(el, "name"))
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(names, strings.EqualFold), nil
}

func inLibrary(scope *host.Scope) ([]*etree.Element, error) {
	if library, ok := scope.Host.(Library); ok {
		return library.SharedConnections(scope)
	}
	return nil, nil
}

func inDocument(scope *host.Scope) ([]*etree.Element, error) {
	if scope.Doc == nil {
		return nil, nil
	}
	return scope.Doc.Connections(), nil
}

// SharedFile is the shared.xml that applies to the scope's document.
func SharedFile(scope *host.Scope) (vfs.File, error) {
	name := cmp.Or(scope.Vars.Get("KETTLE_SHARED_OBJECTS"), filepath.Join(vars.Home(), "shared.xml"))
	if scope.Doc != nil {
		name = cmp.Or(scope.Doc.Setting("shared_objects_file"), name)
	}
	return vfs.Resolve(scope.Vars, scope.Vars.Expand(name))
}

func inSharedFile(scope *host.Scope) ([]*etree.Element, error) {
	file, err := SharedFile(scope)
	if err != nil {
		return nil, err
	}
	root, err := readXML(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return root.SelectElements("connection"), nil
}

// inRepositoryFolder reads the nearest .kdb files at or above the document, where a file repository keeps them.
func inRepositoryFolder(scope *host.Scope) ([]*etree.Element, error) {
	if scope.Doc == nil || scope.Doc.Filename() == "" {
		return nil, nil
	}
	if _, stored := host.RepositoryPath(scope.Doc.Filename()); stored {
		return nil, nil
	}
	file, err := vfs.Resolve(scope.Vars, scope.Doc.Filename())
	if err != nil {
		return nil, err
	}
	var found []*etree.Element
	for len(found) == 0 && file.Parent().Path() != file.Path() {
		file = file.Parent()
		for _, connection := range InFolder(file) {
			found = append(found, connection)
		}
	}
	return found, nil
}

// InFolder yields the .kdb files in a folder, each with its connection.
func InFolder(folder vfs.File) iter.Seq2[vfs.File, *etree.Element] {
	return func(yield func(vfs.File, *etree.Element) bool) {
		entries, _ := folder.List() // a folder that cannot be read holds nothing for us
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Base(), ".kdb") {
				continue
			}
			// Key stores use the same ending.
			if root, err := readXML(entry.File); err == nil && root.Tag == "connection" && !yield(entry.File, root) {
				return
			}
		}
	}
}

func readXML(file vfs.File) (*etree.Element, error) {
	data, err := file.ReadAll()
	if err != nil {
		return nil, err
	}
	parsed, err := lossless.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return parsed.Root(), nil
}
