package xlsx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"spoon/engine/workbook/zipped"
)

const (
	textsInBlock  = 1024
	maxSharedSize = 2 << 30
)

// sharedTexts holds the texts that cells refer to, at four bytes each beyond their own.
type sharedTexts struct{ blocks []textBlock }

type textBlock struct {
	texts string
	ends  []uint32
}

func readSharedTexts(archive *zipped.Archive, part string) (*sharedTexts, error) {
	shared := &sharedTexts{}
	if file := archive.Part(part); file == nil {
		return shared, nil
	} else if file.UncompressedSize64 > maxSharedSize {
		return nil, fmt.Errorf("its shared texts take %d bytes, more than the limit of 2 GiB", file.UncompressedSize64)
	}
	var texts []byte
	var ends []uint32
	seal := func() {
		shared.blocks = append(shared.blocks, textBlock{string(texts), ends})
		texts, ends = texts[:0], make([]uint32, 0, textsInBlock)
	}
	err := archive.Each(part, func(s *zipped.Scanner) {
		if s.Name == "si" {
			texts = append(texts, unescape(richText(s))...)
			if ends = append(ends, uint32(len(texts))); len(ends) == textsInBlock {
				seal()
			}
		}
	})
	if err != nil {
		return nil, err
	}
	seal()
	return shared, nil
}

func (t *sharedTexts) at(i int) (string, bool) {
	if i < 0 || i/textsInBlock >= len(t.blocks) {
		return "", false
	}
	block := &t.blocks[i/textsInBlock]
	if i %= textsInBlock; i >= len(block.ends) {
		return "", false
	} else if i == 0 {
		return block.texts[:block.ends[0]], true
	}
	return block.texts[block.ends[i-1]:block.ends[i]], true
}

// richText joins the runs of a text, without its phonetic hints.
func richText(s *zipped.Scanner) (text string) {
	if s.Closes {
		return ""
	}
	for depth := s.Depth; s.Within(depth); {
		if s.Opens && s.Name == "t" {
			text = s.Join(text, s.Text())
		} else if s.Opens && s.Name == "rPh" {
			s.Skip()
		}
	}
	return text
}

const escapeLength = len("_x0000_")

// escapeAt reads the form in which Excel writes a character that XML cannot hold.
func escapeAt(text string) (rune, bool) {
	if len(text) < escapeLength || text[:2] != "_x" || text[escapeLength-1] != '_' {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:escapeLength-1], 16, 16)
	return rune(unit), err == nil
}

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var plain []byte
	for text != "" {
		r, ok := escapeAt(text)
		if !ok {
			plain, text = append(plain, text[0]), text[1:]
			continue
		}
		text = text[escapeLength:]
		if low, ok := escapeAt(text); ok && utf16.IsSurrogate(r) {
			r, text = utf16.DecodeRune(r, low), text[escapeLength:]
		}
		plain = utf8.AppendRune(plain, r)
	}
	return string(plain)
}

// encode is the inverse of unescape.
func encode(text string) string {
	var encoded []byte
	copied := 0
	for i, r := range text {
		unfit := r < ' ' && r != '\n' && r != '\t' && r != '\r' || r == 0xFFFE || r == 0xFFFF
		if r == '_' && len(text)-i >= escapeLength { // what follows may end an escape, or start one
			_, unfit = escapeAt(text[i:i+escapeLength-1] + "_")
		}
		if unfit {
			encoded, copied = fmt.Appendf(append(encoded, text[copied:i]...), "_x%04X_", r), i+utf8.RuneLen(r)
		}
	}
	if encoded == nil {
		return text
	}
	return string(encoded) + text[copied:]
}

// appendEscaped adds a text for an element or an attribute.
func appendEscaped(dst []byte, text string) []byte {
	for _, r := range encode(text) {
		if r == '&' || r == '<' || r == '>' || r == '"' || r == '\r' {
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

func escaped(text string) []byte { return appendEscaped(nil, text) }
