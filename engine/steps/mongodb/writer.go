package mongodb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"spoon/engine/row"
	"spoon/engine/step"
)

const errorCode = "MongoDbOutput"

// writer is one copy of the output step at work.
type writer struct {
	*Output
	c          *step.Context
	collection *mongo.Collection
	timeout    int64

	targets    []target
	looksFirst bool // some field applies only to an insert, or only to an update

	pending []mongo.WriteModel
	places  []int // of their rows
}

type target struct {
	OutputField
	at    int
	path  path
	value any // in the current row; nil for null
}

func (w *writer) bind(in *row.Layout) (err error) {
	for _, f := range w.Fields {
		t := target{OutputField: f}
		if t.at, err = in.Find(f.Name); err != nil {
			return err
		}
		if t.path, err = parsePath(f.Path); err != nil {
			return err
		}
		if f.AddName {
			t.path = append(t.path, segment{key: f.Name})
		}
		if len(t.path) == 0 && !f.IsJSON || len(t.path) > 0 && t.path[0].inArray {
			return fmt.Errorf("the field %s needs a key in the document", f.Name)
		}
		w.targets = append(w.targets, t)
		w.looksFirst = w.looksFirst || w.Update && w.Modify && f.modifies() && f.AppliesTo != "Insert&Update"
	}
	return nil
}

func (w *writer) Add(b *row.Batch) error {
	for i := range b.Len {
		model, err := w.model(b, i)
		if model != nil {
			w.pending, w.places = append(w.pending, model), append(w.places, i)
		}
		if err != nil || w.looksFirst {
			if err := w.flush(b); err != nil {
				return err
			}
		}
		if err := w.c.RejectIfBad(b, i, err); err != nil {
			return err
		}
	}
	return w.flush(b)
}

func (*writer) End() error { return nil }

// flush writes in order. The server stops at a document that it refuses, so the rest are sent again.
func (w *writer) flush(b *row.Batch) error {
	for len(w.pending) > 0 {
		done, err := len(w.pending), w.write()
		if bulk, ok := errors.AsType[mongo.BulkWriteException](err); ok && len(bulk.WriteErrors) > 0 && bulk.WriteConcernError == nil {
			refused := bulk.WriteErrors[0]
			w.c.Counts.Output.Add(int64(refused.Index))
			done, err = refused.Index+1, w.c.RejectIfBad(b, w.places[refused.Index], step.BadRow("", errorCode, refused.WriteError))
		} else if err == nil {
			w.c.Counts.Output.Add(int64(done))
		}
		if err != nil {
			return err
		}
		w.pending, w.places = w.pending[done:], w.places[done:]
	}
	return nil
}

func (w *writer) write() error {
	ctx := w.c.Ctx
	if w.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(w.timeout)*time.Millisecond)
		defer cancel()
	}
	_, err := w.collection.BulkWrite(ctx, w.pending)
	return err
}

// model is the write for a row, or nil when it has only nulls to write.
func (w *writer) model(b *row.Batch, i int) (_ mongo.WriteModel, err error) {
	for n := range w.targets {
		t := &w.targets[n]
		if t.value = nil; w.c.Values.IsNullAt(b.Columns[t.at], i) {
			continue
		}
		if t.value, err = t.toBSON(b.Columns[t.at].Value(i)); err != nil {
			return nil, step.BadRow(t.Name, errorCode, err)
		}
		if _, isDocument := t.value.(bson.D); len(t.path) == 0 && !isDocument {
			return nil, step.BadRow(t.Name, errorCode, fmt.Errorf("the field %s holds no JSON object", t.Name))
		}
	}
	if !w.Update {
		if document := w.document(); document != nil {
			return mongo.NewInsertOneModel().SetDocument(document), nil
		}
		return nil, nil
	}
	filter := w.filter()
	if len(filter) == 0 {
		return nil, step.BadRow("", errorCode, errors.New("the match fields are all empty"))
	}
	if !w.Modify {
		if document := w.document(); document != nil {
			return mongo.NewReplaceOneModel().SetFilter(filter).SetReplacement(document).SetUpsert(w.Upsert), nil
		}
		return nil, nil
	}
	switch changes, err := w.changes(filter); {
	case changes == nil:
		return nil, err
	case w.Multi:
		return mongo.NewUpdateManyModel().SetFilter(filter).SetUpdate(changes).SetUpsert(w.Upsert), nil
	default:
		return mongo.NewUpdateOneModel().SetFilter(filter).SetUpdate(changes).SetUpsert(w.Upsert), nil
	}
}

// document is the row as a whole document. A JSON field with no path is the whole document by itself.
func (w *writer) document() (document any) {
	for _, t := range w.targets {
		switch {
		case len(t.path) == 0 && w.Update && t.Match && len(w.targets) > 1: // it is the query
		case len(t.path) == 0:
			return t.value
		case t.value != nil || t.KeepNull:
			document = t.path.set(document, t.value)
		}
	}
	return document
}

// filter is nil when every match field is null.
func (w *writer) filter() (filter bson.D) {
	hasValue := false
	for _, t := range w.targets {
		if !t.Match {
			continue
		}
		if len(t.path) == 0 {
			whole, _ := t.value.(bson.D)
			return whole
		}
		filter, hasValue = append(filter, bson.E{Key: t.path.dotted(), Value: t.value}), hasValue || t.value != nil || t.KeepNull
	}
	if !hasValue {
		return nil
	}
	return filter
}

func (w *writer) changes(filter bson.D) (changes any, err error) {
	skipped := "Update"
	if w.looksFirst {
		if err := w.collection.FindOne(w.c.Ctx, filter).Err(); err == nil {
			skipped = "Insert"
		} else if !errors.Is(err, mongo.ErrNoDocuments) {
			return nil, err
		}
	}
	for _, t := range w.targets {
		if t.modifies() && t.AppliesTo != skipped && (t.value != nil || t.KeepNull) {
			changes = t.modifierPath().set(changes, t.value)
		}
	}
	return changes, nil
}

// modifierPath is where a value goes in an update. The fields below one array together make the array that is set, or the element that is pushed.
func (t target) modifierPath() path {
	key, inside := t.path, path(nil)
	if at := slices.IndexFunc(t.path, func(s segment) bool { return s.inArray }); at >= 0 && t.Modifier == "$set" {
		key, inside = t.path[:at], t.path[at:]
	} else if at >= 0 && t.Modifier == "$push" {
		key, inside = t.path[:at], t.path[at+1:]
	}
	if len(key) == 0 {
		return path{{key: t.Modifier}}
	}
	return append(path{{key: t.Modifier}, {key: key.dotted()}}, inside...)
}
