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

func TestMergedCommitsFallAfterTheSameRows(t *testing.T) {
	const rows = 40_550
	all := counted(t, rows)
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
			f.Step("in", steptest.Do(func(ctx *step.Context) error {
				for from := 0; from < rows; from += 777 {
					if err := ctx.Send(all.Slice(from, min(from+777, rows))); err != nil {
						return err
					}
				}
				if c.then == nil {
					return nil
				}
				return c.then(ctx)
			}))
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
