// Package conditions holds the job entries that test something, or wait.
package conditions

import (
	"fmt"

	"spoon/engine/entry"
	"spoon/engine/spec"
)

const category = "Conditions"

func init() {
	entry.Register[FileExists](spec.About{
		ID: "FILE_EXISTS", Name: "File exists", Category: category, Icon: "conditions/file-check",
		Help: "Succeeds when a file or folder exists.",
	}, entry.Traits{})
	entry.Register[FilesExist](spec.About{
		ID: "FILES_EXIST", Name: "Checks if files exist", Category: category, Icon: "conditions/files",
		Help: "Succeeds when all the files and folders exist.",
	}, entry.Traits{})
	entry.Register[FolderIsEmpty](spec.About{
		ID: "FOLDER_IS_EMPTY", Name: "Check if a folder is empty", Category: category, Icon: "conditions/folder-check",
		Help: "Succeeds when a folder holds no file, or none that the wildcard picks. Subfolders themselves do not count; " +
			"on success their number is the result's lines input.",
	}, entry.Traits{})
}

// falseIsError reports whether the job asks for the ways of Kettle before 5, where a check that came out false counted as an error.
func falseIsError(c *entry.Context) bool {
	return c.Vars.Get("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES") == "Y"
}

func exists(c *entry.Context, name string) (bool, error) {
	file, err := c.File(name)
	if err != nil {
		return false, err
	}
	found, err := file.Exists()
	if !found {
		c.Log.Detailedf("%s does not exist", file)
	}
	return found, err
}

// FileExists tests for one file.
type FileExists struct {
	Filename string `path:"filename" label:"File name" is:"file,vars,required"`
}

func (s *FileExists) Run(c *entry.Context) (bool, error) { return exists(c, s.Filename) }

// FilesExist tests for several files.
type FilesExist struct {
	Files []Wanted `path:"fields/field" label:"Files/Folders"`
}

// Wanted is a file or folder that must exist.
type Wanted struct {
	Name string `path:"name" label:"File/Folder" is:"file,vars"`
}

func (s *FilesExist) Run(c *entry.Context) (bool, error) {
	var missing int64
	for _, file := range s.Files {
		if found, err := exists(c, file.Name); err != nil {
			return false, err
		} else if !found {
			missing++
		}
	}
	if falseIsError(c) {
		c.Result.Errors = missing
	}
	return missing == 0, nil
}

// FolderIsEmpty tests a folder for files.
type FolderIsEmpty struct {
	Folder     string `path:"foldername" label:"Folder name" is:"folder,vars,required"`
	Subfolders bool   `path:"include_subfolders" label:"Include subfolders"`
	Limited    bool   `path:"specify_wildcard" label:"Limit search to"`
	Wildcard   string `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars" when:"Limited"`
}

func (s *FolderIsEmpty) Run(c *entry.Context) (bool, error) {
	if !s.Limited {
		s.Wildcard = ""
	}
	found, err := c.FindNamed(s.Folder, s.Wildcard, entry.Search{Subfolders: s.Subfolders})
	if falseIsError(c) {
		c.Result.Errors = 1 // Kettle leaves it for an empty folder too
	}
	switch {
	case err != nil:
		return false, err
	case len(found) == 0:
		c.Result.Lines.Input = s.countFolders(c)
		return true, nil
	case found[0].Depth == 0:
		return false, fmt.Errorf("%s is not a folder", found[0].File)
	}
	return false, nil
}

// countFolders counts those at any depth. One that cannot be read ends the count, and does not change the answer.
func (s *FolderIsEmpty) countFolders(c *entry.Context) (n int64) {
	all, _ := c.FindNamed(s.Folder, "", entry.Search{Subfolders: true, Folders: true})
	for _, e := range all {
		if e.Info.IsDir() {
			n++
		}
	}
	return n
}
