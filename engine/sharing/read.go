package sharing

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph"
	"spoon/graph/lossless"
)

// File is the shared.xml that applies to the scope's document.
func File(scope *host.Scope) (vfs.File, error) {
	name := cmp.Or(scope.Vars.Get("KETTLE_SHARED_OBJECTS"), filepath.Join(vars.Home(), "shared.xml"))
	if scope.Doc != nil {
		name = cmp.Or(scope.Doc.Setting("shared_objects_file"), name)
	}
	return vfs.Resolve(scope.Vars, scope.Vars.Expand(name))
}

// Steps gives the steps, and then the partition schemas, that the File has for a transformation.
func Steps(scope *host.Scope) (all []Stored, err error) {
	if scope.Doc.Kind() != graph.Transformation {
		return nil, nil
	}
	found, err := Objects(scope, graph.StepTag, graph.SchemaTag)
	for _, stored := range found {
		if stored.Name() != "" && !slices.ContainsFunc(all, func(s Stored) bool { return s.Is(stored.Element.Tag, stored.Name()) }) {
			all = append(all, stored)
		}
	}
	return all, err
}

// Objects gives the elements with some tags in the File, which may be missing.
func Objects(scope *host.Scope, tags ...string) (all []Stored, err error) {
	file, err := File(scope)
	if err != nil || scope.Offline && host.IsRemote(file.String()) {
		return nil, err
	}
	root, err := readXML(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, tag := range tags {
		all = append(all, In(InSharedFile, file, root.SelectElements(tag))...)
	}
	return all, nil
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
