package logtable

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/beevik/etree"

	"spoon/engine/database"
	"spoon/engine/spec"
	"spoon/engine/value"
)

// setRange gives the run the dates since its last success. A transformation may end them at a table's latest date,
// limit their span, and start from the beginning when a table that it depends on has changed.
func (r *Record) setRange(ctx context.Context, lastEnd, lastDependency value.Value) error {
	batch, beginning := &r.scope.Batch, r.scope.Batch.Start
	if lastEnd.Type().IsTime() {
		batch.Start = lastEnd.Time()
	}
	seconds := func(tag string) time.Duration {
		n, _ := strconv.ParseFloat(r.scope.Doc.Setting("maxdate/"+tag), 64) // blank is none
		return time.Duration(n * float64(time.Second))
	}
	latest, err := r.latestDate(ctx, spec.ElementAt(r.scope.Doc.Info(), "maxdate"))
	if err != nil {
		return fmt.Errorf("the maximum date: %w", err)
	} else if !latest.IsNull() {
		batch.End = latest.Time().Add(seconds("offset"))
	}
	if list := spec.ElementAt(r.scope.Doc.Info(), "dependencies"); list != nil && len(list.ChildElements()) > 0 {
		if r.dependency = beginning; lastDependency.Type().IsTime() {
			r.dependency = lastDependency.Time()
		}
		for _, dependency := range list.ChildElements() {
			changed, err := r.latestDate(ctx, dependency)
			if err != nil {
				return fmt.Errorf("a dependency: %w", err)
			} else if !changed.IsNull() && changed.Time().After(r.dependency) {
				r.dependency, batch.Start = changed.Time(), beginning
			}
		}
	}
	if span := seconds("maxdiff"); span > 0 && batch.Start.After(beginning) && batch.End.Sub(batch.Start) > span {
		batch.End = batch.Start.Add(span)
	}
	return nil
}

// latestDate asks the table and field that an element names, which are SQL. It gives null when they are blank.
func (r *Record) latestDate(ctx context.Context, el *etree.Element) (value.Value, error) {
	connection, table, field := spec.TextAt(el, "connection"), spec.TextAt(el, "table"), spec.TextAt(el, "field")
	if connection == "" || table == "" || field == "" {
		return value.Null, nil
	}
	s, err := database.Open(ctx, r.scope, connection)
	if err != nil {
		return value.Null, err
	}
	defer s.Close()
	return s.Value(ctx, s.Once(r.scope.Vars.Expand("SELECT MAX("+field+") FROM "+table), nil), value.Date)
}
