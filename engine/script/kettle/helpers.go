package kettle

import (
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"spoon/engine/encr"
	"spoon/engine/script/jdk"
	"spoon/engine/text/escape"
	"spoon/engine/text/similarity"
	"spoon/engine/value"
)

func isEmpty(text jdk.CharSequence) bool { return text == nil || jdk.ToString(text) == "" }

// keepingNull makes a function of a text give null for null.
func keepingNull(f func(string) string) func(jdk.Text) jdk.Text {
	return func(text jdk.Text) jdk.Text {
		if text == nil {
			return nil
		}
		return f(jdk.ToString(text))
	}
}

func orElse(text, otherwise jdk.Text) jdk.Text {
	if isEmpty(text) {
		return otherwise
	}
	return text
}

func toLong(text jdk.Text, otherwise int64) int64 {
	n, err := strconv.ParseInt(jdk.ToString(text), 10, 64)
	if err != nil {
		return otherwise
	}
	return n
}

func toDouble(text jdk.Text, otherwise float64) float64 {
	x, err := strconv.ParseFloat(jdk.Trim(jdk.ToString(text)), 64)
	if err != nil {
		return otherwise
	}
	return x
}

func constMembers() jdk.Members {
	lineEnd := "\n"
	if runtime.GOOS == "windows" {
		lineEnd = "\r\n"
	}
	return jdk.Members{
		Constants: map[string]any{"CR": lineEnd, "FILE_SEPARATOR": string(filepath.Separator)},
		Static: jdk.Funcs{
			"isEmpty": isEmpty, "NVL": orElse, "toLong": toLong, "toDouble": toDouble, "round": round, "replace": strings.ReplaceAll,
			"toInt":           func(text jdk.Text, otherwise int) int { return int(toLong(text, int64(otherwise))) },
			"isWindows":       func() bool { return runtime.GOOS == "windows" },
			"getStackTracker": (*jdk.Throwable).Error,
			"trim":            keepingNull(value.TrimBoth.Apply), "ltrim": keepingNull(value.TrimLeft.Apply), "rtrim": keepingNull(value.TrimRight.Apply),
			"initCap": keepingNull(escape.InitCap), "getDigitsOnly": keepingNull(escape.OnlyDigits), "removeDigits": keepingNull(escape.RemoveDigits),
			"removeCRLF": keepingNull(escape.RemoveCRLF), "escapeXML escapeXml": keepingNull(escape.XML), "escapeHtml": keepingNull(escape.HTML),
		},
	}
}

func encrFuncs() jdk.Funcs {
	with := func(convert func(encr.Encoder, string) (string, error), hide bool) func(*jdk.Env, jdk.Text) string {
		return func(env *jdk.Env, text jdk.Text) string {
			converted := jdk.Legal(convert(encr.For(env.Vars), jdk.ToString(orElse(text, ""))))
			if hide && converted != text {
				env.Log.Hide(converted)
			}
			return converted
		}
	}
	decrypt := func(e encr.Encoder, text string) (string, error) {
		return e.Decode(strings.TrimPrefix(text, encr.Prefix))
	}
	return jdk.Funcs{
		"encryptPassword": with(encr.Encoder.Encode, false), "encryptPasswordIfNotUsingVariables": with(encr.Encoder.Conceal, false),
		"decryptPassword": with(decrypt, true), "decryptPasswordOptionallyEncrypted": with(encr.Encoder.Reveal, true),
	}
}

// stringUtils is the most used part of the commons-lang that Kettle ships.
func stringUtils() jdk.Funcs {
	isBlank := func(text jdk.CharSequence) bool {
		return text == nil || strings.TrimFunc(jdk.ToString(text), jdk.IsWhitespace) == ""
	}
	all := func(is func(rune) bool) func(jdk.Text) bool {
		return func(text jdk.Text) bool { return text != nil && strings.TrimFunc(jdk.ToString(text), is) == "" }
	}
	with := func(f func(text, other string) string) func(jdk.Text, string) jdk.Text {
		return func(text jdk.Text, other string) jdk.Text {
			return keepingNull(func(s string) string { return f(s, other) })(text)
		}
	}
	pad := func(f func(text, padding string) string) jdk.Overloads {
		by := func(text jdk.Text, n int, filler jdk.Text) jdk.Text {
			return keepingNull(func(s string) string { return f(s, jdk.Padding(s, jdk.ToString(filler), n)) })(text)
		}
		return jdk.Overloads{
			by, func(text jdk.Text, n int) jdk.Text { return by(text, n, " ") },
			func(text jdk.Text, n int, filler jdk.Char) jdk.Text { return by(text, n, filler) },
		}
	}
	return jdk.Funcs{
		"isEmpty": isEmpty, "isBlank": isBlank, "defaultIfEmpty": orElse, "isNumeric": all(unicode.IsDigit), "isAlpha": all(unicode.IsLetter),
		"trim": keepingNull(jdk.Trim), "upperCase": keepingNull(escape.Upper), "lowerCase": keepingNull(escape.Lower),
		"getLevenshteinDistance": similarity.Levenshtein, "countMatches": strings.Count, "equals": jdk.Equals,

		"isNotEmpty":      func(text jdk.CharSequence) bool { return !isEmpty(text) },
		"isNotBlank":      func(text jdk.CharSequence) bool { return !isBlank(text) },
		"defaultString":   func(text jdk.Text) jdk.Text { return orElse(text, "") },
		"trimToEmpty":     func(text jdk.Text) jdk.Text { return orElse(keepingNull(jdk.Trim)(text), "") },
		"trimToNull":      func(text jdk.Text) jdk.Text { return orElse(keepingNull(jdk.Trim)(text), nil) },
		"repeat":          func(text string, n int) string { return jdk.Padding("", text, n*jdk.Length(text)) },
		"leftPad":         pad(func(text, padding string) string { return padding + text }),
		"rightPad":        pad(jdk.Concat),
		"stripStart":      with(strings.TrimLeft),
		"stripEnd":        with(strings.TrimRight),
		"removeStart":     with(strings.TrimPrefix),
		"removeEnd":       with(strings.TrimSuffix),
		"substringBefore": with(func(text, mark string) string { before, _, _ := strings.Cut(text, mark); return before }),
		"substringAfter":  with(func(text, mark string) string { _, after, _ := strings.Cut(text, mark); return after }),
		"capitalize": keepingNull(func(text string) string {
			first := jdk.Substring(text, 0, min(1, len(text)))
			return strings.ToUpper(first) + strings.TrimPrefix(text, first)
		}),
	}
}

func init() {
	jdk.Declare(jdk.Decl{Name: core + "Const", Also: []string{core + "util.Utils"}, Members: constMembers})
	jdk.Declare(jdk.Decl{Name: core + "encryption.Encr", Also: []string{core + "encryption.KettleTwoWayPasswordEncoder"}, Members: func() jdk.Members {
		return jdk.Members{Static: encrFuncs(), Constants: map[string]any{"PASSWORD_ENCRYPTED_PREFIX": encr.Prefix}}
	}})
	jdk.DeclareStatic("org.apache.commons.lang.StringUtils", stringUtils, "org.apache.commons.lang3.StringUtils")
	jdk.DeclareStatic("org.apache.commons.lang.StringEscapeUtils", func() jdk.Funcs {
		return jdk.Funcs{
			"escapeXml": keepingNull(escape.XML), "unescapeXml": keepingNull(escape.UnescapeXML), "escapeSql": keepingNull(escape.SQL),
			"escapeHtml": keepingNull(escape.HTML), "unescapeHtml": keepingNull(escape.UnescapeHTML),
		}
	})
}
