package diff

import (
	"fmt"
	"slices"

	"github.com/beevik/etree"

	"spoon/graph"
)

// settingsOf leaves out some tags, and those that hold nothing, since Kettle's versions differ in which of those they write.
func settingsOf(el *etree.Element, without ...string) settings {
	return slices.DeleteFunc(el.ChildElements(), func(e *etree.Element) bool { return slices.Contains(without, e.Tag) || isEmpty(e) })
}

func isEmpty(el *etree.Element) bool {
	if children := el.ChildElements(); len(children) > 0 {
		return len(el.Attr) == 0 && !slices.ContainsFunc(children, func(e *etree.Element) bool { return !isEmpty(e) })
	}
	return len(el.Attr) == 0 && textOf(el) == ""
}

func ownSettings(doc *graph.Document) settings {
	without := []string{
		"info", "step", "entries", "order", "hops", "connection", "notepads", "step_error_handling",
		"modified_date", "modified_user", "created_date", "created_user", "key_for_session_key",
	}
	own := settingsOf(doc.Root(), without...)
	if doc.Kind() == graph.Transformation {
		own = append(settingsOf(doc.Info(), without...), own...)
	}
	return own
}

func childText(el *etree.Element, tag string) string {
	if child := el.SelectElement(tag); child != nil {
		return child.Text()
	}
	return ""
}

func connections(doc *graph.Document) (parts []part) {
	for _, el := range doc.Connections() {
		parts = append(parts, part{subject: fmt.Sprintf("connection %q", childText(el, "name")), settings: settingsOf(el, "name")})
	}
	return parts
}

func nodes(doc *graph.Document) (parts []part) {
	for _, node := range doc.Nodes() {
		p := part{fmt.Sprintf("step %q", node.Name()), settingsOf(node.Element(), "name", "GUI", "xloc", "yloc", "nr"), node}
		if gui := node.Element().SelectElement("GUI"); gui != nil {
			p.settings = append(p.settings, settingsOf(gui, "xloc", "yloc")...) // a step that is not drawn may not run
		}
		if doc.Kind() == graph.Job {
			p.subject = fmt.Sprintf("entry %q", node.Name())
		}
		if node.Nr() > 0 {
			p.subject += fmt.Sprintf(" (copy %d)", node.Nr())
		}
		parts = append(parts, p)
	}
	return parts
}

func errorHandlings(doc *graph.Document, name func(string) string) (parts []part) {
	for _, el := range doc.Root().FindElements("step_error_handling/error") {
		el = el.Copy()
		if target := el.SelectElement("target_step"); target != nil {
			target.SetText(name(target.Text()))
		}
		parts = append(parts, part{subject: fmt.Sprintf("error handling of %q", name(childText(el, "source_step"))), settings: settingsOf(el, "source_step")})
	}
	return parts
}
