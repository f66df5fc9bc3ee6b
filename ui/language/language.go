// Package language puts the designer's texts into the user's language. Fyne's own lang.L follows only
// the system's locale, so Use replaces that function, for the designer and for Fyne's widgets alike.
package language

import (
	"maps"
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
	texts, sources map[string]string
	colon          string
	index          func() index // made when the first message is shown
}

var (
	current   atomic.Pointer[catalogue] // nil for English
	install   = sync.OnceFunc(func() { lang.L = localize })
	templates sync.Map // text to *template.Template
)

// Use sets the language of all texts that are made from now on. English reads no catalogue.
func Use(t Tag) error {
	if install(); t.Resolve() == English {
		current.Store(nil)
		return nil
	}
	loaded, err := translations.Load(translations.Chinese)
	if err != nil {
		return err
	}
	c := &catalogue{texts: loaded.Texts, sources: make(map[string]string, len(loaded.Texts)), colon: loaded.Texts[": "]}
	for text, translation := range loaded.Texts {
		c.sources[translation] = max(c.sources[translation], text)
	}
	maps.Copy(c.texts, loaded.Messages)
	c.index = sync.OnceValue(func() index { return newIndex(loaded.Messages) })
	current.Store(c)
	return nil
}

// Text translates a text that is no template, or gives it back.
func Text(text string) string {
	if c := current.Load(); c != nil && c.texts[text] != "" {
		return c.texts[text]
	}
	return text
}

// Source gives the English of a translated text, so that a search finds it by either, or else the text itself.
func Source(translation string) string {
	if c := current.Load(); c != nil && c.sources[translation] != "" {
		return c.sources[translation]
	}
	return translation
}

// Help translates the help of a step or job entry, sentence by sentence.
func Help(help string) string {
	if current.Load() == nil {
		return help
	}
	lines := strings.Split(help, "\n")
	for i, line := range lines {
		lines[i] = ""
		for _, sentence := range translations.Sentences(line) {
			translation := Text(sentence)
			if translation == sentence {
				translation += " " // only English needs one
			}
			lines[i] += translation
		}
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n")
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
