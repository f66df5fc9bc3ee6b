// Package files holds the job entries that make, copy, move, pack, compare and delete files.
package files

import (
	"fmt"
	"io"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

const category = "File management"

// successOn says when an entry that handles many files succeeds.
type successOn string

func (successOn) Choices() []spec.Choice {
	return []spec.Choice{
		{Code: entry.IfNoErrors, Label: "No errors"},
		{Code: entry.WhenAtLeast, Label: "At least so many done"},
		{Code: entry.IfErrorsLess, Label: "Fewer errors than the limit"},
	}
}

// stoppable fails once the job is stopped, so that a long copy ends too.
type stoppable struct {
	io.Reader
	c *entry.Context
}

func (r stoppable) Read(p []byte) (int, error) {
	if err := r.c.Ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// copyFile replaces to, all at once or not at all.
func copyFile(c *entry.Context, from, to vfs.File) error {
	if from.Same(to) {
		return fmt.Errorf("cannot copy %s onto itself", from)
	}
	in, err := from.Until(c.Ctx).Open()
	if err != nil {
		return err
	}
	defer in.Close()
	c.Log.Detailedf("Copying %s to %s", from, to)
	return to.WriteFrom(stoppable{in, c})
}

// DateInName is the settings that put the date and time in the names of copied or moved files.
type DateInName struct {
	CustomMask      bool   `path:"SpecifyFormat" label:"Specify date time format"`
	Mask            string `path:"date_time_format" label:"Date time format" is:"mask,beside" when:"CustomMask"`
	AddDate         bool   `path:"add_date" label:"Add date to filename" when:"!CustomMask"`
	AddTime         bool   `path:"add_time" label:"Add time to filename" when:"!CustomMask" is:"beside"`
	BeforeExtension bool   `path:"AddDateBeforeExtension" label:"Add date before extension"`
}

func (d DateInName) stamp() entry.Stamp {
	return entry.Stamp{Date: d.AddDate, Time: d.AddTime, Custom: d.CustomMask, Mask: d.Mask, BeforeExtension: d.BeforeExtension}
}
