// Package logs is a run's log: Kettle's levels and line format, carried by logrus.
package logs

import (
	"fmt"
	"strings"
)

// Level is how much is logged. Each level includes those before it. The zero Level is not set, and means Basic.
type Level uint8

const (
	Nothing Level = iota + 1
	Error
	Minimal
	Basic
	Detailed
	Debug
	Rowlevel
)

// Levels lists the levels from the quietest.
var Levels = []Level{Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel}

// String is the level's code in documents and flags.
func (l Level) String() string {
	return [...]string{"Basic", "Nothing", "Error", "Minimal", "Basic", "Detailed", "Debug", "Rowlevel"}[l]
}

// ParseLevel finds a level by its code, in any case.
func ParseLevel(code string) (Level, error) {
	for _, level := range Levels {
		if strings.EqualFold(code, level.String()) {
			return level, nil
		}
	}
	return Basic, fmt.Errorf("%q is not a log level; use one of %v", code, Levels)
}

// MarshalText writes the level's code.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's code.
func (l *Level) UnmarshalText(code []byte) (err error) {
	*l, err = ParseLevel(string(code))
	return err
}
