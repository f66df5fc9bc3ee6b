package xlsx

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"spoon/engine/workbook/zipped"
)

// saveCalculated puts the formulas' results into the saved sheets, since excelize works them out but cannot store them.
func (e *Editor) saveCalculated(w io.Writer) error {
	saved, err := e.file.WriteToBuffer()
	if err != nil {
		return err
	}
	book, err := openBytes(saved.Bytes())
	if err != nil {
		return err
	}
	out := zip.NewWriter(w)
	for _, part := range book.archive.File {
		if sheet := slices.IndexFunc(book.parts, func(name string) bool { return book.archive.Part(name) == part }); sheet >= 0 {
			err = e.copyCalculated(out, part, book.names[sheet])
		} else {
			err = out.Copy(part)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

func (e *Editor) copyCalculated(out *zip.Writer, part *zip.File, sheet string) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	xml, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	w, err := out.Create(part.Name)
	if err == nil {
		_, err = w.Write(e.withResults(string(xml), sheet))
	}
	return err
}

func (e *Editor) withResults(xml, sheet string) (out []byte) {
	s, copied := zipped.ScanText(xml), 0
	tagStart := func() int { return strings.LastIndexByte(xml[:len(xml)-s.Left()], '<') }
	for s.Next() {
		if s.Name != "c" || !s.Opens || s.Closes {
			continue
		}
		start, address, style, formula := tagStart(), s.Raw("r"), wholeNumber(s.Raw("s")), ""
		// Cells with a prefix, or of a dynamic array, have more to them than is written here.
		plain := strings.HasPrefix(xml[start:], "<c ") && s.Raw("cm") == ""
		for depth := s.Depth; s.Within(depth); {
			if s.Opens && s.Name == "f" {
				from := tagStart()
				s.Skip()
				formula = xml[from : len(xml)-s.Left()]
			}
		}
		if formula == "" || !plain {
			continue
		}
		if kind, result, ok := e.resultOf(sheet, address); ok {
			out = fmt.Appendf(append(out, xml[copied:start]...), `<c r="%s" s="%d" t="%s">%s<v>%s</v></c>`, address, style, kind, formula, escaped(result))
			copied = len(xml) - s.Left()
		}
	}
	return append(out, xml[copied:]...)
}

// resultOf tells a result's kind from its text, which is all that excelize gives. A formula that it cannot work out is left to Excel.
func (e *Editor) resultOf(sheet, address string) (kind, result string, ok bool) {
	result, err := e.file.CalcCellValue(sheet, address, excelize.Options{RawCellValue: true})
	if err != nil {
		return "e", err.Error(), slices.Contains([]string{"#DIV/0!", "#N/A", "#NUM!", "#REF!"}, err.Error())
	}
	x, err := strconv.ParseFloat(result, 64)
	switch {
	case result == "TRUE":
		return "b", "1", true
	case result == "FALSE":
		return "b", "0", true
	case err == nil && x-x == 0 && (result == strconv.FormatFloat(x, 'f', -1, 64) || result == strconv.FormatFloat(x, 'G', 15, 64)):
		return "n", result, true
	}
	return "str", result, true
}
