package graph

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/graph/lossless"
)

// ErrNothingToPaste is the error for a clipboard without steps, job entries or notes.
var ErrNothingToPaste = errors.New("The clipboard holds no steps or job entries.")

const (
	copiedSteps   = "transformation-steps"
	copiedEntries = "job-jobentries"
)

// Copy is the XML that Kettle's Spoon puts on the clipboard: the nodes, the hops between them, and the notes.
func (d *Document) Copy(s Selection) (string, error) {
	root := etree.NewElement(copiedEntries)
	nodes := root
	if d.kind == Transformation {
		root = newElement(copiedSteps, "steps", "", "order", "", "notepads", "", "step_error_handling", "")
		nodes = child(root, "steps")
	}
	for _, n := range s.Nodes {
		copied := n.element.Copy()
		if first := d.Node(n.Name()); first != nil && n.Nr() != 0 {
			copyEntrySettings(copied, first.element)
		}
		nodes.AddChild(copied)
		if e := d.index().onError[n]; e != nil {
			ensure(root, "step_error_handling").AddChild(e.Copy())
		}
	}
	for _, h := range d.HopsBetween(s.Nodes) {
		ensure(root, d.hopListTag()).AddChild(h.element.Copy())
	}
	for _, note := range s.Notes {
		ensure(root, "notepads").AddChild(note.element.Copy())
	}
	xml, err := lossless.Format(root)
	return string(xml), err
}

// Paste adds what Copy or Kettle's Spoon copied, with its top left corner at a
// point. Names in use get a number, and a job's second Start is left out.
func (d *Document) Paste(xml string, at Point) (Selection, error) {
	copied, err := d.parseCopied(xml)
	if err != nil {
		return Selection{}, err
	}
	if slices.ContainsFunc(d.Nodes(), (*Node).IsStart) {
		copied.Delete(Selection{Nodes: slices.DeleteFunc(slices.Clone(copied.Nodes()), func(n *Node) bool { return !n.IsStart() })})
	}
	if err := copied.avoidNames(d.takenNames()); err != nil {
		return Selection{}, err
	}
	all := Selection{Nodes: copied.Nodes(), Notes: copied.Notes()}
	copied.Move(all, at.Sub(all.Corner()))
	x := copied.index()
	var pasted Selection
	d.edit("Paste", func() {
		for _, n := range x.nodes {
			setFlag(n.ensureGUI(), "draw", true)
			pasted.Nodes = append(pasted.Nodes, d.insertNode(n.element))
			if e := x.onError[n]; e != nil && x.find(text(e, "target_step"), 0) != nil {
				insert(ensure(d.Root(), "step_error_handling"), e)
			}
		}
		for _, h := range x.hops {
			insert(ensure(d.Root(), d.hopListTag()), h.element)
		}
		for _, note := range x.notes {
			pasted.Notes = append(pasted.Notes, d.insertNote(note.element))
		}
	})
	return pasted, nil
}

// parseCopied reads a clipboard as a document of d's kind.
func (d *Document) parseCopied(xml string) (*Document, error) {
	file, err := lossless.Parse([]byte(strings.TrimSpace(xml)))
	if err != nil {
		return nil, ErrNothingToPaste
	}
	root := file.Root()
	kind, known := map[string]Kind{copiedSteps: Transformation, copiedEntries: Job}[root.Tag]
	switch {
	case !known:
		return nil, ErrNothingToPaste
	case kind != d.kind:
		return nil, fmt.Errorf("The parts of a %s cannot be pasted into a %s.", kind, d.kind)
	}
	copied := &Document{kind: kind, file: file}
	copied.history.retarget = d.history.retarget
	copied.history.editing = true // nobody undoes it
	for _, e := range slices.Collect(children(child(root, "steps"), "step")) {
		root.AddChild(e)
	}
	for _, e := range slices.Collect(children(root, "entry")) {
		ensure(root, "entries").AddChild(e)
	}
	for _, n := range copied.Nodes() {
		if copied.Node(n.Name()) == nil {
			first := &Node{copied, n.element.Copy()}
			setNumber(first.element, "nr", 0)
			copied.succeed(first)
		}
	}
	return copied, nil
}

func (d *Document) avoidNames(others map[string]bool) error {
	taken := d.takenNames()
	for name := range others {
		taken[name] = true
	}
	for _, n := range d.Nodes() {
		if others[strings.ToLower(n.Name())] {
			name := uniqueName(n.Name(), taken)
			taken[strings.ToLower(name)] = true
			if err := d.Rename(n, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Duplicate adds a copy of the nodes and notes a little beside them.
func (d *Document) Duplicate(s Selection) (Selection, error) {
	xml, err := d.Copy(s)
	if err != nil {
		return Selection{}, err
	}
	return d.Paste(xml, s.Corner().Add(Point{3 * Grid, 4 * Grid}))
}
