// Package xlsx reads and writes Office Open XML workbooks (ECMA-376).
package xlsx

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"spoon/engine/workbook"
	"spoon/engine/workbook/zipped"
)

// Book is a workbook open for reading. Only its shared texts are held in memory.
type Book struct {
	archive      *zipped.Archive
	names, parts []string
	epoch        workbook.Epoch
	dateStyles   []bool
	textsPart    string
	texts        *sharedTexts
}

type relation struct{ id, kind, part string }

func relationsPart(part string) string {
	folder, base := path.Split(part)
	return folder + "_rels/" + base + ".rels"
}

// relationsOf lists the parts that a part, or with a blank name the whole archive, refers to.
func relationsOf(archive *zipped.Archive, part string) (relations []relation, err error) {
	err = archive.Each(relationsPart(part), func(s *zipped.Scanner) {
		target := s.Attribute("Target")
		if !strings.HasPrefix(target, "/") {
			target = path.Join(path.Dir(part), target)
		}
		relations = append(relations, relation{s.Attribute("Id"), path.Base(s.Attribute("Type")), target})
	})
	return relations, err
}

func partOf(relations []relation, kind string) string {
	for _, r := range relations {
		if r.kind == kind {
			return r.part
		}
	}
	return ""
}

// Open reads a workbook's list of sheets and its styles.
func Open(archive *zipped.Archive) (*Book, error) {
	relations, err := relationsOf(archive, "")
	main := partOf(relations, "officeDocument")
	if strings.HasSuffix(main, ".bin") {
		return nil, errors.New("it is a binary workbook (xlsb); save it as xlsx")
	} else if main == "" {
		return nil, errors.Join(errors.New("it is a zip archive, but not a workbook"), err)
	}
	if relations, err = relationsOf(archive, main); err != nil {
		return nil, err
	}
	parts := map[string]string{}
	for _, r := range relations {
		parts[r.id] = r.part
	}
	b := &Book{archive: archive, textsPart: partOf(relations, "sharedStrings")}
	err = archive.Each(main, func(s *zipped.Scanner) {
		if s.Name == "sheet" {
			b.names, b.parts = append(b.names, unescape(s.Attribute("name"))), append(b.parts, parts[s.Attribute("id")])
		} else if s.Name == "workbookPr" && isTrue(s.Raw("date1904")) {
			b.epoch = workbook.Epoch1904
		}
	})
	if err == nil && len(b.names) == 0 {
		err = errors.New("it has no sheets")
	}
	if styles := partOf(relations, "styles"); err == nil && archive.Part(styles) != nil {
		err = b.readStyles(styles)
	}
	return b, err
}

func isTrue(text string) bool { return text == "1" || text == "true" }

func (b *Book) readStyles(part string) error {
	codes, section := map[int]string{}, ""
	return b.archive.Each(part, func(s *zipped.Scanner) {
		id, _ := strconv.Atoi(s.Raw("numFmtId"))
		switch {
		case s.Depth == 2 && !s.Closes:
			section = s.Name
		case section == "numFmts" && s.Name == "numFmt":
			codes[id] = s.Attribute("formatCode")
		case section == "cellXfs" && s.Name == "xf":
			b.dateStyles = append(b.dateStyles, workbook.ShowsDate(id, codes[id]))
		}
	})
}

func (b *Book) Sheets() []string      { return b.names }
func (b *Book) Epoch() workbook.Epoch { return b.epoch }

func (b *Book) Rows(sheet int, visit workbook.Visit) (err error) {
	if b.texts == nil {
		if b.texts, err = readSharedTexts(b.archive, b.textsPart); err != nil {
			return err
		}
	}
	return b.archive.Scan(b.parts[sheet], func(s *zipped.Scanner) error { return b.scanRows(s, visit) })
}

func (b *Book) scanRows(s *zipped.Scanner, visit workbook.Visit) (err error) {
	var cells []workbook.Cell
	for next := 0; s.Next(); {
		if !s.Opens || s.Name != "row" || s.Depth > 3 || s.Closes && s.Depth > 2 {
			continue
		}
		row := next
		if number := s.Raw("r"); number != "" {
			if row = wholeNumber(number) - 1; row < next || row >= 16*workbook.MaxRows {
				return fmt.Errorf("it is damaged: row %.20s follows row %d", number, next)
			}
		}
		if cells, err = b.scanCells(s, row, cells[:0]); err != nil || s.Err() != nil {
			return err
		}
		if err := visit(row, cells); err != nil {
			return err
		}
		next = row + 1
	}
	return nil
}

func (b *Book) scanCells(s *zipped.Scanner, row int, cells []workbook.Cell) ([]workbook.Cell, error) {
	if s.Closes {
		return cells, nil
	}
	for depth, column := s.Depth, -1; s.Within(depth); {
		if !s.Opens || s.Name != "c" {
			continue
		}
		if column++; s.Raw("r") != "" {
			column, _ = workbook.CutColumn(s.Raw("r"))
		}
		if column < 0 || column >= workbook.MaxColumns {
			return nil, fmt.Errorf("it is damaged: row %d has a cell in no column", row+1)
		}
		kind, style := s.Raw("t"), wholeNumber(s.Raw("s"))
		cell, ok := b.cellOf(kind, style, contentOf(s))
		if !ok {
			return nil, fmt.Errorf("it is damaged: the value of cell %s cannot be read", workbook.Address(row, column))
		}
		cells = workbook.Put(cells, column, cell)
	}
	return cells, nil
}

// contentOf reads to the end of a cell.
func contentOf(s *zipped.Scanner) (content string) {
	if s.Closes {
		return ""
	}
	for depth := s.Depth; s.Within(depth); {
		if s.Opens && s.Name == "v" {
			content = s.Text()
		} else if s.Opens && s.Name == "is" {
			content = richText(s)
		}
	}
	return content
}

func (b *Book) cellOf(kind string, style int, content string) (cell workbook.Cell, ok bool) {
	switch {
	case content == "":
		return workbook.Cell{}, true
	case kind == "" || kind == "n":
		x, err := float64(wholeNumber(content)), error(nil)
		if x < 0 {
			x, err = strconv.ParseFloat(strings.TrimSpace(content), 64)
		}
		return workbook.Numeric(x, style >= 0 && style < len(b.dateStyles) && b.dateStyles[style]), err == nil
	case kind == "s":
		text, ok := b.texts.at(wholeNumber(strings.TrimSpace(content)))
		return workbook.Cell{Kind: workbook.Text, Text: text}, ok
	case kind == "b":
		return workbook.Truth(isTrue(content)), true
	case kind == "e":
		return workbook.Cell{Kind: workbook.Error}, true
	case kind == "d":
		return b.epoch.ISODate(content)
	}
	return workbook.Cell{Kind: workbook.Text, Text: unescape(content)}, true
}

// wholeNumber reads up to nine digits, and gives -1 for any other text. Blank is 0.
func wholeNumber(text string) (n int) {
	for i := range len(text) {
		if text[i]-'0' > 9 || i == 9 {
			return -1
		}
		n = n*10 + int(text[i]-'0')
	}
	return n
}
