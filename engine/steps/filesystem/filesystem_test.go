package filesystem

import (
	"io/fs"
	"maps"
	"strings"
	"testing"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/vars"
	"spoon/engine/vfs"
)

type tree map[string]string

// in runs each of the suite's runs in a new working directory with the files, and checks those that are left unless after is nil.
func in(before, after tree, c steptest.Case) steptest.Case {
	c.Setup = func(t *testing.T, _ *steptest.Flow) {
		t.Chdir(t.TempDir())
		for name, content := range before {
			file := vfs.Local(name)
			if err := file.Parent().MkdirAll(); err != nil || file.WriteAll([]byte(content)) != nil {
				t.Fatal(name, err)
			}
		}
	}
	if after != nil {
		c.Then = func(t *testing.T, _ *steptest.Outcome) {
			if got := contents(vfs.Local(".")); !maps.Equal(got, after) {
				t.Errorf("left %q, want %q", got, after)
			}
		}
	}
	return c
}

func contents(folder vfs.File) tree {
	found := tree{}
	_ = folder.Walk(func(e vfs.Entry) error {
		name, _ := e.Below(folder)
		if e.Ext() == "zip" {
			inside, _ := vfs.Resolve(vars.New(nil), "zip:"+e.URL())
			for entry, content := range contents(inside) {
				found[name+"!"+entry] = content
			}
			return fs.SkipDir
		}
		if content, err := e.ReadAll(); err == nil {
			found[name] = string(content)
		}
		return nil
	})
	return found
}

// listing checks some of the fields, because the others hold the folder's name and the time.
func listing(name string, s step.Settings, input, fields, want string) steptest.Case {
	c := in(tree{"d/a.csv": "1", "d/b.csv": "22", "d/c.txt": "", "d/a.csv.partial": "", "d/e/f/g.csv": ""}, nil, steptest.Case{Name: name, Settings: s, In: input})
	c.Then = func(t *testing.T, o *steptest.Outcome) {
		var shown []*row.Batch
		for _, b := range o.Sent(steptest.Tested) {
			places, _ := b.Layout.FindAll(strings.Fields(fields))
			part := &row.Batch{Layout: b.Layout.Select(places), Len: b.Len}
			for _, at := range places {
				part.Columns = append(part.Columns, b.Columns[at])
			}
			shown = append(shown, part)
		}
		steptest.Equal(t, "rows", shown, want, false)
	}
	return c
}

func TestListing(t *testing.T) {
	steptest.Check(t,
		listing("a limit of two gives two", steptest.New(func(s *GetFileNames) { s.Files, s.Limit = []files.Source{{Name: "d"}}, 2 }),
			"", "short_filename size", "short_filename | size:Integer \n a.csv | 1 \n b.csv | 2"),
		listing("wildcards from fields", steptest.New(func(s *GetFileNames) {
			s.NameInField, s.NameField, s.WildcardField, s.ExcludeField, s.FieldSubfolders = true, "in", "like", "unlike", true
		}), "in | like | unlike \n d | .*csv | b.* \n none | null | null", "in short_filename", "in | short_filename \n d | a.csv \n d | g.csv"),
		listing("subfolders", steptest.New(func(s *GetSubFolders) { s.Folders = []ParentFolder{{Name: "d"}} }),
			"", "short_folderName childrens", "short_folderName | childrens:Integer \n e | 1 \n f | 1"),
		in(nil, nil, steptest.Case{Name: "a required file", WantError: "does not exist", Settings: steptest.New(func(s *GetFileNames) {
			s.Files = []files.Source{{Name: "none", Required: true}}
		})}),
		in(tree{"a": ""}, nil, steptest.Case{Name: "a shell wildcard", WantError: "not a regular expression", Settings: steptest.New(func(s *GetFileNames) {
			s.Files = []files.Source{{Name: ".", Wildcard: "*.csv"}}
		})}),
	)
}

func TestQuestions(t *testing.T) {
	test, some := FileTest{NameField: "f", ResultField: "is"}, tree{"d/a": "1\r\n2\n3\r\n4", "d/b": strings.Repeat("x\r\n", 50000)}
	steptest.Check(t,
		in(some, nil, steptest.Case{
			Settings: &FileExists{test, true, "type"}, In: "f \n d \n d\\a \n d/a/x \n null",
			Want: "f | is:Boolean | type \n d | true | folder \n d\\a | true | file \n d/a/x | false | null \n null | false | null",
		}),
		in(some, nil, steptest.Case{Settings: &FileLocked{test}, In: "f \n d/a \n none", Want: "f | is:Boolean \n d/a | false \n none | false"}),
		in(some, nil, steptest.Case{Want: "rowscount:Integer | files:Integer \n 50003 | 2", Settings: steptest.New(func(s *GetFilesRowsCount) {
			s.Files, s.Separator, s.CountLast, s.IncludeFiles, s.FilesField = []files.Source{{Name: "d"}}, "CRLF", true, true, "files"
		})}),
	)
}

func TestChanges(t *testing.T) {
	process := func(operation string, simulate bool) *ProcessFiles {
		return &ProcessFiles{Operation: operation, SourceField: "from", TargetField: "to", MakeFolder: true, Simulate: simulate}
	}
	recode := &ChangeFileEncoding{SourceField: "from", TargetField: "to", SourceEncoding: "UTF-8", TargetEncoding: "ISO-8859-1"}
	pack := func(update bool) *ZipFile {
		return &ZipFile{SourceField: "from", ArchiveField: "to", Update: update, Afterwards: "delete"}
	}
	two := tree{"a": "é", "b": "北"}
	steptest.Check(t,
		in(two, tree{"d/c": "é", "b": "北"}, steptest.Case{
			Name: "a move overwrites nothing", Settings: process("move", false), In: "from | to \n a | d/c \n b | d/c \n none | x",
			Want: "from | to \n a | d/c \n b | d/c", WantRejected: "from | to | error_field \n none | x | null",
		}),
		in(two, two, steptest.Case{Name: "a simulation", Settings: process("move", true), In: "from | to \n a | d/c"}),
		in(two, tree{"a": "\xe9", "b": "北"}, steptest.Case{
			Name: "recoding in place, to a URL", Settings: recode, In: "from | to \n a | file:a \n b | b",
			Want: "from | to \n a | file:a", WantRejected: "from | to | error_field \n b | b | from",
		}),
		in(two, tree{"z.zip!a": "é", "z.zip!b": "北"}, steptest.Case{Name: "two rows, one archive", Settings: pack(false), In: "from | to \n a | z.zip \n b | z.zip"}),
		in(tree{"x/a": "1", "y/a": "2"}, tree{"z.zip!a": "1", "y/a": "2"}, steptest.Case{
			Name: "one entry for two files", Settings: pack(true), In: "from | to \n x/a | z.zip \n y/a | z.zip",
			Want: "from | to \n x/a | z.zip", WantRejected: "from | to | error_field \n y/a | z.zip | null",
		}),
	)
}
