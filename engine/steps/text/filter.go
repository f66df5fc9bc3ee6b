package text

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"

	"spoon/engine/spec"
)

// LineFilter picks lines by a text in them.
type LineFilter struct {
	Text     string `path:"filter_string" label:"Filter string" is:"vars" inject:"FILTER_STRING"`
	Position int    `path:"filter_position" label:"Position" default:"-1" help:"From 0, without regard to case; -1 is anywhere in the line." inject:"FILTER_POSITION"`
	Stop     bool   `path:"filter_is_last_line" label:"Stop on filter" inject:"FILTER_LAST_LINE"`
	Positive bool   `path:"filter_is_positive" label:"Positive match" help:"Keeps the lines that match, instead of skipping them." inject:"FILTER_POSITIVE"`
}

const base64Prefix = "Base64: "

// AfterRead decodes the text, which Kettle saves in Base64 to keep its blanks.
func (f *LineFilter) AfterRead(*etree.Element) {
	if encoded, ok := strings.CutPrefix(f.Text, base64Prefix); ok {
		if text, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			f.Text = string(text)
		}
	}
}

// AfterWrite encodes the text as Kettle does.
func (f *LineFilter) AfterWrite(el *etree.Element) {
	if f.Text != "" {
		spec.SetTextAt(el, "filter_string", base64Prefix+base64.StdEncoding.EncodeToString([]byte(f.Text)))
	}
}

func (f *LineFilter) matches(line string) bool {
	switch {
	case f.Text == "":
		return false
	case f.Position < 0:
		return strings.Contains(line, f.Text)
	}
	return strings.EqualFold(span{f.Position, f.Position + utf8.RuneCountInString(f.Text)}.characters(line), f.Text)
}

type lineFilters []LineFilter

// judge keeps a line that no negative filter matches and, where there are positive ones, one of those does.
func (filters lineFilters) judge(line string) (keep, stop bool) {
	wanted, matched := false, false
	for i := range filters {
		switch f := &filters[i]; {
		case f.Positive:
			wanted, matched = true, matched || f.matches(line)
		case f.matches(line):
			return false, f.Stop
		}
	}
	return matched || !wanted, false
}
