package filesystem

import (
	"errors"
	"io/fs"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[GetSubFolders](spec.About{
		ID: "GetSubFolders", Name: "Get subfolder names", Category: "Input", Icon: "input/folder-list",
		Help:        "Makes a row for each folder, at any depth, below the given ones.",
		Differences: []string{"A limit of n gives n rows, not one fewer."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// GetSubFolders lists folders.
type GetSubFolders struct {
	NameInField bool           `path:"foldername_dynamic" label:"Accept foldername from field" tab:"Folder"`
	NameField   string         `path:"foldername_field" label:"Foldername field" is:"field,vars,required" when:"NameInField"`
	Folders     []ParentFolder `path:"file/*" label:"Selected directories" when:"!NameInField"`
	Numbering
}

// ParentFolder is a folder to look into.
type ParentFolder struct {
	Name     string `path:"name" label:"Folder" is:"folder,vars"`
	Required bool   `path:"file_required" label:"Required"`
}

func folderFacts() (facts files.Facts) {
	facts.Add("folderName", pathFact(files.FullName))
	facts.Add("short_folderName", pathFact(files.ShortName))
	facts.Add("path", pathFact(files.Folder))
	addAccess(&facts)
	facts.Add("uri", unsized(files.URI))
	facts.Add("rooturi", unsized(files.RootURI))
	return facts
}

func (s *GetSubFolders) Layout(d *step.Design) (*row.Layout, error) {
	return s.layout(files.Passed(d, s.NameInField), append(folderFacts().Fields, step.Counter("childrens"))...), nil
}

func (s *GetSubFolders) Open(c *step.Context) (step.Work, error) {
	facts := folderFacts()
	l := &lister{Numbering: &s.Numbering, c: c, describe: func(dst []value.Value, entry vfs.Entry) ([]value.Value, error) {
		children, err := entry.List()
		if errors.Is(err, fs.ErrPermission) {
			return append(facts.Append(dst, entry), value.Null), nil
		}
		return append(facts.Append(dst, entry), value.OfInt(int64(len(children)))), err
	}}
	if s.NameInField {
		return l.forRows(files.OnlyFolders, func(in *row.Layout) (func([]value.Value) files.Source, error) {
			name, err := files.TextOf(c, in, s.NameField)
			return func(v []value.Value) files.Source {
				return files.Source{Name: c.Vars.Expand(name(v)), Subfolders: true}
			}, err
		}), nil
	}
	var sources []files.Source
	for _, folder := range s.Folders {
		sources = append(sources, files.Source{Name: folder.Name, Required: folder.Required, Subfolders: true})
	}
	found, err := files.Find(c.Scope, files.OnlyFolders, sources...)
	return l.of(found.Files), errors.Join(err, found.Err())
}
