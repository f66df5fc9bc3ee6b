package jsonpath

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const shop = `{"name":"N/ø","max":10,"a b":1,"books":[
	{"t":"One","p":8.50,"tags":["x","y"],"isbn":null},
	{"t":"Two","p":12,"tags":[],"by":{"t":"Ann"}},
	{"t":"three","p":"1e1","tags":["y"]}]}`

func texts(nodes []Node) string {
	var all []string
	for _, n := range nodes {
		if all = append(all, n.Text()); n.Kind() == Missing {
			all[len(all)-1] = "-"
		}
	}
	return strings.Join(all, "|")
}

func TestPaths(t *testing.T) {
	for path, want := range map[string]string{
		"$.name": "N/ø", "name": "N/ø", "$['a b']": "1", `$["a b"]`: "1", "$.a b": "1", "$.nothing": "-", "$.nothing.more": "",
		"$.books[*].p": "8.5|12|1e1", "$.books.[*].by.t": "Ann", "$.books[*].isbn": "null|-|-", "$.books[1].by.*": "Ann",
		"$.books[-1].t": "three", "$.books[2,0].t": "three|One", "$.books[:2].t": "One|Two", "$.books[-2:].t": "Two|three", "$.books[5]": "",
		"$..t": "-|One|Two|Ann|three", "$..tags[0]": "x|y", "$..[?(@.by)].t": "Two", "$.books.length()": "3",
		"$.books[0]":          `{"t":"One","p":8.5,"tags":["x","y"],"isbn":null}`,
		"$['name','max','x']": `{"name":"N\/ø","max":10,"x":null}`,

		"$.books[?(@.p < $.max)].t": "One", "$.books[?(@.p==10)].t": "three", "$.books[?(@.p === '12')].t": "",
		"$.books[?(@.isbn)].t": "One", "$.books[?(!@.by && @.t != 'One')].t": "three", "$.books[?(@.t =~ /t.*/i)].t": "Two|three",
		"$.books[?(@.t in ['One', 'x'] || (@.p > 11))].t": "One|Two", "$.books[?('y' in @.tags)].t": "One|three",
		"$.books[?(@.tags size 2)].t": "One", "$.books[?(@.tags empty true)].t": "Two", "$.books[?(@.tags.length() > 1)].t": "One",
		"$.books[?(@.tags[?(@ == 'x')])].t": "One", "$[?(@.max == 10)].name": "N/ø", "$.books[?(@['t'] contains 'w')].p": "12",
	} {
		p, err := Compile(path)
		if got := texts(p.Select(nil, nodeOf(shop), true)); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
		}
	}
	for _, path := range []string{"", "$.a[", "$.a[x]", "$.a.", "$..", "$a", "$.a.max()", "$[?(@.a ==)]", "$[?(@.a =~ /(/)]", "$[?" + strings.Repeat("(", 500)} {
		if _, err := Compile(path); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
}

func TestDocuments(t *testing.T) {
	for text, want := range map[string]string{
		`"\ud83d\ude00\u00e9\n\/"`: "😀é\n/",
		`{a:'it\'s',"b":[1,],}`:    `{"a":"it's","b":[1]}`,
		`{"a":tru}`:                `line 1, column 6: expected a JSON value, but found "tru}"`,
		"[1,\n 2 3]":               `line 2, column 4: expected a comma or ], but found "3]"`,
		`{"a":[1`:                  "line 1, column 8: expected a comma or ], but found the end of the text",
		`["C:\data"]`:              "starts no escape",
		"<html>":                   "expected a JSON value",
		strings.Repeat("[", 1e6):   "nested more than 1000 deep",
	} {
		n, err := NewStream(strings.NewReader(text)).Next()
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && n.Text() != want {
			t.Errorf("%.30s: got %v; want %s", text, err, want)
		}
	}
}

// Each shift puts another byte at the end of the first part that is read.
func TestItemsAcrossParts(t *testing.T) {
	const item = `{"k\u00e9y":-12.5e1,"s":"a\"\u00e9","b":[true,null]}, 123456 ,`
	list := `,"list":{"of":[` + strings.Repeat(item, 600) + `0],"after":{}}}`
	for shift := range len(item) {
		text := fmt.Sprintf(`{"before":["%*s"]%s`, shift, "", list)
		var got []Node
		err := NewStream(strings.NewReader(text)).Items([]string{"list", "of"}, 7, func(items []Node) error {
			got = append(got, items...)
			return nil
		})
		list, _ := nodeOf(text).Below([]string{"list", "of"})
		if err != nil || len(got) != 1201 || texts(got) != texts(slices.Collect(list.Values())) {
			t.Fatalf("shift %d: %d items, %v", shift, len(got), err)
		}
	}
}

func FuzzParser(f *testing.F) {
	f.Add(shop)
	f.Add(`["\ud83d\ude00\ud83d",-0.1e+2,{"a":1,"a":2}]`)
	f.Fuzz(func(t *testing.T, text string) {
		n, err := StreamOf(text).Next()
		if inParts := StreamOf(text).Items([]string{"books"}, 2, func([]Node) error { return nil }); (err == nil) != (inParts == nil) {
			t.Fatalf("whole: %v; in parts: %v", err, inParts)
		}
		var want, got any
		if !utf8.ValidString(text) || len(text) > 2*Deepest || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(n.appendJSON(nil), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

func FuzzPath(f *testing.F) {
	f.Add(`$..books[?(@.t =~ /o/i && !(@.p in [1,'2']) || $.max > 1)]['t','p']`)
	f.Add("$.books[-1:].*")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Compile(text); err == nil && len(p) < 8 {
			p.Select(nil, nodeOf(shop), true)
		}
		p, err := Compile("$" + Member(text))
		if err != nil || len(p) != 1 || !slices.Equal(p[0].names, []string{text}) {
			t.Errorf("%s does not select its name: %v", Member(text), err)
		}
	})
}
