package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/net/html"

	"spoon/engine/email"
	"spoon/engine/steps/xml/xmltree"
)

// feedItem is the texts in an item of RSS or an entry of Atom, by their tags as written.
type feedItem map[string]string

var errNoFeed = errors.New("it is neither RSS nor Atom")

func readFeed(content io.Reader) (items []feedItem, err error) {
	t, err := xmltree.Builder{}.Read(content)
	if err != nil {
		return nil, err
	}
	if top := t.Name(t.Child(0, "")).Local; top != "rss" && top != "RDF" && top != "feed" {
		return nil, errNoFeed
	}
	for n := range t.Elements(0) {
		if name := t.Name(n); name.Local == "entry" || name.Full == "item" {
			items = append(items, readItem(t, n))
		}
	}
	return items, nil
}

func readItem(t *xmltree.Tree, n xmltree.Node) feedItem {
	item := feedItem{}
	for part := range t.Children(n) {
		tag, text := t.Name(part).Full, strings.TrimSpace(t.Text(part))
		if t.Name(part).URI == t.Name(n).URI {
			tag = t.Name(part).Local
		}
		if href, ok := t.Attribute(part, "href"); ok && tag == "link" {
			relation, _ := t.Attribute(part, "rel")
			tag, text = map[string]string{"": "link", "alternate": "link", "replies": "comments"}[relation], href
		}
		if kind, _ := t.Attribute(part, "type"); kind == "xhtml" && t.Child(part, "") != xmltree.None {
			text = string(new(xmltree.Writer).Append(nil, t, t.Child(part, "")))
		}
		item[tag] = cmp.Or(item[tag], text)
	}
	return item
}

func (i feedItem) text(part string) string {
	switch part {
	case "descriptionhtml":
		return cmp.Or(i["description"], i["content"], i["summary"], i["content:encoded"])
	case "descriptiontext":
		return withoutTags(i.text("descriptionhtml"))
	case "guid":
		return cmp.Or(i["guid"], i["id"])
	case "pubdate":
		return cmp.Or(i["pubDate"], i["published"], i["dc:date"], i["updated"])
	}
	return i[part]
}

func withoutTags(markup string) string {
	var text strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return strings.TrimSpace(text.String())
		case html.TextToken:
			text.Write(tokens.Text())
		}
	}
}

// published is the zero time for an item with no date.
func (i feedItem) published() (time.Time, error) {
	text := i.text("pubdate")
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil || text == "" {
			return t, nil
		}
	}
	t, err := email.ParseDate(text)
	if err != nil {
		return t, fmt.Errorf("%q is no date of RSS or Atom", text)
	}
	return t, nil
}
