package joins

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"

	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/sorter"
	"spoon/engine/spill"
	"spoon/engine/step"
	"spoon/engine/value"
)

const unsortedDifference = "When unsorted input has made it miss a match, the step fails and names the key; Kettle silently gives wrong rows."

// keyLog notes the keys that a merge has passed, to tell whether unsorted input made it miss a match.
// Input in another order than ours, such as a database's collation, is no fault while all matches are still found.
type keyLog struct {
	passed   *sorter.Sorter
	previous []byte
	note     []byte
	unsorted *side // the first to be out of order
}

func newKeyLog(c *step.Context) *keyLog {
	// The log is seldom read, so it gets a small budget of its own and a merge's memory stays flat.
	const largest = 16 << 20
	l := &keyLog{passed: sorter.New(c.Ctx, spill.Room{Budget: spill.NewBudget(min(c.Memory.Limit()/8, largest))})}
	c.Closing(l.passed)
	return l
}

// see takes the key that the merge has come to.
func (l *keyLog) see(s *side) {
	if l.unsorted == nil && bytes.Compare(s.key(), l.previous) < 0 {
		l.unsorted = s
	}
	l.previous = append(l.previous[:0], s.key()...)
}

// pass notes that these sides had the key that s stands at.
func (l *keyLog) pass(s *side, present sideSet) error {
	l.note = binary.AppendUvarint(l.note[:0], uint64(present))
	if l.unsorted != nil { // only now can a key come again, and need to be named
		l.note = packed.AppendRow(l.note, s.keyValues.Columns, s.at)
	}
	return l.passed.Add(s.key(), l.note)
}

// check fails when a key was passed more than once and, over all those times, enough sides had it to make a match.
func (l *keyLog) check(enough int) error {
	if l.unsorted == nil {
		return nil
	}
	records, err := l.passed.Sorted()
	if err != nil {
		return err
	}
	var present uint64
	for records.Next() {
		sides, size := binary.Uvarint(records.Payload)
		if !records.Repeated {
			present = sides
		} else if present |= sides; bits.OnesCount64(present) >= enough {
			key := packed.Unpack(l.unsorted.reader.as, records.Payload, []int{size})
			return fmt.Errorf("the rows of %q are not sorted by %s, so a match for the key %s was missed; put a Sort rows step on each input",
				l.unsorted.stream.Step(), strings.Join(l.unsorted.fields, ", "), describeKey(key))
		}
	}
	return records.Err()
}

func describeKey(key *row.Batch) string {
	return strings.Join(step.NamesOf(key.Row(nil, 0), value.Display), ", ")
}
