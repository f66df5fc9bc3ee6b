package flow

import (
	"errors"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[ReservoirSampling](spec.About{
		ID: "ReservoirSampling", Name: "Reservoir sampling", Category: "Statistics", Icon: "statistics/sample",
		Help: "Keeps a random sample of a fixed size. One seed gives the same sample each time, and the same as in Kettle.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// ReservoirSampling keeps a random sample.
type ReservoirSampling struct {
	step.SameLayout
	Size spec.Number `path:"reservoir_sampling/sample_size" label:"Sample size (rows)" default:"100" help:"0 passes all rows, and a negative size none."`
	Seed spec.Number `path:"reservoir_sampling/seed" label:"Random seed" default:"1"`
}

// javaRandom is the generator that java.util.Random specifies.
type javaRandom uint64

const (
	randomMultiplier = 0x5DEECE66D
	randomMask       = 1<<48 - 1
)

func (r *javaRandom) bits(n uint) uint64 {
	*r = (*r*randomMultiplier + 11) & randomMask
	return uint64(*r) >> (48 - n)
}

func (r *javaRandom) float() float64 { return float64(r.bits(26)<<27+r.bits(27)) / (1 << 53) }

func (s *ReservoirSampling) Open(c *step.Context) (step.Work, error) {
	size, badSize := s.Size.Or(100)
	seed, badSeed := s.Seed.Or(1)
	return func() error {
		if size == 0 {
			return c.Each(c.Send)
		}
		return sample(c, size, seed)
	}, errors.Join(badSize, badSeed)
}

func sample(c *step.Context, size, seed int64) error {
	random := javaRandom(seed^randomMultiplier) & randomMask
	const warmUp = 100 // draws that Kettle discards
	for range warmUp {
		random.float()
	}
	var kept *row.Builder
	var full *row.Batch
	var seen int64
	err := c.Each(func(b *row.Batch) error {
		if kept == nil {
			kept = row.NewBuilder(b.Layout)
		}
		filling := int(min(max(size-seen, 0), int64(b.Len)))
		kept.AddBatch(b.Slice(0, filling).Detach())
		seen += int64(filling)
		for i := filling; i < b.Len && size > 0; i, seen = i+1, seen+1 {
			if full == nil {
				full = kept.Batch()
			}
			if random.float() < float64(size)/float64(seen) {
				place := int(float64(size) * random.float())
				for f, column := range full.Columns {
					column.Set(place, b.Columns[f].Value(i).Detach())
				}
			}
		}
		return nil
	})
	switch {
	case err != nil || kept == nil:
		return err
	case full == nil:
		full = kept.Batch()
	}
	return c.Send(full)
}
