package database

import (
	"strings"

	"spoon/engine/step"
)

func isTransactional(c *step.Context) bool {
	return strings.EqualFold(c.Doc.Setting("unique_connections"), "Y")
}

// OpenForStep shares a connection in a transactional transformation, and for an SQLite file, which only one may write.
func (d *Database) OpenForStep(c *step.Context) (*Session, error) {
	whole := isTransactional(c)
	key := "database " + d.Location()
	if d.Family() != SQLite {
		if key += " " + strings.ToLower(d.Name()); !whole {
			return d.Open(c.Ctx)
		}
	}
	// As in Kettle, a transactional transformation inside another joins its transaction.
	owner := c
	for owner.Run.Outer() != nil && isTransactional(owner.Run.Outer()) == whole {
		owner = owner.Run.Outer()
	}
	shared, err := step.Shared(owner, key, func() (*Shared, error) {
		shared, err := d.OpenShared(c.Ctx, whole)
		if err == nil {
			owner.Run.OnEnd(shared.End)
		}
		return shared, err
	})
	if err != nil {
		return nil, err
	}
	return shared.Join(d), nil
}
