package xls

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spoon/engine/workbook"
	"spoon/engine/workbook/booktest"
)

func reopened(t rapid.TB, e *Editor) *Compound {
	var file bytes.Buffer
	saveErr := e.Save(&file, false)
	compound, err := OpenCompound(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err = cmp.Or(saveErr, err); err != nil {
		t.Fatal(err)
	}
	return compound
}

func cellsOf(stream []byte) (string, error) {
	book, err := openStream(stream, "")
	if err != nil {
		return "", err
	}
	return booktest.Cells(book)
}

func addText(t rapid.TB, e *Editor, text string) {
	if err := e.SetRow(e.End(), 0, []workbook.Cell{{Kind: workbook.Text, Text: text}}, []workbook.StyleID{0}); err != nil {
		t.Fatal(err)
	}
}

// TestTextsCrossRecords adds texts of any length over several saves.
func TestTextsCrossRecords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, _ := New("a")
		var want []string
		for range 3 {
			for range rapid.IntRange(0, 2).Draw(t, "texts") {
				text := strings.Repeat(rapid.SampledFrom([]string{"é", "北", "😀"}).Draw(t, "letter"), rapid.IntRange(0, 8300).Draw(t, "length"))
				addText(t, e, text)
				want = append(want, fmt.Sprintf("A%d=%q", len(want)+1, text))
			}
			saved := reopened(t, e)
			if got, err := cellsOf(saved.workbook); got != strings.Join(want, " ") {
				t.Fatalf("the texts differ: %v", err)
			}
			if e, _ = Edit(saved); e.Select(0) != nil {
				t.Fatal("the sheet cannot be edited")
			}
		}
	})
}

func TestLargeCompoundFiles(t *testing.T) {
	for _, size := range []int{4096, 126 * sectorSize, 127 * sectorSize, 7 << 20, 16 << 20} {
		stream := bytes.Repeat([]byte("1234567"), size/7+1)[:size]
		var file bytes.Buffer
		writeErr := writeCompound(&file, stream)
		got, err := OpenCompound(bytes.NewReader(file.Bytes()), int64(file.Len()))
		if err = cmp.Or(writeErr, err); err != nil || !bytes.Equal(got.workbook, stream) {
			t.Errorf("%d bytes do not read back: %v", size, err)
		}
	}
}

// excelLike is a workbook with the records that Excel writes and we do not.
func excelLike(t rapid.TB) *Compound {
	e, _ := New("a")
	date, _ := e.Derive(0, workbook.Style{Format: "d.m.yy"})
	e.sheets[0] = slices.Insert(e.sheets[0], 2,
		words(idMulRK, 0, 0, plainXF, 7<<2|2, 0, plainXF, 150<<2|3, 0, uint16(date), 0, 0x4059, 2),
		words(idFormula, 1, 0, plainXF, 0, 0, 0, 0xFFFF, 0, 0, 0, 0), words(idSharedFormula, 1, 1), record{idString, appendText(nil, 2, "x")},
		words(idFormula, 1, 1, plainXF, 1, 1, 0, 0xFFFF, 0, 0, 0, 0), words(idBoolErr, 1, 2, plainXF, 0x107), words(idMulBlank, 2, 0, plainXF, plainXF, 1),
		beginning(0x20), words(idNumber, 9, 9, plainXF, 0, 0, 0, 0), record{id: idEOF}, words(idMergeCells, 1, 2, 2, 0, 1))
	if e.grid = nil; e.Select(0) != nil {
		t.Fatal("the sheet cannot be edited")
	}
	return reopened(t, e)
}

func TestEditingKeepsTheRest(t *testing.T) {
	e, err := Edit(excelLike(t))
	if err = cmp.Or(err, e.Select(0)); err != nil {
		t.Fatal(err)
	}
	if e.SetRow(1, 0, []workbook.Cell{{}}, []workbook.StyleID{0}) == nil || e.Insert(0, 1) == nil {
		t.Error("formulas were broken")
	}
	addText(t, e, "new")
	if got, err := cellsOf(reopened(t, e).workbook); got != `A1=7 B1=1.5 C1=1900-04-09T00:00 A2="x" B2=true C2=error A4="new"` {
		t.Errorf("got %s, %v", got, err)
	}
	if !slices.ContainsFunc(e.tail, is(idMergeCells)) || !slices.ContainsFunc(e.tail, is(idNumber)) {
		t.Error("the merged cells or the chart were lost")
	}
}

func TestExcel95(t *testing.T) {
	globals := []record{words(idBOF, biff5, 5), words(idCodePage, 1251), {idBoundSheet, []byte{0, 0, 0, 0, 0, 0, 1, 'a'}}, {id: idEOF}}
	globals[2].data[0] = byte(sizeOf(globals))
	var stream []byte
	for _, r := range append(globals, words(idBOF, biff5, 0x10), words(idLabel, 0, 0, 0, 2, 0xE0C4), record{id: idEOF}) {
		stream = r.appendTo(stream)
	}
	if got, err := cellsOf(stream); got != `A1="Да"` {
		t.Errorf("got %s, %v", got, err)
	}
}

// FuzzStream demands that whatever can be read and edited can also be saved.
func FuzzStream(f *testing.F) {
	f.Add(bytes.TrimRight(excelLike(f).workbook, "\x00"))
	f.Add(excelLike(f).workbook)
	f.Fuzz(func(t *testing.T, stream []byte) {
		if _, err := cellsOf(stream); err != nil {
			return
		}
		e, err := Edit(&Compound{workbook: slices.Clone(stream)})
		if err == nil && len(e.names) > 0 && e.Select(0) == nil {
			if err := e.Save(io.Discard, false); err != nil {
				t.Error(err)
			}
		}
	})
}

// TestDamagedCompoundFiles sets each number of a file's header and tables to values that lead astray.
func TestDamagedCompoundFiles(t *testing.T) {
	var whole bytes.Buffer
	if err := writeCompound(&whole, make([]byte, 4096)); err != nil {
		t.Fatal(err)
	}
	refused := 0
	for _, part := range [][2]int{{24, 84}, {9 * sectorSize, 9*sectorSize + 256}, {10 * sectorSize, 10*sectorSize + 44}} {
		for at := part[0]; at < part[1]; at += 4 {
			for _, number := range []uint32{0, 1, 8, 9, 1 << 24, 1<<31 - 1, endOfChain, unused} {
				file := bytes.Clone(whole.Bytes())
				le.PutUint32(file[at:], number)
				if _, err := OpenCompound(bytes.NewReader(file), int64(len(file))); err != nil {
					refused++
				}
			}
		}
	}
	if _, err := OpenCompound(bytes.NewReader(whole.Bytes()), 3000); err == nil || refused == 0 {
		t.Errorf("a file cut short gives %v, and %d damaged ones were refused", err, refused)
	}
}
