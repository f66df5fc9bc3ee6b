package files

import (
	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/vfs"
)

// inspection runs a check or a conversion on many files, for the entries that sort them into good and bad ones.
type inspection struct {
	c                 *entry.Context
	tally             *entry.Tally
	subfolders        bool
	listGood, listBad bool
	listed            []vfs.File
}

// each matches the wildcard against a file's whole URL, as Kettle does in these entries.
func (in *inspection) each(name, wildcard string, do func(vfs.File) error) {
	found, err := in.c.FindNamed(name, wildcard, entry.Search{Wildcard: entry.Wildcard{Of: vfs.File.URL}, Subfolders: in.subfolders})
	in.tally.Fail(err)
	for _, file := range found {
		if in.c.Ctx.Err() != nil {
			return
		}
		err := do(file.File)
		if in.tally.Count(err); err == nil && in.listGood || err != nil && in.listBad {
			in.listed = append(in.listed, file.File)
		}
	}
}

func (in *inspection) outcome() (bool, error) {
	in.c.AddFiles(result.GeneralFile, in.listed...)
	in.c.Result.Lines.Written, in.c.Result.Lines.Rejected = in.tally.Good, in.tally.Bad
	ok, err := in.tally.Outcome()
	if ok {
		in.c.Result.Errors = 0
	}
	return ok, err
}
