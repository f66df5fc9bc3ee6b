package formula

import (
	"maps"
	"math"
	"slices"
	"sync"
	"unicode"

	"spoon/engine/script/jdk"
	"spoon/engine/value/numberformat"
)

// function has do, which needs all its arguments, or compile, which decides what to evaluate.
type function struct {
	least, most int
	do          func(e *evaluator) operand
	compile     func(args []closure) closure
}

type table = map[string]*function

const many = math.MaxInt

func takes(least, most int, do func(e *evaluator) operand) *function {
	return &function{least: least, most: most, do: do}
}

var functions = sync.OnceValue(func() table {
	all := table{}
	for _, more := range []table{operators(), logicFunctions(), informationFunctions(), numberFunctions(), textFunctions(), dateFunctions(), listFunctions()} {
		maps.Copy(all, more)
	}
	return all
})

// FunctionNames lists the functions.
func FunctionNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(functions())), func(name string) bool { return !unicode.IsLetter(rune(name[0])) })
}

// checked notes an argument that did not convert, and gives a stand-in for it.
func (e *evaluator) checked(v operand) operand {
	if !v.bad() {
		return v
	}
	if !e.faulty {
		e.fault, e.faulty = v, true
	}
	return whole(1)
}

func (e *evaluator) number(i int) operand { return e.checked(e.toNumber(e.args[i])) }
func (e *evaluator) float(i int) float64  { return e.number(i).float() }
func (e *evaluator) date(i int) int64     { return e.checked(e.toDate(e.args[i])).n }
func (e *evaluator) truth(i int) bool {
	return i < len(e.args) && e.checked(e.toTruth(e.args[i])).n != 0
}

func (e *evaluator) text(i int) string {
	if e.args[i].kind == text {
		return e.args[i].text
	}
	return e.checked(e.toText(e.args[i])).text
}

func (e *evaluator) textOr(i int, otherwise string) string {
	if i >= len(e.args) {
		return otherwise
	}
	return e.text(i)
}

// count is an argument without its fraction, or otherwise when it is left out.
func (e *evaluator) count(i, otherwise int) int {
	if i >= len(e.args) {
		return otherwise
	}
	return int(jdk.Truncate(e.float(i), math.MaxInt32))
}

func binary(do func(e *evaluator, x, y operand) operand) *function {
	return &function{least: 2, most: 2, compile: func(args []closure) closure {
		left, right := args[0], args[1]
		return func(e *evaluator) operand {
			x := left(e)
			if x.bad() {
				return x
			}
			y := right(e)
			if y.bad() {
				return y
			}
			return do(e, x, y)
		}
	}}
}

// arithmetic keeps a sum with one date a date, where datesStay.
func arithmetic(do func(x, y operand) operand, datesStay bool) *function {
	return binary(func(e *evaluator, x, y operand) operand {
		if x.kind != number || y.kind != number {
			if x, y = e.toNumber(x), e.toNumber(y); x.bad() {
				return x
			} else if y.bad() {
				return y
			}
		}
		v := do(x, y)
		if datesStay && (x.form == serial) != (y.form == serial) {
			v.form = serial
		}
		return v
	})
}

func comparison(below, equal, above bool) *function {
	return binary(func(e *evaluator, x, y operand) operand {
		order := e.compare(x, y)
		return ofTruth(order < 0 && below || order == 0 && equal || order > 0 && above)
	})
}

func power(x, y operand) operand { return ofFloat(math.Pow(x.float(), y.float())) }

func operators() table {
	return table{
		"+": arithmetic(add, true), "-": arithmetic(subtract, true), "*": arithmetic(multiply, false), "/": arithmetic(divide, false),
		"^": arithmetic(power, false), "POWER": arithmetic(power, false),
		"=": comparison(false, true, false), "EQUALS": comparison(false, true, false), "<>": comparison(true, false, true),
		"<": comparison(true, false, false), "<=": comparison(true, true, false),
		">": comparison(false, false, true), ">=": comparison(false, true, true),
		"&": binary(func(e *evaluator, x, y operand) operand {
			if x.kind != text || y.kind != text {
				if x, y = e.toText(x), e.toText(y); x.bad() {
					return x
				} else if y.bad() {
					return y
				}
			}
			return ofText(x.text + y.text)
		}),
	}
}

