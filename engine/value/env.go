package value

import (
	"sync/atomic"
	"time"
)

// Env holds what a run's variables say about values. There is one a run, safe for concurrent use.
type Env struct {
	Zone           *time.Location // for fields that name no zone
	EmptyIsNotNull bool           // KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL
	ReadLikeKettle bool           // SPOON_READ_LIKE_KETTLE

	tolerated atomic.Int64
}

// NewEnv reads the settings through lookup, which gives "" for a variable that is not set.
func NewEnv(lookup func(variable string) string) *Env {
	return &Env{
		Zone:           time.Local,
		EmptyIsNotNull: lookup("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL") == "Y",
		ReadLikeKettle: lookup("SPOON_READ_LIKE_KETTLE") == "Y",
	}
}

// Tolerated counts the values that were read only because ReadLikeKettle is on.
func (e *Env) Tolerated() int64 { return e.tolerated.Load() }

// Tolerate counts one such value, for readers with strict rules of their own.
func (e *Env) Tolerate() { e.tolerated.Add(1) }

// IsNull reports a null, or an empty String where that counts as one.
func (e *Env) IsNull(v Value) bool {
	return v.typ == None || v.typ == String && v.text == "" && !e.EmptyIsNotNull
}

// IsNullAt is IsNull for a column's value.
func (e *Env) IsNullAt(c *Column, i int) bool {
	return c.IsNull(i) || c.Type == None || c.Type == String && c.Strings[i] == "" && !e.EmptyIsNotNull
}
