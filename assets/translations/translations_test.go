package translations

import (
	"encoding/json"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"spoon/assets/samples"
	_ "spoon/engine/all"
	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/step"
)

// texts collects what the designer shows, in the order found.
type texts struct {
	order    []string
	found    map[string]*origin
	literals map[string]bool // every string of the source, shown or not
	help     string          // all help and differences, one after the other
	seen     map[*spec.Schema]bool
}

type origin struct {
	file    string // of the catalogue, where the text belongs
	note    string // for the translator: the source file and the values
	message bool   // it is known to be an error or a log line
}

// Codes, such as UTF-8, SHA-256 or yyyyMMdd, read the same in any language.
var hasWord = regexp.MustCompile(`(^|[ (])([A-Za-z][a-z]+|OK)($|[ ,.:…?)/'-])`)

func (x *texts) add(file string, found ...string) {
	for _, text := range found {
		if x.literals[text] = true; x.found[text] == nil && hasWord.MatchString(text) {
			x.found[text], x.order = &origin{file: file}, append(x.order, text)
		}
	}
}

func (x *texts) addSchema(schema *spec.Schema) {
	if schema == nil || x.seen[schema] {
		return
	}
	x.seen[schema] = true
	for _, s := range schema.Settings {
		if s.Label == "" {
			continue
		}
		x.add("settings", s.Tab, s.Group, s.Label)
		x.add("hints", s.Help, s.Unsupported, s.Inert)
		for _, choice := range s.Choices {
			if !s.Open || choice.Label != choice.Code {
				x.add("choices", choice.Label)
			}
		}
		x.addSchema(s.Item)
	}
}

func (x *texts) addType(about spec.About, schema *spec.Schema) {
	x.add("names", about.Category, about.Name)
	file := "summaries"
	for line := range strings.SplitSeq(about.Help, "\n") {
		for _, sentence := range Sentences(line) {
			x.add(file, sentence)
			file = "help"
		}
	}
	x.add("differences", about.Differences...)
	x.help += about.Help + strings.Join(about.Differences, "")
	x.addSchema(schema)
}

// declares reports whether a string of the source went into the help, which is collected from the declarations.
func (x *texts) declares(format string) bool {
	pieces := Parse(format).Pieces
	return strings.Contains(format, ".") && !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(x.help, piece) })
}

func collect(t *testing.T) *texts {
	x := &texts{found: map[string]*origin{}, literals: map[string]bool{}, seen: map[*spec.Schema]bool{}}
	for _, sample := range samples.All {
		x.add("window", sample.Title, sample.About)
	}
	x.add("samples", samples.Texts()...)
	for _, each := range step.Types.All() {
		x.addType(each.About, each.Schema())
	}
	for _, each := range entry.Types.All() {
		x.addType(each.About, each.Schema())
	}
	for _, folder := range []string{"ui", "engine", "graph", "repository", "delegates"} {
		x.addSource(t, folder)
	}
	return x
}

func loadChinese(t *testing.T) Catalogue {
	catalogue, err := Load(Chinese)
	if err != nil {
		t.Fatal(err)
	}
	return catalogue
}

