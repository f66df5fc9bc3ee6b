package spreadsheet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"spoon/engine/encr"
	"spoon/engine/files"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/workbook"
)

func init() { files.RegisterProposer(propose, "xlsx", "xlsm", "xls", "ods") }

// propose reads the first sheet that holds something.
func propose(d *step.Design, name string) (step.Settings, error) {
	t, _ := step.Types.Lookup(inputID)
	s := t.New().(*ExcelInput)
	s.Files = []files.Source{{Name: name, Required: true}}
	return s, s.withFirstBook(d, func(book workbook.Reader) error {
		for i, sheet := range book.Sheets() {
			if rows, err := sampleOf(book, i, SheetStart{}); err != nil || len(rows) > 0 {
				s.Sheets = []SheetStart{{Name: sheet}}
				return errors.Join(err, s.proposeFields(d, book))
			}
		}
		return errors.New("all its sheets are empty")
	})
}

// GetFields lists the sheets of the first file, or proposes the fields from the first of them that is read.
func (s *ExcelInput) GetFields(d *step.Design, list string) error {
	return s.withFirstBook(d, func(book workbook.Reader) error {
		if list != "Sheets" {
			return s.proposeFields(d, book)
		}
		var sheets []SheetStart
		for _, name := range book.Sheets() {
			sheet := SheetStart{Name: name}
			if at := slices.IndexFunc(s.Sheets, func(known SheetStart) bool { return known.Name == name || known.Name == "" }); at >= 0 {
				sheet.Row, sheet.Column = s.Sheets[at].Row, s.Sheets[at].Column
			}
			sheets = append(sheets, sheet)
		}
		s.Sheets = sheets
		return nil
	})
}

func (s *ExcelInput) withFirstBook(d *step.Design, use func(workbook.Reader) error) error {
	set := spec.Expand(s, d.Vars.Expand)
	if len(set.Files) == 0 {
		return errors.New("add a file to the list first")
	}
	file, err := set.First(d.Scope)
	if err != nil {
		return err
	}
	password, err := encr.For(d.Vars).Reveal(set.Password)
	if err != nil {
		return err
	}
	return withBook(file.File, set.Encoding, password, use)
}

type sampleRow struct {
	number int
	cells  []workbook.Cell
}

// sampleOf is the first rows that hold something, each up to its last value.
func sampleOf(book workbook.Reader, sheet int, start SheetStart) (rows []sampleRow, err error) {
	const size = 1000
	err = book.Rows(sheet, func(row int, cells []workbook.Cell) error {
		for len(cells) > 0 && cells[len(cells)-1].IsEmpty() {
			cells = cells[:len(cells)-1]
		}
		if row >= start.Row && len(cells) > start.Column {
			rows = append(rows, sampleRow{row, slices.Clone(cells[start.Column:])})
		}
		if len(rows) == size {
			return errSheetEnded
		}
		return nil
	})
	if errors.Is(err, errSheetEnded) {
		err = nil
	}
	return rows, err
}

func (s *ExcelInput) proposeFields(d *step.Design, book workbook.Reader) error {
	for i, start := range s.sheetsAmong(book.Sheets()) {
		at := workbook.FindSheet(book.Sheets(), d.Vars.Expand(start.Name))
		if at < 0 {
			continue
		}
		rows, err := sampleOf(book, at, start)
		if err != nil {
			return err
		} else if len(rows) == 0 {
			continue
		}
		found := s.describe(d, book.Epoch(), rows, start)
		if s.readsAllSheets() && found != start {
			s.Sheets = []SheetStart{{Row: found.Row, Column: found.Column}}
		} else if !s.readsAllSheets() {
			s.Sheets[i] = found
		}
		return nil
	}
	return fmt.Errorf("there are no cells to take the fields from; the workbook's sheets are %q", book.Sheets())
}

// describe sets the fields and the header flag, and gives the table's first cell. A start that the user has set stands.
func (s *ExcelInput) describe(d *step.Design, epoch workbook.Epoch, rows []sampleRow, start SheetStart) SheetStart {
	if start.Row == 0 && start.Column == 0 {
		texts, width := textsOf(rows, epoch)
		rows = rows[files.TitleRows(texts, width-marginOf(rows)):]
		start.Row, start.Column = rows[0].number, marginOf(rows)
		for i := range rows {
			rows[i].cells = rows[i].cells[start.Column:]
		}
		// A first row with no text is data.
		s.Header = s.Header && slices.ContainsFunc(rows[0].cells, func(c workbook.Cell) bool { return c.Kind == workbook.Text })
	}
	texts, width := textsOf(rows, epoch)
	names := files.FieldNames(nil, width)
	if s.Header && rows[0].number == start.Row {
		names, rows = files.FieldNames(texts[0], width), rows[1:]
	}
	s.Fields = nil
	for i, name := range names {
		var cells []workbook.Cell
		for _, row := range rows {
			if i < len(row.cells) && !row.cells[i].IsEmpty() {
				cells = append(cells, row.cells[i])
			}
		}
		s.Fields = append(s.Fields, fieldFor(d, name, cells))
	}
	return start
}

// marginOf counts the empty columns at the left.
func marginOf(rows []sampleRow) int {
	margin := workbook.MaxColumns
	for _, row := range rows {
		margin = min(margin, slices.IndexFunc(row.cells, func(c workbook.Cell) bool { return !c.IsEmpty() }))
	}
	return margin
}

// textsOf gives the rows as texts, all as wide as the widest.
func textsOf(rows []sampleRow, epoch workbook.Epoch) (texts [][]string, width int) {
	for _, row := range rows {
		width = max(width, len(row.cells))
	}
	for _, row := range rows {
		line := make([]string, width)
		for i, cell := range row.cells {
			switch line[i] = cell.Text; cell.Kind {
			case workbook.Number, workbook.Boolean:
				line[i] = strconv.FormatFloat(cell.Number, 'f', -1, 64)
			case workbook.Date:
				line[i] = time.UnixMilli(epoch.Wall(cell.Number)).UTC().Format(time.DateOnly)
			}
		}
		texts = append(texts, line)
	}
	return texts, width
}

// fieldFor proposes Number for all numbers, as Kettle does, because a later one may have a fraction.
func fieldFor(d *step.Design, name string, cells []workbook.Cell) InputField {
	field := InputField{Name: name, Type: value.String, Length: -1, Precision: -1, Trim: value.TrimNone}
	kinds, whole := map[workbook.Kind]bool{}, true
	var texts []string
	for _, cell := range cells {
		if cell.Kind == workbook.Text && strings.TrimSpace(cell.Text) == "" {
			continue
		}
		kinds[cell.Kind], texts = true, append(texts, cell.Text)
		whole = whole && (cell.Kind != workbook.Number || cell.Number == math.Trunc(cell.Number))
	}
	switch {
	case len(kinds) > 1:
		if kinds[workbook.Number] && !kinds[workbook.Date] && whole {
			field.Format = "0.###############" // or the code 12 would read 12.0
		}
	case kinds[workbook.Number]:
		field.Type = value.Number
	case kinds[workbook.Date]:
		field.Type = value.Date
	case kinds[workbook.Boolean]:
		field.Type = value.Boolean
	default:
		// Digits that were saved as text were meant as text, but dates seldom are.
		if m := files.GuessFields(d.Scope, []string{name}, [][]string{texts})[0]; m.Type.IsTime() {
			field.Type, field.Format, field.Trim = m.Type, m.Mask, value.TrimBoth
		}
	}
	return field
}
