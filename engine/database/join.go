package database

import (
	"strings"

	"spoon/engine/step"
)

// OpenForStep shares a connection in a transactional transformation, and for an SQLite file, which only one may write.
func (d *Database) OpenForStep(c *step.Context) (*Session, error) {
	whole := strings.EqualFold(c.Doc.Setting("unique_connections"), "Y")
	key := "database " + d.Location()
	if d.Family() != SQLite {
		if key += " " + strings.ToLower(d.Name()); !whole {
			return d.Open(c.Ctx)
		}
	}
	shared, err := step.Shared(c, key, func() (*Shared, error) {
		shared, err := d.OpenShared(c.Ctx, whole)
		if err == nil {
			c.Run.OnEnd(shared.End)
		}
		return shared, err
	})
	if err != nil {
		return nil, err
	}
	return shared.Join(d), nil
}
