package condition

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"spoon/engine/javaregex"
	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

// matcher tests a field's text against one right-hand side.
type matcher struct {
	right   string
	matches func(text string) (bool, error)
}

func textTest(env *value.Env, f Function, left, right *operand) (Test, error) {
	leftText, err := env.PlainText(left.meta)
	if err != nil {
		return nil, err
	}
	rightText, err := env.PlainText(right.meta)
	if err != nil {
		return nil, err
	}
	skipsEmpty := f == Regexp || f == Like || f == EndsWith
	// A right-hand field mostly repeats its value, so the last matcher is kept.
	var last atomic.Pointer[matcher]
	matcherFor := func(text string) (*matcher, error) {
		if m := last.Load(); m != nil && m.right == text {
			return m, nil
		}
		matches, err := compileText(f, text, left.meta.Type)
		if err != nil {
			return nil, err
		}
		m := &matcher{text, matches}
		last.Store(m)
		return m, nil
	}
	var fixed *matcher
	if right.constant != nil {
		fixed, err = matcherFor(rightText(right.constant, 0))
	}
	return func(b *row.Batch, i int) (bool, error) {
		column := b.Columns[left.at]
		other, j := right.in(b, i)
		if column.IsNull(i) || other.IsNull(j) || skipsEmpty && env.IsNullAt(column, i) {
			return false, nil
		}
		if fixed != nil {
			return fixed.matches(leftText(column, i))
		}
		m, err := matcherFor(rightText(other, j))
		if err != nil {
			return false, err
		}
		return m.matches(leftText(column, i))
	}, err
}

func compileText(f Function, right string, leftType value.Type) (func(string) (bool, error), error) {
	plain := func(test func(text, part string) bool) (func(string) (bool, error), error) {
		return func(text string) (bool, error) { return test(text, right), nil }, nil
	}
	switch f {
	case Contains:
		return plain(strings.Contains)
	case StartsWith:
		return plain(strings.HasPrefix)
	case EndsWith:
		return plain(strings.HasSuffix)
	case InList:
		members := listMembers(right, leftType)
		if few := slices.Collect(maps.Keys(members)); len(few) <= 8 { // quicker than hashing
			return func(text string) (bool, error) { return slices.Contains(few, text), nil }, nil
		}
		return func(text string) (bool, error) { return members[text], nil }, nil
	case Like:
		return compileLike(right)
	}
	pattern, err := javaregex.Compile(right, 0)
	if err != nil {
		return nil, fmt.Errorf("the condition's pattern: %w", err)
	}
	return pattern.Matches, nil
}

// compileLike looks for the pattern's parts in turn, which is much quicker than its regular expression.
func compileLike(like string) (func(string) (bool, error), error) {
	pattern, err := javaregex.Compile(likePattern(like), 0)
	if err != nil {
		return nil, fmt.Errorf("the condition's pattern: %w", err)
	}
	parts := strings.Split(like, "%")
	if len(parts) == 1 || strings.Contains(like, "?") {
		return pattern.Matches, nil
	}
	return func(text string) (bool, error) {
		rest, found := strings.CutPrefix(text, parts[0])
		for i := 1; found && i < len(parts)-1; i++ {
			_, rest, found = strings.Cut(rest, parts[i])
		}
		if !found || !strings.HasSuffix(rest, parts[len(parts)-1]) {
			return false, nil
		}
		for _, lineEnd := range [...]string{"\n", "\r", "\u0085", "\u2028", "\u2029"} { // no % stands for these
			if strings.Contains(text, lineEnd) {
				return pattern.Matches(text)
			}
		}
		return true, nil
	}, nil
}

func likePattern(like string) string {
	var pattern strings.Builder
	for {
		at := strings.IndexAny(like, "%?")
		if at < 0 {
			return pattern.String() + javaregex.Quote(like)
		}
		pattern.WriteString(javaregex.Quote(like[:at]) + ".")
		if like[at] == '%' {
			pattern.WriteByte('*')
		}
		like = like[at+1:]
	}
}

// listMembers reads a list with semicolons between its items; \; is a semicolon inside one.
func listMembers(list string, leftType value.Type) map[string]bool {
	const kept = "\x00"
	members := map[string]bool{}
	if list == "" {
		return members
	}
	unescape := strings.NewReplacer(kept, ";", `\`, "")
	for item := range strings.SplitSeq(strings.TrimSuffix(strings.ReplaceAll(list, `\;`, kept), ";"), ";") {
		members[unescape.Replace(item)] = true
		if x, err := strconv.ParseFloat(strings.TrimSpace(item), 64); err == nil && leftType == value.Number {
			members[numberformat.DoubleString(x)] = true
		}
	}
	return members
}
