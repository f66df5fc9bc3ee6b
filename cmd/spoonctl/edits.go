package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"spoon/delegates"
	"spoon/engine/analysis"
	"spoon/engine/database"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/graph/diff"
)

// edit is what to do to each file.
type edit struct {
	node, connection string
	sets             []string
	rename, use      string
}

var errNotHere = errors.New("the file has nothing of that name")

func (e edit) apply(doc *graph.Document) error {
	switch {
	case e.node != "":
		return e.applyToNode(doc)
	case e.connection != "":
		return e.applyToConnection(doc)
	}
	return e.each(func(path, text string) error { return setTag(doc.Info(), nil, path, text) })
}

func (e edit) each(set func(path, text string) error) error {
	for _, pair := range e.sets {
		path, text, _ := strings.Cut(pair, "=")
		if strings.EqualFold(path, "name") && e.node+e.connection != "" {
			return errors.New("use --rename to change a name, so that its mentions change too")
		}
		if err := set(path, text); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func (e edit) applyToNode(doc *graph.Document) error {
	node := doc.Node(e.node)
	if node == nil {
		return errNotHere
	}
	if file, shared := sharedStepFile(doc, node.Name()); shared && len(e.sets) > 0 {
		return fmt.Errorf("its runs take the step from %s; change it there, or in the designer", file)
	}
	_, record, _ := analysis.Read(node) // a type that we lack has no schema, but it has tags
	if err := e.each(func(path, text string) error { return setTag(node.Element(), record.Schema, path, text) }); err != nil {
		return err
	}
	if len(e.sets) > 0 {
		doc.ShareSettings(node)
	}
	if e.rename == "" {
		return nil
	}
	doc.OnRetarget(analysis.Retarget)
	return doc.Rename(node, e.rename)
}

func (e edit) applyToConnection(doc *graph.Document) error {
	el := doc.Connection(e.connection)
	if e.use != "" {
		if analysis.RenameConnection(doc, e.connection, e.use) == 0 {
			return errNotHere
		}
		return findsConnection(doc, e.use)
	}
	other := doc.Connection(e.rename)
	mentioned := e.rename != "" && analysis.RenameConnection(doc, e.connection, e.rename) > 0
	switch {
	case el == nil && !mentioned:
		return errNotHere
	case e.rename != "" && other != nil && other != el:
		return e.nameTaken()
	case el == nil:
		return nil
	}
	return e.changeConnection(el)
}

// changesConnection reports an edit of a connection itself.
func (e edit) changesConnection() bool { return e.connection != "" && e.use == "" }

func (e edit) nameTaken() error {
	return fmt.Errorf("there is a connection %q already; --use switches to it", e.rename)
}

func (e edit) changeConnection(el *etree.Element) error {
	record := spec.Of(database.ReadConnection(el))
	err := e.each(func(path, text string) error {
		s := settingAt(record.Schema, path)
		if s == nil {
			return errors.New("a connection has no such setting")
		}
		return record.SetText(s, text)
	})
	if record.Write(el); e.rename != "" {
		spec.SetTextAt(el, "name", e.rename)
	}
	return err
}

func sharedStepFile(doc *graph.Document, name string) (file string, shared bool) {
	scope, err := delegates.Scope(doc, delegates.ExecutionConfiguration{OwnCopies: true})
	if err != nil {
		return "", false
	}
	scope.Offline = true
	all, _ := sharing.Steps(scope) // runs too use the document's own when that cannot be read
	if at := slices.IndexFunc(all, func(s sharing.Stored) bool { return s.Is(graph.StepTag, name) }); at >= 0 {
		return all[at].File.String(), true
	}
	return "", false
}

func findsConnection(doc *graph.Document, name string) error {
	scope, err := delegates.Scope(doc, delegates.ExecutionConfiguration{OwnCopies: true})
	if err == nil {
		_, err = database.Find(scope, name)
	}
	return err
}

func settingAt(schema *spec.Schema, path string) *spec.Setting {
	if schema == nil {
		return nil
	}
	for _, s := range schema.Settings {
		if s.Kind != spec.List && slices.ContainsFunc(s.Paths, func(p string) bool { return strings.EqualFold(p, path) }) {
			return s
		}
	}
	return nil
}

// setTag adds a missing tag only where the schema has it, so that a misspelt one is an error.
func setTag(el *etree.Element, schema *spec.Schema, path, text string) error {
	target, err := walk(el, path)
	switch s := settingAt(schema, path); {
	case err != nil:
		return err
	case target == nil && s == nil:
		return errors.New("there is no such tag")
	case target == nil:
		spec.SetTextAt(el, path, text)
	case len(target.ChildElements()) > 0:
		return errors.New("it holds other tags")
	default:
		spec.SetTextAt(target, ".", text)
	}
	return nil
}

// walk follows a path, in which tag[2] or tag[name] picks one item of a list. It gives nil where that leads nowhere.
func walk(el *etree.Element, path string) (*etree.Element, error) {
	for part := range strings.SplitSeq(path, "/") {
		tag, pick, picks := strings.Cut(strings.TrimSuffix(part, "]"), "[")
		found := slices.DeleteFunc(el.ChildElements(), func(e *etree.Element) bool { return !strings.EqualFold(e.Tag, tag) })
		if place, err := strconv.Atoi(pick); err == nil && place >= 1 && place <= len(found) {
			found = found[place-1 : place]
		} else if picks {
			found = slices.DeleteFunc(found, func(item *etree.Element) bool {
				return diff.ItemName(item) == nil || diff.ItemName(item).Text() != pick
			})
		}
		switch len(found) {
		case 0:
			return nil, nil
		case 1:
			el = found[0]
		default:
			return nil, fmt.Errorf("%s stands %d times; pick one, as in %s[1]", part, len(found), tag)
		}
	}
	return el, nil
}
