// Package sharing reads and writes what documents share through shared.xml: connections, servers, steps and partition schemas.
package sharing

import (
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/spec"
	"spoon/engine/vfs"
)

// Origin is where an object is kept.
type Origin int

// The origins, in the order in which Kettle looks: a shared object replaces the document's own copy.
const (
	InLibrary Origin = iota
	InSharedFile
	InDocument
	InKDBFile
)

// Stored is an element such as a <connection>, and where it is kept.
type Stored struct {
	Element *etree.Element
	Origin  Origin
	File    vfs.File // shared.xml or the .kdb file
}

func (s Stored) Name() string { return spec.TextAt(s.Element, "name") }

// Is ignores the case of the name.
func (s Stored) Is(tag, name string) bool {
	return s.Element.Tag == tag && strings.EqualFold(s.Name(), name)
}

// In gives the elements of one place, last first, since the last of a name counts.
func In(origin Origin, file vfs.File, elements []*etree.Element) (all []Stored) {
	for _, el := range slices.Backward(elements) {
		all = append(all, Stored{el, origin, file})
	}
	return all
}
