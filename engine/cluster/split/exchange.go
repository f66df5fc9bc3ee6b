package split

import (
	"fmt"
	"sync"
	"sync/atomic"

	"spoon/engine/cluster"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/steps/text"
	"spoon/engine/trans"
	"spoon/graph"
)

// Shipment is the rows that one part sent over a link.
type Shipment struct {
	Link     trans.Link
	Segments []Segment
}

// Exchange is the trans.Part of one attempt at a part. Its files count only once its Sent has been recorded.
type Exchange struct {
	Plan     *Plan
	Part     Part
	Doc      *graph.Document
	Folder   cluster.Folder
	Attempt  string     // starts the names of its files
	Received []Shipment // those of the earlier stages, in the order of their parts

	files, open atomic.Int64
	mu          sync.Mutex
	sent        []Shipment
}

// Has reports whether some copy of a step runs in the part.
func (x *Exchange) Has(node *graph.Node) bool { return x.Plan.Places[node.Name()] == x.Part.Place }

func (x *Exchange) Runs(step string, copyNr int) bool {
	return x.Plan.Places[step] == x.Part.Place && (x.Part.Way != ByPartition || copyNr == x.Part.Nr)
}

func (x *Exchange) Share(string) (nr, of int) {
	if x.Part.Way != ByStretch {
		return 0, 1
	}
	return x.Part.Nr, x.Part.Parts
}

// stretch is the part's share of so many things.
func (x *Exchange) stretch(n int64) (start, end int64) {
	nr, of := int64(x.Part.Nr), int64(x.Part.Parts)
	return n * nr / of, n * (nr + 1) / of
}

// Replace is for trans.Options: it has the part's readers read only their stretch.
func (x *Exchange) Replace(node *graph.Node) step.Settings {
	if x.Part.Way != ByStretch || !x.Has(node) {
		return nil
	}
	_, settings := read(node)
	switch s := settings.(type) {
	case *text.CsvInput:
		s.Parallel = true
	case *text.FixedInput:
		s.Parallel = true
	case *text.TextFileInput:
		names := x.Plan.Files[node.Name()]
		start, end := x.stretch(int64(len(names)))
		s.Files = nil
		for _, name := range names[start:end] {
			s.Files = append(s.Files, files.Source{Name: name, Required: true})
		}
	default:
		return nil
	}
	return settings
}

func (x *Exchange) Import(link trans.Link, send func(*row.Batch) error) error {
	var segments []Segment
	var rows int64
	for _, shipment := range x.Received {
		if shipment.Link == link {
			segments = append(segments, shipment.Segments...)
		}
	}
	for _, s := range segments {
		rows += s.Rows
	}
	start, end := int64(0), rows
	if x.Part.Way == ByStretch && !isInfo(x.Doc.Hop(x.Doc.Node(link.From), x.Doc.Node(link.To))) {
		start, end = x.stretch(rows)
	}
	reader := segmentReader{folder: x.Folder}
	for i, s := range segments {
		// A part with no rows still reads one segment, for their layout.
		if start < s.Rows && end > 0 || start == end && i == 0 {
			if err := reader.read(s, start, end, send); err != nil {
				return err
			}
		}
		start, end = start-s.Rows, end-s.Rows
	}
	return nil
}

func (x *Exchange) Export(link trans.Link, each func(take func(*row.Batch) error) error) error {
	x.open.Add(1)
	writer := segmentWriter{folder: x.Folder, name: func() string { return fmt.Sprintf("%s/%d", x.Attempt, x.files.Add(1)) }}
	if err := each(writer.add); err != nil {
		return err
	}
	if err := writer.flush(); err != nil {
		return err
	}
	x.open.Add(-1)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sent = append(x.sent, Shipment{link, writer.written})
	return nil
}

// Sent is what the part has for later ones, once it has ended. It is not whole when a step cut the run short.
func (x *Exchange) Sent() (shipments []Shipment, whole bool) { return x.sent, x.open.Load() == 0 }
