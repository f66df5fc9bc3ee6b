package repository

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/bcrypt"
)

// Role is what a user may do.
type Role string

// The roles, each with the rights of the one before.
const (
	Reader Role = "reader" // opens and runs
	Editor Role = "editor" // saves, moves and deletes
	Admin  Role = "admin"  // manages users
)

// Roles lists them all.
var Roles = []Role{Reader, Editor, Admin}

// User is someone who may connect to an SQLite repository.
type User struct {
	Name string
	Role Role
}

func (u User) check() error {
	if strings.TrimSpace(u.Name) == "" {
		return errors.New("a user needs a name")
	} else if !slices.Contains(Roles, u.Role) {
		return fmt.Errorf("the role %q is none of %v", u.Role, Roles)
	}
	return nil
}

// hashCost is lowered by tests.
var hashCost = bcrypt.DefaultCost

func hashPassword(password string) ([]byte, error) {
	if password == "" {
		return nil, errors.New("a user needs a password")
	}
	return bcrypt.GenerateFromPassword([]byte(password), hashCost)
}

func (s *sqliteStore) login(name, password string) (u User, err error) {
	var hash []byte
	err = s.db.QueryRow("SELECT name, role, password FROM users WHERE name = ?", name).Scan(&u.Name, &u.Role, &hash)
	if errors.Is(err, sql.ErrNoRows) || err == nil && bcrypt.CompareHashAndPassword(hash, []byte(password)) != nil {
		return User{}, ErrLogin
	}
	return u, err
}

func (r *Repository) Users() ([]User, error) {
	if r.database == nil {
		return nil, ErrNoHistory
	}
	return collect(r.database.db, func(u *User) []any { return []any{&u.Name, &u.Role} }, "SELECT name, role FROM users ORDER BY name")
}

// AddUser adds a user whose name is not in use.
func (r *Repository) AddUser(u User, password string) error {
	hash, err := hashPassword(password)
	if err := cmp.Or(u.check(), err); err != nil {
		return err
	}
	return r.changeUser(r.user.Role == Admin, fmt.Errorf("there is a user %q already", u.Name),
		"INSERT OR IGNORE INTO users (name, role, password) VALUES (?, ?, ?)", u.Name, u.Role, hash)
}

func (r *Repository) SetRole(name string, role Role) error {
	if err := (User{name, role}).check(); err != nil {
		return err
	}
	return r.changeUser(r.user.Role == Admin, r.missing("user "+name), "UPDATE users SET role = ? WHERE name = ?", role, name)
}

// SetPassword changes the connected user's own password or, for an administrator, anyone's.
func (r *Repository) SetPassword(name, password string) error {
	hash, err := hashPassword(password)
	if err != nil {
		return err
	}
	allowed := r.user.Role == Admin || name == r.user.Name
	return r.changeUser(allowed, r.missing("user "+name), "UPDATE users SET password = ? WHERE name = ?", hash, name)
}

// DeleteUser leaves the user's name on revisions and runs.
func (r *Repository) DeleteUser(name string) error {
	return r.changeUser(r.user.Role == Admin, r.missing("user "+name), "DELETE FROM users WHERE name = ?", name)
}

func (r *Repository) changeUser(allowed bool, unchanged error, statement string, args ...any) error {
	switch {
	case r.database == nil:
		return ErrNoHistory
	case r.definition.ReadOnly:
		return ErrReadOnly
	case !allowed:
		return ErrNotAdmin
	}
	return r.database.change(func(tx *sql.Tx) error {
		if err := exec(tx, statement, args...); err != nil {
			return err
		}
		var changed, admins int
		switch err := tx.QueryRow("SELECT changes(), count(*) FROM users WHERE role = ?", Admin).Scan(&changed, &admins); {
		case err != nil:
			return err
		case changed == 0:
			return unchanged
		case admins == 0:
			return errors.New("the repository would be left with no administrator")
		}
		return nil
	})
}
