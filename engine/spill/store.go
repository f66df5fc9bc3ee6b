package spill

import "spoon/engine/row"

// Store holds batches in memory while the budget lasts, and in a temporary file after that.
// It is safe for concurrent use.
type Store struct {
	share *Share
	file  File
}

// NewStore makes a store whose file goes in dir, or in the system's temporary folder when dir is blank.
func NewStore(budget *Budget, dir string) *Store {
	return &Store{share: budget.Share(), file: File{Dir: dir}}
}

// Held is a batch in a Store.
type Held struct {
	Len int

	layout *row.Layout
	batch  *row.Batch
	size   int
	block  Block
}

// Keep stores a copy of the batch that keeps no reader's buffer alive.
func (s *Store) Keep(b *row.Batch) (Held, error) {
	if size := b.Size(); s.share.Grow(size) {
		return Held{Len: b.Len, batch: b.Detach(), size: size}, nil
	}
	return s.Spill(b)
}

// Spill stores a batch in the file, whatever room the budget has.
func (s *Store) Spill(b *row.Batch) (Held, error) {
	block, err := s.file.Write(Encode(nil, b))
	return Held{Len: b.Len, layout: b.Layout, block: block}, err
}

// Load gives a batch back, as often as it is asked for.
func (s *Store) Load(h Held) (*row.Batch, error) {
	if h.batch != nil {
		return h.batch, nil
	}
	data, err := s.file.Read(h.block)
	if err != nil {
		return nil, err
	}
	return Decode(data, h.layout, h.Len)
}

// Take gives a batch back for the last time, and returns its memory to the budget. The caller forgets h.
func (s *Store) Take(h Held) (*row.Batch, error) {
	s.share.Shrink(h.size)
	return s.Load(h)
}

// Close drops all batches. The store can be used again afterwards.
func (s *Store) Close() error {
	s.share.Close()
	return s.file.Close()
}
