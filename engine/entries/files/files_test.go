package files

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spoon/engine/entry/entrytest"
	"spoon/engine/vfs"
)

var tags, field = entrytest.Tags, entrytest.Field

type tree = map[string]string

func zipOf(t *testing.T, members tree) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		to, _ := w.Create(name)
		if _, err := to.Write([]byte(members[name])); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func transfer(source, destination, wildcard string) string {
	return field("source_filefolder", "${DIR}/"+source, "destination_filefolder", "${DIR}/"+destination, "wildcard", wildcard)
}

func TestEntries(t *testing.T) {
	archive, slip := zipOf(t, tree{"a.csv": "new", "sub/b.txt": "b"}), zipOf(t, tree{"../evil": "x"})
	unzip := tags("zipfilename", "${DIR}/z.zip", "targetdirectory", "${URL}/out", "createfolder", "Y")
	both, deep := tree{"in/a": "new", "out/a": "old"}, tags("include_subfolders", "Y", "create_destination_folder", "Y")
	pair := tags("filename1", "${DIR}/x", "filename2", "${DIR}/y")
	for _, c := range []struct {
		name, id, tags string
		before         tree
		ok             bool
		after          tree // nil when nothing changes
	}{
		{"one mark when appending", "WRITE_TO_FILE", tags("filename", "${DIR}/a", "appendFile", "Y", "encoding", "UTF-16", "content", "b"),
			tree{"a": "\xfe\xff\x00a"}, true, tree{"a": "\xfe\xff\x00a\x00b"}},
		{"a character that the encoding lacks", "WRITE_TO_FILE", tags("filename", "${DIR}/a", "encoding", "US-ASCII", "content", "é"), tree{"a": "old"}, false, nil},
		{"an existing file stays", "CREATE_FILE", tags("filename", "${DIR}/a"), tree{"a": "old"}, true, nil},
		{"a file in the folder's place", "CREATE_FOLDER", tags("foldername", "${DIR}/a"), tree{"a": ""}, false, nil},
		{"a folder that holds files", "DELETE_FILE", tags("filename", "${DIR}/in"), both, false, nil},
		{"by wildcard", "DELETE_FILES", field("name", "${DIR}", "filemask", `.*\.csv`), tree{"a.csv": "", "b": "", "sub/c.csv": ""}, true, tree{"b": "", "sub/c.csv": ""}},
		{"a shell's wildcard", "DELETE_FILES", field("name", "${DIR}", "filemask", "*.csv"), tree{"a.csv": ""}, false, nil},
		{"a tree", "DELETE_FOLDERS", field("name", "${DIR}/in"), both, true, tree{"out/a": "old"}},
		{"no overwriting", "COPY_FILES", transfer("in", "out", "") + tags("remove_source_files", "Y"), both, true, nil},
		{"onto itself", "COPY_FILES", transfer("in/a", "in", "") + tags("overwrite_files", "Y", "remove_source_files", "Y"), both, false, nil},
		{"into itself", "COPY_FILES", transfer("in", "in/copy", "") + deep, tree{"in/a": "a", "in/copy/b": "b"}, true, tree{"in/a": "a", "in/copy/a": "a", "in/copy/b": "b"}},
		{"leaving it is a success", "MOVE_FILES", transfer("in", "out", ""), both, true, nil},
		{"moving it aside is a success", "MOVE_FILES", transfer("in", "out", "") + tags("iffileexists", "move_file", "destinationFolder", "${DIR}/aside", "create_move_to_folder", "Y"),
			both, true, tree{"aside/a": "new", "out/a": "old"}},
		{"the only copy is not deleted", "MOVE_FILES", transfer("in/a", "in", "") + tags("iffileexists", "delete_file"), both, true, nil},
		{"a tree with a stamp", "MOVE_FILES", transfer("in", "out", "") + deep + tags("SpecifyFormat", "Y", "date_time_format", "'_x'", "AddDateBeforeExtension", "Y"),
			tree{"in/s/a.b.c": "a"}, true, tree{"out/s/a.b_x.c": "a"}},
		{"skipping at a URL", "UNZIP", unzip, tree{"z.zip": archive, "out/a.csv": "old"}, true, tree{"z.zip": archive, "out/a.csv": "old", "out/sub/b.txt": "b"}},
		{"equal sizes", "UNZIP", unzip + tags("iffileexists", "OVERWRITE_EQUAL_SIZE", "afterunzip", "1"),
			tree{"z.zip": archive, "out/a.csv": "old", "out/sub/b.txt": "longer"}, true, tree{"out/a.csv": "new", "out/sub/b.txt": "longer"}},
		{"a failure keeps the archive", "UNZIP", unzip + tags("iffileexists", "FAIL", "afterunzip", "1"), tree{"z.zip": archive, "out/a.csv": "old"}, false, nil},
		{"a name that leaves the target", "UNZIP", unzip, tree{"z.zip": slip}, false, nil},
		{"a damaged archive keeps the sources", "ZIP_FILE", tags("zipfilename", "${DIR}/out/a", "sourcedirectory", "${DIR}/in", "ifzipfileexists", "1", "afterzip", "1"), both, false, nil},
		{"a difference after the first chunk", "FILE_COMPARE", pair, tree{"x": strings.Repeat("a", 64<<10), "y": strings.Repeat("a", 64<<10+1)}, false, nil},
		{"same names in other places", "FOLDERS_COMPARE", pair + deep + tags("compareonly", "only_files"), tree{"x/a/f": "", "y/b/f": ""}, false, nil},
		{"same trees", "FOLDERS_COMPARE", pair + deep + tags("compare_filecontent", "Y"), tree{"x/a/f": "1", "y/a/f": "1"}, true, nil},
		{"mixed line ends", "DOS_UNIX_CONVERTER", field("source_filefolder", "${DIR}"), tree{"a": "1\r\n2\n3\r", "b": "1\r\n"}, true, tree{"a": "1\r\n2\r\n3\r", "b": "1\n"}},
		{"a binary file", "DOS_UNIX_CONVERTER", field("source_filefolder", "${DIR}/a"), tree{"a": "1\x00\n\x00"}, false, nil},
		{"a bad file", "XML_WELL_FORMED", field("source_filefolder", "${DIR}"), tree{"a": "<a/>", "b": "<a>"}, false, nil},
		{"enough good files", "XML_WELL_FORMED", field("source_filefolder", "${DIR}") + tags("success_condition", "success_when_at_least", "nr_errors_less_than", "1"),
			tree{"a": "<a>", "b": "<a/>"}, true, nil},
	} {
		t.Run(c.id+" "+c.name, func(t *testing.T) {
			j := entrytest.New(t)
			j.Vars.Set("URL", vfs.Local(j.Dir).URL())
			j.Write(c.before)
			if j.Expect(c.ok, c.id, c.tags); c.after == nil {
				c.after = c.before
			}
			if got := j.Files(); !maps.Equal(got, c.after) {
				t.Errorf("the files are %q, want %q", got, c.after)
			}
		})
	}
}

