package sorter

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"

	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/spill"
)

// Waiting stands in for a hash table that no longer fits in memory. It holds rows back, asks about their keys
// in sorted order, and then gives the rows and the answers in the order that the rows came.
type Waiting struct {
	rows               *spill.Store
	held               []spill.Held
	questions, answers *Sorter
	count              uint64
}

// NewWaiting makes an empty queue, which its holder must Close.
func NewWaiting(ctx context.Context, room spill.Room) *Waiting {
	return &Waiting{rows: spill.NewStore(room.Budget, room.Dir), questions: New(ctx, room), answers: New(ctx, room)}
}

// Add takes rows and their keys.
func (w *Waiting) Add(b *row.Batch, keys *packed.List) error {
	held, err := w.rows.Keep(b)
	w.held = append(w.held, held)
	var place [8]byte
	for i := 0; i < b.Len && err == nil; i++ {
		binary.BigEndian.PutUint64(place[:], w.count)
		err = w.questions.Add(keys.At(i), place[:])
		w.count++
	}
	return err
}

// Ask gets an answer for each row. Keys ascend, and rows with equal keys come in their own order.
func (w *Waiting) Ask(answer func(key []byte, repeated bool) ([]byte, error)) error {
	questions, err := w.questions.Sorted()
	for err == nil && questions.Next() {
		var answered []byte
		if answered, err = answer(questions.Key, questions.Repeated); err == nil {
			err = w.answers.Add(questions.Payload, answered)
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(questions.Err(), w.questions.Close())
}

// Release hands on each batch with its answers, which send may keep.
func (w *Waiting) Release(send func(b *row.Batch, answers *packed.List) error) error {
	answers, err := w.answers.Sorted()
	if err != nil {
		return err
	}
	for i, held := range w.held {
		w.held[i] = spill.Held{}
		b, err := w.rows.Take(held)
		list := new(packed.List)
		for list.Len() < held.Len && answers.Next() {
			list.Add(answers.Payload)
		}
		if err := cmp.Or(err, answers.Err()); err != nil {
			return err
		}
		if err := send(b, list); err != nil {
			return err
		}
	}
	return nil
}

// Close drops the rows and removes the temporary files.
func (w *Waiting) Close() error {
	return errors.Join(w.rows.Close(), w.questions.Close(), w.answers.Close())
}
