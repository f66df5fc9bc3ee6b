package jdk

import (
	"io"

	"golang.org/x/text/encoding/charmap"

	"spoon/engine/vars"
)

func propertiesMembers() Members {
	type M = *Map
	property := func(m M, key string, otherwise Text) Text {
		if text, ok := m.getOr(key, nil).(string); ok {
			return text
		}
		return otherwise
	}
	return Members{
		New: Overloads{func() M { return newMap(Lookup("java.util.Properties"), byHash) }},
		Methods: Funcs{
			"getProperty":         Overloads{property, func(m M, key string) Text { return property(m, key, nil) }},
			"setProperty":         func(m M, key, text string) any { return m.put(key, text) },
			"propertyNames":       func(m M) *Iterator { return iterate(NewList(m.each(entryKey))) },
			"stringPropertyNames": func(m M) *Set { return &Set{Lookup("java.util.Set"), m, false} },
			"load": func(m M, in *Input) {
				data := IO(io.ReadAll(in.from))
				if in.charset == nil { // Java takes bytes for Latin-1
					data = IO(charmap.ISO8859_1.NewDecoder().Bytes(data))
				}
				loaded := Legal(vars.ParseProperties(data))
				for _, key := range loaded.Keys() {
					text, _ := loaded.Get(key)
					m.put(key, text)
				}
			},
		},
	}
}

func init() {
	Declare(Decl{Name: "java.util.Properties", Extends: []string{"java.util.HashMap"}, Members: propertiesMembers})
}
