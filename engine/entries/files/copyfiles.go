package files

import (
	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[CopyFiles](spec.About{
		ID: "COPY_FILES", Name: "Copy files", Category: category, Icon: "files/file-copy", SideEffects: true,
		Help:        "Copies files, and those in folders that a wildcard picks. A copy takes its name only when it is whole.",
		Differences: []string{"A folder whose destination is a file fails the entry; Kettle copies nothing and succeeds."},
	}, entry.Traits{})
}

// CopyFiles copies files.
type CopyFiles struct {
	Transfers
	EmptyFolders bool `path:"copy_empty_folders" label:"Copy empty folders" new:"Y" when:"Subfolders"`
	Overwrite    bool `path:"overwrite_files" label:"Replace existing files"`
	RemoveSource bool `path:"remove_source_files" label:"Remove source files"`
}

func (s *CopyFiles) Run(c *entry.Context) (bool, error) {
	items, err := s.items(c)
	if err != nil {
		return false, err
	}
	var copied []vfs.File
	tally := c.NewTally(entry.IfNoErrors, "")
	for _, item := range items {
		routes, err := s.routes(c, item, entry.Search{Folders: s.EmptyFolders}, vfs.File.EnsureFolder)
		for ; err == nil && len(routes) > 0; routes = routes[1:] {
			var done bool
			if done, err = s.copy(c, routes[0]); done && s.AddToResult {
				copied = append(copied, routes[0].to)
			}
		}
		tally.Fail(err)
	}
	c.AddFiles(result.GeneralFile, copied...)
	return tally.Outcome()
}

func (s *CopyFiles) copy(c *entry.Context, r route) (copied bool, err error) {
	if r.from.Info.IsDir() {
		return false, r.to.MkdirAll()
	}
	if exists, err := r.to.Exists(); err != nil || exists && !s.Overwrite {
		return false, err
	}
	if err := r.to.Parent().MkdirAll(); err != nil {
		return false, err
	}
	if err := copyFile(c, r.from.File, r.to); err != nil {
		return false, err
	}
	if s.RemoveSource {
		return true, r.from.Remove()
	}
	return true, nil
}
