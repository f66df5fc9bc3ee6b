package database

import (
	"errors"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

// TableUser is a step that has Kettle's SQL button: it can say what table it needs.
type TableUser interface {
	TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error)
}

// TableSQL does what the SQL button does: it connects, and gives the script that creates or extends the step's table,
// and the connection to run it on. The script is blank when the table will do. The settings hold variables as written.
func TableSQL(d *step.Design, written TableUser) (connection, script string, err error) {
	settings := spec.Expand(written, d.Vars.Expand)
	names := spec.Of(settings).Texts(spec.Connection)
	if len(names) == 0 {
		return "", "", errors.New("choose a connection first")
	}
	s, err := database.Open(d.Ctx, d.Scope, names[0])
	if err != nil {
		return "", "", err
	}
	defer s.Close()
	design, err := settings.TableDesign(d, s.Database)
	switch {
	case err != nil:
		return "", "", err
	case len(design.Fields) == 0:
		return names[0], "", nil
	}
	script, err = s.TableSQL(d.Ctx, design)
	return names[0], script, err
}

// columnFields is the fields at some places, under the names of their columns. A column comes once.
func columnFields(in *row.Layout, columns []string, places []int) []value.Meta {
	unique := new(row.Layout)
	for i, field := range fieldsAt(in, places) {
		if field.Name = columns[i]; unique.Index(field.Name) < 0 {
			unique.Fields = append(unique.Fields, field)
		}
	}
	return unique.Fields
}
