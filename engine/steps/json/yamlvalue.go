package json

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"spoon/engine/documents"
	"spoon/engine/steps/json/jsonpath"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

// mostAliased is how much a file's aliases may repeat: each value counts for its length and a little more.
const (
	mostAliased = 64 << 20
	nodeWeight  = 64
)

type aliasResolver struct{ budget int }

// resolve copies a node with its aliases and merge keys filled in, and nothing but values kept.
func (r *aliasResolver) resolve(n *yaml.Node, depth int, aliased bool) (*yaml.Node, error) {
	if aliased {
		r.budget -= nodeWeight + len(n.Value)
	}
	switch {
	case depth > jsonpath.Deepest:
		return nil, fmt.Errorf("it is nested more than %d deep, or an alias holds itself", jsonpath.Deepest)
	case r.budget < 0:
		return nil, fmt.Errorf("its aliases repeat more than %d MiB", mostAliased>>20)
	case n.Kind == yaml.AliasNode:
		return r.resolve(n.Alias, depth+1, true)
	case n.Kind == yaml.ScalarNode:
		return scalarAsJava(n), nil
	}
	out := &yaml.Node{Kind: n.Kind, Style: yaml.FlowStyle}
	for _, child := range n.Content {
		child, err := r.resolve(child, depth+1, aliased)
		if err != nil {
			return nil, err
		}
		if out.Content = append(out.Content, child); child.Kind != yaml.ScalarNode {
			out.Style = 0
		}
	}
	if n.Kind == yaml.MappingNode {
		merge(out)
	}
	return out, nil
}

// merge replaces a "<<" key with the pairs of its maps that this map lacks.
func merge(m *yaml.Node) {
	at := slices.IndexFunc(m.Content, func(n *yaml.Node) bool { return n.Tag == "!!merge" })
	if at < 0 || at%2 == 1 {
		return
	}
	sources := []*yaml.Node{m.Content[at+1]}
	if sources[0].Kind == yaml.SequenceNode {
		sources = sources[0].Content
	}
	m.Content = slices.Delete(m.Content, at, at+2)
	for _, source := range sources {
		for i := 0; source.Kind == yaml.MappingNode && i < len(source.Content); i += 2 {
			if valueOfKey(m, source.Content[i].Value) == nil {
				m.Content = append(m.Content, source.Content[i:i+2]...)
			}
		}
	}
}

func valueOfKey(m *yaml.Node, key string) *yaml.Node {
	for i := len(m.Content) - 2; m.Kind == yaml.MappingNode && i >= 0; i -= 2 {
		if m.Content[i].Value == key {
			return m.Content[i+1]
		}
	}
	return nil
}

// scalarAsJava spells nulls, truth values and fractions as Kettle does when it turns them into text.
func scalarAsJava(n *yaml.Node) *yaml.Node {
	const exactDigits = 15
	out := &yaml.Node{Kind: yaml.ScalarNode, Tag: n.ShortTag(), Value: n.Value}
	var x float64
	switch {
	case out.Tag == "!!null":
		out.Value = "null"
	case out.Tag == "!!bool":
		out.Value = strings.ToLower(n.Value)
	case out.Tag == "!!float" && strings.Contains(n.Value, ".") && len(n.Value) <= exactDigits && n.Decode(&x) == nil:
		out.Value = numberformat.DoubleString(x)
	}
	return out
}

func typeOf(n *yaml.Node) value.Type {
	switch digits := strings.TrimPrefix(n.Value, "-"); {
	case n.Tag == "!!null":
		return value.None
	case n.Tag == "!!bool":
		return value.Boolean
	case n.Tag == "!!timestamp":
		return value.Date
	case len(digits) > 1 && digits[0] == '0' && digits[1] != '.': // a code
	case n.Tag == "!!int":
		return value.Integer
	case n.Tag == "!!float":
		return value.Number
	}
	return value.String
}

// plainValue spells a value that is of a field's type by YAML's own syntax, for Table.Plain.
func plainValue(n *yaml.Node, as value.Type) (string, bool) {
	var whole int64
	var moment time.Time
	switch {
	case as.IsNumeric() && n.Tag == "!!int" && n.Decode(&whole) == nil:
		return strconv.FormatInt(whole, 10), true
	case as.IsNumeric() && (n.Tag == "!!int" || n.Tag == "!!float"):
		return plainNumber(n.Value), true
	case as.IsTime() && n.Tag == "!!timestamp" && n.Decode(&moment) == nil:
		return moment.Format(documents.PlainTime), true
	case as == value.Boolean && (strings.EqualFold(n.Value, "on") || strings.EqualFold(n.Value, "off")):
		return strconv.FormatBool(strings.EqualFold(n.Value, "on")), true
	}
	return "", false
}

// yamlText writes a value as Kettle does: a list as YAML, and a map in a form of its own.
func yamlText(n *yaml.Node) string {
	var text strings.Builder
	if n.Kind != yaml.SequenceNode {
		writeAsJava(&text, n, ":  ", ",")
		return text.String()
	}
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	_, _ = encoder.Encode(n), encoder.Close() // parsed nodes can be written, and a Builder takes everything
	return text.String()
}

func writeAsJava(text *strings.Builder, n *yaml.Node, afterKey, between string) {
	brackets := "{}"
	switch n.Kind {
	case yaml.ScalarNode:
		text.WriteString(n.Value)
		return
	case yaml.SequenceNode:
		brackets, afterKey, between = "[]", "=", ", "
	}
	text.WriteByte(brackets[0])
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			text.WriteString(afterKey)
		} else if i > 0 {
			text.WriteString(between)
		}
		writeAsJava(text, child, afterKey, between)
	}
	text.WriteByte(brackets[1])
}
