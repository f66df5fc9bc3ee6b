package xls

import (
	"slices"
	"unicode/utf16"
)

// sharedTexts is the texts that are added to a workbook's table, as Continue records to follow those that it has.
type sharedTexts struct {
	count, uses int
	places      map[string]uint32
	records     []record
	units       []uint16
}

func (t *sharedTexts) indexOf(text string) uint32 {
	t.uses++
	at, known := t.places[text]
	if !known {
		if t.places == nil {
			t.places = map[string]uint32{}
		}
		at = uint32(t.count)
		t.places[text], t.count = at, t.count+1
		t.write(text)
	}
	return at
}

func (t *sharedTexts) write(text string) {
	var wide byte
	t.units = t.units[:0]
	for _, r := range text {
		if t.units = utf16.AppendRune(t.units, r); r > 0xFF {
			wide = 1
		}
	}
	const headAndLetter, pair = 7, 4
	if len(t.records) == 0 || len(t.records[len(t.records)-1].data)+headAndLetter > maxRecord {
		t.records = append(t.records, record{id: idContinue})
	}
	last := &t.records[len(t.records)-1]
	last.data = append(le.AppendUint16(last.data, uint16(len(t.units))), wide)
	for _, unit := range t.units {
		if endsPair := unit&0xFC00 == 0xDC00; !endsPair && len(last.data)+pair > maxRecord {
			t.records = append(t.records, record{idContinue, []byte{wide}})
			last = &t.records[len(t.records)-1]
		}
		last.data = le.AppendUint16(last.data, unit)[:len(last.data)+1+int(wide)]
	}
}

func (t *sharedTexts) addTo(globals []record) []record {
	at := slices.IndexFunc(globals, is(idSST))
	table, added := &globals[at], t.records
	table.data = append(appendLongs(nil, uint32(table.word(0)|table.word(2)<<16+t.uses), uint32(t.count)), table.from(8)...)
	for globals[at+1].id == idContinue {
		at++
	}
	// Not every reader expects a Continue after a table that is empty so far.
	if last := &globals[at]; len(added) > 0 && len(last.data)+len(added[0].data) <= maxRecord {
		last.data, added = append(last.data, added[0].data...), added[1:]
	}
	return slices.Insert(globals, at+1, added...)
}
