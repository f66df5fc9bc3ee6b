// Package value is Kettle's type system: the types, single values, typed columns,
// and the masks, conversions and comparisons that every step shares.
package value

import "strings"

// Type is a field's data type. The numbers are Kettle's, which scripts and binary files expose.
type Type uint8

const (
	None      Type = 0
	Number    Type = 1
	String    Type = 2
	Date      Type = 3
	Boolean   Type = 4
	Integer   Type = 5
	BigNumber Type = 6
	Binary    Type = 8
	Timestamp Type = 9
	Inet      Type = 10
)

// Types lists every type that a field can have, in the order dialogs offer them.
var Types = []Type{String, Integer, Number, BigNumber, Date, Timestamp, Boolean, Binary, Inet}

var typeNames = [...]string{
	None: "None", Number: "Number", String: "String", Date: "Date", Boolean: "Boolean", Integer: "Integer",
	BigNumber: "BigNumber", Binary: "Binary", Timestamp: "Timestamp", Inet: "Internet Address",
}

// String is the type's name as documents spell it.
func (t Type) String() string { return typeNames[t] }

func (t Type) withArticle() string {
	if t == Integer || t == Inet {
		return "an " + t.String()
	}
	return "a " + t.String()
}

// TypeNamed finds a type by its name in a document. Like Kettle, it reads any other text as None.
func TypeNamed(name string) Type {
	for _, t := range Types {
		if strings.EqualFold(name, t.String()) {
			return t
		}
	}
	return None
}

// IsNumeric reports whether t is Integer, Number or BigNumber.
func (t Type) IsNumeric() bool { return t == Integer || t == Number || t == BigNumber }

// IsTime reports whether t is Date or Timestamp.
func (t Type) IsTime() bool { return t == Date || t == Timestamp }

// Wider is the type that holds the values of both, when both are numbers or both are times.
func (t Type) Wider(other Type) (wider Type, ok bool) {
	switch {
	case t == other:
		return t, true
	case t.IsTime() && other.IsTime():
		return Timestamp, true
	case !t.IsNumeric() || !other.IsNumeric():
		return t, false
	case t == BigNumber || other == BigNumber:
		return BigNumber, true
	}
	return Number, true
}

// Storage names the slice of a Column that holds a type's values.
type Storage uint8

const (
	InStrings Storage = iota
	InInts
	InFloats
	InDecimals
)

// Storage tells where a column of this type keeps its values.
func (t Type) Storage() Storage {
	switch t {
	case Integer, Boolean, Date, Timestamp:
		return InInts
	case Number:
		return InFloats
	case BigNumber:
		return InDecimals
	default:
		return InStrings
	}
}
