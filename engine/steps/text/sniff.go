package text

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/delimited"
	"spoon/engine/files"
	"spoon/engine/host"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	files.RegisterProposer(proposeCsv, "csv", "tsv", "tab", "psv", "txt", "dat")
	files.RegisterProposer(proposeCompressed(files.GZip), "gz")
	files.RegisterProposer(proposeCompressed(files.Zip), "zip")
}

func newSettings[S step.Settings](id string) S {
	t, _ := step.Types.Lookup(id)
	return t.New().(S)
}

func proposeCsv(d *step.Design, name string) (step.Settings, error) {
	s := newSettings[*CsvInput]("CsvInput")
	s.FileName, s.Encoding = name, charset.UTF8.Name()
	return s, unlessEncoding(d, s.GetFields(d, "Fields"))
}

func proposeCompressed(compression files.Compression) files.Proposer {
	return func(d *step.Design, name string) (step.Settings, error) {
		s := newSettings[*TextFileInput]("TextFileInput")
		s.Files, s.Compression, s.Encoding = []files.Source{{Name: name, Required: true}}, compression, charset.UTF8.Name()
		return s, unlessEncoding(d, s.GetFields(d, "Fields"))
	}
}

// unlessEncoding lets a file in another encoding become a step with no fields yet, in whose dialog the user can choose it.
func unlessEncoding(d *step.Design, err error) error {
	if _, ok := errors.AsType[*charset.InvalidError](err); ok {
		d.Log.Errorf("%v", err)
		return nil
	}
	return err
}

var errEnough = errors.New("enough was read")

// sampleOf is the whole lines at the start of a file.
func sampleOf(scope *host.Scope, file vfs.File, compression files.Compression, encoding string) (sample string, err error) {
	const size = 1 << 20
	decoding, err := charset.For(scope, encoding)
	if err != nil {
		return "", err
	}
	err = compression.EachPart(file, func(part string, r io.Reader) error {
		start, err := io.ReadAll(io.LimitReader(decoding.NewReader(r), size))
		if err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
		if sample = string(start); len(start) == size {
			sample = sample[:strings.LastIndexAny(sample, "\r\n")+1]
		}
		return errEnough
	})
	if err != nil && !errors.Is(err, errEnough) {
		return "", err
	}
	if strings.TrimSpace(sample) == "" {
		return "", fmt.Errorf("%s has no lines to take the fields from", file)
	}
	return sample, nil
}

// sampleRecords is the records that are not blank, up to the first that is broken, as the last of a sample may be.
func sampleRecords(sample string, dialect delimited.Dialect) (records []string) {
	scanner := delimited.NewScanner(strings.NewReader(sample), dialect)
	for record, err := scanner.Next(); err == nil; record, err = scanner.Next() {
		if strings.TrimLeft(record.Text, " ") != "" {
			records = append(records, record.Text)
		}
	}
	return records
}

// shape is what Get fields makes of a delimited file.
type shape struct {
	separator   string
	headerLines int // those that are not blank, with any title
	fields      []value.Meta
}

// sniff keeps the dialect's separator unless another fits better. Where all columns are text, a header is taken as given.
func sniff(scope *host.Scope, file vfs.File, compression files.Compression, encoding string, dialect delimited.Dialect, header bool) (shape, error) {
	sample, err := sampleOf(scope, file, compression, encoding)
	if err != nil {
		return shape{}, err
	}
	var rows [][]string
	var found shape
	width, bestScore := 1, -1
	for _, separator := range slices.Concat([]string{dialect.Separator}, usualSeparators) {
		if dialect.Separator = separator; separator == "" {
			continue
		}
		var table [][]string
		for _, record := range sampleRecords(sample, dialect.Normal()) {
			table = append(table, dialect.Normal().Fields(record))
		}
		// Decimal commas make a comma fit as often as the true separator does.
		if usual, score := usualWidth(table); score > bestScore || score == bestScore && score > 0 && found.separator == "," && usual >= width-1 {
			rows, found.separator, width, bestScore = table, separator, usual, score
		}
	}
	if len(rows) == 0 {
		return shape{}, fmt.Errorf("%s starts with an enclosure that is never closed", file)
	}
	titles := files.TitleRows(rows, width)
	names, body := files.FieldNames(rows[titles], width), rows[titles+1:]
	found.fields, found.headerLines = files.GuessFields(scope, names, columnsOf(body, width)), titles+1
	whole := files.GuessFields(scope, files.FieldNames(nil, width), columnsOf(rows[titles:], width))
	if !isHeader(found.fields, whole, header) {
		found.fields, found.headerLines = whole, titles
	}
	return found, nil
}

// usualWidth is the most common number of fields above one, and how many rows have it.
func usualWidth(table [][]string) (width, rows int) {
	counts := map[int]int{}
	width = 1
	for _, cells := range table {
		if n := len(cells); n > 1 {
			if counts[n]++; counts[n] > rows {
				width, rows = n, counts[n]
			}
		}
	}
	if len(table) > 2 && 3*rows < len(table) {
		return 1, 0
	}
	return width, rows
}

// isHeader reports whether the first row spoils a type that the rows below it have.
func isHeader(below, whole []value.Meta, assumed bool) bool {
	for i, field := range below {
		if field.Type != value.String && whole[i].Type == value.String {
			return true
		}
		assumed = assumed && field.Type == value.String
	}
	return assumed
}

func columnsOf(rows [][]string, width int) [][]string {
	columns := make([][]string, width)
	for _, cells := range rows {
		for i, cell := range cells[:min(width, len(cells))] {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}
