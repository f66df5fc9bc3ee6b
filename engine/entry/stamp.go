package entry

import (
	"cmp"
	"path"
	"strings"
	"time"

	"spoon/engine/vfs"
)

// Stamp is how a date and time go into a file's name. The zero Stamp adds nothing.
type Stamp struct {
	Date, Time      bool
	Custom          bool // Mask, unless it is blank, takes their place
	Mask            string
	BeforeExtension bool
}

// StampOf adds the time by a Java date mask.
func StampOf(mask string, beforeExtension bool) Stamp {
	return Stamp{Custom: true, Mask: mask, BeforeExtension: beforeExtension}
}

// Name stamps a name that has no folder.
func (s Stamp) Name(c *Context, name string, at time.Time) (string, error) {
	var mask, extension string
	if s.Date {
		mask = "_yyyyMMdd"
	}
	if s.Time {
		mask += "_HHmmssSSS"
	}
	if s.Custom {
		mask = cmp.Or(s.Mask, mask)
	}
	if mask == "" {
		return name, nil
	}
	if s.BeforeExtension {
		extension = path.Ext(name)
	}
	text, err := c.FormatTime(at, mask)
	return strings.TrimSuffix(name, extension) + text + extension, err
}

// File stamps a file's name.
func (s Stamp) File(c *Context, file vfs.File, at time.Time) (vfs.File, error) {
	name, err := s.Name(c, file.Base(), at)
	return file.Parent().Join(name), err
}

// Unused stamps a file's name with the first millisecond from now that gives a name which is not taken. The stamp must show milliseconds.
func (s Stamp) Unused(c *Context, file vfs.File) (vfs.File, error) {
	for at := time.Now(); ; at = at.Add(time.Millisecond) {
		stamped, err := s.File(c, file, at)
		if err != nil {
			return file, err
		}
		if taken, err := stamped.Exists(); !taken {
			return stamped, err
		}
	}
}
