package entry

import (
	"fmt"
	"io/fs"

	"spoon/engine/javaregex"
	"spoon/engine/vfs"
)

// Wildcard picks names by two regular expressions, each of which must match a whole name.
type Wildcard struct {
	include, exclude *javaregex.Pattern
	// Of is the name of a file that is matched. Nil means its last part.
	Of func(vfs.File) string
}

// NewWildcard picks what include matches and exclude does not. Either may be blank.
func NewWildcard(include, exclude string) (w Wildcard, err error) {
	if include != "" {
		w.include, err = javaregex.Compile(include, 0)
	}
	if exclude != "" && err == nil {
		w.exclude, err = javaregex.Compile(exclude, 0)
	}
	if err != nil {
		err = fmt.Errorf("a wildcard is a regular expression, such as .*\\.csv: %w", err)
	}
	return w, err
}

// Matches reports whether the name is picked.
func (w Wildcard) Matches(name string) (bool, error) {
	if w.exclude != nil {
		if excluded, err := w.exclude.Matches(name); excluded || err != nil {
			return false, err
		}
	}
	if w.include == nil {
		return true, nil
	}
	return w.include.Matches(name)
}

// Picks is Matches for a file.
func (w Wildcard) Picks(file vfs.File) (bool, error) {
	if w.Of == nil {
		return w.Matches(file.Base())
	}
	return w.Matches(w.Of(file))
}

// Search says which of a folder's contents to find.
type Search struct {
	Wildcard   Wildcard
	Subfolders bool
	Folders    bool // finds the folders that the wildcard picks too, each before what it holds
	NoLinks    bool // stays out of linked folders, as whatever deletes must
}

// Find lists what a folder holds, by name. A file stands for itself, whatever the wildcard.
func (c *Context) Find(top vfs.File, s Search) (found []vfs.Entry, err error) {
	info, err := top.Stat()
	if err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []vfs.Entry{{File: top, Info: info}}, nil
	}
	err = top.Walk(func(e vfs.Entry) error {
		if e.Info.IsDir() && e.Link && s.NoLinks {
			return fs.SkipDir
		}
		if s.Folders || !e.Info.IsDir() {
			if picked, err := s.Wildcard.Picks(e.File); err != nil {
				return err
			} else if picked {
				found = append(found, e)
			}
		}
		if e.Info.IsDir() && !s.Subfolders {
			return fs.SkipDir
		}
		return c.Ctx.Err()
	})
	return found, err
}

// FindNamed is Find for the name and wildcard that a setting or row gives. Of s.Wildcard it uses only Of.
func (c *Context) FindNamed(name, wildcard string, s Search) ([]vfs.Entry, error) {
	top, err := c.File(name)
	if err != nil {
		return nil, err
	}
	of := s.Wildcard.Of
	if s.Wildcard, err = NewWildcard(wildcard, ""); err != nil {
		return nil, err
	}
	s.Wildcard.Of = of
	return c.Find(top, s)
}

// Listed gives an entry's own list or, when fromRows is set, an item made from the first n fields of each result row.
func Listed[T any](c *Context, own []T, fromRows bool, n int, item func(fields []string) T) ([]T, error) {
	if !fromRows {
		return own, nil
	}
	var items []T
	for _, r := range c.Rows() {
		texts, err := r.Texts(n)
		if err != nil {
			return nil, err
		}
		for i := range n {
			texts[i] = c.Vars.Expand(texts[i])
		}
		items = append(items, item(texts))
	}
	return items, nil
}

// FileList is the settings of an entry that works on files, and on those in folders that a wildcard picks.
type FileList struct {
	Subfolders bool         `path:"include_subfolders" label:"Include subfolders"`
	FromRows   bool         `path:"arg_from_previous" label:"Copy previous results to args" help:"A row's fields are the file or folder, and the wildcard."`
	Files      []ListedFile `path:"fields/field" label:"Files/Folders" when:"!FromRows"`
}

// ListedFile is a file, or a folder with a wildcard.
type ListedFile struct {
	Name     string `path:"name" label:"File/Folder" is:"file,vars"`
	Wildcard string `path:"filemask" label:"Wildcard (RegExp)" is:"regex,vars"`
}

// Items is the list, or what the result rows say.
func (l *FileList) Items(c *Context) ([]ListedFile, error) {
	return Listed(c, l.Files, l.FromRows, 2, func(f []string) ListedFile { return ListedFile{f[0], f[1]} })
}

// ResultFiles is those of the result's files whose names the wildcards pick.
func (c *Context) ResultFiles(include, exclude string) (files []vfs.File, err error) {
	wildcard, err := NewWildcard(include, exclude)
	if err != nil {
		return nil, err
	}
	for _, listed := range c.Result.Files {
		file, err := c.File(listed.Name)
		if err != nil {
			return nil, err
		}
		if picked, err := wildcard.Picks(file); err != nil {
			return nil, err
		} else if picked {
			files = append(files, file)
		}
	}
	return files, nil
}
