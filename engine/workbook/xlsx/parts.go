package xlsx

import (
	"cmp"
	"fmt"

	"spoon/engine/workbook"
)

// Size is the most that a sheet holds.
var Size = workbook.Size{Format: "xlsx", Rows: workbook.MaxRows, Columns: workbook.MaxColumns}

// The fixed parts of a new workbook.
const (
	declaration   = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	mainSpace     = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	relationSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	mediaType     = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	relationships = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`

	contentTypes = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + mediaType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + mediaType + `worksheet+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + mediaType + `styles+xml"/></Types>`
	rootRelations = relationships +
		`<Relationship Id="rId1" Type="` + relationSpace + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`
	workbookRelations = relationships +
		`<Relationship Id="rId1" Type="` + relationSpace + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relationSpace + `/styles" Target="styles.xml"/></Relationships>`
	workbookPart = `<workbook xmlns="` + mainSpace + `" xmlns:r="` + relationSpace + `"><bookViews><workbookView/></bookViews>` +
		`<sheets><sheet name="%s" sheetId="1" r:id="rId1"/></sheets></workbook>`
)

// stylesPart gives each style a font of its own.
func stylesPart(styles []workbook.Style) string {
	var formats, fonts, cells string
	formatCount, fillCount := 0, 2
	fills := `<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` // Excel reserves both
	for i, style := range styles {
		format, fill := 0, 0
		if style.Format != "" {
			format, formatCount = workbook.FirstOwnFormat+formatCount, formatCount+1
			formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, format, escaped(style.Format))
		}
		if style.Fill != 0 {
			fill, fillCount = fillCount, fillCount+1
			fills += `<fill><patternFill patternType="solid"><fgColor rgb="FF` + style.Fill.RGB() + `"/></patternFill></fill>`
		}
		fonts += fontElement(style.Font)
		cells += fmt.Sprintf(`<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1">`+
			`<alignment horizontal="%s" textRotation="%d"/></xf>`, format, i, fill, cmp.Or(style.Align, "general"), style.Rotation)
	}
	if formats != "" {
		formats = fmt.Sprintf(`<numFmts count="%d">%s</numFmts>`, formatCount, formats)
	}
	return fmt.Sprintf(`<styleSheet xmlns="%s">%s<fonts count="%d">%s</fonts><fills count="%d">%s</fills>`+
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>`+
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="%d">%s</cellXfs>`+
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
		mainSpace, formats, len(styles), fonts, fillCount, fills, len(styles), cells)
}

func fontElement(font workbook.Font) string {
	xml := "<font>"
	if font.Bold {
		xml += "<b/>"
	}
	if font.Italic {
		xml += "<i/>"
	}
	if font.Underline != "" {
		xml += `<u val="` + font.Underline + `"/>`
	}
	return xml + fmt.Sprintf(`<sz val="%d"/><color rgb="FF%s"/><name val="%s"/></font>`,
		cmp.Or(font.Size, 11), font.Color.RGB(), escaped(cmp.Or(font.Name, "Calibri")))
}
