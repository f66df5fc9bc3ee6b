package widgets

import (
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"spoon/ui/theme"
)

// Language is what a code editor colours: one of these, or any other name that chroma knows.
type Language string

// The languages of steps and job entries.
const (
	PlainText  Language = ""
	SQL        Language = "sql"
	JavaScript Language = "javascript"
	Java       Language = "java"
	Formula    Language = "formula"
)

type ink uint8

const (
	plainInk ink = iota
	keywordInk
	stringInk
	numberInk
	commentInk
	functionInk
	variableInk
)

var inkColors = [...]fyne.ThemeColorName{
	theme.Text, theme.CodeKeyword, theme.CodeString, theme.CodeNumber, theme.CodeComment, theme.CodeFunction, theme.CodeVariable,
}

var formulaLexer = sync.OnceValue(func() chroma.Lexer {
	return chroma.MustNewLexer(&chroma.Config{Name: "Formula"}, func() chroma.Rules {
		return chroma.Rules{"root": {
			{Pattern: `"(""|[^"])*"?`, Type: chroma.String},
			{Pattern: `\[[^\]]*\]?`, Type: chroma.NameVariable},
			{Pattern: `[A-Za-z_][\w.]*(?=\s*\()`, Type: chroma.NameFunction},
			{Pattern: `[\d.]+([eE][-+]?\d+)?`, Type: chroma.Number},
			{Pattern: `\w+|[\s\S]`, Type: chroma.Text},
		}}
	})
})

func (l Language) lexer() chroma.Lexer {
	switch l {
	case PlainText:
		return nil
	case Formula:
		return formulaLexer()
	}
	return lexers.Get(string(l))
}

func inkOf(t chroma.TokenType) ink {
	switch {
	case t.InCategory(chroma.Keyword), t == chroma.NameTag:
		return keywordInk
	case t.InSubCategory(chroma.String):
		return stringInk
	case t.InSubCategory(chroma.Number):
		return numberInk
	case t.InCategory(chroma.Comment):
		return commentInk
	case t == chroma.NameFunction, t == chroma.NameBuiltin, t == chroma.NameClass, t == chroma.NameAttribute:
		return functionInk
	case t == chroma.NameVariable:
		return variableInk
	}
	return plainInk
}

// inks gives the ink of each character of text, line ends included.
func (l Language) inks(text string) []ink {
	inks := make([]ink, 0, len(text)+1)
	if lexer := l.lexer(); lexer != nil {
		if tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text+"\n"); err == nil {
			for token := tokens(); token != chroma.EOF; token = tokens() {
				for range utf8.RuneCountInString(token.Value) {
					inks = append(inks, inkOf(token.Type))
				}
			}
		}
	}
	runes := []rune(text)
	inks = append(inks, make([]ink, max(0, len(runes)+1-len(inks)))...)
	start := -1
	for i, r := range runes {
		switch {
		case r == '{' && i > 0 && runes[i-1] == '$':
			start = i - 1
		case r == '}' && start >= 0:
			copy(inks[start:], slices.Repeat([]ink{variableInk}, i+1-start))
			fallthrough
		case r == '\n':
			start = -1
		}
	}
	return inks
}

// recolor colours the text off the UI goroutine, one pass at a time, until it has caught up with the typing.
func (a *codeArea) recolor() {
	if a.coloring {
		return
	}
	a.coloring = true
	text, version := a.between(place{}, a.end(), "\n"), a.version
	time.AfterFunc(time.Duration(strings.Count(text, "\n"))*50*time.Microsecond, func() {
		inks := a.language.inks(text)
		fyne.Do(func() {
			if a.coloring = false; version != a.version {
				a.recolor()
				return
			}
			for _, line := range a.lines {
				inks = inks[copy(line.inks, inks)+1:]
			}
			a.Refresh()
		})
	})
}
