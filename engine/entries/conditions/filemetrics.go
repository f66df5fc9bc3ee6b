package conditions

import (
	"errors"
	"io/fs"
	"math/big"
	"strings"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[FileMetrics](spec.About{
		ID: "EVAL_FILES_METRICS", Name: "Evaluate files metrics", Category: category, Icon: "conditions/file-count",
		Help: "Tests the number of files, or their size together.",
	}, entry.Traits{})
}

// FileMetrics tests the count or size of files.
type FileMetrics struct {
	Source string     `path:"source_files" label:"Source files" is:"loose" default:"files" choices:"files=Listed here|filenamesresult=The result's files|previousresult=Named in the result rows"`
	Files  []Measured `path:"fields/field" label:"Files/Folders" is:"required" when:"Source=files"`

	ResultWildcard  string `path:"result_filenames_wildcard" label:"Wildcard" is:"regex,vars" when:"Source=filenamesresult"`
	FileField       string `path:"result_field_file" label:"File result field" is:"vars,required" when:"Source=previousresult"`
	WildcardField   string `path:"result_field_wildcard" label:"Wildcard result field" is:"vars" when:"Source=previousresult"`
	SubfoldersField string `path:"result_field_includesubfolders" label:"Include subfolders result field" is:"vars" when:"Source=previousresult"`

	Measure string `path:"evaluation_type" label:"Evaluate" is:"loose" default:"size" choices:"size=Total size|count=Number of files" group:"Success on"`
	Scale   string `path:"scale" label:"Scale" is:"loose" default:"bytes" when:"Measure=size" choices:"bytes=Bytes|kbytes=Kilobytes|mbytes=Megabytes|gbytes=Gigabytes"`
	Comparison
}

// Measured is a file, or a folder with a wildcard.
type Measured struct {
	Name       string `path:"source_filefolder" label:"File/Folder source" is:"file,vars"`
	Wildcard   string `path:"wildcard" label:"Wildcard" is:"regex,vars"`
	Subfolders bool   `path:"include_subFolders" label:"Include subfolders"`
}

func (s *FileMetrics) Start() { s.Test = "greater" }

func (s *FileMetrics) Run(c *entry.Context) (bool, error) {
	found, err := s.find(c)
	if err != nil {
		return false, err
	}
	got := big.NewRat(int64(len(found)), 1)
	if s.Measure == "size" {
		var size int64
		for _, file := range found {
			size += file.Info.Size()
		}
		got.SetFrac64(size, map[string]int64{"bytes": 1, "kbytes": 1 << 10, "mbytes": 1 << 20, "gbytes": 1 << 30}[s.Scale])
	}
	return s.holds(got, parseNumber)
}

// find counts a listed file that is missing as an error, and still lets the others be tested, as Kettle does.
func (s *FileMetrics) find(c *entry.Context) (found []vfs.Entry, err error) {
	switch s.Source {
	case "filenamesresult":
		return s.inResult(c)
	case "previousresult":
		if s.Files, err = s.inRows(c); err != nil {
			return nil, err
		}
	}
	for _, item := range s.Files {
		more, err := c.FindNamed(item.Name, item.Wildcard, entry.Search{Subfolders: item.Subfolders})
		if errors.Is(err, fs.ErrNotExist) {
			c.Log.Errorf("%v", err)
			c.Result.Errors++
		} else if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

func (s *FileMetrics) inResult(c *entry.Context) (found []vfs.Entry, err error) {
	files, err := c.ResultFiles(s.ResultWildcard, "")
	for _, file := range files {
		if info, err := file.Stat(); err == nil {
			found = append(found, vfs.Entry{File: file, Info: info})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return found, err
}

func (s *FileMetrics) inRows(c *entry.Context) (items []Measured, err error) {
	for _, r := range c.Rows() {
		var texts [3]string
		for i, field := range []string{s.FileField, s.WildcardField, s.SubfoldersField} {
			if field == "" {
				continue
			}
			if texts[i], err = r.Text(field); err != nil {
				return nil, err
			}
		}
		items = append(items, Measured{c.Vars.Expand(texts[0]), c.Vars.Expand(texts[1]), strings.EqualFold(texts[2], "Y")})
	}
	return items, nil
}
