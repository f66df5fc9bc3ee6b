package mongodb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Output](spec.About{
		ID: "MongoDbOutput", Name: "MongoDB output", Category: category, Icon: "output/tree", SideEffects: true,
		Help: "Inserts a document for each row, or updates the documents that match it. It sends no rows on, but for those that it rejects.",
		Differences: []string{
			"A null in a match field matches only documents without a value there. Kettle drops the condition, and so changes other documents.",
			"A row whose match fields are all null is an error. Kettle skips it silently.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Output writes documents.
type Output struct {
	step.SameLayout
	Hosts        string      `path:"mongo_host" label:"Hosts" is:"vars" new:"localhost" help:"With commas between them. Each may have its own :port." tab:"Connection" when:"!UseURI"`
	Port         spec.Number `path:"mongo_port" label:"Port" is:"vars" new:"27017" when:"!UseURI"`
	AuthDatabase string      `path:"mongo_auth_database" label:"Authentication database" is:"vars" when:"!UseURI"`
	User         string      `path:"mongo_user" label:"User" is:"vars" when:"!UseURI"`
	Password     string      `path:"mongo_password" label:"Password" is:"secret,vars" when:"!UseURI"`
	Connection

	Database     string      `path:"mongo_db" label:"Database" is:"vars,required" tab:"Output"`
	Collection   string      `path:"mongo_collection" label:"Collection" is:"vars,required"`
	Truncate     bool        `path:"truncate" label:"Truncate collection" help:"When the first row arrives."`
	Update       bool        `path:"update" label:"Update"`
	Upsert       bool        `path:"upsert" label:"Upsert" when:"Update"`
	Modify       bool        `path:"modifier_update" label:"Modifier update" when:"Update"`
	Multi        bool        `path:"multi" label:"Multi-update" when:"Modify"`
	WriteConcern string      `path:"write_concern" label:"Write concern (w)" is:"vars"`
	Journaled    bool        `path:"journaled_writes" label:"Wait for the journal"`
	WriteTimeout spec.Number `path:"w_timeout" label:"Write timeout (ms)" is:"vars"`
	BatchSize    string      `path:"batch_insert_size" inert:"the driver sizes its batches"`
	Retries      string      `path:"write_retries" new:"5" inert:"the driver retries a write when that cannot apply it twice"`
	RetryDelay   string      `path:"write_retry_delay" new:"10" inert:"the driver retries a write when that cannot apply it twice"`

	Fields  []OutputField `path:"mongo_fields/mongo_field" label:"Fields" is:"required" fill:"input" tab:"Document fields"`
	Indexes []Index       `path:"mongo_indexes/mongo_index" label:"Indexes" tab:"Indexes" help:"Made or dropped after the last row."`
}

// OutputField says where a field goes in a document.
type OutputField struct {
	Name      string `path:"incoming_field_name" label:"Field" is:"field,vars,required"`
	Path      string `path:"mongo_doc_path" label:"Document path" is:"vars"`
	AddName   bool   `path:"use_incoming_field_name_as_mongo_field_name" label:"Use the field's name" new:"Y"`
	KeepNull  bool   `path:"allow_null" label:"Insert null"`
	IsJSON    bool   `path:"json_field" label:"JSON"`
	Match     bool   `path:"update_match_field" label:"Match field for update"`
	Modifier  string `path:"modifier_update_operation" label:"Modifier" choices:"N/A|$set|$inc|$push" default:"N/A" is:"open,vars"`
	AppliesTo string `path:"modifier_policy" label:"Modifier policy" choices:"Insert&Update|Insert|Update" default:"Insert&Update" is:"loose"`
}

// Index is an index to make or drop.
type Index struct {
	Keys   string `path:"path_to_fields" label:"Index fields" is:"vars,required" help:"Such as name:1,address.city:-1."`
	Drop   bool   `path:"drop" label:"Drop"`
	Unique bool   `path:"unique" label:"Unique"`
	Sparse bool   `path:"sparse" label:"Sparse"`
}

// AfterRead reads documents from before updates had a flag of their own.
func (s *Output) AfterRead(el *etree.Element) {
	if spec.ElementAt(el, "update") == nil {
		s.Update = s.Upsert || s.Multi
	}
}

func (s *Output) Validate() error {
	switch {
	case s.Update && !slices.ContainsFunc(s.Fields, func(f OutputField) bool { return f.Match }):
		return errors.New("an update needs a match field")
	case s.Update && s.Modify && !slices.ContainsFunc(s.Fields, OutputField.modifies):
		return errors.New("no field has a modifier")
	}
	return nil
}

func (f OutputField) modifies() bool { return !f.Match && f.Modifier != "N/A" }

func (s *Output) writeOptions() *options.ClientOptions {
	if s.WriteConcern == "" && !s.Journaled {
		return options.Client()
	}
	concern := new(writeconcern.WriteConcern)
	if n, err := strconv.Atoi(s.WriteConcern); err == nil {
		concern.W = max(n, 0)
	} else if s.WriteConcern != "" {
		concern.W = s.WriteConcern
	}
	if s.Journaled {
		concern.Journal = &s.Journaled
	}
	return options.Client().SetWriteConcern(concern)
}

func (s *Output) place() place {
	return place{s.Hosts, s.Port, s.User, s.Password, s.AuthDatabase, s.Database, s.Collection}
}

func (s *Output) Open(c *step.Context) (step.Work, error) {
	timeout, err := s.WriteTimeout.Or(0)
	if err != nil {
		return nil, err
	}
	collection, err := s.open(c, s.place(), s.writeOptions())
	if err != nil {
		return nil, err
	}
	write := step.Gather(c, func(in, _ *row.Layout) (step.Gatherer, error) {
		w := &writer{Output: s, c: c, collection: collection, timeout: timeout}
		if err := w.bind(in); err != nil || !s.Truncate {
			return w, err
		}
		_, err := step.Shared(c, "emptied by "+c.Name, func() (*mongo.DeleteResult, error) { return collection.DeleteMany(c.Ctx, bson.D{}) })
		return w, err
	})
	return func() error {
		if err := write(); err != nil {
			return err
		}
		return s.applyIndexes(c.Ctx, collection)
	}, nil
}

func (s *Output) applyIndexes(ctx context.Context, collection *mongo.Collection) error {
	for _, index := range s.Indexes {
		var keys bson.D
		for key := range strings.SplitSeq(index.Keys, ",") {
			name, direction, _ := strings.Cut(key, ":")
			e := bson.E{Key: strings.NewReplacer("[", ".", "]", "").Replace(strings.TrimSpace(name)), Value: int32(1)}
			if direction = strings.TrimSpace(direction); direction == "-1" {
				e.Value = int32(-1)
			} else if direction != "" && direction != "1" {
				e.Value = direction
			}
			keys = append(keys, e)
		}
		var err error
		if index.Drop {
			err = collection.Indexes().DropWithKey(ctx, keys)
		} else {
			_, err = collection.Indexes().CreateOne(ctx, mongo.IndexModel{Keys: keys, Options: options.Index().SetUnique(index.Unique).SetSparse(index.Sparse)})
		}
		const noSuchCollection, noSuchIndex = 26, 27 // so there is nothing to drop
		if refusal, ok := errors.AsType[mongo.ServerError](err); err != nil && !(ok && (refusal.HasErrorCode(noSuchCollection) || refusal.HasErrorCode(noSuchIndex))) {
			return fmt.Errorf("the index on %s: %w", index.Keys, err)
		}
	}
	return nil
}

// toBSON is a field's value in a document. As in Kettle, a BigNumber is text, which keeps all its digits.
func (f OutputField) toBSON(v value.Value) (any, error) {
	switch v.Type() {
	case value.Integer:
		return v.Int(), nil
	case value.Number:
		return v.Float(), nil
	case value.Boolean:
		return v.Bool(), nil
	case value.Date, value.Timestamp:
		return bson.DateTime(v.Int()), nil
	case value.BigNumber:
		return v.Big().String(), nil
	case value.Binary:
		return bson.Binary{Data: []byte(v.Text())}, nil
	}
	if f.IsJSON {
		return parse(v.Text())
	}
	return v.Text(), nil
}
