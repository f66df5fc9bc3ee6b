package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/mail"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"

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

var zoneOffsets = map[string]string{
	"Z": "+0000", "UT": "+0000", "UTC": "+0000", "GMT": "+0000",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
	"AKST": "-0900", "AKDT": "-0800", "HST": "-1000", "BRT": "-0300",
	"WET": "+0000", "WEST": "+0100", "BST": "+0100", "CET": "+0100", "CEST": "+0200", "EET": "+0200", "EEST": "+0300", "MSK": "+0300", "SAST": "+0200",
	"HKT": "+0800", "SGT": "+0800", "JST": "+0900", "KST": "+0900", "AWST": "+0800", "AEST": "+1000", "AEDT": "+1100", "NZST": "+1200", "NZDT": "+1300",
}

// published is the zero time for an item with no date.
func (i feedItem) published() (time.Time, error) {
	text := i.text("pubdate")
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil || text == "" {
			return t, nil
		}
	}
	t, err := mail.ParseDate(withOffset(text))
	if err != nil {
		return t, fmt.Errorf("%q is no date of RSS or Atom", text)
	}
	return t, nil
}

// withOffset spells a date's zone as +hhmm, because Go takes a name that it does not know for UTC.
func withOffset(date string) string {
	at := strings.LastIndexByte(date, ' ') + 1
	zone := strings.ToUpper(date[at:])
	if offset, known := zoneOffsets[zone]; known {
		return date[:at] + offset
	}
	zone = strings.Replace(strings.TrimPrefix(zone, "GMT"), ":", "", 1)
	if hours, err := strconv.Atoi(zone); err == nil && len(zone) <= len("+12") {
		return fmt.Sprintf("%s%+03d00", date[:at], hours)
	}
	return date[:at] + strings.TrimLeftFunc(zone, unicode.IsLetter)
}
