package database

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"spoon/engine/database/dbtest"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
)

// inPieces sends rows in batches that fit no commit size, and then does what it is told, if anything.
func inPieces(all *row.Batch, then func(*step.Context) error) step.Settings {
	return steptest.Do(func(c *step.Context) (err error) {
		for from := 0; from < all.Len && err == nil; from += 777 {
			err = c.Send(all.Slice(from, min(from+777, all.Len)))
		}
		if err != nil || then == nil {
			return err
		}
		return then(c)
	})
}

func TestMergedCommitsFallAfterTheSameRows(t *testing.T) {
	all := counted(t, 40_550)
	dbtest.Each(t, func(t *testing.T, fresh dbtest.Maker) {
		for _, c := range []struct {
			name, want string
			taken      string // a key that the table has
			then       func(c *step.Context) error
		}{
			{name: "all", want: "40550"},
			{name: "a refused row", taken: "17777", want: "17000"},
			{name: "a failed source", want: "40000", then: func(*step.Context) error { return errors.New("no more") }},
			{name: "a source that pauses", want: "40550", then: func(c *step.Context) error {
				for c.Run.Metrics()[1].Lines.Written < 40_000 {
					if err := c.Sleep(time.Millisecond); err != nil {
						return err
					}
				}
				return nil
			}},
		} {
			db, f := fresh(t).Exec("CREATE TABLE t (id integer primary key)"), steptest.NewFlow(t)
			if c.taken != "" {
				db.Exec("INSERT INTO t VALUES (" + c.taken + ")")
			}
			f.Root().AddChild(db.Element())
			f.Step("in", inPieces(all, c.then))
			f.Step("write", fromXML(t, "TableOutput", "<table>t</table><commit>1000</commit><use_batch>Y</use_batch>"))
			f.Hops("in", "write")
			o := f.Run()
			if c.taken != "" {
				db.Exec("DELETE FROM t WHERE id = " + c.taken)
			}
			if got, sent := db.Text("SELECT COUNT(*) FROM t"), row.Count(o.Sent("write")); got != c.want || strconv.Itoa(sent) != c.want {
				t.Errorf("%s: the table has %s rows and %d were sent on, want %s\n%s", c.name, got, sent, c.want, o.Log())
			}
		}
	})
}
