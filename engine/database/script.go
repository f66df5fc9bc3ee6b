package database

import (
	"fmt"
	"iter"
	"strings"
	"unicode"

	"spoon/engine/charset"
	"spoon/engine/host"
	"spoon/engine/vfs"
)

// syntax is how a database's SQL sets text apart.
type syntax struct {
	nameQuotes   string // the characters that open a quoted name; the first is the one we write
	backslashes  bool   // they escape within strings
	dollarQuotes bool   // PostgreSQL's $tag$ strings, E strings and ?? for a question mark
	hashComments bool
}

type tokenKind uint8

const (
	plainToken tokenKind = iota
	quotedToken
	commentToken
	markerToken
	endToken
)

// tokens cuts SQL into strings and quoted names, comments, parameter markers, semicolons, and the rest.
func (s *syntax) tokens(sql string) iter.Seq2[tokenKind, string] {
	return func(yield func(tokenKind, string) bool) {
		for sql != "" {
			kind, end := s.token(sql)
			if !yield(kind, sql[:end]) {
				return
			}
			sql = sql[end:]
		}
	}
}

func (s *syntax) token(sql string) (kind tokenKind, end int) {
	switch first := sql[0]; {
	case first == ';':
		return endToken, 1
	case s.dollarQuotes && strings.HasPrefix(sql, "??"):
		return plainToken, 2
	case first == '?':
		return markerToken, 1
	case strings.HasPrefix(sql, "--"), first == '#' && s.hashComments:
		return commentToken, through(sql, 1, "\n")
	case s.hashComments && (strings.HasPrefix(sql, "/*!") || strings.HasPrefix(sql, "/*M!")):
		return quotedToken, through(sql, 2, "*/") // MySQL runs what these hold
	case strings.HasPrefix(sql, "/*"):
		return commentToken, through(sql, 2, "*/")
	case first == '\'' || first == '"' || strings.IndexByte(s.nameQuotes, first) >= 0:
		end, _ = quotedEnd(sql, s.backslashes && first != '`')
		return quotedToken, end
	case s.dollarQuotes && (strings.HasPrefix(sql, "E'") || strings.HasPrefix(sql, "e'")):
		end, _ = quotedEnd(sql[1:], true)
		return quotedToken, 1 + end
	case s.dollarQuotes && first == '$':
		if tag, _, ok := strings.Cut(sql[1:], "$"); ok && (tag == "" || isPlainName(tag)) {
			return quotedToken, through(sql, len(tag)+2, sql[:len(tag)+2])
		}
	}
	wordEnd := strings.IndexFunc(sql, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' })
	if wordEnd < 0 {
		return plainToken, len(sql)
	}
	return plainToken, max(wordEnd, 1)
}

// through is the place after the first closer at or beyond from, or else the end.
func through(sql string, from int, closer string) int {
	if at := strings.Index(sql[from:], closer); at >= 0 {
		return from + at + len(closer)
	}
	return len(sql)
}

// quotedEnd is the place after the string or quoted name that sql starts with.
func quotedEnd(sql string, backslashes bool) (end int, closed bool) {
	closer := sql[0]
	if closer == '[' {
		closer = ']'
	}
	for i := 1; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' && backslashes, sql[i] == closer && i+1 < len(sql) && sql[i+1] == closer:
			i++
		case sql[i] == closer:
			return i + 1, true
		}
	}
	return len(sql), false
}

// Split cuts a script into its statements, leaving out the comments before each and those that are empty.
func (d *Database) Split(script string) []string {
	var statements []string
	start, at := -1, 0
	for kind, text := range d.dialect.tokens(script) {
		switch {
		case kind == endToken && start >= 0:
			statements, start = append(statements, strings.TrimSpace(script[start:at])), -1
		case start < 0 && kind != endToken && kind != commentToken && strings.TrimSpace(text) != "":
			start = at
		}
		at += len(text)
	}
	if start >= 0 {
		statements = append(statements, strings.TrimSpace(script[start:]))
	}
	return statements
}

// Verb is the first word of a statement, in upper case.
func (d *Database) Verb(sql string) string {
	for kind, text := range d.dialect.tokens(sql) {
		if kind == plainToken && isPlainName(text) {
			return strings.ToUpper(text)
		}
	}
	return ""
}

// Markers counts the parameters of a statement.
func (d *Database) Markers(sql string) (n int) {
	for kind := range d.dialect.tokens(sql) {
		if kind == markerToken {
			n++
		}
	}
	return n
}

// replaceMarkers puts what replacement gives, counting from 1, in the place of each parameter.
func (s *syntax) replaceMarkers(sql string, replacement func(n int) string) string {
	var out strings.Builder
	n := 0
	for kind, text := range s.tokens(sql) {
		if kind == markerToken {
			n++
			text = replacement(n)
		} else if text == "??" {
			text = "?"
		}
		out.WriteString(text)
	}
	return out.String()
}

// ReadScript reads a file of SQL, in the encoding that its byte order mark names or else in the default one.
func ReadScript(scope *host.Scope, name string) (string, error) {
	file, err := vfs.Resolve(scope.Vars, name)
	if err != nil {
		return "", err
	}
	data, err := file.ReadAll()
	if err != nil {
		return "", err
	}
	encoding, err := charset.For(scope, "")
	if err != nil {
		return "", err
	}
	script, err := encoding.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return script, nil
}
