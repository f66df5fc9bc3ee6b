//go:build cgo

package database

import (
	"errors"
	"slices"

	"github.com/mattn/go-sqlite3"
)

func sqliteRefusal(err error) bool {
	refused, ok := errors.AsType[sqlite3.Error](err)
	return ok && slices.Contains([]sqlite3.ErrNo{sqlite3.ErrError, sqlite3.ErrConstraint, sqlite3.ErrMismatch, sqlite3.ErrTooBig}, refused.Code)
}
