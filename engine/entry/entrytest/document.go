package entrytest

import (
	"fmt"
	"strings"
)

// Entry is the XML of a job entry.
func Entry(name, id, tags string) string {
	return fmt.Sprintf("<entry><name>%s</name><type>%s</type>%s</entry>", name, id, tags)
}

// JobXML is a job of a Start entry and the others given. Hops are chains with commas between them,
// in which - is unconditional, > follows success and ! follows failure: "Start - a > b, a ! c".
func JobXML(hops string, entries ...string) string {
	conditions := map[string]string{"-": "<unconditional>Y</unconditional>", ">": "<evaluation>Y</evaluation>", "!": "<evaluation>N</evaluation>"}
	var out strings.Builder
	out.WriteString("<job><entries>" + Entry("Start", "SPECIAL", "<start>Y</start>") + strings.Join(entries, "") + "</entries><hops>")
	for chain := range strings.SplitSeq(hops, ",") {
		for words := strings.Fields(chain); len(words) >= 3; words = words[2:] {
			fmt.Fprintf(&out, "<hop><from>%s</from><to>%s</to>%s</hop>", words[0], words[2], conditions[words[1]])
		}
	}
	return out.String() + "</hops></job>"
}

// Tags is XML for names and values in turn. A value may itself be XML.
func Tags(pairs ...string) string {
	var out strings.Builder
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		fmt.Fprintf(&out, "<%s>%s</%[1]s>", pairs[0], pairs[1])
	}
	return out.String()
}

// Field is a list of one item, as most entries keep theirs.
func Field(pairs ...string) string { return Tags("fields", Tags("field", Tags(pairs...))) }
