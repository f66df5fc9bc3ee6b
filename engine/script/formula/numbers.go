package formula

import (
	"math"
	"slices"

	"spoon/engine/script/jdk"
	"spoon/engine/value/numberformat"
)

func modulo(x, y operand) operand {
	if y.sign() == 0 {
		return failed("division by zero")
	}
	if a, b, exp, ok := aligned(x, y); ok {
		return scaled((a%b+b)%b, exp)
	}
	return subtract(x, multiply(y, ofDecimal(jdk.Divide(x.big(), y.big(), 0, numberformat.Floor))))
}

// numbers is all the arguments, with the items of lists among them.
func (e *evaluator) numbers() []operand {
	if slices.ContainsFunc(e.args, func(v operand) bool { return v.kind == list }) {
		e.args = e.flat(e.args)
	}
	if len(e.args) == 0 {
		e.args = append(e.args, failed("the list is empty"))
	}
	for i := range e.args {
		e.args[i] = e.number(i)
	}
	return e.args
}

func sum(numbers []operand) operand {
	total := whole(0)
	for _, v := range numbers {
		total = add(total, v)
	}
	return total
}

func mean(numbers []operand) operand { return divide(sum(numbers), whole(int64(len(numbers)))) }

func variance(numbers []operand) operand {
	centre := mean(numbers)
	for i, v := range numbers {
		numbers[i] = multiply(subtract(v, centre), subtract(v, centre))
	}
	return divide(sum(numbers), whole(int64(len(numbers)-1)))
}

// awayTo rounds away from zero, to a whole number that leaves rest when halved.
func awayTo(rest int) *function {
	return takes(1, 1, func(e *evaluator) operand {
		v := e.number(0).rounded(0, numberformat.Up)
		switch {
		case modulo(v, whole(2)).sign() == rest:
			return v
		case v.sign() < 0:
			return subtract(v, whole(1))
		}
		return add(v, whole(1))
	})
}

func numberFunctions() table {
	ofAll := func(do func([]operand) operand) *function {
		return takes(1, many, func(e *evaluator) operand { return do(e.numbers()) })
	}
	rounding := func(most int, mode numberformat.Rounding) *function {
		return takes(1, most, func(e *evaluator) operand { return e.number(0).rounded(e.count(1, 0), mode) })
	}
	all := table{
		"SUM": ofAll(sum), "AVERAGE": ofAll(mean), "VAR": ofAll(variance), "EVEN": awayTo(0), "ODD": awayTo(1),
		"INT": rounding(1, numberformat.Floor), "ROUND": rounding(2, numberformat.HalfUp), "TRUNC": rounding(2, numberformat.Down),
		"ROUNDUP": rounding(2, numberformat.Up), "ROUNDDOWN": rounding(2, numberformat.Down), "MOD": arithmetic(modulo, false),

		"MIN":   ofAll(func(all []operand) operand { return slices.MinFunc(all, compareNumbers) }),
		"MAX":   ofAll(func(all []operand) operand { return slices.MaxFunc(all, compareNumbers) }),
		"ABS":   takes(1, 1, func(e *evaluator) operand { return multiply(e.number(0), whole(int64(e.number(0).sign()|1))) }),
		"VALUE": takes(1, 1, func(e *evaluator) operand { return e.number(0) }),
		"PI":    takes(0, 0, func(*evaluator) operand { return ofFloat(math.Pi) }),
		"ATAN2": takes(2, 2, func(e *evaluator) operand { return ofFloat(math.Atan2(e.float(1), e.float(0))) }),
		"LOG": takes(1, 2, func(e *evaluator) operand {
			if len(e.args) == 1 || e.float(1) == 10 {
				return ofFloat(jdk.Log10(e.float(0)))
			}
			return ofFloat(math.Log2(e.float(0)) / math.Log2(e.float(1)))
		}),
		"N": takes(1, 1, func(e *evaluator) operand {
			if v := e.toNumber(e.args[0]); !v.bad() {
				return v
			}
			return whole(0)
		}),
	}
	all["SUMA"], all["AVERAGEA"], all["MINA"], all["MAXA"] = all["SUM"], all["AVERAGE"], all["MIN"], all["MAX"]
	for name, do := range map[string]func(float64) float64{
		"SQRT": math.Sqrt, "EXP": math.Exp, "LN": math.Log, "LOG10": jdk.Log10, "SIN": math.Sin, "COS": math.Cos, "TAN": math.Tan,
		"ASIN": math.Asin, "ACOS": math.Acos, "ACOSH": math.Acosh, "ATAN": math.Atan,
	} {
		all[name] = takes(1, 1, func(e *evaluator) operand { return ofFloat(do(e.float(0))) })
	}
	return all
}
