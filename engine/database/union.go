package database

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// findTogether makes look-ups as the branches of a union, each of which keeps its own conditions, order and limit.
func (l *driverLink) findTogether(ctx context.Context, calls []Call, found *finder) error {
	const mostBranches, longestSQL = 64, 1 << 20
	st := calls[0].Statement
	b := st.asBranch()
	if b.from == "" || b.limited && found.limit > 0 || len(st.params) == 0 {
		return errNotTogether
	}
	// A union's columns are not always described as the query's own are.
	if st.columns != nil {
		found.out = newCollector(st.columns, l.zone, false)
	} else if err := l.find(ctx, calls[0], found); err != nil {
		return err
	}
	limit := ""
	if !b.limited { // a branch with no limit loses its order
		limit = fmt.Sprint("LIMIT ", cmp.Or(found.limit, math.MaxInt32))
	}
	union := joint{most: min(mostBranches, longestSQL/len(st.SQL), fitting(st, mostMySQLParameters)), limit: found.limit, sql: func(n int) string {
		return numbered(n, " UNION ALL ", func(i int) string { return fmt.Sprintf("(%s, %d %s\n%s)", b.list, i, b.from, limit) })
	}}
	return union.inPieces(calls[len(found.ends):], func(joined Call, n int) error { return l.findBranches(ctx, joined, n, found) })
}

func (l *driverLink) findBranches(ctx context.Context, union Call, n int, found *finder) error {
	c, err := l.open(ctx, union, math.MaxInt64) // with a limit, closing it early keeps the connection
	if err != nil {
		return err
	}
	before, last := len(found.ends), len(c.values)-1
	err = c.each(func() error {
		branch, _ := strconv.Atoi(fmt.Sprint(c.values[last]))
		if before+branch < len(found.ends) {
			return errNotTogether
		}
		found.skipTo(before + branch)
		return found.out.addValues(c.values[:last])
	})
	if found.skipTo(before + n); err != nil && !c.ended {
		return errNotTogether // single calls find the row whose value cannot be read
	}
	return err
}

// branch is a query, cut where a column can be added to it.
type branch struct {
	list, from string // blank when it cannot be
	limited    bool   // it has a LIMIT
	onlyReads  bool   // it is sure to change nothing, and to give the same beside other calls
}

const (
	// These may stand before a bracket. Any other word there may be a function that changes something.
	harmlessCalls = " ABS ALL AND ANY AS AVG BETWEEN BY CASE CAST CEIL CEILING CHAR CHAR_LENGTH COALESCE CONCAT CONCAT_WS CONVERT COUNT CURDATE" +
		" DATE DATE_ADD DATE_FORMAT DATE_SUB DATEDIFF DAY DECIMAL DISTINCT ELSE EXISTS EXTRACT FLOOR FROM GREATEST GROUP_CONCAT HAVING HOUR IF IFNULL IN" +
		" INDEX INSTR ISNULL JOIN LAST_DAY LCASE LEAST LEFT LENGTH LIKE LOCATE LOWER LPAD LTRIM MAX MIN MINUTE MOD MONTH NOT NOW NULLIF ON OR" +
		" REPLACE RIGHT ROUND RPAD RTRIM SELECT STR_TO_DATE SUBSTR SUBSTRING SUBSTRING_INDEX SUM THEN TIMESTAMPDIFF TRIM UCASE UPPER USING WHEN WHERE YEAR "
	// These lock, count or remember something, or would put null in the added column.
	statefulWords = " @ FOR INTO LOCK NEXTVAL CURRVAL ROLLUP ROWNUM PROCEDURE SQL_CALC_FOUND_ROWS "
)

func (st *Statement) asBranch() *branch {
	if st.branch == nil {
		st.branch = &branch{}
		if statements := st.db.Split(st.SQL); len(statements) == 1 && st.db.Verb(st.SQL) == "SELECT" {
			*st.branch = st.db.dialect.branchOf(statements[0])
		}
	}
	return st.branch
}

func (s *syntax) branchOf(sql string) branch {
	among := func(words, word string) bool { return strings.Contains(words, " "+word+" ") }
	b, depth, at := branch{onlyReads: true}, 0, 0
	previous, isName := "", false
	for kind, text := range s.tokens(sql) {
		word := strings.ToUpper(strings.TrimSpace(text))
		switch at += len(text); {
		case kind == commentToken || word == "":
			continue
		case word == "(":
			depth, b.onlyReads = depth+1, b.onlyReads && (!isName || among(harmlessCalls, previous))
		case word == ")":
			depth--
		case depth == 0 && word == "FROM" && b.from == "":
			b.list, b.from = sql[:at-len(text)], sql[at-len(text):]
		case depth == 0 && word == "LIMIT":
			b.limited = true
		// A parameter among the columns would give each branch a type of its own.
		case among(statefulWords, word), kind == markerToken && b.from == "", strings.HasPrefix(word, "/*"):
			b.onlyReads = false
		}
		if isName = len(word) > 1 || word[0] > '@' || word[0] == '$'; previous == "." {
			word = "." + word
		}
		previous = word
	}
	return b
}
