package database

import (
	"context"

	"spoon/engine/value"
)

// Family is a kind of SQL, which several connection types may share.
type Family string

const (
	PostgreSQL Family = "PostgreSQL"
	MySQL      Family = "MySQL"
	SQLite     Family = "SQLite"
	SQLServer  Family = "SQL Server"
	Oracle     Family = "Oracle"
)

// dialect is all that differs between databases. An SQL text that is blank means "cannot".
type dialect struct {
	family  Family
	connect func(ctx context.Context, d *Database) (link, error)
	options map[string]string // those that connect carries out, as translate takes them
	// refusal reports whether the database turned down one statement, as opposed to failing altogether.
	refusal func(error) bool

	syntax
	marker   string                 // the prefix of numbered parameters; blank for ?
	reserved func() map[string]bool // nil where quotes do not change a name's meaning, so that every name gets them
	foldCase func(string) string    // what the database does to a name without quotes
	literal  func(text string) string
	bytes    string // a binary literal, of its hex digits

	savepoint, rollbackTo, release string
	errorAborts                    bool // a refused statement spoils the whole transaction

	// In these, %s is a table or sequence and %q its name as a string.
	truncate, nextValue, lockTable string

	nullParameter string // tests whether a parameter is null
	insertKey     string // follows an INSERT to make it give the generated key, of the key's column
	lastInsertID  bool   // the driver gives the generated key instead

	// plainTable gives a row when writing many rows at once to a table, given as schema and name, does
	// what writing them one by one does, and can be undone: it has no triggers, rules or keys into itself.
	plainTable   string
	inOrder      bool // many rows at once are still written one by one, so that any table will do
	locksScanned bool // a change of many rows may scan the table, and then locks all that it passes
	unions       bool // look-ups can be joined with UNION ALL
	catalog      catalog

	columnType   func(d *Database, m value.Meta) string
	keyType      string // of a technical key that the step fills
	autoKeyType  string // of one that the database fills
	autoKeyZero  bool   // such a key can be given the value 0
	firstAutoKey int64
	addColumn    string // of a table, a column and a type
	alterColumn  string

	call func(ctx context.Context, s *Session, p *Procedure, args Call) ([]value.Value, error)
}

// guardsCalls reports whether calls that are sent ahead can each be undone, or committed, by itself.
func (d *dialect) guardsCalls() bool { return d.errorAborts && d.savepoint != "" }

// catalog is the queries that list what a database holds.
type catalog struct {
	version       string
	currentSchema string
	schemas       string
	catalogs      string
	primaryKey    string // gives the columns of a schema's table, in order
	objects       string // gives owner, name and kind, the last an ObjectKind
}

func dialectOf(connectionType string) *dialect {
	switch connectionType {
	case "POSTGRESQL":
		return postgres()
	case "GREENPLUM":
		return greenplum()
	case "REDSHIFT":
		return redshift()
	case "MYSQL", "MARIADB":
		return mysqlDialect()
	case "SQLITE":
		return sqlite()
	case "MSSQL", "MSSQLNATIVE":
		return sqlServer()
	case "ORACLE":
		return oracle()
	}
	return nil
}
