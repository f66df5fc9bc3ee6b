package command

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"spoon/engine/row"
	"spoon/engine/spill"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/graph"
)

// capture writes the rows that each step sends to a JSON file. They wait on disk, since the file lists them by step.
type capture struct {
	file *os.File
	doc  *graph.Document

	mu      sync.Mutex
	waiting spill.File
	steps   map[string]*capturedStep
	failure error
}

type capturedStep struct {
	fields []capturedField
	blocks []spill.Block // each holds some rows, as a JSON array
}

type capturedField struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func newCapture(name string, doc *graph.Document) (*capture, error) {
	file, err := os.Create(name)
	return &capture{file: file, doc: doc, steps: map[string]*capturedStep{}}, err
}

func (c *capture) add(step string, _ int, b *row.Batch) {
	rows := make([][]any, b.Len)
	for i := range rows {
		rows[i] = make([]any, len(b.Columns))
		for f, column := range b.Columns {
			rows[i][f] = jsonValue(column.Value(i))
		}
	}
	data, err := json.Marshal(rows)
	c.mu.Lock()
	defer c.mu.Unlock()
	s := cmp.Or(c.steps[step], new(capturedStep))
	if c.steps[step] = s; len(s.blocks) == 0 {
		s.fields = make([]capturedField, b.Layout.Len())
		for f, field := range c.layoutOf(step, b.Layout).Fields {
			s.fields[f] = capturedField{field.Name, field.Type.String()}
		}
	}
	if err == nil && b.Len > 0 {
		var block spill.Block
		block, err = c.waiting.Write(data)
		s.blocks = append(s.blocks, block)
	}
	c.failure = cmp.Or(c.failure, err)
}

// layoutOf follows Kettle, which watches a simple mapping's rows inside its sub-transformation.
func (c *capture) layoutOf(name string, sent *row.Layout) *row.Layout {
	if node := c.doc.Node(name); node != nil {
		_, settings, _ := step.Read(node)
		if mapping, ok := settings.(interface{ Captured(*row.Layout) *row.Layout }); ok {
			return mapping.Captured(sent)
		}
	}
	return sent
}

func jsonValue(v value.Value) any {
	switch v.Type() {
	case value.None:
		return nil
	case value.Integer:
		return v.Int()
	case value.Number:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(strconv.FormatFloat(f, 'g', -1, 64))
		}
		return v.Float()
	case value.BigNumber:
		return v.Big().Text('f')
	case value.Date, value.Timestamp:
		return v.Time().Format(time.RFC3339Nano)
	case value.Boolean:
		return v.Bool()
	case value.Binary:
		return []byte(v.Text())
	}
	return v.Text()
}

func (c *capture) finish() error {
	if c.failure == nil {
		c.failure = c.write(bufio.NewWriter(c.file))
	}
	return errors.Join(c.failure, c.file.Close(), c.waiting.Close())
}

// write leaves it to Flush to report a failed write.
func (c *capture) write(w *bufio.Writer) error {
	put := func(parts ...string) { _, _ = w.WriteString(strings.Join(parts, "")) }
	separator := func(i int) string { return ","[:min(i, 1)] + "\n" }
	put(`{"steps": {`)
	for i, name := range slices.Sorted(maps.Keys(c.steps)) {
		quoted, _ := json.Marshal(name)
		fields, _ := json.Marshal(c.steps[name].fields)
		put(separator(i), string(quoted), `: {"fields": `, string(fields), `, "rows": [`)
		for n, block := range c.steps[name].blocks {
			rows, err := c.waiting.Read(block)
			if err != nil {
				return err
			}
			put(separator(n), string(rows[1:len(rows)-1]))
		}
		put("]}")
	}
	put("\n}}\n")
	return w.Flush()
}
