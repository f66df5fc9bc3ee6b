package sorter

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"

	"spoon/engine/packed"
)

// Cursor merges runs with a tree of losers. Each entry of the tree has an offset-value code: where its key first
// differs from the key that beat it, and the four bytes there. Most matches compare those codes and touch no key.
type Cursor struct {
	Key      []byte // it holds until the next call of Next
	Payload  []byte // it never changes
	Repeated bool   // the record before had the same key

	ctx     context.Context
	readers []reader
	losers  []entry
	winner  entry
	unique  bool
	begun   bool
	err     error
}

type entry struct {
	code uint64 // the lower wins
	run  int
}

const (
	sameKey  = 0
	runEnded = math.MaxUint64
)

type reader struct {
	run          *run
	rest         []byte
	cold         int // how much of rest is not yet in the cache
	key, payload []byte
}

func newCursor(ctx context.Context, runs []*run, unique bool) *Cursor {
	c := &Cursor{ctx: ctx, readers: make([]reader, len(runs)), losers: make([]entry, len(runs)), unique: unique}
	for i, r := range runs {
		c.readers[i].run = r
	}
	c.winner = c.build(1)
	return c
}

func (c *Cursor) build(node int) entry {
	if run := node - len(c.readers); run >= 0 {
		return entry{c.advance(run), run}
	}
	winner, loser := c.build(2*node), c.build(2*node+1)
	if loser.code < winner.code {
		winner, loser = loser, winner
	} else if loser.code == winner.code {
		winner, loser = c.settle(winner, loser)
	}
	c.losers[node] = loser
	return winner
}

// Next moves to the next record. When it reports false, see Err.
func (c *Cursor) Next() bool {
	if c.begun {
		for c.replay(); c.unique && c.winner.code == sameKey; {
			c.replay()
		}
	}
	if c.winner.code == runEnded || c.err != nil {
		return false
	}
	r := &c.readers[c.winner.run]
	c.Key, c.Payload, c.Repeated, c.begun = r.key, r.payload, c.begun && c.winner.code == sameKey, true
	return true
}

// Err is what ended the records early, if anything did.
func (c *Cursor) Err() error { return c.err }

// replay plays the next record of the winner's run up the tree.
func (c *Cursor) replay() {
	winner := entry{c.advance(c.winner.run), c.winner.run}
	for node := (winner.run + len(c.readers)) / 2; node > 0; node /= 2 {
		loser := c.losers[node]
		if loser.code == winner.code {
			winner, c.losers[node] = c.settle(winner, loser)
			continue
		}
		// Who wins cannot be predicted, so the swap is written without a branch.
		swap := 0
		if loser.code < winner.code {
			swap = winner.run ^ loser.run
		}
		c.losers[node] = entry{max(winner.code, loser.code), loser.run ^ swap}
		winner = entry{min(winner.code, loser.code), winner.run ^ swap}
	}
	c.winner = winner
}

// settle decides between equal codes by the keys, and between equal keys by the earlier run.
func (c *Cursor) settle(a, b entry) (winner, loser entry) {
	if a.run > b.run {
		a, b = b, a
	}
	if a.code == sameKey || a.code == runEnded {
		return a, b
	}
	x, y := c.readers[a.run].key, c.readers[b.run].key
	shared := commonPrefix(x, y)
	if shared < len(x) && y[shared] < x[shared] {
		a, b, y = b, a, x
	}
	b.code = codeOf(y, shared)
	return a, b
}

func codeOf(key []byte, shared int) uint64 {
	if shared == len(key) {
		return sameKey
	}
	var word [4]byte
	if at := shared &^ 3; at+4 <= len(key) {
		word = [4]byte(key[at:])
	} else {
		copy(word[:], key[at:])
	}
	return uint64(^uint32(shared/4+1))<<32 | uint64(binary.BigEndian.Uint32(word[:]))
}

// advance reads a run's next record, and gives its code against the one before.
func (c *Cursor) advance(run int) uint64 {
	r := &c.readers[run]
	if len(r.rest) == 0 && !c.refill(r) {
		return runEnded
	}
	if len(r.rest) <= r.cold {
		r.warm()
	}
	shared, rest := cutSize(r.rest)
	suffix, rest := cutSize(rest)
	payload, rest := cutSize(rest)
	r.key = append(r.key[:shared], rest[:suffix]...)
	r.payload, r.rest = rest[suffix:suffix+payload], rest[suffix+payload:]
	return codeOf(r.key, shared)
}

func (c *Cursor) refill(r *reader) bool {
	if len(r.run.blocks) == 0 || c.err != nil {
		return false
	}
	var err error
	r.rest, err = r.run.pop()
	r.cold, c.err = len(r.rest), cmp.Or(err, c.ctx.Err())
	return c.err == nil
}

// warm reads ahead, since the processor does not see the pattern in so many runs.
func (r *reader) warm() {
	var lines [32]int
	for i := range lines {
		lines[i] = (i + 2) * cacheLine
	}
	packed.Warm(r.rest, lines[:])
	r.cold = len(r.rest) - len(lines)*cacheLine
}
