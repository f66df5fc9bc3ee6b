package files

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"spoon/engine/entry"
	"spoon/engine/vfs"
)

// Transfers is the settings that Copy files and Move files share.
type Transfers struct {
	FromRows     bool       `path:"arg_from_previous" label:"Copy previous results to args" tab:"Files" help:"A row's fields are the source, the destination and the wildcard."`
	Items        []Transfer `path:"fields/field" label:"Files/Folders" when:"!FromRows"`
	Subfolders   bool       `path:"include_subfolders" label:"Include subfolders" tab:"Settings"`
	ToFile       bool       `path:"destination_is_a_file" label:"Destination is a file"`
	CreateFolder bool       `path:"create_destination_folder" label:"Create destination folder"`
	AddToResult  bool       `path:"add_result_filesname" label:"Add files to result filenames"`
}

// Transfer is a file or folder, and where it goes.
type Transfer struct {
	Source      string `path:"source_filefolder" label:"File/Folder source" is:"file,vars"`
	Destination string `path:"destination_filefolder" label:"File/Folder destination" is:"folder,vars"`
	Wildcard    string `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars"`
}

// editorPrefix is what Kettle's dialog saves before a path.
var editorPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^EMPTY_(SOURCE|DEST)_URL-\d+-`) })

func (s *Transfers) items(c *entry.Context) ([]Transfer, error) {
	items, err := entry.Listed(c, s.Items, s.FromRows, 3, func(f []string) Transfer { return Transfer{f[0], f[1], f[2]} })
	for i := range items {
		items[i].Source = editorPrefix().ReplaceAllString(items[i].Source, "")
		items[i].Destination = editorPrefix().ReplaceAllString(items[i].Destination, "")
	}
	return slices.DeleteFunc(items, func(t Transfer) bool { return t.Source == "" || t.Destination == "" }), err
}

// route is a file or folder that was found, and its place at the destination.
type route struct {
	from vfs.Entry
	to   vfs.File
}

// routes makes sure of the destination's folder, and lists what goes there. Folders come before what they hold.
func (s *Transfers) routes(c *entry.Context, t Transfer, search entry.Search, ensure func(vfs.File, bool) error) (routes []route, err error) {
	source, err := c.File(t.Source)
	if err != nil {
		return nil, err
	}
	destination, err := c.File(t.Destination)
	if err != nil {
		return nil, err
	}
	if s.ToFile && source.IsFolder() {
		return nil, fmt.Errorf("the folder %s cannot become the file %s", source, destination)
	}
	search.Subfolders, search.Folders = s.Subfolders, search.Folders && s.Subfolders && t.Wildcard == ""
	found, err := c.FindNamed(t.Source, t.Wildcard, search)
	if err != nil {
		return nil, err
	}
	if s.ToFile && !destination.IsFolder() {
		return []route{{found[0], destination}}, ensure(destination.Parent(), s.CreateFolder)
	}
	_, nested := destination.Below(source)
	for _, e := range found {
		// A destination inside the source is not copied into itself.
		if _, arrived := e.Below(destination); nested && (arrived || e.URL() == destination.URL()) {
			continue
		}
		relative, inside := e.Below(source)
		if !inside {
			relative = e.Base()
		}
		routes = append(routes, route{e, destination.Join(relative)})
	}
	return routes, ensure(destination, s.CreateFolder)
}
