package workbook

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

// StyleID names a style of the workbook being written. Zero is its plain one.
type StyleID int

// Unchanged leaves a cell the style that it has.
const Unchanged StyleID = -1

// Sheet is a sheet being written.
type Sheet interface {
	Epoch() Epoch
	// StyleAt gives a cell's style, or its column's, and tells whether the cell exists.
	StyleAt(at Place) (id StyleID, exists bool)
	// Derive makes a style that is like base but for the change.
	Derive(base StyleID, change Style) (StyleID, error)
	// SetRow writes cells from a column on, each with its style. Rows come in rising order.
	SetRow(row, column int, cells []Cell, styles []StyleID) error
	// SetWidth sets a column's width in characters.
	SetWidth(column int, width float64) error
	// SetHeight sets the height, in points, of the row that is written next.
	SetHeight(row int, height float64) error
	// Protect locks the sheet against editing. It does not encrypt it.
	Protect(password string) error
}

// Editor changes a workbook in memory. As a Sheet it is the one last selected or made.
type Editor interface {
	Sheet
	Sheets() []string
	Select(sheet int) error
	// NewSheet makes a sheet at the end, or in place of one with that name. It is a copy of the sheet at model, or empty if that is negative.
	NewSheet(name string, model int) error
	// Hide hides a sheet, and Activate has the workbook open at the one being written.
	Hide(sheet int) error
	Activate() error
	// End is the number of the row below the last that the sheet had when it was selected.
	End() int
	// Insert moves the rows from one on down by n.
	Insert(row, n int) error
	// Link makes a cell a hyperlink, to a place in the workbook when the target starts with an apostrophe.
	// With restyle it becomes blue and underlined.
	Link(row, column int, target string, restyle bool) error
	// Save writes the workbook. With recalculate it works out the formulas' results, where the format's editor can.
	Save(w io.Writer, recalculate bool) error
}

// Style is a change to how cells look. Its zero parts change nothing.
type Style struct {
	Format   string // Excel's code
	Fallback bool   // Format is only for a base that has none
	Font     Font   // counts when it has a name
	Fill     Color
	Align    Alignment
	Rotation int // 1 to 90 degrees up, 91 to 180 for 1 to 90 down, or 255 for stacked letters
}

// Font is a typeface.
type Font struct {
	Name         string
	Size         int
	Bold, Italic bool
	Underline    string // single, double, singleAccounting, doubleAccounting, or blank
	Color        Color
}

// Alignment is where a value stands in its cell: general, left, center, right, fill or justify.
type Alignment string

// Color is a place in Excel's standard palette, from 8 to 63. Zero is none.
type Color uint8

// RGB is the colour in six hexadecimal digits.
func (c Color) RGB() string {
	const palette = "000000FFFFFFFF000000FF000000FFFFFF00FF00FF00FFFF800000008000000080808000800080008080C0C0C0808080" +
		"9999FF993366FFFFCCCCFFFF660066FF80800066CCCCCCFF000080FF00FFFFFF0000FFFF8000808000000080800000FF" +
		"00CCFFCCFFFFCCFFCCFFFF9999CCFFFF99CCCC99FFFFCC993366FF33CCCC99CC00FFCC00FF9900FF6600666699969696" +
		"003366339966003300333300993300993366333399333333"
	return palette[6*int(max(c, 8)-8):][:6]
}

// PasswordHash is the 16 bits that a protected sheet keeps of its password (ECMA-376 part 4, 14.7.1).
func PasswordHash(password string) uint16 {
	if password == "" {
		return 0
	}
	letters := utf16.Encode([]rune(password))
	var hash uint16
	for i := len(letters) - 1; i >= 0; i-- {
		low := letters[i] & 0xFF
		if low == 0 {
			low = letters[i] >> 8
		}
		hash ^= low
		hash = hash>>14&1 | hash<<1&0x7FFF
	}
	return hash ^ uint16(len(letters)) ^ 0xCE4B
}

// Length counts a text as Excel does, in UTF-16 units.
func Length(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// CheckSheetName refuses a name with which Excel would not open the workbook.
func CheckSheetName(name string) error {
	switch {
	case name == "" || Length(name) > MaxSheetName:
		return fmt.Errorf("the sheet name %q must have 1 to %d characters", name, MaxSheetName)
	case strings.ContainsAny(name, `:\/?*[]`) || strings.Trim(name, "'") != name || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }):
		return fmt.Errorf(`the sheet name %q must not hold : \ / ? * [ or ], nor start or end with an apostrophe`, name)
	}
	return nil
}

// Size is the most that a sheet of one format holds.
type Size struct {
	Format        string
	Rows, Columns int
}

// Check refuses a cell beyond the sheet's edge.
func (s Size) Check(row, column int) error {
	if row < 0 {
		return fmt.Errorf("there is no row %d", row+1)
	} else if row >= s.Rows || column >= s.Columns {
		return fmt.Errorf("an %s sheet ends at %s, so it has no cell %s; split the output, or write less", s.Format, Address(s.Rows-1, s.Columns-1), Address(row, column))
	}
	return nil
}
