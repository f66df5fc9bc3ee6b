// Package language puts the designer's texts into the user's language. Fyne's own lang.L follows only
// the system's locale, so Use replaces that function, for the designer and for Fyne's widgets alike.
package language

import (
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"

	"fyne.io/fyne/v2/lang"

	"spoon/assets/translations"
)

// Tag names a language.
type Tag string

// The choices.
const (
	System  Tag = ""
	English Tag = "en"
	Chinese Tag = translations.Chinese
)

// Resolve gives the language that a choice stands for.
func (t Tag) Resolve() Tag {
	if t == Chinese || t == System && SystemIs("zh") {
		return Chinese
	}
	return English
}

// SystemIs reports whether the system's language has that code.
func SystemIs(code string) bool {
	base, _, _ := strings.Cut(lang.SystemLocale().String(), "-")
	return base == code
}

// Current is the language in use.
func Current() Tag {
	if current.Load() == nil {
		return English
	}
	return Chinese
}

type catalogue struct {
	texts   map[string]string
	formats []format
}

// format recognises the messages that fmt makes from one text of the catalogue.
type format struct {
	pattern     *regexp.Regexp
	translation string
}

var (
	current   atomic.Pointer[catalogue] // nil for English
	install   = sync.OnceFunc(func() { lang.L = localize })
	templates sync.Map // text to *template.Template
)

const verbs = `%[sqd]`

// Use sets the language of all texts that are made from now on. English reads no catalogue.
func Use(t Tag) error {
	if install(); t.Resolve() == English {
		current.Store(nil)
		return nil
	}
	texts, err := translations.Load(translations.Chinese)
	c, verb := &catalogue{texts: texts}, regexp.MustCompile(verbs)
	for text, translation := range texts {
		if verb.MatchString(text) {
			pattern := regexp.MustCompile("^" + verb.ReplaceAllString(regexp.QuoteMeta(text), "(.+?)") + "$")
			for _, match := range []string{"${1}", "${2}", "${3}"} {
				if at := verb.FindStringIndex(translation); at != nil {
					translation = translation[:at[0]] + match + translation[at[1]:]
				}
			}
			c.formats = append(c.formats, format{pattern, translation})
		}
	}
	current.Store(c)
	return err
}

// Text translates a text that is no template, or gives it back.
func Text(text string) string {
	if c := current.Load(); c != nil && c.texts[text] != "" {
		return c.texts[text]
	}
	return text
}

// Message translates an error's text as far as the catalogue knows its lines and their parts between colons.
func Message(message string) string {
	c := current.Load()
	if c == nil {
		return message
	}
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		parts := strings.Split(line, ": ")
		for j, part := range parts {
			parts[j] = c.part(part)
		}
		lines[i] = strings.Join(parts, ": ")
	}
	return strings.Join(lines, "\n")
}

func (c *catalogue) part(text string) string {
	for _, f := range c.formats {
		if f.pattern.MatchString(text) {
			return f.pattern.ReplaceAllString(text, f.translation)
		}
	}
	return Text(text)
}

func localize(text string, data ...any) string {
	if text = Text(text); len(data) == 0 {
		return text
	}
	parsed, ok := templates.Load(text)
	if !ok {
		t, err := template.New("").Parse(text)
		if err != nil {
			return text
		}
		parsed, _ = templates.LoadOrStore(text, t)
	}
	var out strings.Builder
	if parsed.(*template.Template).Execute(&out, data[0]) != nil {
		return text
	}
	return out.String()
}
