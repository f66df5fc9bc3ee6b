package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/beevik/etree"

	"spoon/delegates"
	"spoon/engine/database"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/engine/vfs"
	"spoon/graph"
	"spoon/graph/lossless"
)

// storeEndings are those of the files that keep connections for many documents.
var storeEndings = []string{"shared.xml", ".kdb"}

// applyToStore changes the connection in a shared.xml or .kdb file. It gives no change when the file stays as it is.
func (e edit) applyToStore(name string, changes io.Writer) ([]change, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	isKDB := hasEnding(name, ".kdb")
	file, err := lossless.Parse(data)
	if err != nil && isKDB { // key stores use the same ending
		return nil, errNotHere
	} else if err != nil {
		return nil, err
	}
	connections := file.Root().SelectElements("connection")
	if isKDB {
		connections = []*etree.Element{file.Root()}
	}
	before, found := holding(connections), false
	for _, el := range connections {
		switch own := spec.TextAt(el, "name"); {
		case strings.EqualFold(own, e.connection):
			found, err = true, errors.Join(err, e.changeConnection(el))
		case e.rename != "" && strings.EqualFold(own, e.rename):
			err = e.nameTaken()
		}
	}
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, errNotHere
	}
	edited, err := file.Bytes()
	if err != nil || string(edited) == string(data) {
		return nil, err
	}
	fmt.Fprintln(changes, name)
	printChanges(changes, before, holding(connections))
	if isKDB && e.rename != "" {
		return e.renameKDB(name, edited)
	}
	return []change{func() error { return graph.WriteFile(name, edited) }}, nil
}

// renameKDB also renames the file, by whose name a repository finds a connection.
func (e edit) renameKDB(name string, edited []byte) ([]change, error) {
	if strings.ContainsAny(e.rename, `/\`) {
		return nil, fmt.Errorf("%q cannot be the name of a file", e.rename)
	}
	target := filepath.Join(filepath.Dir(name), e.rename+".kdb")
	if _, err := os.Stat(target); err == nil && !vfs.Local(name).Same(vfs.Local(target)) {
		return nil, fmt.Errorf("there is a file %s already", target)
	}
	return []change{func() error {
		if err := graph.WriteFile(name, edited); err != nil {
			return err
		}
		return os.Rename(name, target)
	}}, nil
}

// holding is a document with copies of the connections, for comparing.
func holding(connections []*etree.Element) *graph.Document {
	doc := graph.New(graph.Transformation, "")
	for _, el := range connections {
		doc.Root().AddChild(el.Copy())
	}
	return doc
}

// storeOf names the shared.xml or .kdb file from which a run of the document takes the connection, if there is one.
func storeOf(doc *graph.Document, connection string) (file vfs.File, ok bool) {
	scope, err := delegates.Scope(doc, delegates.ExecutionConfiguration{OwnCopies: true})
	if err != nil {
		return file, false
	}
	scope.Offline = true
	stored, err := database.Locate(scope, connection)
	return stored.File, err == nil && (stored.Origin == sharing.InSharedFile || stored.Origin == sharing.InKDBFile)
}
