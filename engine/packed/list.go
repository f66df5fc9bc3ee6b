// Package packed holds keys and rows as bytes, so that millions of them take little room
// and give the garbage collector nothing to scan.
package packed

// List is byte strings laid end to end. To add one, append to Data and call End.
type List struct {
	Data []byte
	ends []int
}

// Len is the number of strings.
func (l *List) Len() int { return len(l.ends) }

// End makes what was appended to Data the next string.
func (l *List) End() { l.ends = append(l.ends, len(l.Data)) }

// Add appends a copy of s.
func (l *List) Add(s []byte) {
	l.Data = append(l.Data, s...)
	l.End()
}

// Start is where string i begins in Data.
func (l *List) Start(i int) int {
	if i == 0 {
		return 0
	}
	return l.ends[i-1]
}

// At is string i. It shares the list's memory.
func (l *List) At(i int) []byte { return l.Data[l.Start(i):l.ends[i]] }

// Reset empties the list, and keeps its memory to be written over.
func (l *List) Reset() { l.Data, l.ends = l.Data[:0], l.ends[:0] }

// Size is the bytes of memory that the list holds.
func (l *List) Size() int { return cap(l.Data) + 8*cap(l.ends) }