func lazy(least, most int, do func(e *evaluator, args []closure) operand) *function {
	return &function{least: least, most: most, compile: func(args []closure) closure {
		return func(e *evaluator) operand { return do(e, args) }
	}}
}

// until is AND and OR: it stops at the first argument that is the deciding value.
func until(deciding bool) *function {
	return lazy(1, many, func(e *evaluator, args []closure) operand {
		for _, arg := range args {
			if v := e.toTruth(arg(e)); v.bad() || v.n != 0 == deciding {
				return v
			}
		}
		return ofTruth(!deciding)
	})
}

func logicFunctions() table {
	return table{
		"AND": until(false), "OR": until(true),

		"TRUE":  takes(0, 0, func(*evaluator) operand { return ofTruth(true) }),
		"FALSE": takes(0, 0, func(*evaluator) operand { return ofTruth(false) }),
		"NOT":   takes(1, 1, func(e *evaluator) operand { return ofTruth(!e.truth(0)) }),
		"XOR": takes(1, many, func(e *evaluator) operand {
			odd := false
			for i := range e.args {
				odd = odd != e.truth(i)
			}
			return ofTruth(odd)
		}),
		"IF": lazy(2, 3, func(e *evaluator, args []closure) operand {
			switch v := e.toTruth(args[0](e)); {
			case v.bad() || v.n == 0 && len(args) == 2:
				return v
			case v.n != 0:
				return args[1](e)
			}
			return args[2](e)
		}),
		"IFNA": lazy(2, 2, func(e *evaluator, args []closure) operand {
			if v := args[0](e); v.kind != missing {
				return v
			}
			return args[1](e)
		}),
		"CHOOSE": lazy(2, many, func(e *evaluator, args []closure) operand {
			v := e.toNumber(args[0](e))
			if v.bad() {
				return v
			}
			if at := v.float(); at >= 1 && at < float64(len(args)) {
				return args[int(at)](e)
			}
			return failed("CHOOSE has no choice %v", v.float())
		}),
		"IN": lazy(2, many, func(e *evaluator, args []closure) operand {
			wanted := args[0](e)
			if wanted.bad() {
				return wanted
			}
			for _, arg := range args[1:] {
				if v := arg(e); v.bad() {
					return v
				} else if e.holds([]operand{v}, wanted) {
					return ofTruth(true)
				}
			}
			return ofTruth(false)
		}),
	}
}

func informationFunctions() table {
	is := func(kinds ...kind) *function {
		return lazy(1, 1, func(e *evaluator, args []closure) operand { return ofTruth(slices.Contains(kinds, args[0](e).kind)) })
	}
	counting := func(kinds ...kind) *function {
		return lazy(1, many, func(e *evaluator, args []closure) operand {
			n := 0
			for _, arg := range args {
				n += len(slices.DeleteFunc(e.flat([]operand{arg(e)}), func(v operand) bool { return !slices.Contains(kinds, v.kind) }))
			}
			return whole(int64(n))
		})
	}
	parity := func(rest float64) *function {
		return takes(1, 1, func(e *evaluator) operand {
			return ofTruth(modulo(e.number(0).rounded(0, numberformat.Down), whole(2)).float() == rest)
		})
	}
	return table{
		"ISBLANK": is(missing), "ISNA": is(missing), "ISERR": is(failure), "ISERROR": is(missing, failure), "ISTEXT": is(text),
		"ISNONTEXT": is(missing, failure, number, truth, date, list), "ISLOGICAL": is(truth), "ISEVEN": parity(0), "ISODD": parity(1),
		"COUNT": counting(number, date), "COUNTA": counting(failure, number, text, truth, date), "COUNTBLANK": counting(missing),

		"ISNUMBER": takes(1, 1, func(e *evaluator) operand { return ofTruth(e.args[0].kind == number || e.args[0].kind == date) }),
		"NA":       takes(0, 0, func(*evaluator) operand { return operand{} }),
		"ERROR":    takes(0, 2, func(e *evaluator) operand { return failed("%s", e.textOr(0, "ERROR was called")) }),
	}
}