// keysByFile gives the English texts of each file, by its name without the language and the extension.
func keysByFile(t *testing.T) map[string][]string {
	keys := map[string][]string{}
	err := fs.WalkDir(files, Chinese, func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		var entries map[string]string
		data, _ := files.ReadFile(path) // embedded, so it is there
		err = json.Unmarshal(data, &entries)
		keys[strings.TrimSuffix(path[len(Chinese)+1:], ".json")] = slices.Sorted(maps.Keys(entries))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return keys
}

var word = regexp.MustCompile(`[A-Za-z]+`)

// phrases gives the runs of words between a format's values, each with a space before and after.
func phrases(format string) (runs []string) {
	for _, piece := range Parse(format).Pieces {
		if words := word.FindAllString(piece, -1); words != nil {
			runs = append(runs, " "+strings.Join(words, " ")+" ")
		}
	}
	return runs
}

// madeOf reports whether a phrase is a row of the known ones.
func madeOf(phrase string, known map[string]bool) bool {
	for end := 1; end < len(phrase); end++ {
		if phrase[end] == ' ' && known[phrase[:end+1]] && madeOf(phrase[end:], known) {
			return true
		}
	}
	return phrase == " "
}

// With -v this lists the texts that lack a translation, with the file for each, and the entries that no source has any more.
func TestChineseCoversTheDesigner(t *testing.T) {
	x, catalogue, keys := collect(t), loadChinese(t), keysByFile(t)
	// A fragment needs no entry when whole sentences that are assembled from it have theirs.
	isFragment := func(text string) bool {
		return slices.ContainsFunc(keys["messages/assembled"], func(whole string) bool {
			whole = strings.Join(phrases(whole), "|")
			return !slices.ContainsFunc(phrases(text), func(phrase string) bool { return !strings.Contains(whole, phrase) })
		})
	}
	missing := 0
	for _, text := range x.order {
		from := x.found[text]
		switch {
		case catalogue.Messages[text] != "", catalogue.Texts[text] != "" && !from.message:
		case strings.HasPrefix(from.file, "messages/") && isFragment(text):
		default:
			t.Logf("missing from %s.json: %q %s", from.file, text, from.note)
			missing++
		}
	}

	known := map[string]bool{}
	for text := range x.literals {
		for _, phrase := range phrases(text) {
			known[phrase] = true
		}
	}
	stale := 0
	for _, file := range slices.Sorted(maps.Keys(keys)) {
		for _, text := range keys[file] {
			switch {
			case file == "messages/system", x.literals[text]:
			case file == "messages/assembled" && !slices.ContainsFunc(phrases(text), func(phrase string) bool { return !madeOf(phrase, known) }):
			default:
				t.Logf("stale in %s.json: %q", file, text)
				stale++
			}
		}
	}
	t.Logf("of %d texts, %d lack a translation; %d entries are stale", len(x.order), missing, stale)
	if max(missing, stale)*100 > len(x.order)*2 {
		t.Error("over 2% of the texts are missing or stale")
	}
}

func TestTranslationsKeepPlaceholders(t *testing.T) {
	placeholder := regexp.MustCompile(`\{\{.*?\}\}|%[dsqv]\b`)
	placeholders := func(text string) []string { return slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))) }
	catalogue := loadChinese(t)
	for text, translation := range catalogue.Texts {
		if !slices.Equal(placeholders(text), placeholders(translation)) {
			t.Errorf("%q is translated as %q", text, translation)
		}
	}
	for text, translation := range catalogue.Messages {
		if pieces := Parse(text).Pieces; len(pieces) > 2 && slices.Contains(pieces[1:len(pieces)-1], "") {
			t.Errorf("the values of %q cannot be told apart; list its whole sentences in assembled.json", text)
		}
		// The log gives a translation as many rows as the English.
		if !sameValues(Parse(text), Parse(translation)) || strings.Count(text, "\n") != strings.Count(translation, "\n") {
			t.Errorf("%q is translated as %q", text, translation)
		}
	}
}

// sameValues reports whether a translation shows each value, by its own verb or as a text to translate.
func sameValues(source, translation Format) bool {
	letters := map[int]byte{}
	for _, verb := range source.Verbs {
		letters[verb.Value] = verb.Letter
	}
	shown := map[int]bool{}
	for _, verb := range translation.Verbs {
		letter, exists := letters[verb.Value]
		if !exists || verb.Letter != letter && verb.Letter != Nested && verb.Letter != Either && verb.Letter != Label {
			return false
		}
		shown[verb.Value] = true
	}
	return len(shown) == len(letters)
}

// A dialog finds a choice by the text that it shows, and gathers settings on a tab by its title.
func TestChoicesAndTabsStayDistinct(t *testing.T) {
	catalogue, seen := loadChinese(t).Texts, map[*spec.Schema]bool{}
	distinct := func(texts []string) {
		sources := map[string]string{}
		for _, text := range texts {
			shown := catalogue[text]
			if other, taken := sources[shown]; taken && shown != "" && other != text {
				t.Errorf("%q and %q are both %q", text, other, shown)
			}
			sources[shown] = text
		}
	}
	var check func(*spec.Schema)
	check = func(schema *spec.Schema) {
		if schema == nil || seen[schema] {
			return
		}
		seen[schema] = true
		var tabs []string
		for _, s := range schema.Settings {
			var labels []string
			for _, choice := range s.Choices {
				labels = append(labels, choice.Label)
			}
			distinct(labels)
			check(s.Item)
			tabs = append(tabs, s.Tab)
		}
		distinct(tabs)
	}
	for _, each := range step.Types.All() {
		check(each.Schema())
	}
	for _, each := range entry.Types.All() {
		check(each.Schema())
	}
}
