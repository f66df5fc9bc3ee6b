package fields

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[CheckSum](spec.About{
		ID: "CheckSum", Name: "Add a checksum", Category: "Transform", Icon: "transform/hash",
		Help: "Adds a checksum of some fields, or of all when none is listed. Values are taken as Java prints them, in UTF-8, so the sums equal Kettle's.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamedOrAll})
}

// CheckSum adds a hash of fields.
type CheckSum struct {
	Algorithm string            `path:"checksumtype" label:"Type" default:"CRC32" choices:"CRC32=CRC 32|ADLER32=ADLER 32|MD5|SHA-1|SHA-256" inject:"TYPE"`
	Form      string            `path:"resultType" label:"Result type" default:"string" new:"hexadecimal" is:"loose" choices:"string=String|hexadecimal=Hexadecimal|binary=Binary" when:"Algorithm=MD5|SHA-1|SHA-256" inject:"RESULT_TYPE"`
	Result    string            `path:"resultfieldName" label:"Result field" is:"newfield,vars,required" inject:"RESULT_FIELD"`
	Separator string            `path:"fieldSeparatorString" label:"Field separator string" inject:"FIELD_SEPARATOR_STRING"`
	OldHex    bool              `path:"compatibilityMode" label:"Compatibility mode" default:"Y" new:"N" help:"Writes hexadecimal as Kettle 4.1 did, which loses part of the sum." inject:"COMPATIBILITY_MODE"`
	NullWord  bool              `path:"oldChecksumBehaviour" label:"Old checksum behaviour mode" default:"Y" new:"N" help:"Takes a null as the word null." inject:"OLD_CHECKSUM_BEHAVIOR"`
	Fields    []step.NamedField `path:"fields/field" label:"Fields used in the checksum" fill:"input"`
}

func (s *CheckSum) hasher() hash.Hash {
	switch s.Algorithm {
	case "ADLER32":
		return adler32.New()
	case "MD5":
		return md5.New()
	case "SHA-1":
		return sha1.New()
	case "SHA-256":
		return sha256.New()
	}
	return crc32.NewIEEE()
}

func (s *CheckSum) resultType() value.Type {
	if _, short := s.hasher().(hash.Hash32); short {
		return value.Integer
	} else if s.Form == "binary" {
		return value.Binary
	}
	return value.String
}

func (s *CheckSum) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *CheckSum) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.TypeDefaults(s.Result, s.resultType())), nil
}

func (s *CheckSum) Open(c *step.Context) (step.Work, error) {
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		places, err := step.FindOrAll(in, s.Fields)
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			h, sums := s.hasher(), value.NewColumn(s.resultType(), b.Len)
			var text, sum []byte
			for i := range b.Len {
				text = s.appendRow(text[:0], c.Values, b, i, places)
				h.Reset()
				h.Write(text)
				if short, ok := h.(hash.Hash32); ok {
					sums.Ints[i] = int64(short.Sum32())
				} else {
					sum = h.Sum(sum[:0])
					sums.Strings[i] = s.spell(sum)
				}
			}
			return b.Plus(sums), nil
		}, err
	}), nil
}

func (s *CheckSum) appendRow(text []byte, env *value.Env, b *row.Batch, i int, places []int) []byte {
	for n, at := range places {
		if n > 0 {
			text = append(text, s.Separator...)
		}
		if v := b.Columns[at].Value(i); !v.IsNull() || s.NullWord {
			text = env.AppendJavaString(text, v)
		}
	}
	return text
}

func (s *CheckSum) spell(sum []byte) string {
	switch {
	case s.Form == "binary":
		return string(sum)
	case s.Form == "hexadecimal" && s.OldHex:
		return lossyHex(sum)
	case s.Form == "hexadecimal":
		return hex.EncodeToString(sum)
	}
	parts := make([]string, len(sum))
	for i, b := range sum {
		parts[i] = strconv.Itoa(int(b))
	}
	return strings.Join(parts, "-")
}

// lossyHex reads the sum as UTF-8 and writes the low byte of each UTF-16 unit, as Kettle's compatibility mode does.
func lossyHex(sum []byte) string {
	text, _ := unicode.UTF8.NewDecoder().Bytes(sum) // it replaces what is invalid, and cannot fail
	var low []byte
	for _, unit := range utf16.Encode([]rune(string(text))) {
		low = append(low, byte(unit))
	}
	return strings.ToUpper(hex.EncodeToString(low))
}
