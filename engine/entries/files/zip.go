package files

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"

	"spoon/engine/deflate"
	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[Zip](spec.About{
		ID: "ZIP_FILE", Name: "Zip file", Category: category, Icon: "files/file-zip", SideEffects: true,
		Help: "Packs a file, or the files in a folder that the wildcards pick. The sources are deleted or moved only when the archive is whole.",
		Differences: []string{
			"Wildcards match a file's name, with subfolders too; there Kettle also needs them to match its whole path.",
			"Appending a file whose name the archive has replaces it; Kettle fails and damages the archive.",
		},
	}, entry.Traits{})
}

// Zip packs files.
type Zip struct {
	FromRows   bool   `path:"isfromprevious" label:"Get arguments from previous" tab:"General" help:"A row's fields are the source, the wildcard, the exclude wildcard and the archive."`
	Source     string `path:"sourcedirectory" label:"Source directory/file" is:"folder,vars,required" when:"!FromRows"`
	Include    string `path:"wildcard" label:"Include wildcard (RegExp)" is:"regex,vars" when:"!FromRows"`
	Exclude    string `path:"wildcardexclude" label:"Exclude wildcard (RegExp)" is:"regex,vars" when:"!FromRows"`
	Subfolders bool   `path:"include_subfolders" label:"Include subfolders" new:"Y"`

	Archive      string `path:"zipfilename" label:"Zip file name" is:"outfile,vars,required" when:"!FromRows" group:"Archive"`
	CreateFolder bool   `path:"createparentfolder" label:"Create parent folder"`
	CustomMask   bool   `path:"SpecifyFormat" label:"Specify date time format" when:"!FromRows"`
	Mask         string `path:"date_time_format" label:"Date time format" is:"mask,beside" when:"CustomMask"`
	AddDate      bool   `path:"adddate" label:"Include date in file name" when:"!FromRows"`
	AddTime      bool   `path:"addtime" label:"Include time in file name" when:"!FromRows" is:"beside"`

	Compression string      `path:"compressionrate" label:"Compression" is:"loose" default:"1" choices:"0=None|1=Default|2=Best compression|3=Best speed" tab:"Advanced"`
	IfExists    string      `path:"ifzipfileexists" label:"If zip file exists" is:"loose" default:"-1" new:"2" choices:"0=Make a unique name|1=Append to it|2=Do nothing|3=Fail|-1=Replace it"`
	PathDepth   spec.Number `path:"stored_source_path_depth" label:"Stored source path depth" new:"1" when:"FromRows" help:"0 stores the whole path."`
	Afterwards  string      `path:"afterzip" label:"After zipping" is:"loose" default:"0" choices:"0=Do nothing|1=Delete the files|2=Move the files"`
	MoveTo      string      `path:"movetodirectory" label:"Move files to" is:"folder,vars,required" when:"Afterwards=2"`
	CreateMove  bool        `path:"createMoveToDirectory" label:"Create folder" when:"Afterwards=2"`
	AddToResult bool        `path:"addfiletoresult" label:"Add zip file to result"`
}

// archiveMask is Kettle's, with the day before the month and a twelve-hour clock.
const archiveMask = "yyyyddMM_hhmmssSSS"

// afterwards gives what is done with a file that has been packed or unpacked.
func afterwards(c *entry.Context, action, moveTo string, create bool) (func(vfs.File) error, error) {
	switch action {
	case "1":
		return vfs.File.Remove, nil
	case "2":
		folder, err := c.Folder(moveTo, create)
		return func(f vfs.File) error { return f.Rename(folder.Join(f.Base())) }, err
	}
	return func(vfs.File) error { return nil }, nil
}

type packing struct{ source, include, exclude, archive string }

func (s *Zip) Run(c *entry.Context) (bool, error) {
	dispose, err := afterwards(c, s.Afterwards, s.MoveTo, s.CreateMove)
	if err != nil {
		return false, err
	}
	own := []packing{{s.Source, s.Include, s.Exclude, s.Archive}}
	packings, err := entry.Listed(c, own, s.FromRows, 4, func(f []string) packing { return packing{f[0], f[1], f[2], f[3]} })
	for ; err == nil && len(packings) > 0; packings = packings[1:] {
		err = s.pack(c, packings[0], dispose)
	}
	return true, err
}

func (s *Zip) pack(c *entry.Context, p packing, dispose func(vfs.File) error) error {
	source, err := c.File(p.source)
	if err != nil {
		return err
	}
	if _, err := source.Stat(); err != nil {
		return err
	}
	archive, exists, err := s.archive(c, p.archive)
	if err != nil {
		return err
	}
	var members []vfs.Entry
	if !exists || s.IfExists != "2" {
		if members, err = s.members(c, source, archive, p); err != nil {
			return err
		}
		if err := s.write(c, archive, exists && s.IfExists == "1", source, members); err != nil {
			return err
		}
	}
	if s.AddToResult {
		c.AddFiles(result.GeneralFile, archive)
	}
	for _, member := range members {
		if err := dispose(member.File); err != nil {
			return err
		}
	}
	return nil
}

