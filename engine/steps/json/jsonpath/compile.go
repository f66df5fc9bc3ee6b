package jsonpath

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"spoon/engine/text/window"
)

// Compile reads a path. As in Kettle, the "$." at its start may be left out.
func Compile(path string) (Path, error) {
	c := &compiler{rest: strings.TrimSpace(path)}
	if c.rest == "" {
		return nil, errors.New("the path is empty")
	}
	if !c.take("$") && !c.take("@") {
		c.rest = "." + c.rest
	}
	p := c.path(".[(")
	if c.rest != "" {
		c.fail("a dot or a bracket")
	}
	if c.err != nil {
		return nil, fmt.Errorf("the path %s: %w", path, c.err)
	}
	return p, nil
}

// compiler keeps its first fault, and has nothing left to read from then on.
type compiler struct {
	rest  string
	depth int
	err   error
}

func (c *compiler) failWith(err error) {
	if c.err == nil {
		c.err, c.rest = err, ""
	}
}

func (c *compiler) fail(expected string) {
	c.failWith(fmt.Errorf("expected %s, but found %s", expected, window.Glimpse(c.rest)))
}

func (c *compiler) take(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

// next is take after any spaces.
func (c *compiler) next(prefix string) bool {
	c.rest = strings.TrimLeft(c.rest, " \t\r\n")
	return c.take(prefix)
}

func (c *compiler) expect(prefix string) {
	if !c.next(prefix) {
		c.fail(prefix)
	}
}

func (c *compiler) until(enders string) (text string) {
	end := strings.IndexAny(c.rest, enders)
	if end < 0 {
		end = len(c.rest)
	}
	text, c.rest = c.rest[:end], c.rest[end:]
	return text
}

// path reads selectors, in which a name ends at any of the enders.
func (c *compiler) path(enders string) (p Path) {
	for {
		deep := c.take("..")
		dotted := deep || c.take(".")
		var by selector
		switch {
		case c.take("["):
			by = c.bracket()
		case !dotted || !deep && c.rest == "" && len(p) == 0: // "$." is the whole document
			return p
		case c.take("*"):
			by.action = everything
		default:
			by = c.name(enders)
		}
		by.deep = deep
		p = append(p, by)
	}
}

func (c *compiler) name(enders string) selector {
	name := c.until(enders)
	switch {
	case name == "":
		c.fail("a name")
	case !c.take("("):
	case name == "length" || name == "size":
		c.expect(")")
		return selector{action: length}
	default:
		c.failWith(fmt.Errorf("there is no function %s(); write a name with such characters as ['name']", name))
	}
	return selector{names: []string{name}}
}

func (c *compiler) bracket() (by selector) {
	switch {
	case c.next("*"):
		by.action = everything
	case c.next("?"):
		by.action, by.filter = byFilter, c.either()
	case strings.HasPrefix(c.rest, "'"), strings.HasPrefix(c.rest, `"`):
		for more := true; more; more = c.next(",") {
			c.next("")
			by.names = append(by.names, c.quoted())
		}
	default:
		by = c.indexes()
	}
	c.expect("]")
	return by
}

// quoted reads a string. Unlike in a document, a backslash may stand before any character.
func (c *compiler) quoted() string {
	for i := 1; i < len(c.rest) && (c.rest[0] == '\'' || c.rest[0] == '"'); i++ {
		switch c.rest[i] {
		case '\\':
			i++
		case c.rest[0]:
			text := c.rest[1:i]
			c.rest = c.rest[i+1:]
			return unescape(text)
		}
	}
	c.fail("a text in quotes")
	return ""
}

func (c *compiler) indexes() selector {
	text := c.until("]")
	by, parts := selector{action: byIndex}, strings.Split(text, ",")
	if from, to, ok := strings.Cut(strings.ReplaceAll(text, " ", ""), ":"); ok {
		if by.action, parts = bySlice, []string{from, to}; from == "" {
			parts[0] = "0"
		}
		if to == "" {
			parts[1] = strconv.Itoa(math.MaxInt32)
		}
	}
	for _, part := range parts {
		index, err := strconv.ParseInt(strings.TrimSpace(part), 10, 32)
		if err != nil {
			c.failWith(fmt.Errorf("[%s] is no index, slice, filter or name in quotes", text))
		}
		by.indexes = append(by.indexes, int(index))
	}
	return by
}

// Member is the part of a path that selects a name.
func Member(name string) string {
	if p := (parser{text: name}); name != "" && p.word(0) == len(name) && !strings.ContainsAny(name, ".$") {
		return "." + name
	}
	return "['" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(name) + "']"
}
