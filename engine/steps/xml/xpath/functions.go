package xpath

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/text/escape"
)

// A definition is a function. One that takes one argument at most takes the context's node for none.
type definition struct {
	fewest, most int
	takesNodes   bool
	build        func(arguments []expr) expr
}

func function(name string, arguments []expr) (expr, error) {
	f, ok := functions()[name]
	switch {
	case !ok:
		return expr{}, fmt.Errorf("the function %s() is not supported", name)
	case len(arguments) < f.fewest || len(arguments) > f.most:
		return expr{}, fmt.Errorf("%s() does not take %d arguments", name, len(arguments))
	case len(arguments) == 0:
		arguments = []expr{newPath(false, nil)}
	case f.takesNodes && arguments[0].nodes == nil:
		return expr{}, fmt.Errorf("%s() takes nodes, not a value", name)
	}
	return f.build(arguments), nil
}

// functions is those of the standard but id(), and the three that Kettle's library adds for text.
var functions = sync.OnceValue(func() map[string]definition {
	fixed := func(e expr) definition { return definition{build: func([]expr) expr { return e }} }
	return map[string]definition{
		"position": fixed(expr{number: func(c Context) float64 { return float64(c.position + 1) }}),
		"last":     fixed(expr{number: func(c Context) float64 { return float64(c.size + 1) }}),
		"true":     fixed(expr{truth: func(Context) bool { return true }}),
		"false":    fixed(expr{truth: func(Context) bool { return false }}),

		"string":  {0, 1, false, func(a []expr) expr { return expr{text: a[0].asText()} }},
		"number":  {0, 1, false, func(a []expr) expr { return expr{number: a[0].asNumber()} }},
		"boolean": {1, 1, false, func(a []expr) expr { return expr{truth: a[0].asTruth()} }},
		"not":     {1, 1, false, func(a []expr) expr { return operate("=", a[0], expr{truth: func(Context) bool { return false }}) }},

		"count":         ofNodes(func(_ Context, nodes []xmltree.Node) float64 { return float64(len(nodes)) }),
		"sum":           ofNodes(sum),
		"name":          ofName(func(name *xmltree.Name) string { return name.Full }),
		"local-name":    ofName(func(name *xmltree.Name) string { return name.Local }),
		"namespace-uri": ofName(func(name *xmltree.Name) string { return name.URI }),
		"lang":          {1, 1, false, lang},

		"floor":   ofNumber(math.Floor),
		"ceiling": ofNumber(math.Ceil),
		"round":   ofNumber(round),

		"contains":         textTest(strings.Contains),
		"starts-with":      textTest(strings.HasPrefix),
		"ends-with":        textTest(strings.HasSuffix),
		"concat":           ofTexts(2, math.MaxInt, func(a []string) string { return strings.Join(a, "") }),
		"substring-before": ofTexts(2, 2, func(a []string) string { return a[0][:max(strings.Index(a[0], a[1]), 0)] }),
		"substring-after":  ofTexts(2, 2, func(a []string) string { _, after, _ := strings.Cut(a[0], a[1]); return after }),
		"normalize-space":  ofTexts(0, 1, normalizeSpace),
		"translate":        ofTexts(3, 3, translate),
		"lower-case":       ofTexts(1, 1, func(a []string) string { return escape.Lower(a[0]) }),
		"upper-case":       ofTexts(1, 1, func(a []string) string { return escape.Upper(a[0]) }),
		"substring":        {2, 3, false, substring},
		"string-length":    {0, 1, false, stringLength},
	}
})

func ofNodes(of func(Context, []xmltree.Node) float64) definition {
	return definition{1, 1, true, func(a []expr) expr {
		return expr{number: func(c Context) float64 { return of(c, a[0].nodes(c)) }}
	}}
}

func ofName(part func(*xmltree.Name) string) definition {
	return definition{0, 1, true, func(a []expr) expr {
		return expr{text: func(c Context) string {
			if n := a[0].first(c); n != xmltree.None {
				return part(c.Tree.Name(n))
			}
			return ""
		}}
	}}
}

func ofNumber(of func(float64) float64) definition {
	return definition{1, 1, false, func(a []expr) expr {
		x := a[0].asNumber()
		return expr{number: func(c Context) float64 { return of(x(c)) }}
	}}
}

func textTest(holds func(text, part string) bool) definition {
	return definition{2, 2, false, func(a []expr) expr {
		text, part := a[0].asText(), a[1].asText()
		return expr{truth: func(c Context) bool { return holds(text(c), part(c)) }}
	}}
}

func ofTexts(fewest, most int, of func([]string) string) definition {
	return definition{fewest, most, false, func(a []expr) expr {
		var arguments []func(Context) string
		for _, e := range a {
			arguments = append(arguments, e.asText())
		}
		return expr{text: func(c Context) string {
			texts := make([]string, len(arguments))
			for i, text := range arguments {
				texts[i] = text(c)
			}
			return of(texts)
		}}
	}}
}

func sum(c Context, nodes []xmltree.Node) (total float64) {
	for _, x := range mapNodes(c, nodes, parseNumber) {
		total += x
	}
	return total
}

func round(x float64) float64 { return math.Floor(x + 0.5) }

func stringLength(a []expr) expr {
	text := a[0].asText()
	return expr{number: func(c Context) float64 { return float64(utf8.RuneCountInString(text(c))) }}
}

func normalizeSpace(a []string) string {
	return strings.Join(strings.FieldsFunc(a[0], func(r rune) bool { return strings.ContainsRune(spaces, r) }), " ")
}

func translate(a []string) string {
	from, to := []rune(a[1]), []rune(a[2])
	return strings.Map(func(r rune) rune {
		switch at := slices.Index(from, r); {
		case at < 0:
			return r
		case at < len(to):
			return to[at]
		}
		return -1
	}, a[0])
}

func substring(a []expr) expr {
	text, start := a[0].asText(), a[1].asNumber()
	var length func(Context) float64
	if len(a) > 2 {
		length = a[2].asNumber()
	}
	return expr{text: func(c Context) string {
		from, to, position := round(start(c)), math.Inf(1), 0.0
		if length != nil {
			to = from + round(length(c))
		}
		return strings.Map(func(r rune) rune {
			if position++; position >= from && position < to {
				return r
			}
			return -1
		}, text(c))
	}}
}

func lang(a []expr) expr {
	wanted := a[0].asText()
	declarations := newPath(false, []step{
		{axis: ancestorOrSelf, test: anyNode}, {axis: attribute, test: test{kinds: anyNode.kinds, prefix: "xml", local: "lang"}},
	})
	return expr{truth: func(c Context) bool {
		found := declarations.nodes(c)
		return len(found) > 0 && strings.HasPrefix(strings.ToLower(c.Tree.Text(found[len(found)-1]))+"-", strings.ToLower(wanted(c))+"-")
	}}
}
