// Package probe looks into a run on this machine for the designer: the rows on its hops, breakpoints, and what its columns hold.
package probe

import (
	"context"
	"slices"
	"sync"

	"spoon/engine/row"
)

// Hop names the two ends of a hop.
type Hop struct{ From, To string }

// Hops keeps the first rows that go along each hop, and lets later ones be sniffed. It is safe for concurrent use.
type Hops struct {
	Keep int

	mu       sync.Mutex
	kept     map[Hop]*sample
	sniffers []*sniffer
}

type sample struct {
	batches []*row.Batch
	rows    int
}

func (s *sample) fill(b *row.Batch, limit int) (full bool) {
	if n := min(limit-s.rows, b.Len); n > 0 {
		s.batches, s.rows = append(s.batches, b.Slice(0, n).Detach()), s.rows+n
	}
	return s.rows >= limit
}

type sniffer struct {
	sample
	hops []Hop
	full context.CancelFunc
}

// Tap is a run's HopTap.
func (h *Hops) Tap(from, to string, b *row.Batch) {
	h.mu.Lock()
	defer h.mu.Unlock()
	hop := Hop{from, to}
	if h.kept == nil {
		h.kept = map[Hop]*sample{}
	}
	if h.kept[hop] == nil {
		h.kept[hop] = new(sample)
	}
	h.kept[hop].fill(b, h.Keep)
	for _, s := range h.sniffers {
		if slices.Contains(s.hops, hop) && s.fill(b, h.Keep) {
			s.full()
		}
	}
}

// Rows is the first rows of a hop.
func (h *Hops) Rows(hop Hop) []*row.Batch {
	h.mu.Lock()
	defer h.mu.Unlock()
	if kept := h.kept[hop]; kept != nil {
		return slices.Clone(kept.batches)
	}
	return nil
}

// Sniff collects the next rows on some hops, until it has as many as are kept or ctx ends.
func (h *Hops) Sniff(ctx context.Context, hops ...Hop) []*row.Batch {
	ctx, full := context.WithCancel(ctx)
	defer full()
	s := &sniffer{hops: hops, full: full}
	h.mu.Lock()
	h.sniffers = append(h.sniffers, s)
	h.mu.Unlock()
	<-ctx.Done()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sniffers = slices.DeleteFunc(h.sniffers, func(other *sniffer) bool { return other == s })
	return s.batches
}
