// Package booktest helps to test the readers of workbooks.
package booktest

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"spoon/engine/workbook"
	"spoon/engine/workbook/zipped"
)

// Archive packs parts, given by name, and opens them.
func Archive(parts map[string]string) (*zipped.Archive, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, content := range parts {
		part, err := w.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(part, content); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return zipped.Open(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
}

// Cells lists the values of all sheets, such as `A1="a" B1=2`.
func Cells(book workbook.Reader) (string, error) {
	const most = 10_000
	var all []string
	for sheet := range book.Sheets() {
		err := book.Rows(sheet, func(row int, cells []workbook.Cell) error {
			for column, cell := range cells {
				if cell.Kind != workbook.Blank {
					all = append(all, workbook.Address(row, column)+"="+show(cell, book.Epoch()))
				}
			}
			if len(all) > most {
				return errors.New("too many cells to list")
			}
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	return strings.Join(all, " "), nil
}

func show(cell workbook.Cell, epoch workbook.Epoch) string {
	switch cell.Kind {
	case workbook.Text:
		return fmt.Sprintf("%q", cell.Text)
	case workbook.Date:
		return time.UnixMilli(epoch.Wall(cell.Number)).UTC().Format("2006-01-02T15:04")
	case workbook.Boolean:
		return fmt.Sprint(cell.Number != 0)
	case workbook.Error:
		return "error"
	}
	return fmt.Sprint(cell.Number)
}
