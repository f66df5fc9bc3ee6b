// Package files is what the steps that read and write files share: settings structs to embed, and the work that goes with them.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"spoon/engine/host"
	"spoon/engine/javaregex"
	"spoon/engine/vfs"
)

// Source is one row of a file list: a file, or a folder with patterns for the names in it.
// A step declares its list as a []Source with the path "file/*", or embeds List.
type Source struct {
	Name       string `path:"name" label:"File/Directory" is:"file,vars" inject:"FILENAME|FILE_PATH"`
	Wildcard   string `path:"filemask" label:"Wildcard (RegExp)" is:"regex,vars" inject:"FILEMASK|FILE_INCLUDE_MASK"`
	Exclude    string `path:"exclude_filemask" label:"Exclude wildcard" is:"regex,vars" inject:"EXCLUDE_FILEMASK|FILE_EXCLUDE_MASK"`
	Required   bool   `path:"file_required" label:"Required" inject:"FILE_REQUIRED"`
	Subfolders bool   `path:"include_subfolders" label:"Include subfolders" inject:"INCLUDE_SUBFOLDERS|FILE_INCLUDE_SUBFOLDERS"`
}

// List is the files that a step reads.
type List struct {
	Files []Source `path:"file/*" label:"Selected files"`
}

// Kind is what a folder's listing keeps. It holds Kettle's code.
type Kind string

const (
	OnlyFiles       Kind = "only_files"
	OnlyFolders     Kind = "only_folders"
	FilesAndFolders Kind = "all_files"
)

// Found is what a list of sources leads to.
type Found struct {
	Files   []vfs.Entry
	Missing []vfs.File // required sources that do not exist, or in which nothing matches
}

// Err names the required sources that gave no file.
func (f Found) Err() error {
	var faults []error
	for _, file := range f.Missing {
		if file.IsFolder() {
			faults = append(faults, fmt.Errorf("no file in the required folder %s matches", file))
		} else {
			faults = append(faults, fmt.Errorf("the required file %s does not exist", file))
		}
	}
	return errors.Join(faults...)
}

// Find lists the files, and fails when a required one is missing. The settings must be expanded.
func (l List) Find(scope *host.Scope) ([]vfs.Entry, error) {
	found, err := Find(scope, OnlyFiles, l.Files...)
	return found.Files, errors.Join(err, found.Err())
}

// First is the file that Get fields looks at. The settings must be expanded.
func (l List) First(scope *host.Scope) (vfs.Entry, error) {
	found, err := l.Find(scope)
	if len(found) > 0 {
		return found[0], nil
	} else if err == nil {
		err = errors.New("none of the selected files exists")
	}
	return vfs.Entry{}, err
}

// Find lists what the sources lead to. As in Kettle, each folder among them sorts all that was found so far by name.
func Find(scope *host.Scope, kind Kind, sources ...Source) (Found, error) {
	var found Found
	for _, source := range sources {
		if strings.TrimSpace(source.Name) == "" {
			continue
		}
		entry, err := Lookup(scope, source.Name)
		before := len(found.Files)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return found, err
		case entry.Info.IsDir():
			if found.Files, err = source.appendMatches(found.Files, entry.File, kind); err != nil {
				return found, err
			}
			slices.SortStableFunc(found.Files, func(a, b vfs.Entry) int { return strings.Compare(a.String(), b.String()) })
		default:
			found.Files = append(found.Files, entry)
		}
		if len(found.Files) == before && source.Required {
			found.Missing = append(found.Missing, entry.File)
		} else if err != nil {
			scope.Log.Basicf("%s does not exist, and is not required", entry.File)
		}
	}
	return found, nil
}

// Lookup resolves a name and describes its file. When that is missing, the entry still names it.
func Lookup(scope *host.Scope, name string) (vfs.Entry, error) {
	file, err := vfs.Resolve(scope.Vars, name)
	if err != nil {
		return vfs.Entry{}, err
	}
	info, err := file.Stat()
	return vfs.Entry{File: file, Info: info}, err
}

// LookupFile is Lookup for a name that must not be a folder's.
func LookupFile(scope *host.Scope, name string) (vfs.Entry, error) {
	entry, err := Lookup(scope, name)
	if err == nil && entry.Info.IsDir() {
		err = fmt.Errorf("%s is a folder, not a file", entry.File)
	}
	return entry, err
}

func (s Source) appendMatches(found []vfs.Entry, folder vfs.File, kind Kind) ([]vfs.Entry, error) {
	wanted, err := matcher(s.Wildcard, true)
	if err != nil {
		return nil, err
	}
	excluded, err := matcher(s.Exclude, false)
	if err != nil {
		return nil, err
	}
	// What a failed run left behind must not be read as if it were whole.
	wantsPartial := strings.Contains(s.Wildcard, vfs.PartialSuffix[1:])
	err = folder.Walk(func(entry vfs.Entry) error {
		name, isFolder := entry.Base(), entry.Info.IsDir()
		in, err := wanted(name)
		out, excludeErr := excluded(name)
		brokenLink := entry.Info.Mode()&fs.ModeSymlink != 0
		if in && !out && !brokenLink && (kind == FilesAndFolders || isFolder == (kind == OnlyFolders)) &&
			(wantsPartial || !strings.HasSuffix(name, vfs.PartialSuffix)) {
			found = append(found, entry)
		}
		if err = errors.Join(err, excludeErr); err == nil && !s.Subfolders {
			return fs.SkipDir
		}
		return err
	})
	return found, err
}

func matcher(wildcard string, whenBlank bool) (func(name string) (bool, error), error) {
	if wildcard == "" {
		return func(string) (bool, error) { return whenBlank, nil }, nil
	}
	pattern, err := javaregex.Compile(wildcard, 0)
	if err != nil {
		return nil, fmt.Errorf(`the wildcard %q is not a regular expression, such as .*\.csv: %w`, wildcard, err)
	}
	return pattern.Matches, nil
}

// Filenames lists the files, for a dialog to show. The settings must be expanded.
func (l List) Filenames(scope *host.Scope) ([]string, error) { return l.NamesOf(scope, OnlyFiles) }

// NamesOf is Filenames for folders too.
func (l List) NamesOf(scope *host.Scope, kind Kind) (names []string, err error) {
	found, err := Find(scope, kind, l.Files...)
	for _, entry := range found.Files {
		names = append(names, entry.String())
	}
	return names, errors.Join(err, found.Err())
}