func TestZipFromRowsAndBack(t *testing.T) {
	j := entrytest.New(t)
	j.Write(tree{"in/s/a": "a", "in/b": "b", "z.zip": zipOf(t, tree{"s/a": "stale", "old": "old"})})
	j.SetRows([]string{"source", "include", "exclude", "zip"}, []string{"${DIR}/in/s/a", "", "", "${DIR}/z.zip"}, []string{"${DIR}/in", "", "", "${DIR}/z.zip"})
	j.Expect(true, "ZIP_FILE", tags("isfromprevious", "Y", "ifzipfileexists", "1", "stored_source_path_depth", "2 : s/a", "afterzip", "1"))
	r := j.Expect(true, "UNZIP", tags("zipfilename", "${DIR}/z.zip", "targetdirectory", "${DIR}", "rootzip", "Y", "afterunzip", "1", "addfiletoresult", "Y"))
	if got := j.Files(); !maps.Equal(got, tree{"z/s/a": "a", "z/b": "b", "z/old": "old"}) || len(r.Files) != 3 {
		t.Errorf("the files are %q, and the result lists %v", got, r.Files)
	}
}

func TestUniqueNamesLoseNothing(t *testing.T) {
	j := entrytest.New(t)
	j.Write(tree{"in/1/a": "1", "in/2/a": "2", "in/3/a": "3"})
	j.Expect(true, "MOVE_FILES", transfer("in", "out", "")+
		tags("include_subfolders", "Y", "create_destination_folder", "Y", "DoNotKeepFolderStructure", "Y", "iffileexists", "unique_name"))
	if got := j.Files(); !slices.Equal(slices.Sorted(maps.Values(got)), []string{"1", "2", "3"}) || got["out/a"] != "1" {
		t.Errorf("the files are %q", got)
	}
}

