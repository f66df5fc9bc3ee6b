// Package spill keeps rows within the process's memory budget by moving them to temporary files.
package spill

import (
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pbnjay/memory"

	"spoon/engine/vars"
)

// Budget is memory that the steps of all runs share.
type Budget struct {
	limit int64
	used  atomic.Int64
}

// NewBudget makes a budget of so many bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Process is the budget of this process: half of vars.AllowedMemory, or else a third of what the machine,
// its cgroup or GOMEMLIMIT allows. The rest is headroom for the garbage collector and rows in flight.
var Process = sync.OnceValue(func() *Budget {
	if allowed := vars.AllowedMemory(); allowed > 0 {
		// The collector's limit leaves room for the program's code, but is never so low that it runs all the time.
		const leastHeadroom = 64 << 20
		debug.SetMemoryLimit(min(max(allowed/8*7, allowed/2+leastHeadroom), debug.SetMemoryLimit(-1)))
		return NewBudget(allowed / 2)
	}
	return NewBudget(min(int64(memory.TotalMemory()), cgroupLimit(), debug.SetMemoryLimit(-1)) / 3)
})

func cgroupLimit() int64 {
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		data, _ := os.ReadFile(path)
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(data)), 10, 64); err == nil {
			return limit
		}
	}
	return math.MaxInt64
}

// Limit is the size of the budget in bytes.
func (b *Budget) Limit() int64 { return b.limit }

// Share is the part of a budget that one holder has taken. It is safe for concurrent use.
type Share struct {
	budget *Budget
	held   atomic.Int64
}

// Share opens an empty share, which its holder must Close.
func (b *Budget) Share() *Share { return &Share{budget: b} }

// Grow takes n more bytes. When they do not fit it takes nothing and reports false: time to spill.
func (s *Share) Grow(n int) bool {
	if s.budget.used.Add(int64(n)) > s.budget.limit {
		s.budget.used.Add(-int64(n))
		return false
	}
	s.held.Add(int64(n))
	return true
}

// Shrink gives n bytes back.
func (s *Share) Shrink(n int) {
	s.held.Add(-int64(n))
	s.budget.used.Add(-int64(n))
}

// Resize makes the share n bytes in all. When they do not fit it changes nothing and reports false.
// It is for hash tables, which are costly to spill, so a small one fits even when others have taken the whole budget.
func (s *Share) Resize(n int) bool {
	more := n - int(s.Held())
	if more > 0 && int64(n) > s.budget.limit/8 {
		return s.Grow(more)
	}
	s.Shrink(-more)
	return true
}

// Held is the number of bytes taken.
func (s *Share) Held() int64 { return s.held.Load() }

// Close gives everything back. The share can grow again afterwards.
func (s *Share) Close() { s.budget.used.Add(-s.held.Swap(0)) }

// Room is where a holder keeps its rows: in a budget while that lasts, and then in a folder, blank for the system's.
type Room struct {
	Budget *Budget
	Dir    string
}
