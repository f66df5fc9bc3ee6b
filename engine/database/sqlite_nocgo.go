//go:build !cgo

package database

// sqliteRefusal is never asked: without cgo, the driver refuses to open a file and says why.
func sqliteRefusal(error) bool { return false }
