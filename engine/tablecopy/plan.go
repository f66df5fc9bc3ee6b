// Package tablecopy makes the transformations, and the job, that copy tables from one database to another.
package tablecopy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/sharing"
)

// Request says what to copy.
type Request struct {
	Source, Target string // connections
	TargetSchema   string // blank for the connection's own
	Truncate       bool
	Tables         []database.Object // as the source lists them
}

// Plan is a request, with what the two databases said about it.
type Plan struct {
	Request
	Copies []Copy

	scope       *host.Scope
	connections []sharing.Stored
}

// Copy is the work for one table.
type Copy struct {
	Table  string // as the source lists it
	Query  string
	Into   string // as a step must spell it
	Script string // creates or extends the target table; blank when that will do
}

// Creates reports whether the target table is missing.
func (c Copy) Creates() bool { return strings.HasPrefix(c.Script, "CREATE") }

// NewPlan asks both databases about the tables, and changes neither.
func NewPlan(ctx context.Context, scope *host.Scope, request Request) (*Plan, error) {
	p := &Plan{Request: request, scope: scope}
	var sessions [2]*database.Session
	for i, name := range []string{request.Source, request.Target} {
		stored, err := database.Locate(scope, name)
		if err != nil {
			return nil, err
		}
		if sessions[i], err = database.Open(ctx, scope, name); err != nil {
			return nil, err
		}
		defer sessions[i].Close()
		p.connections = append(p.connections, stored)
	}
	return p, p.survey(ctx, sessions[0], sessions[1])
}

func (p *Plan) survey(ctx context.Context, source, target *database.Session) error {
	schema := p.scope.Vars.Expand(p.TargetSchema)
	listed, err := target.ListedSchema(ctx, schema)
	if err != nil {
		return err
	}
	present, err := target.Objects(ctx, listed)
	if err != nil {
		return err
	}
	filledBy := map[string]string{}
	for _, table := range p.Tables {
		if source.Location() == target.Location() && table.Schema == listed {
			return errors.New("the source and the target are the same schema of one database, so each table would be copied over itself")
		}
		c := Copy{Table: table.Name, Query: "SELECT * FROM " + source.TableOf(table).SQL, Into: table.Name}
		if slices.ContainsFunc(present, func(o database.Object) bool { return o.Name == table.Name }) {
			c.Into = target.SettingFor(table.Name)
		}
		stored := strings.ToLower(target.StoredName(c.Into)) // some databases list a name as it was written, and find it in any case
		if other, taken := filledBy[stored]; taken {
			return fmt.Errorf("%q and %q would both be copied to %q", other, table.Name, stored)
		}
		filledBy[stored] = table.Name
		columns, err := source.Describe(ctx, source.Prepare(c.Query))
		if err == nil {
			c.Script, err = target.TableSQL(ctx, database.TableDesign{Table: target.Table(schema, c.Into), Fields: database.Layout(columns).Fields})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", table.Name, err)
		}
		p.Copies = append(p.Copies, c)
	}
	return nil
}
