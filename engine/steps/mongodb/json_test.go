package mongodb

import (
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"pgregory.net/rapid"

	"spoon/engine/value"
)

func TestShellJSON(t *testing.T) {
	env := value.NewEnv(func(string) string { return "" })
	for text, want := range map[string]string{
		`{a.b: {$gt: 1.0}, größe : 'it\'s "x: 1"'}`:                    `{ "a.b" : { "$gt" : 1.0} , "größe" : "it's \"x: 1\""}`,
		`{_id: ObjectId('0123456789abcdef01234567'), n: [1, null]}`:    `{ "_id" : { "$oid" : "0123456789abcdef01234567"} , "n" : [ 1 ,  null ]}`,
		`{d: ISODate("2020-01-02T03:04:05Z"), e: {"$date": 86400000}}`: `{ "d" : { "$date" : "2020-01-02T03:04:05.000Z"} , "e" : { "$date" : "1970-01-02T00:00:00.000Z"}}`,
		`{a: 1} {b: 2}`: "",
		`{"a":1},"b":2`: "",
		`[1]`:           "",
	} {
		var got []byte
		document, err := parseDocument(text)
		if err == nil {
			raw, _ := bson.Marshal(document)
			got = appendJSON(nil, env, bson.RawValue{Type: bson.TypeEmbeddedDocument, Value: raw})
		}
		if string(got) != want {
			t.Errorf("%s gives %s, %v", text, got, err)
		}
	}
}

func TestAValueBetweenQuotesStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("\"'\\{}?:,$ a\n\x01é"))).Draw(t, "text")
		query, _ := substitute(`{a: '?{f}', b: "x?{f}"}`, func(string) (string, error) { return text, nil })
		if got, err := parseDocument(query); err != nil || len(got) != 2 || got[0].Value != text || got[1].Value != "x"+text {
			t.Fatalf("%s gives %v, %v", query, got, err)
		}
	})
}
