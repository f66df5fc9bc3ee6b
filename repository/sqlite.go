package repository

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	_ "github.com/mattn/go-sqlite3" // the driver

	"spoon/engine/vfs"
)

// sqliteStore keeps a whole repository in one file. Each change is one transaction.
type sqliteStore struct {
	db   *sql.DB
	user string
}

// querier is the database, or a transaction on it.
type querier interface {
	Exec(query string, args ...any) (sql.Result, error)
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// Exists reports whether there is a folder or file where d says.
func (d Definition) Exists() (bool, error) {
	place, err := d.place()
	if err != nil {
		return false, err
	}
	return place.Exists()
}

// Create makes the repository that d describes. An SQLite repository gets its first administrator, and replaces no file.
func (d Definition) Create(admin, password string) error {
	place, err := d.place()
	if err != nil {
		return err
	}
	if d.Type != SQLite {
		return place.MkdirAll()
	}
	hash, err := hashPassword(password)
	first := User{admin, Admin}
	name, notLocal := localPath(place)
	if err := cmp.Or(first.check(), err, notLocal); err != nil {
		return err
	}
	if err := place.Parent().MkdirAll(); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = cmp.Or(file.Close(), initialise(name, first, hash)); err != nil {
		_ = os.Remove(name)
	}
	return err
}

func initialise(name string, admin User, hash []byte) error {
	s, err := openFile(name)
	if err != nil {
		return err
	}
	defer s.close()
	return s.change(func(tx *sql.Tx) error {
		if err := exec(tx, fmt.Sprintf("PRAGMA application_id = %d", applicationID)); err != nil {
			return err
		}
		if err := applyMigrations(tx, migrations); err != nil {
			return err
		}
		return exec(tx, "INSERT INTO users (name, role, password) VALUES (?, ?, ?)", admin.Name, admin.Role, hash)
	})
}

func localPath(place vfs.File) (string, error) {
	name, ok := place.Local()
	if !ok {
		return "", fmt.Errorf("an SQLite repository must be a local file, which %s is not", place)
	}
	return name, nil
}

// openFile keeps the rollback journal, since a write-ahead log does not work on a network share.
func openFile(name string) (*sqliteStore, error) {
	const options = "?mode=rw&_txlock=immediate&_busy_timeout=30000&_synchronous=EXTRA&_foreign_keys=on"
	db, err := sql.Open("sqlite3", "file:"+url.PathEscape(filepath.ToSlash(name))+options)
	return &sqliteStore{db: db}, err
}

func openSQLite(place vfs.File, user, password string) (s *sqliteStore, u User, err error) {
	name, err := localPath(place)
	if err == nil {
		_, err = os.Stat(name)
	}
	if err == nil {
		s, err = openFile(name)
	}
	if err != nil {
		return nil, u, err
	}
	if err = s.migrate(migrations); err == nil {
		u, err = s.login(user, password)
	}
	if err != nil {
		return nil, u, errors.Join(err, s.close())
	}
	s.user = u.Name
	return s, u, nil
}

func (s *sqliteStore) close() error { return s.db.Close() }

func (s *sqliteStore) change(do func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func exec(q querier, query string, args ...any) error {
	_, err := q.Exec(query, args...)
	return err
}

// collect reads each row into the parts of a T that fields points to.
func collect[T any](q querier, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	rows, err := q.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}
