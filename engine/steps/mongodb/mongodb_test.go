package mongodb

import (
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"spoon/engine/entry/entrytest"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/netconn/nettest"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/steps/mongodb/mongotest"
	"spoon/engine/value"
	"spoon/engine/vars"
)

var tags = entrytest.Tags

type server struct {
	port       string
	collection *mongo.Collection
}

func start(t *testing.T) server {
	port := mongotest.Start(t)
	client, err := mongo.Connect(options.Client().SetHosts([]string{nettest.Host + ":" + port}))
	if err != nil {
		t.Fatal(err)
	}
	s := server{port, client.Database("db").Collection("c")}
	t.Cleanup(func() { disconnect(s.collection) })
	err = s.collection.Database().RunCommand(t.Context(), bson.D{{Key: "createUser", Value: "ann"}, {Key: "pwd", Value: "s3cret"}, {Key: "roles", Value: bson.A{"dbOwner"}}}).Err()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s server) fill(t *testing.T, documents string) {
	list, err := parseList(documents)
	if err == nil {
		_, err = s.collection.DeleteMany(t.Context(), bson.D{})
	}
	if err == nil && len(list) > 0 {
		_, err = s.collection.InsertMany(t.Context(), list)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// documents is the collection as JSON with no spaces or quotes, and no ids that the server made.
func (s server) documents(t *testing.T) (all string) {
	cursor, err := s.collection.Find(t.Context(), bson.D{})
	var found []bson.D
	if err == nil {
		err = cursor.All(t.Context(), &found)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, document := range found {
		text, _ := bson.MarshalExtJSON(slices.DeleteFunc(document, func(e bson.E) bool { _, made := e.Value.(bson.ObjectID); return made }), false, false)
		all += strings.ReplaceAll(string(text), `"`, "")
	}
	return all
}

func TestAgainstAServer(t *testing.T) {
	s := start(t)
	t.Run("input", s.testInput)
	t.Run("output", s.testOutput)
	t.Run("test button", s.testTrying)
}

func (s server) testTrying(t *testing.T) {
	scope, port := host.Root(vars.New(nil), logs.Discard(), nil), spec.Number(s.port)
	for password, works := range map[string]bool{"s3cret": true, "wrong": false} {
		input := &Input{Hosts: nettest.Host, Port: port, User: "ann", Password: password, AuthDatabase: "db"}
		output := &Output{Hosts: nettest.Host, Port: port, User: "ann", Password: password, Database: "db"}
		for _, err := range []error{input.Test(t.Context(), scope), output.Test(t.Context(), scope)} {
			if (err == nil) != works {
				t.Errorf("with the password %q: %v", password, err)
			}
		}
	}
}

func (s server) testInput(t *testing.T) {
	s.fill(t, `{_id: 1, name: "Ann", at: ISODate("2020-01-02T03:04:05Z"), items: [{price: 1.5}, {price: 2}]}, {_id: 2, name: 'B"ob', items: []}`)
	input := func(fields string, pairs ...string) step.Settings {
		var list string
		for field := range strings.FieldsSeq(fields) {
			parts := strings.Split(field, ":")
			list += tags("mongo_field", tags("field_name", parts[0], "field_path", parts[1], "field_type", parts[2]))
		}
		return steptest.FromXML(t, "MongoDbInput", tags(append(pairs, "hostname", nettest.Host, "port", s.port, "db_name", "db", "collection", "c",
			"output_json", "N", "mongo_fields", list)...))
	}
	const ids = "id:$._id:Integer"
	steptest.Check(t,
		steptest.Case{Name: "JSON", Settings: input("", "json_query", "{_id: 1}", "fields_name", "{name: 1}"), Want: "json\n" + `{ "_id" : 1 , "name" : "Ann"}`},
		steptest.Case{
			Name: "an array gives rows", Settings: input("id:$._id:String at:$.at:Date price:$.items[*].price:Number last:$.items[1].price:Integer"),
			Want: `id | at:Date | price:Number | last:Integer
				1 | 2020-01-02 03:04:05 | 1.5 | 2
				1 | 2020-01-02 03:04:05 | 2 | 2
				2 | null | null | null`,
		},
		steptest.Case{Name: "a fraction", Settings: input("p:$.items[0].price:Integer"), WantError: "1.5 is not an Integer"},
		steptest.Case{Name: "pipeline", Settings: input(ids, "query_is_pipeline", "Y", "json_query", "{$sort: {_id: -1}}, {$limit: 1}"), Want: "id:Integer\n2"},
		steptest.Case{Name: "orderby", Settings: input(ids, "json_query", "{$query: {}, $orderby: {_id: -1}}", "read_preference", "nearest"), Want: "id:Integer\n2\n1"},
		steptest.Case{
			Name: "each row", Settings: input(ids, "execute_for_each_row", "Y", "json_query", `{name: "?{n}"}`),
			In: "n\n" + `B"ob` + "\n" + `x", name: {$ne: ""}, "": "` + "\nAnn", Want: "id:Integer\n2\n1",
		},
	)
	steptest.Case{Settings: input(ids, "auth_user", "ann", "auth_password", "s3cret"), Want: "id:Integer\n1\n2"}.Run(t)
	steptest.Case{Settings: input(ids, "auth_user", "ann", "auth_password", "wrong"), WantError: "cannot connect"}.Run(t)
	o := steptest.Case{Settings: input(ids, "use_connection_string", "Y", "connection_string", "mongodb://ann:s3cret@"+nettest.Host+":"+s.port+"/db"), Want: "id:Integer\n1\n2"}.Run(t)

	settings := input("").(*Input)
	err := settings.GetFields(&step.Design{Scope: o.Scope, Ctx: t.Context()}, "Fields")
	if err != nil || len(settings.Fields) != 4 || settings.Fields[3] != (InputField{"items.price", "$.items[0].price", value.Number}) {
		t.Errorf("found %v, %v", settings.Fields, err)
	}
}

func (s server) testOutput(t *testing.T) {
	field := func(name, path string, pairs ...string) string {
		return tags("mongo_field", tags(append(pairs, "incoming_field_name", name, "mongo_doc_path", path)...))
	}
	const named, match, modifier = "use_incoming_field_name_as_mongo_field_name", "update_match_field", "modifier_update_operation"
	output := func(fields string, pairs ...string) step.Settings {
		return steptest.FromXML(t, "MongoDbOutput", tags(append(pairs, "mongo_host", nettest.Host+":"+s.port, "mongo_db", "db", "mongo_collection", "c", "mongo_fields", fields)...))
	}
	writes := func(before, after string, c steptest.Case) steptest.Case {
		c.Setup = func(t *testing.T, _ *steptest.Flow) { s.fill(t, before) }
		c.Then = func(t *testing.T, _ *steptest.Outcome) {
			if got := s.documents(t); got != after {
				t.Errorf("the collection holds %s", got)
			}
		}
		return c
	}
	steptest.Check(t,
		writes("{old: 1}", "{a:{k:x},list:[{n:1}],j:{b:2},z:null}{a:{k:y},z:null}", steptest.Case{
			Name: "insert", In: "k | n:Integer | j | z\nx | 1 | {b: 2} | null\ny | null | null | null",
			Settings: output(field("k", "a", named, "Y")+field("n", "list[0]", named, "Y")+field("j", "j", "json_field", "Y")+field("z", "z", "allow_null", "Y"), "truncate", "Y"),
		}),
		writes("", "{_id:1}{_id:2}", steptest.Case{
			Name: "rejects", In: "j\n{_id: 1}\n{_id: 1}\n{\n{_id: 2}", Settings: output(field("j", "", "json_field", "Y")),
			WantRejected: "j | error_field\n{_id: 1} | null\n{ | j",
		}),
		writes("{a: 'x', b: 'kept'}, {a: 'y', gone: 1}", "{a:x,b:kept}{a:y}{a:x}", steptest.Case{
			Name: "replace", In: "a | b\nx | null\ny | null", Settings: output(field("a", "a", match, "Y")+field("b", "b", match, "Y"), "upsert", "Y"),
		}),
		writes("", "{k:x,all:[{n:1},{n:2}],first:1,sum:3}", steptest.Case{
			Name: "modifiers", In: "k | n:Integer\nx | 1\nx | 2",
			Settings: output(field("k", "k", match, "Y")+field("n", "sum", modifier, "$inc")+field("n", "all[]", modifier, "$push", named, "Y")+
				field("n", "first", modifier, "$set", "modifier_policy", "Insert"), "update", "Y", "upsert", "Y", "modifier_update", "Y"),
		}),
	)
	s.fill(t, "")
	indexed := output(field("k", "k"), "write_concern", "majority", "mongo_indexes", tags("mongo_index", tags("path_to_fields", "k:-1", "unique", "Y")))
	steptest.Case{Settings: indexed, In: "k\nx"}.Run(t)
	steptest.Case{Settings: indexed, In: "k\nx", WantError: "duplicate key"}.Run(t)
}
