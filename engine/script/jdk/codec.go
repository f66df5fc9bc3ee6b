package jdk

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"
)

// URLEncode is URLEncoder.encode.
func URLEncode(env *Env, text, charset string) string {
	escaped := url.QueryEscape(string(encode(text, encoding(env, charset))))
	return strings.ReplaceAll(strings.ReplaceAll(escaped, "%2A", "*"), "~", "%7E")
}

func urlDecode(env *Env, text, charset string) string {
	c := encoding(env, charset)
	var out strings.Builder
	for text != "" {
		// Only what is escaped is in the encoding.
		plain, _, _ := strings.Cut(text, "%")
		end := len(plain)
		for end < len(text) && text[end] == '%' {
			end = min(end+3, len(text))
		}
		out.WriteString(strings.ReplaceAll(plain, "+", " "))
		out.WriteString(decode([]byte(Legal(url.PathUnescape(text[len(plain):end]))), c))
		text = text[end:]
	}
	return out.String()
}

// Base64 is an encoder or a decoder.
type Base64 struct {
	encoding *base64.Encoding
	mime     bool // it writes lines, and skips what is not of the alphabet
}

func (c *Base64) encode(data []byte) []byte {
	const lineLength = 76
	text := c.encoding.AppendEncode([]byte{}, data)
	if c.mime {
		return bytes.Join(slices.Collect(slices.Chunk(text, lineLength)), []byte("\r\n"))
	}
	return text
}

func (c *Base64) text(data []byte) string { return string(c.encode(data)) }

func (c *Base64) decode(text string) []byte {
	if c.mime {
		text = ReplaceAll(strings.NewReplacer("-", "+", "_", "/").Replace(text), `[^A-Za-z0-9+/]`, "")
	}
	return Legal(c.encoding.WithPadding(base64.NoPadding).DecodeString(strings.TrimRight(text, "=")))
}

func (c *Base64) decoders() Overloads {
	return Overloads{c.decode, func(data []byte) []byte { return c.decode(string(data)) }}
}

var (
	plainBase64 = &Base64{encoding: base64.StdEncoding}
	mimeBase64  = &Base64{encoding: base64.StdEncoding, mime: true}
)

func base64Members() Members {
	return Members{
		Static: Funcs{
			"getEncoder getDecoder":         func() *Base64 { return plainBase64 },
			"getMimeEncoder getMimeDecoder": func() *Base64 { return mimeBase64 },
			"getUrlEncoder getUrlDecoder":   func() *Base64 { return &Base64{encoding: base64.URLEncoding} },
		},
		Methods: Funcs{
			"encode": (*Base64).encode, "encodeToString": (*Base64).text,
			"decode":         Overloads{(*Base64).decode, func(c *Base64, data []byte) []byte { return c.decode(string(data)) }},
			"withoutPadding": func(c *Base64) *Base64 { return &Base64{c.encoding.WithPadding(base64.NoPadding), c.mime} },
		},
	}
}

type commonsBase64 struct{}

func commonsBase64Members() Members {
	urlSafe := &Base64{encoding: base64.RawURLEncoding}
	chunked := func(data []byte) []byte { return append(mimeBase64.encode(data), "\r\n"...) }
	return Members{
		New: Overloads{func() *commonsBase64 { return &commonsBase64{} }},
		Static: Funcs{
			"encodeBase64 encode": plainBase64.encode, "encodeBase64String encodeToString encodeAsString": plainBase64.text,
			"encodeBase64URLSafe": urlSafe.encode, "encodeBase64URLSafeString": urlSafe.text,
			"decodeBase64 decode": mimeBase64.decoders(), "encodeBase64Chunked": chunked,
			"encodeBase64": func(data []byte, lines bool) []byte {
				if lines {
					return chunked(data)
				}
				return plainBase64.encode(data)
			},
		},
	}
}

func algorithm(name string) func() hash.Hash {
	switch strings.TrimPrefix(strings.ReplaceAll(strings.ToUpper(name), "-", ""), "HMAC") {
	case "MD5":
		return md5.New
	case "SHA", "SHA1":
		return sha1.New
	case "SHA224":
		return sha256.New224
	case "SHA256":
		return sha256.New
	case "SHA384":
		return sha512.New384
	case "SHA512":
		return sha512.New
	}
	Throw("NoSuchAlgorithmException", "%s", name)
	return nil
}

// Digest is a MessageDigest, a Mac or a CRC32.
type Digest struct {
	hash.Hash
	name string
}

type secretKey struct{ bytes []byte }

func (d *Digest) finish(more []byte) []byte {
	defer d.Reset()
	d.Write(more)
	return d.Sum(nil)
}

