package javaregex

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Match holds the start and end, in bytes, of the match and then of each group; -1 for a group that took no part.
type Match []int

// Group is the text of group n, and whether the group took part. Group 0 is the whole match.
func (m Match) Group(text string, n int) (string, bool) {
	if m[2*n] < 0 {
		return "", false
	}
	return text[m[2*n]:m[2*n+1]], true
}

// Matches reports whether the whole text matches.
func (p *Pattern) Matches(text string) (bool, error) {
	if p.flags&CanonEq != 0 {
		text = norm.NFC.String(text)
	}
	if literal, ok := p.plain(); ok {
		return text == literal, nil
	}
	return p.test(p.whole, text)
}

// Contains reports whether some part of text matches.
func (p *Pattern) Contains(text string) (bool, error) {
	if literal, ok := p.plain(); ok {
		return strings.Contains(text, literal), nil
	}
	return p.test(p.find, text)
}

func (p *Pattern) test(e engines, text string) (bool, error) {
	if p.isLinear(text) {
		return e.linear().MatchString(text), nil
	}
	re, err := e.backtracking()
	if err != nil {
		return false, err
	}
	found, err := re.MatchString(text)
	return found, p.gaveUp(err)
}

// MatchWhole is Matches with the groups. It gives nil when text does not match.
func (p *Pattern) MatchWhole(text string) (Match, error) { return p.first(p.whole, text) }

// Find gives the first match, or nil.
func (p *Pattern) Find(text string) (Match, error) { return p.first(p.find, text) }

func (p *Pattern) first(e engines, text string) (Match, error) {
	if p.isLinear(text) {
		return e.linear().FindStringSubmatchIndex(text), nil
	}
	found, err := p.backtrack(e, text, 0, 1)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// FindAll gives the first limit matches, or all when limit is negative.
func (p *Pattern) FindAll(text string, limit int) ([]Match, error) {
	// Java finds an empty match straight after another match; Go does not.
	if p.emptyMatch || !p.isLinear(text) {
		return p.backtrack(p.find, text, 0, limit)
	}
	found := p.find.linear().FindAllStringSubmatchIndex(text, limit)
	matches := make([]Match, len(found))
	for i, m := range found {
		matches[i] = m
	}
	return matches, nil
}

// FindFrom gives all matches that start at the byte offset start or later.
func (p *Pattern) FindFrom(text string, start int) ([]Match, error) {
	return p.backtrack(p.find, text, start, -1)
}

func (p *Pattern) backtrack(e engines, text string, start, limit int) ([]Match, error) {
	re, err := e.backtracking()
	if err != nil || limit == 0 {
		return nil, err
	}
	var matches []Match
	found, err := re.FindStringMatchStartingAt(text, start)
	for ; found != nil; found, err = re.FindNextMatch(found) {
		m := make(Match, 0, 2*p.GroupCount()+2)
		for _, group := range found.Groups() {
			at, length := -1, 0
			if len(group.Captures) > 0 {
				at, length = group.ByteRange()
			}
			m = append(m, at, at+length)
		}
		if matches = append(matches, m); len(matches) == limit {
			break
		}
	}
	return matches, p.gaveUp(err)
}

// gaveUp words the engine's error afresh, because that one quotes the whole text.
func (p *Pattern) gaveUp(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("regular expression %q backtracks too much on this text", p.source)
}

// Split is Java's: a positive limit caps the number of parts, and limit 0 drops empty parts at the end.
func (p *Pattern) Split(text string, limit int) ([]string, error) {
	parts, err := p.split(text, limit)
	for limit == 0 && text != "" && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return parts, err
}

func (p *Pattern) split(text string, limit int) ([]string, error) {
	if limit <= 0 {
		limit = -1
	}
	if literal, ok := p.plain(); ok {
		return strings.SplitN(text, literal, limit), nil
	}
	matches, err := p.FindAll(text, limit)
	parts := make([]string, 0, len(matches)+1)
	from := 0
	for _, m := range matches {
		if m[1] > 0 && len(parts) != limit-1 {
			parts, from = append(parts, text[from:m[0]]), m[1]
		}
	}
	return append(parts, text[from:]), err
}
