package repository

import (
	"database/sql"
	"errors"
	"fmt"
)

// applicationID marks an SQLite file as a repository. It spells "Spoo".
const applicationID = 0x53706f6f

// migrations take a file from each version of the format to the next, so their number is the present version.
// One that has been released never changes.
var migrations = []string{`
CREATE TABLE users (
	name     TEXT PRIMARY KEY COLLATE NOCASE,
	role     TEXT NOT NULL,
	password BLOB NOT NULL
);
CREATE TABLE items (
	id      INTEGER PRIMARY KEY,
	parent  INTEGER REFERENCES items,
	name    TEXT NOT NULL COLLATE NOCASE,
	deleted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX items_by_name ON items (parent, name);
CREATE UNIQUE INDEX items_in_use ON items (parent, name) WHERE NOT deleted;
INSERT INTO items (id, name) VALUES (1, '');
CREATE TABLE revisions (
	item    INTEGER NOT NULL REFERENCES items,
	number  INTEGER NOT NULL,
	saved   TIMESTAMP NOT NULL,
	user    TEXT NOT NULL,
	comment TEXT NOT NULL,
	xml     BLOB NOT NULL,
	PRIMARY KEY (item, number)
);
CREATE TABLE connections (
	name TEXT PRIMARY KEY COLLATE NOCASE,
	xml  BLOB NOT NULL
);
CREATE TABLE runs (
	id      INTEGER PRIMARY KEY,
	item    INTEGER NOT NULL REFERENCES items,
	user    TEXT NOT NULL,
	machine TEXT NOT NULL,
	started TIMESTAMP NOT NULL,
	ended   TIMESTAMP,
	status  TEXT NOT NULL,
	errors  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_item ON runs (item);
CREATE VIEW paths (id, path) AS
	WITH RECURSIVE below (id, path) AS (
		SELECT 1, '' UNION ALL SELECT items.id, path || '/' || name FROM items JOIN below ON parent = below.id
	) SELECT id, path FROM below;
`}

var errNotRepository = errors.New("the file is not a repository")

func formatVersion(q querier, newest int) (version int, err error) {
	var id int
	err = q.QueryRow("SELECT * FROM pragma_application_id, pragma_user_version").Scan(&id, &version)
	switch {
	case err != nil:
		return 0, err
	case id != applicationID:
		return 0, errNotRepository
	case version > newest:
		return 0, fmt.Errorf("its format is version %d, and this program knows only up to version %d", version, newest)
	}
	return version, nil
}

// migrate brings the file up to date, all the way or not at all.
func (s *sqliteStore) migrate(steps []string) error {
	if version, err := formatVersion(s.db, len(steps)); err != nil || version == len(steps) {
		return err
	}
	return s.change(func(tx *sql.Tx) error { return applyMigrations(tx, steps) })
}

func applyMigrations(tx *sql.Tx, steps []string) error {
	version, err := formatVersion(tx, len(steps))
	for ; err == nil && version < len(steps); version++ {
		if _, err := tx.Exec(steps[version]); err != nil {
			return fmt.Errorf("cannot bring its format to version %d: %w", version+1, err)
		}
	}
	if err != nil {
		return err
	}
	return exec(tx, fmt.Sprintf("PRAGMA user_version = %d", version))
}