func TestDeletingFollowsNoLink(t *testing.T) {
	j := entrytest.New(t)
	j.Write(tree{"in/a": "", "kept/b": ""})
	if err := os.Symlink(filepath.Join(j.Dir, "kept"), filepath.Join(j.Dir, "in", "link")); err != nil {
		t.Skip(err)
	}
	j.Expect(true, "DELETE_FILES", field("name", "${DIR}/in")+tags("include_subfolders", "Y"))
	j.Expect(true, "DELETE_FOLDERS", field("name", "${DIR}/in"))
	if got := j.Files(); !maps.Equal(got, tree{"kept/b": ""}) {
		t.Errorf("the files are %q", got)
	}
}

func TestResultFiles(t *testing.T) {
	j := entrytest.New(t)
	j.Write(tree{"in/a.csv": "a", "in/b.csv": "b", "in/c.txt": "c"})
	j.Expect(true, "ADD_RESULT_FILENAMES", field("name", "${DIR}/in"))
	j.Expect(true, "DELETE_RESULT_FILENAMES", tags("specify_wildcard", "Y", "wildcard", ".*csv", "wildcardexclude", "a.*"))
	r := j.Expect(true, "COPY_MOVE_RESULT_FILENAMES", tags("action", "move", "destination_folder", "${DIR}/out", "CreateDestinationFolder", "Y",
		"RemovedSourceFilename", "Y", "success_condition", "success_when_at_least", "nr_errors_less_than", "2"))
	if got := j.Files(); !maps.Equal(got, tree{"out/a.csv": "a", "in/b.csv": "b", "out/c.txt": "c"}) || len(r.Files) > 0 {
		t.Errorf("the files are %q, and the result lists %v", got, r.Files)
	}
}

func TestWhichMovesReachTheResult(t *testing.T) {
	for ifExists, want := range map[string]int{"do_nothing": 0, "fail": 0, "overwrite_file": 1} {
		j := entrytest.New(t)
		j.Write(tree{"in/a": "1", "out/b": "2"})
		j.Expect(true, "MOVE_FILES", transfer("in", "out", "")+tags("add_result_filesname", "Y", "iffileexists", ifExists))
		if got := j.Result.Files; len(got) != want {
			t.Errorf("%s listed %v", ifExists, got)
		}
	}
}

func TestATimeWithNoZoneInAnArchiveIsLocal(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	const march7, at0030 = (2021-1980)<<9 | 3<<5 | 7, 30 << 5
	for _, header := range []*zip.FileHeader{
		{Name: "windows.txt", ModifiedDate: march7, ModifiedTime: at0030}, // as Explorer writes it
		{Name: "unix.txt", Modified: time.Date(2021, 3, 7, 5, 30, 0, 0, time.UTC)},
	} {
		if _, err := w.CreateHeader(header); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	j := entrytest.New(t)
	j.Vars.Set("user.timezone", "America/New_York")
	j.Scope = j.Enter(j.Doc, nil)
	j.Write(tree{"a.zip": archive.String()})
	j.Expect(true, "UNZIP", tags("zipfilename", "${DIR}/a.zip", "targetdirectory", "${DIR}", "adddate", "Y", "addOriginalTimestamp", "Y", "setOriginalModificationDate", "Y"))
	for _, name := range []string{"windows_20210307.txt", "unix_20210307.txt"} {
		if info, err := os.Stat(filepath.Join(j.Dir, name)); err != nil || info.ModTime().UTC().Format(time.DateTime) != "2021-03-07 05:30:00" {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}