func (s *Zip) archive(c *entry.Context, name string) (archive vfs.File, exists bool, err error) {
	if archive, err = c.File(name); err != nil {
		return archive, false, err
	}
	if !s.FromRows {
		stamp := entry.Stamp{Date: s.AddDate, Time: s.AddTime, Custom: s.CustomMask, Mask: s.Mask, BeforeExtension: true}
		if archive, err = stamp.File(c, archive, time.Now()); err != nil {
			return archive, false, err
		}
	}
	if err := archive.Parent().EnsureFolder(s.CreateFolder); err != nil {
		return archive, false, err
	}
	switch exists, err = archive.Exists(); {
	case exists && s.IfExists == "3":
		err = fmt.Errorf("%s exists already", archive)
	case exists && s.IfExists == "0":
		archive, err = entry.StampOf("_"+archiveMask, true).Unused(c, archive)
	}
	return archive, exists, err
}

// members follows Kettle, which fails for want of files before the wildcards apply, unless it looks in subfolders.
func (s *Zip) members(c *entry.Context, source, archive vfs.File, p packing) ([]vfs.Entry, error) {
	wildcard, err := entry.NewWildcard(p.include, p.exclude)
	if err != nil {
		return nil, err
	}
	found, err := c.Find(source, entry.Search{Wildcard: wildcard, Subfolders: s.Subfolders})
	if err == nil && s.Subfolders && source.IsFolder() {
		found, err = withoutPaths(found, p.exclude)
	}
	candidates := found
	if err == nil && len(found) == 0 && !s.Subfolders {
		candidates, err = c.Find(source, entry.Search{})
	}
	if err == nil && len(candidates) == 0 {
		err = fmt.Errorf("%s holds no files to pack", source)
	}
	return slices.DeleteFunc(found, func(e vfs.Entry) bool { return e.URL() == archive.URL() }), err
}

// withoutPaths lets the exclude wildcard leave out whole subfolders.
func withoutPaths(found []vfs.Entry, exclude string) (kept []vfs.Entry, err error) {
	wildcard, err := entry.NewWildcard("", exclude)
	for ; err == nil && len(found) > 0; found = found[1:] {
		var stays bool
		if stays, err = wildcard.Matches(found[0].Path()); stays {
			kept = append(kept, found[0])
		}
	}
	return kept, err
}

func (s *Zip) storedName(c *entry.Context, source vfs.File, member vfs.Entry) string {
	if relative, inside := member.Below(source); inside {
		return relative
	}
	parts := strings.Split(strings.TrimPrefix(member.Path(), "/"), "/")
	depth := 1
	if s.FromRows {
		// Kettle's dialog saves the number with an example after it.
		number, _, _ := strings.Cut(string(s.PathDepth), " ")
		depth = int(c.NumberOr(spec.Number(number), 1))
	}
	if depth > 0 && depth < len(parts) {
		parts = parts[len(parts)-depth:]
	}
	return path.Join(parts...)
}

var compressions = map[string]int{"0": flate.NoCompression, "1": flate.DefaultCompression, "2": flate.BestCompression, "3": flate.BestSpeed}

func (s *Zip) write(c *entry.Context, archive vfs.File, appending bool, source vfs.File, members []vfs.Entry) error {
	out, err := archive.Create()
	if err != nil {
		return err
	}
	w := deflate.NewZipWriter(out)
	if level := compressions[s.Compression]; level != flate.DefaultCompression {
		compressor, _ := flate.NewWriter(nil, level) // the level is a valid one
		w.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
			compressor.Reset(to)
			return compressor, nil
		})
	}
	names, added := make([]string, len(members)), map[string]bool{}
	for i, member := range members {
		names[i] = s.storedName(c, source, member)
		added[names[i]] = true
	}
	if appending {
		err = copyMembers(w, archive, added)
	}
	for i := 0; err == nil && i < len(members); i++ {
		err = addMember(c, w, names[i], members[i])
	}
	if err = errors.Join(err, w.Close()); err != nil {
		return errors.Join(err, out.Discard())
	}
	return out.Commit()
}

func copyMembers(w *zip.Writer, archive vfs.File, except map[string]bool) error {
	return eachMember(archive, func(member *zip.File) error {
		if except[member.Name] {
			return nil
		}
		return w.Copy(member)
	})
}

func eachMember(archive vfs.File, do func(*zip.File) error) error {
	in, err := archive.OpenRandom()
	if err != nil {
		return err
	}
	defer in.Close()
	r, err := in.Zip()
	if err != nil {
		return fmt.Errorf("%s: %w", archive, err)
	}
	for _, member := range r.File {
		if err := do(member); err != nil {
			return fmt.Errorf("%s, in %s: %w", member.Name, archive, err)
		}
	}
	return nil
}

func addMember(c *entry.Context, w *zip.Writer, name string, member vfs.Entry) error {
	in, err := member.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: member.Info.ModTime()}
	header.SetMode(member.Info.Mode().Perm())
	to, err := w.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(to, stoppable{in, c})
	}
	return err
}
