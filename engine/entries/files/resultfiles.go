package files

import (
	"slices"
	"time"

	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[AddResultFiles](spec.About{
		ID: "ADD_RESULT_FILENAMES", Name: "Add filenames to result", Category: category, Icon: "files/result-put",
		Help: "Lists files, and those in folders that a wildcard picks, in the result.",
	}, entry.Traits{})
	entry.Register[DeleteResultFiles](spec.About{
		ID: "DELETE_RESULT_FILENAMES", Name: "Delete filenames from result", Category: category, Icon: "files/result-get",
		Help:        "Takes files off the result's list. The files themselves stay.",
		Differences: []string{"A wildcard also takes off the names of files that no longer exist."},
	}, entry.Traits{})
	entry.Register[ProcessResultFiles](spec.About{
		ID: "COPY_MOVE_RESULT_FILENAMES", Name: "Process result filenames", Category: category, Icon: "files/files", SideEffects: true,
		Help:        "Copies, moves or deletes the files that the result lists.",
		Differences: []string{"The files done are counted, so that success on at least so many can hold."},
	}, entry.Traits{})
}

// AddResultFiles lists files in the result.
type AddResultFiles struct {
	ClearFirst bool `path:"delete_all_before" label:"Clear result filenames"`
	entry.FileList
}

func (s *AddResultFiles) Run(c *entry.Context) (bool, error) {
	items, err := s.Items(c)
	if err != nil {
		return false, err
	}
	if s.ClearFirst {
		c.Result.Files = nil
	}
	var files []vfs.File
	tally := c.NewTally(entry.IfNoErrors, "")
	for _, item := range items {
		found, err := c.FindNamed(item.Name, item.Wildcard, entry.Search{Subfolders: s.Subfolders})
		tally.Fail(err)
		for _, e := range found {
			files = append(files, e.File)
		}
	}
	c.AddFiles(result.GeneralFile, files...)
	return tally.Outcome()
}

// ResultWildcard picks among the result's files.
type ResultWildcard struct {
	Limited bool   `path:"specify_wildcard" label:"Limit action to"`
	Include string `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars" when:"Limited"`
	Exclude string `path:"wildcardexclude" label:"Exclude wildcard (RegExp)" is:"regex,vars" when:"Limited"`
}

func (s ResultWildcard) picked(c *entry.Context) ([]vfs.File, error) {
	if !s.Limited {
		s = ResultWildcard{}
	}
	return c.ResultFiles(s.Include, s.Exclude)
}

func unlist(c *entry.Context, files []vfs.File) {
	gone := map[string]bool{}
	for _, file := range files {
		gone[file.String()] = true
	}
	c.Result.Files = slices.DeleteFunc(slices.Clone(c.Result.Files), func(f result.File) bool { return gone[f.Name] })
}

// DeleteResultFiles takes files off the result's list.
type DeleteResultFiles struct{ ResultWildcard }

func (s *DeleteResultFiles) Run(c *entry.Context) (bool, error) {
	if !s.Limited {
		c.Result.Files = nil
		return true, nil
	}
	files, err := s.picked(c)
	unlist(c, files)
	return true, err
}

// ProcessResultFiles copies, moves or deletes the result's files.
type ProcessResultFiles struct {
	Action         string `path:"action" label:"Action" is:"loose" default:"copy" choices:"copy=Copy|move=Move|delete=Delete"`
	Folder         string `path:"destination_folder" label:"Destination folder" is:"folder,vars,required" when:"!Action=delete"`
	CreateFolder   bool   `path:"CreateDestinationFolder" label:"Create destination folder" when:"!Action=delete"`
	Overwrite      bool   `path:"OverwriteFile" label:"Replace existing files" when:"!Action=delete"`
	UnlistSource   bool   `path:"RemovedSourceFilename" label:"Remove source filenames from result" new:"Y" when:"!Action=delete"`
	ListTarget     bool   `path:"AddDestinationFilename" label:"Add destination filename to result" new:"Y" when:"!Action=delete"`
	DateInName     `group:"Date in the name" when:"!Action=delete"`
	ResultWildcard `group:"Files"`
	SuccessOn      successOn   `path:"success_condition" label:"Success on" is:"loose" default:"success_if_no_errors" group:"Outcome"`
	Limit          spec.Number `path:"nr_errors_less_than" label:"Limit" new:"10" when:"!SuccessOn=success_if_no_errors"`
}

func (s *ProcessResultFiles) Run(c *entry.Context) (bool, error) {
	files, err := s.picked(c)
	var folder vfs.File
	if err == nil && s.Action != "delete" {
		folder, err = c.Folder(s.Folder, s.CreateFolder)
	}
	if err != nil {
		return false, err
	}
	var sources, targets []vfs.File
	tally := c.NewTally(string(s.SuccessOn), s.Limit)
	for _, file := range files {
		if tally.Over() {
			break
		}
		to, done, err := s.process(c, file, folder)
		if tally.Fail(err); !done || err != nil {
			continue
		}
		if tally.Good++; s.UnlistSource || s.Action == "delete" {
			sources = append(sources, file)
		}
		if s.ListTarget && s.Action != "delete" {
			targets = append(targets, to)
		}
	}
	unlist(c, sources)
	c.AddFiles(result.GeneralFile, targets...)
	c.Result.Lines.Written = tally.Good
	return tally.Outcome()
}

func (s *ProcessResultFiles) process(c *entry.Context, file, folder vfs.File) (to vfs.File, done bool, err error) {
	if s.Action == "delete" {
		return to, true, file.Remove()
	}
	name, err := s.stamp().Name(c, file.Base(), time.Now())
	if err != nil {
		return to, false, err
	}
	to = folder.Join(name)
	if exists, err := to.Exists(); err != nil || exists && !s.Overwrite {
		return to, false, err
	}
	if s.Action == "move" {
		return to, true, file.Rename(to)
	}
	return to, true, copyFile(c, file, to)
}
