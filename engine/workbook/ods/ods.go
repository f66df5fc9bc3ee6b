// Package ods reads OpenDocument spreadsheets.
package ods

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"spoon/engine/workbook"
	"spoon/engine/workbook/zipped"
)

// Content is the part that holds all sheets.
const Content = "content.xml"

// Book is a spreadsheet open for reading.
type Book struct {
	archive *zipped.Archive
	names   []string
}

// Open reads a spreadsheet's list of sheets.
func Open(archive *zipped.Archive) (*Book, error) {
	b := &Book{archive: archive}
	err := archive.Each(Content, func(s *zipped.Scanner) {
		if s.Name == "table" {
			b.names = append(b.names, s.Attribute("name"))
			s.Skip()
		}
	})
	if err == nil && len(b.names) == 0 {
		err = errors.New("it has no sheets, or has a password")
	}
	return b, err
}

func (b *Book) Sheets() []string      { return b.names }
func (b *Book) Epoch() workbook.Epoch { return workbook.Epoch1899 }

// Rows leaves out empty rows, because a sheet's unused rest is saved as such.
func (b *Book) Rows(sheet int, visit workbook.Visit) error {
	return b.archive.Scan(Content, func(s *zipped.Scanner) error {
		for s.Next() {
			if !s.Opens || s.Name != "table" {
				continue
			}
			if sheet == 0 {
				return scanRows(s, visit)
			}
			sheet--
			s.Skip()
		}
		return nil
	})
}

func repeats(s *zipped.Scanner, attribute string, most int) int {
	n, _ := strconv.Atoi(s.Raw(attribute))
	return min(max(n, 1), most+1)
}

func scanRows(s *zipped.Scanner, visit workbook.Visit) (err error) {
	const mostRows = 16 * workbook.MaxRows
	var cells []workbook.Cell
	for depth, row, open := s.Depth, 0, !s.Closes; open && s.Within(depth); {
		if !s.Opens || s.Name != "table-row" {
			continue
		}
		end := row + repeats(s, "table:number-rows-repeated", mostRows)
		if cells, err = scanCells(s, row, cells[:0]); err != nil || s.Err() != nil {
			return err
		}
		if len(cells) > 0 && end > mostRows {
			return fmt.Errorf("it has more than the limit of %d rows", mostRows)
		}
		for ; len(cells) > 0 && row < end; row++ {
			if err := visit(row, cells); err != nil {
				return err
			}
		}
		row = end
	}
	return nil
}

func scanCells(s *zipped.Scanner, row int, cells []workbook.Cell) ([]workbook.Cell, error) {
	for depth, column, open := s.Depth, 0, !s.Closes; open && s.Within(depth); {
		if !s.Opens || s.Name != "table-cell" && s.Name != "covered-table-cell" {
			continue
		}
		end := column + repeats(s, "table:number-columns-repeated", workbook.MaxColumns)
		cell, ok := scanCell(s)
		if !ok || cell.Kind != workbook.Blank && end > workbook.MaxColumns {
			return nil, fmt.Errorf("it is damaged: the value of cell %s cannot be read", workbook.Address(row, column))
		}
		for ; cell.Kind != workbook.Blank && column < end; column++ {
			cells = workbook.Put(cells, column, cell)
		}
		column = end
	}
	return cells, nil
}

func scanCell(s *zipped.Scanner) (workbook.Cell, bool) {
	if s.Raw("calcext:value-type") == "error" {
		s.Skip()
		return workbook.Cell{Kind: workbook.Error}, true
	}
	kind := s.Raw("office:value-type")
	if kind == "string" {
		return workbook.Cell{Kind: workbook.Text, Text: paragraphs(s)}, true
	}
	defer s.Skip()
	switch kind {
	case "float", "currency", "percentage":
		x, err := strconv.ParseFloat(s.Raw("office:value"), 64)
		return workbook.Numeric(x, false), err == nil
	case "boolean":
		return workbook.Truth(s.Raw("office:boolean-value") == "true"), true
	case "date":
		return workbook.Epoch1899.ISODate(s.Raw("office:date-value"))
	case "time":
		clock, err := time.ParseDuration(strings.ToLower(strings.Replace(s.Raw("office:time-value"), "PT", "", 1)))
		return workbook.Numeric(clock.Hours()/24, true), err == nil
	}
	return workbook.Cell{}, true
}

// paragraphs reads a cell's text, without its notes and drawings.
func paragraphs(s *zipped.Scanner) (text string) {
	between := ""
	for depth, open := s.Depth, !s.Closes; open && s.Within(depth); {
		if s.Opens && s.Name == "p" {
			text, between = s.Join(text, between+paragraph(s)), "\n"
		} else if s.Opens {
			s.Skip()
		}
	}
	return text
}

func paragraph(s *zipped.Scanner) (text string) {
	for depth, open := s.Depth, !s.Closes; open && s.Depth >= depth && s.Next(); {
		switch text = s.Join(text, s.Before()); {
		case !s.Opens:
		case s.Name == "s":
			text = s.Join(text, strings.Repeat(" ", repeats(s, "text:c", workbook.MaxText)))
		case s.Name == "tab":
			text += "\t"
		case s.Name == "line-break":
			text += "\n"
		}
	}
	return text
}
