package ods

import (
	"strings"
	"testing"

	"spoon/engine/workbook/booktest"
)

const sample = `<d><table:table table:name="a"><table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>
<table:table-row><table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="1.5"><text:p>1,5</text:p></table:table-cell>
<table:covered-table-cell/><table:table-cell office:value-type="string"><office:annotation><text:p>note</text:p></office:annotation>
<text:p>a<text:s text:c="2"/><text:span>b</text:span></text:p><text:p>c</text:p></table:table-cell>
<table:table-cell office:value-type="date" office:date-value="1850-01-02"/><table:table-cell office:value-type="time" office:time-value="PT05H06M00S"/>
<table:table-cell table:number-columns-repeated="16000"/></table:table-row><table:table-row table:number-rows-repeated="1048000"/></table:table>
<table:table table:name="b"><table:table-row><table:table-cell office:value-type="boolean" office:boolean-value="true"/></table:table-row></table:table></d>`

func cellsOf(content string) (string, error) {
	archive, err := booktest.Archive(map[string]string{Content: content})
	if err != nil {
		return "", err
	}
	book, err := Open(archive)
	if err != nil {
		return "", err
	}
	return booktest.Cells(book)
}

func TestCells(t *testing.T) {
	if got, err := cellsOf(sample); got != `A3=1.5 B3=1.5 D3="a  b\nc" E3=1850-01-02T00:00 F3=1899-12-30T05:06 A1=true` {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzContent(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := cellsOf(content); err == nil && !strings.Contains(content, "table") {
			t.Error("a file with no sheet was read")
		}
	})
}
