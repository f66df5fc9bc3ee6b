// Package packed holds keys and rows as bytes, so that millions of them take little room
// and give the garbage collector nothing to scan.
package packed

// List is byte strings laid end to end. To add one, append to Data and call End.
type List struct {
	Data []byte

	// While all strings are as long, as the keys of numbers and dates are, no ends are kept.
	count, width int
	ends         []int
}

// Len is the number of strings.
func (l *List) Len() int { return l.count }

// End makes what was appended to Data the next string.
func (l *List) End() {
	if l.count++; len(l.ends) > 0 || len(l.Data) != l.count*l.width {
		l.endUneven()
	}
}

func (l *List) endUneven() {
	if l.count == 1 {
		l.width = len(l.Data)
		return
	}
	for len(l.ends) < l.count-1 {
		l.ends = append(l.ends, (len(l.ends)+1)*l.width)
	}
	l.ends = append(l.ends, len(l.Data))
}

// Add appends a copy of s.
func (l *List) Add(s []byte) {
	l.Data = append(l.Data, s...)
	l.End()
}

// Start is where string i begins in Data.
func (l *List) Start(i int) int {
	if i == 0 || len(l.ends) == 0 {
		return i * l.width
	}
	return l.ends[i-1]
}

// At is string i. It shares the list's memory.
func (l *List) At(i int) []byte { return l.Data[l.Start(i):l.Start(i+1)] }

// Reset empties the list, and keeps its memory to be written over.
func (l *List) Reset() { *l = List{Data: l.Data[:0], ends: l.ends[:0]} }

// Size is the bytes of memory that the list holds.
func (l *List) Size() int { return cap(l.Data) + 8*cap(l.ends) }
