package js

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"spoon/engine/row"
	"spoon/engine/value"
)

// resultTypes says what the commonest functions and methods give. Any other gives a String.
var resultTypes = map[value.Type]string{
	value.Date:    "Date str2date dateAdd truncDate getFiscalDate getNextWorkingDay getDate",
	value.Integer: "parseInt year quarter month week dateDiff getDayNumber indexOf lastIndexOf length getInteger getProcessCount round",
	value.Number:  "parseFloat Number str2num abs ceil floor trunc pow sqrt min max random getNumber",
	value.Boolean: "isEmpty isNum isDate isMailValid isWorkingDay isCodepage LuhnCheck fileExists isFile isFolder isNaN test equals getBoolean isNull",
}

// Variables lists the script's outermost variables, each with the type that its first value suggests.
func (s *Script) Variables(in *row.Layout) []value.Meta {
	known := &row.Layout{Fields: slices.Clone(in.Fields)}
	var found []value.Meta
	assigned := s.newChecker().assigned
	for _, declared := range s.tree.DeclarationList {
		for _, binding := range declared.List {
			name, ok := binding.Target.(*ast.Identifier)
			if !ok || slices.ContainsFunc(found, func(m value.Meta) bool { return m.Name == name.Name.String() }) {
				continue
			}
			m := value.NewMeta(name.Name.String(), value.String)
			if values := slices.DeleteFunc(slices.Clone(assigned[m.Name]), func(e ast.Expression) bool { return e == nil || isNull(e) }); len(values) > 0 {
				m.Type = typeOf(values[0], known)
			}
			found, known.Fields = append(found, m), slices.Insert(known.Fields, 0, m)
		}
	}
	return found
}

func typeOf(e ast.Expression, known *row.Layout) value.Type {
	switch e := e.(type) {
	case *ast.NumberLiteral:
		return value.Number
	case *ast.BooleanLiteral:
		return value.Boolean
	case *ast.Identifier:
		if at := known.Index(e.Name.String()); at >= 0 {
			return known.Fields[at].Type
		}
		return resultOf(e.Name.String())
	case *ast.DotExpression:
		return resultOf(e.Identifier.Name.String())
	case *ast.CallExpression:
		return typeOf(e.Callee, &row.Layout{})
	case *ast.NewExpression:
		return typeOf(e.Callee, &row.Layout{})
	case *ast.ConditionalExpression:
		if isNull(e.Consequent) {
			return typeOf(e.Alternate, known)
		}
		return typeOf(e.Consequent, known)
	case *ast.UnaryExpression:
		if e.Operator == token.NOT {
			return value.Boolean
		}
		return typeOf(e.Operand, known)
	case *ast.BinaryExpression:
		switch left := typeOf(e.Left, known); {
		case e.Comparison:
			return value.Boolean
		case e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR:
			return left
		case e.Operator != token.PLUS || left.IsNumeric() && typeOf(e.Right, known).IsNumeric():
			return value.Number
		}
	}
	return value.String
}

func resultOf(function string) value.Type {
	for t, names := range resultTypes {
		if slices.Contains(strings.Fields(names), function) {
			return t
		}
	}
	return value.String
}
