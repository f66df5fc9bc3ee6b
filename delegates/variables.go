package delegates

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"spoon/engine/host"
	"spoon/engine/vars"
)

// variables picks those that go to the server: the given ones, those that the run has set, and those of
// kettle.properties that the documents mention. The server keeps its own home folder and the like.
func (b *bundle) variables(scope *host.Scope, given map[string]string) (map[string]string, error) {
	system, err := vars.System()
	if err != nil {
		return nil, err
	}
	sent := scope.Vars.All()
	maps.DeleteFunc(sent, func(name, text string) bool {
		inherited, isInherited := system.Lookup(name)
		_, isGiven := given[name]
		switch {
		case strings.HasPrefix(name, "Internal."):
			return b.exported || isInherited
		case isGiven || !isInherited || inherited != text:
			return false
		}
		return vars.DescribesMachine(name) || !b.mentioned[name]
	})
	return sent, nil
}

// bareName finds what may be a variable's name in a script: a quoted word, or a shell's $NAME or %NAME%.
var bareName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["'%]([\pL\pN_.-]+)["'%]|\$(\w+)`) })

// addMentioned is addNames that also knows a variable by its name alone, as scripts, parameters and Simple evaluation have it.
func addMentioned(names map[string]bool, space *vars.Space, text string) {
	addNames(names, space, text)
	addName(names, space, strings.TrimSpace(text))
	for _, found := range bareName().FindAllStringSubmatch(text, -1) {
		addName(names, space, found[1]+found[2])
	}
}

// addNames adds the variables in text, and those in their values.
func addNames(names map[string]bool, space *vars.Space, text string) {
	for _, name := range vars.Names(text) {
		addName(names, space, name)
	}
}

func addName(names map[string]bool, space *vars.Space, name string) {
	if !names[name] {
		names[name] = true
		addNames(names, space, space.Get(name))
	}
}
