package charset

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"spoon/engine/host"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func named(t *testing.T, name string) Charset {
	t.Helper()
	c, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestJavaNames(t *testing.T) {
	for _, c := range []struct{ name, text, bytes string }{
		{"utf8", "é", "é"}, {"Cp1252", "€", "\x80"}, {"ISO8859_1", "\u0080é", "\x80\xe9"}, {"iso-8859-15", "€", "\xa4"},
		{"MacRoman", "é", "\x8e"}, {"GB2312", "北", "\xb1\xb1"}, {"MS932", "あ", "\x82\xa0"}, {"x-windows-874", "ก", "\xa1"},
		{"Cp037", "A", "\xc1"}, {"UTF-16", "a\ufffd", "\xfe\xff\x00a\xff\xfd"}, {"UTF-16LE", "😀", "\x3d\xd8\x00\xde"},
	} {
		encoding := named(t, c.name)
		var written bytes.Buffer
		w := encoding.NewWriter(&written)
		for _, b := range []byte(c.text) {
			_, _ = w.Write([]byte{b})
		}
		if encoded, err := encoding.Encode(c.text); err != nil || string(encoded) != c.bytes || w.Close() != nil || written.String() != c.bytes {
			t.Errorf("%s wrote %q and %q, %v", c.name, encoded, written.String(), err)
		}
		if text, err := io.ReadAll(encoding.NewReader(iotest.OneByteReader(strings.NewReader(c.bytes)))); err != nil || string(text) != c.text {
			t.Errorf("%s read %q, %v", c.name, text, err)
		}
	}
	if _, err := Named("UTF-9"); err == nil {
		t.Error("an unknown name was taken")
	}
}

func TestMarkOverrulesTheEncoding(t *testing.T) {
	for _, data := range []string{"\xef\xbb\xbfé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if text, err := named(t, "windows-1252").Decode([]byte(data)); err != nil || text != "é" {
			t.Errorf("%q gave %q, %v", data, text, err)
		}
	}
}

func TestInvalidBytesNameTheirLine(t *testing.T) {
	for name, data := range map[string]string{"UTF-8": "a\nb\xe9\n", "US-ASCII": "a\nb\xe9", "GBK": "a\nb\x81", "windows-1252": "a\nb\x81", "UTF-16BE": "\x00a\x00\n\x00b\xd8\x00"} {
		text, err := io.ReadAll(named(t, name).NewReader(strings.NewReader(data)))
		if invalid, ok := errors.AsType[*InvalidError](err); !ok || invalid.Line != 2 || string(text) != "a\nb" {
			t.Errorf("%s gave %q, %v", name, text, err)
		}
	}
	if _, err := named(t, "ISO-8859-1").Encode("a北"); err == nil || !strings.Contains(err.Error(), "北") {
		t.Errorf("a character that Latin-1 lacks gave %v", err)
	}
}

func TestBlankEncodingAndReadingLikeKettle(t *testing.T) {
	scope := &host.Scope{Vars: vars.New(map[string]string{"file.encoding": "US-ASCII"}), Values: &value.Env{ReadLikeKettle: true}}
	c, err := For(scope, "")
	text, _ := c.Decode([]byte("a\xe9"))
	data, _ := c.Encode("aéb")
	if err != nil || text != "a\ufffd" || string(data) != "a?b" || scope.Values.Tolerated() != 2 {
		t.Errorf("%q, %q, %v, with %d counted", text, data, err, scope.Values.Tolerated())
	}
}