func digestMembers() Members {
	type D = *Digest
	checksum := func() D { return &Digest{Hash: crc32.NewIEEE()} }
	named := func(name string) D { return &Digest{algorithm(name)(), name} }
	return Members{New: Overloads{checksum}, Static: Funcs{"getInstance": named}, Methods: Funcs{
		"reset":          func(d D) { d.Reset() },
		"digest doFinal": Overloads{D.finish, func(d D) []byte { return d.finish(nil) }},
		"init":           func(d D, key *secretKey) { d.Hash = hmac.New(algorithm(d.name), key.bytes) },
		"getValue":       func(d D) int64 { return int64(as[hash.Hash32](d.Hash).Sum32()) },
		"update": Overloads{
			func(d D, data []byte) { d.Write(data) }, func(d D, b int8) { d.Write([]byte{byte(b)}) },
			func(d D, data []byte, from, n int) { d.Write(data[from : from+n]) },
		},
	}}
}

func digestUtilsMembers() Members {
	static := Funcs{}
	for _, name := range []string{"md5", "sha", "sha1", "sha256", "sha384", "sha512"} {
		sum := func(data []byte) []byte { return (&Digest{Hash: algorithm(name)()}).finish(data) }
		inHex := func(data []byte) string { return hex.EncodeToString(sum(data)) }
		static[name] = Overloads{sum, func(text string) []byte { return sum([]byte(text)) }}
		static[name+"Hex"] = Overloads{inHex, func(text string) string { return inHex([]byte(text)) }}
	}
	return Members{Static: static}
}

// UUID is java.util.UUID.
type UUID struct{ uuid.UUID }

func (u *UUID) hash() int             { return HashCode(u.String()) }
func (u *UUID) equals(other any) bool { o, ok := other.(*UUID); return ok && *o == *u }

func uuidMembers() Members {
	return Members{Static: Funcs{
		"randomUUID": func() *UUID { return &UUID{uuid.New()} },
		"fromString": func(text string) *UUID { return &UUID{Legal(uuid.Parse(text))} },
		"nameUUIDFromBytes": func(data []byte) *UUID {
			id := md5.Sum(data)
			id[6], id[8] = id[6]&0x0f|0x30, id[8]&0x3f|0x80 // the version and the variant
			return &UUID{id}
		},
	}}
}

type normalForm any

// DeclareStatic declares a class that has only static methods.
func DeclareStatic(name string, funcs func() Funcs, also ...string) {
	Declare(Decl{Name: name, Also: also, Members: func() Members { return Members{Static: funcs()} }})
}

func init() {
	DeclareStatic("java.net.URLEncoder", func() Funcs {
		return Funcs{"encode": Overloads{URLEncode, func(env *Env, text string) string { return URLEncode(env, text, "") }}}
	})
	DeclareStatic("java.net.URLDecoder", func() Funcs {
		return Funcs{"decode": Overloads{urlDecode, func(env *Env, text string) string { return urlDecode(env, text, "") }}}
	})
	Declare(Decl{
		Name: "java.util.Base64", Also: []string{"java.util.Base64.Encoder", "java.util.Base64.Decoder"},
		Go: []any{(*Base64)(nil)}, Members: base64Members,
	})
	Declare(Decl{Name: "org.apache.commons.codec.binary.Base64", Go: []any{(*commonsBase64)(nil)}, Members: commonsBase64Members})
	DeclareStatic("org.apache.commons.codec.binary.Hex", func() Funcs {
		return Funcs{
			"encodeHexString": hex.EncodeToString,
			"encodeHex":       func(data []byte) []Char { return Units(hex.EncodeToString(data)) },
			"decodeHex":       func(digits []Char) []byte { return Legal(hex.DecodeString(FromUnits(digits))) },
		}
	})
	DeclareStatic("javax.xml.bind.DatatypeConverter", func() Funcs {
		return Funcs{
			"printBase64Binary": plainBase64.text, "parseBase64Binary": mimeBase64.decode,
			"printHexBinary": func(data []byte) string { return fmt.Sprintf("%X", data) },
			"parseHexBinary": func(digits string) []byte { return Legal(hex.DecodeString(digits)) },
		}
	})
	Declare(Decl{Name: "org.apache.commons.codec.digest.DigestUtils", Members: digestUtilsMembers})
	Declare(Decl{
		Name: "java.security.MessageDigest", Also: []string{"javax.crypto.Mac", "java.util.zip.CRC32"},
		Go: []any{(*Digest)(nil)}, Members: digestMembers,
	})
	Declare(Decl{Name: "javax.crypto.spec.SecretKeySpec", Go: []any{(*secretKey)(nil)}, Members: func() Members {
		return Members{New: Overloads{func(key []byte, _ string) *secretKey { return &secretKey{key} }}}
	}})
	Declare(Decl{Name: "java.util.UUID", Go: []any{(*UUID)(nil)}, Members: uuidMembers})
	DeclareEnum("java.text.Normalizer.Form", (*normalForm)(nil), nil, "NFC", "NFD", "NFKC", "NFKD")
	DeclareStatic("java.text.Normalizer", func() Funcs {
		return Funcs{"normalize": func(s CharSequence, form normalForm) string { return norm.Form(Ordinal(form)).String(sequence(s)) }}
	})
}
