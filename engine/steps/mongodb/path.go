package mongodb

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// segment is one key or array place of a path such as a.b[0].c.
type segment struct {
	key     string // for a place, what stands between the brackets
	inArray bool
}

type path []segment

// lastPlace keeps a mistyped path from making a huge array.
const lastPlace = 100_000

func parsePath(text string) (p path, err error) {
	for part := range strings.SplitSeq(text, ".") {
		key, places, _ := strings.Cut(part, "[")
		if key != "" {
			p = append(p, segment{key: key})
		}
		for place := range strings.SplitSeq(places, "[") {
			if place == "" {
				continue
			}
			place, closed := strings.CutSuffix(place, "]")
			if n, err := strconv.Atoi(place); !closed || (err != nil || n < 0 || n > lastPlace) && place != "*" && place != "" {
				return nil, fmt.Errorf("the path %s has brackets that hold no place in an array", text)
			}
			p = append(p, segment{place, true})
		}
	}
	return p, nil
}

// dotted is the path as queries write it.
func (p path) dotted() string {
	keys := make([]string, len(p))
	for i, s := range p {
		keys[i] = s.key
	}
	return strings.Join(keys, ".")
}

// find gives the value at the path, or the zero value.
func (p path) find(v bson.RawValue) bson.RawValue {
	for _, s := range p {
		if v.Type != bson.TypeEmbeddedDocument && v.Type != bson.TypeArray {
			return bson.RawValue{}
		}
		v = bson.Raw(v.Value).Lookup(s.key)
	}
	return v
}

// set gives the container with v at the path, making what is missing on the way.
func (p path) set(container, v any) any {
	if len(p) == 0 {
		return v
	}
	if p[0].inArray {
		array, _ := container.(bson.A)
		place, _ := strconv.Atoi(p[0].key)
		for len(array) <= place {
			array = append(array, nil)
		}
		array[place] = p[1:].set(array[place], v)
		return array
	}
	document, _ := container.(bson.D)
	at := slices.IndexFunc(document, func(e bson.E) bool { return e.Key == p[0].key })
	if at < 0 {
		at, document = len(document), append(document, bson.E{Key: p[0].key})
	}
	document[at].Value = p[1:].set(document[at].Value, v)
	return document
}
