package text

import (
	"math"
	"strconv"

	"spoon/engine/delimited"
	"spoon/engine/step"
	"spoon/engine/vfs"
)

// share is a step copy's place among all the copies, on every server, that read one file together.
type share struct{ nr, of int64 }

func shareOf(c *step.Context, parallel bool) share {
	nr, _ := strconv.ParseInt(c.Vars.Get("Internal.Step.Unique.Number"), 10, 64)
	of, _ := strconv.ParseInt(c.Vars.Get("Internal.Step.Unique.Count"), 10, 64)
	if !parallel || of < 2 {
		return share{of: 1}
	}
	return share{nr, of}
}

// dealtInTurn reports whether the step's copies each get other input rows.
func dealtInTurn(c *step.Context) bool {
	for _, input := range c.Inputs() {
		if node := c.Doc.Node(input.Step()); node != nil && !node.Distributes() && node.Copies() == "1" {
			return false
		}
	}
	return true
}

// filePart is the records of a file that one copy reads. Every copy scans from the file's start,
// because only from there can a line end be told from an enclosed line break.
type filePart struct {
	start, end int64 // of the records' offsets
	inTurn     share // where the length of the text is not known, the copies take blocks of it in turn
}

func (s share) ofFile(file vfs.Entry, compressed bool) filePart {
	if compressed {
		return filePart{end: math.MaxInt64, inTurn: s}
	}
	length := (file.Info.Size() + s.of/2) / s.of
	part := filePart{start: s.nr * length, end: (s.nr + 1) * length}
	if s.nr == s.of-1 {
		part.end = math.MaxInt64
	}
	return part
}

func (p filePart) holds(record delimited.Record) bool {
	const block = 1 << 16
	return record.Offset >= p.start && (p.inTurn.of < 2 || record.Offset/block%p.inTurn.of == p.inTurn.nr)
}
