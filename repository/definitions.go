package repository

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/graph/lossless"
)

// Type is a kind of repository, by its id in repositories.xml.
type Type string

// The types that can be connected to.
const (
	PlainFolder Type = "PlainFolder"
	KettleFiles Type = "KettleFileRepository"
	SQLite      Type = "SQLiteRepository"
)

// Definition says where a repository is. Its tags are Kettle's.
type Definition struct {
	Type        Type   `path:"id"`
	Name        string `path:"name"`
	Description string `path:"description"`
	Default     bool   `path:"is_default" spell:"true/false"`
	Location    string `path:"base_directory"` // the folder, or the SQLite file
	ReadOnly    bool   `path:"read_only"`
	HidesHidden bool   `path:"hides_hidden_files"`
}

// Supported reports whether the repository is of a type that can be connected to.
func (d Definition) Supported() bool {
	return d.Type == PlainFolder || d.Type == KettleFiles || d.Type == SQLite
}

// kettleList is Kettle's list of repositories, which it looks for in the working directory first.
func kettleList() string {
	const name = "repositories.xml"
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return name
	}
	return filepath.Join(vars.Home(), name)
}

// ownList holds the types that Kettle would stumble over.
func ownList() string { return filepath.Join(vars.Home(), "spoon-repositories.xml") }

func readList(name string) (*lossless.File, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = lossless.Format(etree.NewElement("repositories"))
	}
	if err != nil {
		return nil, err
	}
	list, err := lossless.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return list, nil
}

// Definitions lists the repositories that the user has defined, those of types that cannot be connected to as well.
func Definitions() (all []Definition, err error) {
	for _, name := range []string{kettleList(), ownList()} {
		list, err := readList(name)
		if err != nil {
			return nil, err
		}
		for _, el := range list.Root().SelectElements("repository") {
			var d Definition
			spec.Of(&d).Read(el)
			d.Type = cmp.Or(d.Type, "KettleDatabaseRepository")
			all = append(all, d)
		}
	}
	return all, nil
}

// Find gives the definition with a name, ignoring case. Failing that, name may be the path of a folder or an SQLite file.
func Find(name string) (Definition, error) {
	all, err := Definitions()
	if err != nil {
		return Definition{}, err
	}
	for _, d := range all {
		if strings.EqualFold(d.Name, name) {
			return d, nil
		}
	}
	info, err := os.Stat(name)
	if err != nil {
		return Definition{}, fmt.Errorf("no repository is named %q in %s or %s", name, kettleList(), ownList())
	}
	d := Definition{Type: SQLite, Name: name, Location: name}
	if info.IsDir() {
		d.Type = PlainFolder
	}
	return d, nil
}

// Define adds a definition to the user's list, in place of one with the same name. It leaves the repository itself alone.
func Define(d Definition) error {
	if strings.TrimSpace(d.Name) == "" || strings.TrimSpace(d.Location) == "" {
		return errors.New("a repository needs a name and a location")
	}
	list, other := ownList(), kettleList()
	if d.Type == KettleFiles {
		list, other = other, list
	}
	if err := editList(list, d.Name, &d); err != nil {
		return err
	}
	return editList(other, d.Name, nil)
}

// Forget takes a definition off the user's list, and leaves the repository itself alone.
func Forget(name string) error {
	return errors.Join(editList(kettleList(), name, nil), editList(ownList(), name, nil))
}

// editList sets the definition with a name, or removes it when d is nil.
func editList(filename, name string, d *Definition) error {
	list, err := readList(filename)
	if err != nil {
		return err
	}
	var found *etree.Element
	for _, el := range list.Root().SelectElements("repository") {
		if strings.EqualFold(spec.TextAt(el, "name"), name) {
			found = el
		}
	}
	switch {
	case d == nil && found == nil:
		return nil
	case d == nil:
		list.Root().RemoveChild(found)
	case found == nil:
		spec.Of(d).WriteAll(list.Root().CreateElement("repository"))
	default:
		spec.Of(d).WriteAll(found)
	}
	data, err := list.Bytes()
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(filename), 0o700)); err != nil {
		return err
	}
	return graph.WriteFile(filename, data)
}
