// Package charset turns bytes into text and back, under the encoding names that Java knows.
package charset

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"spoon/engine/host"
	"spoon/engine/value"
)

// Charset is an encoding. The zero Charset is strict UTF-8.
type Charset struct {
	name    string
	codec   encoding.Encoding // nil for UTF-8
	mark    string            // the byte order mark that starts what is written
	lenient *value.Env        // counts what is replaced instead of refused
}

// UTF8 is strict UTF-8.
var UTF8 Charset

func init() {
	value.RegisterEncodings(func(name string) (value.Encoding, error) { return Named(name) })
}

// For finds the encoding that a setting names. A blank name means the variable file.encoding, or else the system's.
// When the run reads like Kettle, what the encoding cannot hold is replaced instead of refused.
func For(scope *host.Scope, name string) (Charset, error) {
	c, err := Named(cmp.Or(strings.TrimSpace(name), scope.Vars.Get("file.encoding")))
	if scope.Values != nil && scope.Values.ReadLikeKettle {
		c.lenient = scope.Values
	}
	return c, err
}

// Named finds an encoding by one of Java's names. A blank name means the Windows code page on Windows, and UTF-8 elsewhere.
func Named(name string) (Charset, error) {
	name = cmp.Or(strings.TrimSpace(name), systemEncoding())
	if key(name) == "utf8" {
		return UTF8, nil
	}
	if c, ok := table().byKey[key(name)]; ok {
		return c, nil
	}
	return UTF8, fmt.Errorf("the encoding %q is not known", name)
}

// Names lists the encodings, for a dialog to offer.
func Names() []string { return table().names }

// Name is the encoding's usual name.
func (c Charset) Name() string { return cmp.Or(c.name, "UTF-8") }

// IsUTF8 reports whether valid text in this encoding needs no conversion.
func (c Charset) IsUTF8() bool { return c.codec == nil }

// key folds the spellings of one name: x-windows-874, MS874 and Cp874.
func key(name string) string {
	name = strings.TrimPrefix(strings.ToLower(name), "x-")
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, name)
	for _, maker := range []string{"windows", "ibm", "ms", "cp"} {
		if number, ok := strings.CutPrefix(name, maker); ok {
			return "cp" + strings.TrimLeft(number, "0")
		}
	}
	return strings.TrimPrefix(name, "iso")
}

type index struct {
	names []string
	byKey map[string]Charset
}

var table = sync.OnceValue(func() *index {
	t := &index{names: []string{"UTF-8"}, byKey: map[string]Charset{"cp65001": UTF8}}
	marked := func(codec encoding.Encoding, mark string, names ...string) {
		t.names = append(t.names, names[0])
		for _, name := range names {
			t.byKey[key(name)] = Charset{name: names[0], codec: codec, mark: mark}
		}
	}
	add := func(codec encoding.Encoding, names ...string) { marked(codec, "", names...) }

	big, little := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	marked(big, "\xfe\xff", "UTF-16", "Unicode", "UnicodeBig")
	add(big, "UTF-16BE", "UnicodeBigUnmarked", "ISO-10646-UCS-2")
	add(little, "UTF-16LE", "UnicodeLittleUnmarked")
	marked(little, "\xff\xfe", "x-UTF-16LE-BOM", "UnicodeLittle")
	big, little = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	add(big, "UTF-32")
	add(big, "UTF-32BE")
	add(little, "UTF-32LE")
	marked(big, "\x00\x00\xfe\xff", "X-UTF-32BE-BOM")
	marked(little, "\xff\xfe\x00\x00", "X-UTF-32LE-BOM")

	ascii, _ := ianaindex.IANA.Encoding("US-ASCII")
	add(ascii, "US-ASCII", "ASCII", "ISO646-US", "ANSI_X3.4-1968")
	add(charmap.ISO8859_1, "ISO-8859-1", "latin1", "l1", "cp819")
	add(charmap.ISO8859_2, "ISO-8859-2", "latin2")
	add(charmap.ISO8859_3, "ISO-8859-3", "latin3")
	add(charmap.ISO8859_4, "ISO-8859-4", "latin4")
	add(charmap.ISO8859_5, "ISO-8859-5", "cyrillic")
	add(charmap.ISO8859_6, "ISO-8859-6", "arabic")
	add(charmap.ISO8859_7, "ISO-8859-7", "greek")
	add(charmap.ISO8859_8, "ISO-8859-8", "hebrew")
	add(charmap.ISO8859_9, "ISO-8859-9", "latin5")
	add(charmap.ISO8859_13, "ISO-8859-13")
	add(charmap.ISO8859_15, "ISO-8859-15", "latin9")
	add(charmap.ISO8859_16, "ISO-8859-16", "latin10")
	for i, page := range []*charmap.Charmap{
		charmap.Windows1250, charmap.Windows1251, charmap.Windows1252, charmap.Windows1253, charmap.Windows1254,
		charmap.Windows1255, charmap.Windows1256, charmap.Windows1257, charmap.Windows1258,
	} {
		add(page, fmt.Sprint("windows-", 1250+i))
	}
	add(charmap.Windows874, "x-windows-874")
	add(charmap.Windows874, "TIS-620", "x-iso-8859-11")
	add(charmap.KOI8R, "KOI8-R", "koi8")
	add(charmap.KOI8U, "KOI8-U")
	add(charmap.Macintosh, "x-MacRoman", "macintosh")
	add(charmap.MacintoshCyrillic, "x-MacCyrillic")
	add(charmap.CodePage037, "IBM037")
	add(charmap.CodePage437, "IBM437")
	add(charmap.CodePage850, "IBM850")
	add(charmap.CodePage852, "IBM852")
	add(charmap.CodePage855, "IBM855")
	add(charmap.CodePage858, "IBM00858")
	add(charmap.CodePage860, "IBM860")
	add(charmap.CodePage862, "IBM862")
	add(charmap.CodePage863, "IBM863")
	add(charmap.CodePage865, "IBM865")
	add(charmap.CodePage866, "IBM866")
	add(charmap.CodePage1047, "IBM1047")
	add(charmap.CodePage1140, "IBM01140")

	add(simplifiedchinese.GBK, "GBK", "windows-936", "x-mswin-936")
	add(simplifiedchinese.GBK, "GB2312", "EUC-CN")
	add(simplifiedchinese.GB18030, "GB18030")
	add(traditionalchinese.Big5, "Big5", "x-windows-950")
	add(traditionalchinese.Big5, "Big5-HKSCS", "x-MS950-HKSCS")
	add(japanese.ShiftJIS, "Shift_JIS", "SJIS")
	add(japanese.ShiftJIS, "windows-31j", "MS932")
	add(japanese.EUCJP, "EUC-JP")
	add(japanese.ISO2022JP, "ISO-2022-JP", "JIS", "x-windows-50220", "x-windows-50221", "x-windows-iso2022jp")
	add(korean.EUCKR, "EUC-KR", "KS_C_5601-1987", "x-windows-949")
	return t
})
