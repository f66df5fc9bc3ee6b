package repository

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/beevik/etree"

	"spoon/graph/lossless"
)

const topItem = 1

// item is a folder or document. A deleted one stays, so that its revisions do.
type item struct {
	id      int64
	deleted bool
}

// lookUp finds the item at a path or, when there is none, the one that was deleted there.
func lookUp(q querier, p string) (it item, err error) {
	if p == "/" {
		return item{id: topItem}, nil
	}
	parent, err := lookUp(q, path.Dir(p))
	if err != nil {
		return it, err
	}
	err = q.QueryRow("SELECT id, deleted FROM items WHERE parent = ? AND name = ? ORDER BY deleted, id DESC", parent.id, path.Base(p)).
		Scan(&it.id, &it.deleted)
	return it, noRowsIsMissing(err)
}

func noRowsIsMissing(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fs.ErrNotExist
	}
	return err
}

func find(q querier, p string) (int64, error) {
	it, err := lookUp(q, p)
	if it.deleted {
		return 0, fs.ErrNotExist
	}
	return it.id, err
}

// ensure makes the item at a path and those above it, or brings them back.
func ensure(tx *sql.Tx, p string) (id int64, err error) {
	if p == "/" {
		return topItem, nil
	}
	parent, err := ensure(tx, path.Dir(p))
	if err != nil {
		return 0, err
	}
	it, err := lookUp(tx, p)
	if errors.Is(err, fs.ErrNotExist) {
		err = tx.QueryRow("INSERT INTO items (parent, name) VALUES (?, ?) RETURNING id", parent, path.Base(p)).Scan(&it.id)
	} else if it.deleted {
		err = exec(tx, "UPDATE items SET deleted = 0, name = ? WHERE id = ?", path.Base(p), it.id)
	}
	return it.id, err
}

func children(q querier, folder string, id int64) ([]Entry, error) {
	return entries(q, "? || name", "parent = ? AND NOT deleted", strings.TrimSuffix(folder, "/")+"/", id)
}

// entries lists the items that a condition picks, each with its latest revision. Path and condition are SQL.
func entries(q querier, path, condition string, args ...any) ([]Entry, error) {
	found, err := collect(q, func(e *Entry) []any { return []any{&e.Path, &e.Revision, &e.User, optionalTime{&e.Modified}} }, `
		SELECT `+path+`, coalesce(number, 0), coalesce(user, ''), saved FROM items
		LEFT JOIN revisions ON item = id AND number = (SELECT max(number) FROM revisions WHERE item = id)
		WHERE `+condition+" ORDER BY 1", args...)
	for i, e := range found {
		kind, isDocument := KindOf(e.Path)
		found[i].Kind, found[i].Folder = kind, !isDocument
	}
	return found, err
}

// optionalTime reads null as the zero time.
type optionalTime struct{ into *time.Time }

func (o optionalTime) Scan(value any) error {
	*o.into, _ = value.(time.Time)
	return nil
}

func (s *sqliteStore) list(folder string) ([]Entry, error) {
	id, err := find(s.db, folder)
	if _, isDocument := KindOf(folder); isDocument {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	return children(s.db, folder, id)
}

func latest(q querier, p string) (data []byte, e Entry, err error) {
	id, err := find(q, p)
	if err != nil {
		return nil, e, err
	}
	e.Path = p
	err = q.QueryRow("SELECT xml, number, user, saved FROM revisions WHERE item = ? ORDER BY number DESC LIMIT 1", id).
		Scan(&data, &e.Revision, &e.User, &e.Modified)
	return data, e, err
}

func (s *sqliteStore) read(p string) ([]byte, error) {
	data, _, err := latest(s.db, p)
	return data, err
}

func (s *sqliteStore) write(p string, data []byte, comment string, allow func([]byte, Entry) error) error {
	return s.change(func(tx *sql.Tx) error {
		stored, entry, err := latest(tx, p)
		if err == nil {
			err = allow(stored, entry)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		} else if comment == "" && bytes.Equal(stored, data) {
			return nil
		}
		id, err := ensure(tx, p)
		if err != nil {
			return err
		}
		return exec(tx, `INSERT INTO revisions (item, number, saved, user, comment, xml)
			SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4, ?5 FROM revisions WHERE item = ?1`, id, time.Now().UTC(), s.user, comment, data)
	})
}

func (s *sqliteStore) makeFolder(p string) error {
	return s.change(func(tx *sql.Tx) error {
		_, err := ensure(tx, p)
		return err
	})
}

func (s *sqliteStore) move(from, to string) error {
	return s.change(func(tx *sql.Tx) error {
		id, err := find(tx, from)
		if err != nil {
			return err
		}
		if other, err := find(tx, to); err == nil && other != id {
			return fmt.Errorf("%s exists already", to)
		}
		parent, err := ensure(tx, path.Dir(to))
		if err != nil {
			return err
		}
		return exec(tx, "UPDATE items SET parent = ?, name = ? WHERE id = ?", parent, path.Base(to), id)
	})
}

func (s *sqliteStore) remove(p string) error {
	return s.change(func(tx *sql.Tx) error {
		id, err := find(tx, p)
		if err != nil {
			return err
		}
		if inside, err := children(tx, p, id); err != nil {
			return err
		} else if len(inside) > 0 {
			return fmt.Errorf("the folder %s is not empty", p)
		}
		return exec(tx, "UPDATE items SET deleted = 1 WHERE id = ?", id)
	})
}

func (s *sqliteStore) connections() (found []*etree.Element, err error) {
	stored, err := collect(s.db, func(data *[]byte) []any { return []any{data} }, "SELECT xml FROM connections ORDER BY name")
	for _, data := range stored {
		file, err := lossless.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("a shared connection is damaged: %w", err)
		}
		found = append(found, file.Root())
	}
	return found, err
}

func (s *sqliteStore) setConnection(name string, data []byte) error {
	if data == nil {
		return noRowsIsMissing(s.db.QueryRow("DELETE FROM connections WHERE name = ? RETURNING name", name).Scan(&name))
	}
	return exec(s.db, "REPLACE INTO connections (name, xml) VALUES (?, ?)", name, data)
}
