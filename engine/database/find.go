package database

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/engine/vfs"
	"spoon/graph/lossless"
)

// Library is a host that keeps connections for its documents, as a repository does.
type Library interface {
	// SharedConnections gives the <connection> elements that come before the document's own.
	SharedConnections(from *host.Scope) ([]*etree.Element, error)
}

var sources = [...]func(*host.Scope) ([]sharing.Stored, error){
	sharing.InLibrary: inLibrary, sharing.InSharedFile: inSharedFile, sharing.InDocument: inDocument, sharing.InKDBFile: inRepositoryFolder,
}

// Find gives the connection of that name, with variables as written.
func Find(scope *host.Scope, name string) (*Connection, error) {
	stored, err := Locate(scope, name)
	if err != nil {
		return nil, err
	}
	return ReadConnection(stored.Element), nil
}

// Locate tells where the connection of that name is kept.
func Locate(scope *host.Scope, name string) (sharing.Stored, error) {
	if name == "" {
		return sharing.Stored{}, errors.New("no database connection is chosen")
	}
	for _, source := range sources {
		all, err := source(scope)
		if err != nil {
			return sharing.Stored{}, err
		}
		for _, stored := range all {
			if strings.EqualFold(stored.Name(), name) || strings.EqualFold(stored.Name(), scope.Vars.Expand(name)) {
				return stored, nil
			}
		}
	}
	return sharing.Stored{}, fmt.Errorf("there is no database connection %q in the document, in shared.xml or in a .kdb file", name)
}

// All lists the connections that a document can use, by name.
func All(scope *host.Scope) (all []sharing.Stored, err error) {
	for _, source := range sources {
		found, err := source(scope)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortStableFunc(all, func(a, b sharing.Stored) int {
		return cmp.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name()))
	})
	return slices.CompactFunc(all, func(a, b sharing.Stored) bool { return strings.EqualFold(a.Name(), b.Name()) }), nil
}

// Names is the names of All.
func Names(scope *host.Scope) (names []string, err error) {
	all, err := All(scope)
	for _, stored := range all {
		names = append(names, stored.Name())
	}
	return names, err
}

func inLibrary(scope *host.Scope) ([]sharing.Stored, error) {
	library, ok := scope.Host.(Library)
	if !ok {
		return nil, nil
	}
	elements, err := library.SharedConnections(scope)
	return sharing.In(sharing.InLibrary, vfs.File{}, elements), err
}

func inDocument(scope *host.Scope) ([]sharing.Stored, error) {
	if scope.Doc == nil {
		return nil, nil
	}
	return sharing.In(sharing.InDocument, vfs.File{}, scope.Doc.Connections()), nil
}

func inSharedFile(scope *host.Scope) ([]sharing.Stored, error) {
	return sharing.Objects(scope, "connection")
}

// inRepositoryFolder reads the nearest .kdb files at or above the document, where a file repository keeps them.
func inRepositoryFolder(scope *host.Scope) ([]sharing.Stored, error) {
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
	var found []sharing.Stored
	for len(found) == 0 && file.Parent().Path() != file.Path() {
		file = file.Parent()
		if found, err = InFolder(file); err != nil {
			return nil, err
		}
	}
	slices.Reverse(found)
	return found, nil
}

// InFolder gives the connections in a folder's .kdb files.
func InFolder(folder vfs.File) (found []sharing.Stored, err error) {
	entries, _ := folder.List() // a folder that cannot be read holds nothing for us
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Base(), ".kdb") {
			continue
		}
		// Key stores use the same ending. A damaged connection is not passed over, since another of its name would then be used.
		data, _ := entry.ReadUpTo(lossless.MaxSize)
		if parsed, err := lossless.Parse(data); err == nil && parsed.Root().Tag == "connection" {
			found = append(found, sharing.Stored{Element: parsed.Root(), Origin: sharing.InKDBFile, File: entry.File})
		} else if err != nil && bytes.Contains(data, []byte("<connection>")) {
			return nil, fmt.Errorf("%s: %w", entry.File, err)
		}
	}
	return found, nil
}
