package step

import (
	"spoon/engine/spill"
	"spoon/engine/vfs"
)

// TempFolder is where to spill, given the folder in a step's settings. Documents often name one
// from another machine; then it is blank, which means the system's.
func (c *Context) TempFolder(name string) string {
	if folder, err := vfs.Resolve(c.Vars, name); err == nil && name != "" {
		if path, local := folder.Local(); local && folder.IsFolder() {
			return path
		}
	}
	return ""
}

// Room is the run's memory budget, and the TempFolder of that name.
func (c *Context) Room(folder string) spill.Room {
	return spill.Room{Budget: c.Memory, Dir: c.TempFolder(folder)}
}

// MemoryShare opens a share of the run's memory budget, which is given back when the copy ends.
func (c *Context) MemoryShare() *spill.Share {
	share := c.Memory.Share()
	c.OnClose(func(Outcome) error {
		share.Close()
		return nil
	})
	return share
}
