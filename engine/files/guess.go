package files

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"spoon/engine/host"
	"spoon/engine/value"
	"spoon/engine/value/dateformat"
)

// GuessFields proposes a type, mask and symbols for each column of sample texts.
// It proposes no lengths, because writers would cut longer values to them, and keeps codes with leading zeros as text.
func GuessFields(scope *host.Scope, names []string, columns [][]string) []value.Meta {
	samples := make([][]string, len(columns))
	styles := []numberStyle{{".", ","}, {",", "."}, {",", " "}, {".", " "}, {",", "\u00a0"}, {".", "'"}}
	evidence := 0
	for i, column := range columns {
		for _, text := range column {
			if text = strings.TrimSpace(text); text != "" {
				samples[i] = append(samples[i], text)
			}
		}
		if point, comma := styles[0].fits(samples[i]), styles[1].fits(samples[i]); comma && !point {
			evidence++
		} else if point && !comma {
			evidence--
		}
	}
	// 1.234 can be read both ways, so the other columns decide.
	if evidence > 0 {
		styles[0], styles[1] = styles[1], styles[0]
	}
	fields := make([]value.Meta, len(columns))
	for i := range fields {
		fields[i] = guessField(names[i], samples[i], styles, scope.Vars.Get("user.country") == "US")
		if fields[i].Type != value.String && slices.ContainsFunc(columns[i], func(text string) bool { return text != strings.TrimSpace(text) }) {
			fields[i].Trim = value.TrimBoth
		}
	}
	return fields
}

func guessField(name string, samples []string, styles []numberStyle, monthFirst bool) value.Meta {
	m := value.NewMeta(name, value.String)
	if len(samples) == 0 {
		return m
	}
	if all(samples, isTruthValue) && !all(samples, func(text string) bool { return strings.EqualFold(text, samples[0]) }) {
		m.Type = value.Boolean
		return m
	}
	for _, style := range styles {
		if style.fits(samples) {
			return style.describe(m, samples)
		}
	}
	if mask := dateMask(samples, monthFirst); mask != "" {
		if m.Type, m.Mask = value.Date, mask; strings.Contains(mask, "SSSS") {
			m.Type = value.Timestamp
		}
	}
	return m
}

func all(samples []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(samples, func(text string) bool { return !holds(text) })
}

func isTruthValue(text string) bool {
	return slices.Contains([]string{"y", "n", "yes", "no", "true", "false"}, strings.ToLower(text))
}

type numberStyle struct{ decimal, group string }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (s numberStyle) fits(samples []string) bool {
	return all(samples, func(text string) bool {
		whole, fraction, hasFraction := strings.Cut(strings.TrimPrefix(text, "-"), s.decimal)
		groups := strings.Split(whole, s.group)
		switch {
		case !isDigits(groups[0]), hasFraction && !isDigits(fraction), whole != "0" && whole[0] == '0':
			return false
		case len(groups) == 1:
			return true
		}
		// Groups of digits with spaces and no fraction are more often a telephone number.
		return len(groups[0]) <= 3 && (hasFraction || s.group == "," || s.group == ".") &&
			all(groups[1:], func(group string) bool { return len(group) == 3 && isDigits(group) })
	})
}

// describe gives a mask that writes the samples as they were, and rounds no longer fraction that comes later.
func (s numberStyle) describe(m value.Meta, samples []string) value.Meta {
	const exactDigits, spareDecimals = 15, 10
	fewest, most, digits, grouped, fitsInteger := math.MaxInt, 0, 0, false, true
	for _, text := range samples {
		whole, fraction, _ := strings.Cut(text, s.decimal)
		grouped = grouped || strings.Contains(whole, s.group)
		whole = strings.ReplaceAll(whole, s.group, "")
		_, err := strconv.ParseInt(whole, 10, 64)
		fitsInteger = fitsInteger && err == nil
		fewest, most = min(fewest, len(fraction)), max(most, len(fraction))
		digits = max(digits, len(strings.TrimLeft(whole+fraction, "-0")))
	}
	if most == 0 && !fitsInteger {
		return m // so long a run of digits is a code
	}
	m.Type, m.Mask, m.Decimal, m.Group = value.Integer, "0", s.decimal, s.group
	if grouped {
		m.Mask = "#,##0"
	}
	if most > 0 {
		m.Type = value.Number
		m.Mask += "." + strings.Repeat("0", fewest) + strings.Repeat("#", max(most, spareDecimals)-fewest)
		if digits > exactDigits {
			m.Type = value.BigNumber
		}
	}
	return m
}

// dateShape splits a text into its day, what stands before its time, the time, the fraction and the zone.
var dateShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?\d)(?:([ T])(\d\d?:\d\d(?::\d\d)?)(\.\d{1,9})?(Z|[+-]\d\d:?\d\d| [AP]M)?)?$`)
})

func dateMask(samples []string, monthFirst bool) string {
	days := []string{
		"yyyy-MM-dd", "yyyy/MM/dd", "yyyy.MM.dd", "dd/MM/yyyy", "MM/dd/yyyy", "dd.MM.yyyy", "dd-MM-yyyy", "MM-dd-yyyy",
		"dd-MMM-yyyy", "d MMM yyyy", "MMM d, yyyy", "dd-MMM-yy",
	}
	if monthFirst {
		days[3], days[4] = days[4], days[3]
	}
	parts := dateShape().FindStringSubmatch(slices.MaxFunc(samples, func(a, b string) int { return len(a) - len(b) }))
	if parts == nil {
		return ""
	}
	clock := clockMask(parts[2], parts[3], parts[4], parts[5])
	for _, day := range days {
		format, err := dateformat.Compile(day+clock, dateformat.Options{Nanos: true})
		if err == nil && all(samples, func(text string) bool {
			parsed, err := format.Parse(text)
			return err == nil && parsed.End == len(text)
		}) {
			return day + clock
		}
	}
	return ""
}

func clockMask(before, clock, fraction, after string) string {
	if clock == "" {
		return ""
	}
	mask := strings.Replace(before, "T", "'T'", 1) + "HH:mm" + strings.Repeat(":ss", strings.Count(clock, ":")-1)
	if fraction != "" {
		mask += "." + strings.Repeat("S", max(len(fraction)-1, 3))
	}
	switch {
	case after == "":
		return mask
	case after[0] == ' ':
		return strings.Replace(mask, "HH", "h", 1) + " a"
	case len(after) == len("+0100"):
		return mask + "Z"
	}
	return mask + "XXX"
}
