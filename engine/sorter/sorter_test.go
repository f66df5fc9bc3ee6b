package sorter

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spoon/engine/spill"
)

type record struct{ key, payload []byte }

// randomRecords have many equal keys, long common starts, and now and then a payload larger than a block.
func randomRecords(random *rand.Rand, n int) []record {
	records, start := make([]record, n), bytes.Repeat([]byte{7}, random.IntN(20))
	longest, letters := 1+random.IntN(30), 1+random.IntN(255)>>random.IntN(8)
	for i := range records {
		key := slices.Clone(start)
		for range random.IntN(longest) {
			key = append(key, byte(255-random.IntN(letters)))
		}
		records[i] = record{append(key, 0), []byte(strconv.Itoa(i))}
		if random.IntN(2000) == 0 {
			records[i].payload = bytes.Repeat(records[i].payload, blockSize)
		}
	}
	return records
}

func fill(tb testing.TB, s *Sorter, records []record) {
	tb.Helper()
	for _, r := range records {
		if err := s.Add(r.key, r.payload); err != nil {
			tb.Fatal(err)
		}
	}
}

func TestSortsStablyUnderAnyBudget(t *testing.T) {
	for seed := range uint64(48) {
		random := rand.New(rand.NewPCG(seed, 0))
		limit, unique := []int64{1, 20_000, 300_000, 1 << 30}[seed%4], seed%3 == 0
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			budget, dir := spill.NewBudget(limit), t.TempDir()
			s := New(t.Context(), spill.Room{Budget: budget, Dir: dir})
			s.Unique = unique
			for range 2 {
				checkSorts(t, s, randomRecords(random, random.IntN(4000)))
			}
			err := s.Close()
			if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 || !budget.Share().Grow(int(limit)) {
				t.Errorf("closing (%v) left %v, or memory taken", err, left)
			}
		})
	}
}

func checkSorts(t *testing.T, s *Sorter, records []record) {
	t.Helper()
	fill(t, s, records)
	slices.SortStableFunc(records, func(a, b record) int { return bytes.Compare(a.key, b.key) })
	if s.Unique {
		records = slices.CompactFunc(records, func(a, b record) bool { return bytes.Equal(a.key, b.key) })
	}
	got, err := s.Sorted()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range records {
		repeated := i > 0 && bytes.Equal(want.key, records[i-1].key)
		if !got.Next() || !bytes.Equal(got.Key, want.key) || !bytes.Equal(got.Payload, want.payload) || got.Repeated != repeated {
			t.Fatalf("record %d is %x %.9s (%v), not %x %.9s", i, got.Key, got.Payload, got.Err(), want.key, want.payload)
		}
	}
	if got.Next() || got.Err() != nil {
		t.Fatalf("the records do not end cleanly: %v", got.Err())
	}
}

func TestFailsWhenItCannotSpill(t *testing.T) {
	s := New(t.Context(), spill.Room{Budget: spill.NewBudget(1), Dir: filepath.Join(t.TempDir(), "missing")})
	defer s.Close()
	var err error
	for _, r := range randomRecords(rand.New(rand.NewPCG(1, 1)), 100) {
		err = errors.Join(err, s.Add(r.key, r.payload))
	}
	if _, last := s.Sorted(); err == nil || last == nil || !strings.Contains(last.Error(), "no temporary file") {
		t.Errorf("got %v and %v", err, last)
	}
}

func TestStopsMerging(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	s := New(ctx, spill.Room{Budget: spill.NewBudget(1), Dir: t.TempDir()})
	defer s.Close()
	fill(t, s, randomRecords(rand.New(rand.NewPCG(1, 1)), 1000))
	stop()
	if _, err := s.Sorted(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSorter(b *testing.B) {
	const records = 1_000_000
	for b.Loop() {
		random, payload := rand.New(rand.NewPCG(1, 1)), make([]byte, 60)
		s := New(b.Context(), spill.Room{Budget: spill.NewBudget(1 << 30)})
		var key []byte
		for range records {
			key = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(key[:0], random.Uint64N(1000)), random.Uint64())
			if err := s.Add(key, payload); err != nil {
				b.Fatal(err)
			}
		}
		sorted, err := s.Sorted()
		for err == nil && sorted.Next() {
			copy(payload, sorted.Payload)
		}
		if err := errors.Join(err, s.Close()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N)*records/b.Elapsed().Seconds(), "rows/s")
}
