package filesystem

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"spoon/engine/deflate"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[ZipFile](spec.About{
		ID: "ZipFile", Name: "Zip file", Category: "Utility", Icon: "utility/file-zip", SideEffects: true,
		Help: "Puts the file that each row names into a zip archive, and can then move or delete it.",
		Differences: []string{
			"Rows that name the same archive each add their entry.",
			"In an archive that is added to, an entry of the same name is replaced; Kettle keeps the old one.",
			"Two files that would get the same name in one archive are an error.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// ZipFile packs files.
type ZipFile struct {
	step.SameLayout
	SourceField  string `path:"sourcefilenamefield" label:"Source file name field" is:"field,required"`
	ArchiveField string `path:"targetfilenamefield" label:"Target filename field" is:"field,required"`
	MakeFolder   bool   `path:"createparentfolder" label:"Create target parent folder"`
	Update       bool   `path:"overwritezipentry" label:"Add to an existing zip file" help:"Otherwise a zip file from before the run is replaced."`
	KeepFolders  bool   `path:"keepsourcefolder" label:"Keep source folders"`
	BaseField    string `path:"baseFolderField" label:"Base folder fieldname" is:"field" when:"KeepFolders"`
	Afterwards   string `path:"operation_type" label:"After zip" choices:"=Do nothing|move=Move the source|delete=Delete the source" is:"loose"`
	MoveToField  string `path:"movetofolderfield" label:"Move to folder fieldname" is:"field,required" when:"Afterwards=move"`
	AddToResult  bool   `path:"addresultfilenames" label:"Add zip filename to result"`
}

// packing is one row's file on its way into an archive.
type packing struct {
	row            int
	source         vfs.Entry
	entry, movesTo string
}

type zipper struct {
	*ZipFile
	c                                     *step.Context
	sourceOf, archiveOf, baseOf, moveToOf func([]value.Value) string
	packed                                map[string]map[string]string // by archive and entry, the source that this run put there
}

func (s *ZipFile) Open(c *step.Context) (step.Work, error) {
	z := &zipper{ZipFile: s, c: c, packed: map[string]map[string]string{}}
	return func() error { return c.Each(z.packBatch) }, nil
}

func (z *zipper) bind(in *row.Layout) error {
	var faults [4]error
	z.sourceOf, faults[0] = files.TextOf(z.c, in, z.SourceField)
	z.archiveOf, faults[1] = files.TextOf(z.c, in, z.ArchiveField)
	if z.KeepFolders {
		z.baseOf, faults[2] = files.OptionalTextOf(z.c, in, z.BaseField)
	}
	if z.Afterwards == "move" {
		z.moveToOf, faults[3] = files.TextOf(z.c, in, z.MoveToField)
	}
	return errors.Join(faults[:]...)
}

// packBatch writes an archive once for all the rows in a run that name it, since adding to one means writing it again.
func (z *zipper) packBatch(b *row.Batch) error {
	if z.sourceOf == nil {
		if err := z.bind(b.Layout); err != nil {
			return err
		}
	}
	for from, to := 0, 0; from < b.Len; from = to {
		archive := z.archiveOf(b.Row(nil, from))
		for to < b.Len && z.archiveOf(b.Row(nil, to)) == archive {
			to++
		}
		rows := b.Slice(from, to)
		if err := z.c.Deliver(b.Slice(from, b.Len), rows, z.pack(archive, rows)); err != nil {
			return err
		}
	}
	return nil
}

func (z *zipper) pack(name string, rows *row.Batch) (faults []value.Fault) {
	fail := func(at int, err error) {
		if err != nil {
			faults = append(faults, value.Fault{Row: at, Code: "ZipFile001", Err: err})
		}
	}
	archive, archiveErr := targetFile(z.c, name, z.MakeFolder)
	var list []packing
	entries := map[string]string{}
	for i := 0; i < rows.Len && (len(faults) == 0 || z.c.HasErrorHop()); i++ {
		p, err := packing{}, archiveErr
		if err == nil {
			p, err = z.prepare(rows.Row(nil, i), archive.File, entries)
		}
		if fail(i, err); err == nil {
			p.row, entries[p.entry] = i, p.source.String()
			list = append(list, p)
		}
	}
	if len(list) == 0 {
		return faults
	}
	err := z.write(archive, list, entries)
	for _, p := range list {
		if fail(p.row, err); err == nil {
			fail(p.row, z.dispose(p))
		}
	}
	return faults
}

func (z *zipper) prepare(values []value.Value, archive vfs.File, entries map[string]string) (p packing, err error) {
	if p.source, err = files.LookupFile(z.c.Scope, z.sourceOf(values)); err != nil {
		return p, err
	}
	if p.source.Same(archive) {
		return p, fmt.Errorf("cannot put %s into itself", archive)
	}
	if p.entry = p.source.Base(); z.KeepFolders {
		p.entry = strings.TrimPrefix(strings.Replace(p.source.Path(), ":", "", 1), "/")
		if base, err := vfs.Resolve(z.c.Vars, z.baseOf(values)); err == nil {
			if below, ok := p.source.Below(base); ok {
				p.entry = below
			}
		}
	}
	if z.Afterwards == "move" {
		if p.movesTo = z.moveToOf(values); p.movesTo == "" {
			return p, fmt.Errorf("the field %q, which names the folder to move to, is null", z.MoveToField)
		}
	}
	for _, other := range []string{entries[p.entry], z.packed[archive.String()][p.entry]} {
		if other != "" && other != p.source.String() {
			return p, fmt.Errorf("%s would replace %s as the entry %s of %s", p.source.File, other, p.entry, archive)
		}
	}
	return p, nil
}

func (z *zipper) write(archive vfs.Entry, list []packing, entries map[string]string) error {
	out, err := archive.Create()
	if err != nil {
		return err
	}
	w, before := deflate.NewZipWriter(out), z.packed[archive.String()]
	if archive.Info != nil && (z.Update || before != nil) {
		err = copyOtherEntries(w, archive.File, entries)
	}
	added := map[string]bool{}
	for _, p := range list {
		if err == nil && !added[p.entry] {
			err, added[p.entry] = cmp.Or(z.c.Ctx.Err(), addEntry(w, p)), true
		}
	}
	if err = cmp.Or(err, w.Close()); err != nil {
		return errors.Join(err, out.Discard())
	}
	if err := out.Commit(); err != nil {
		return err
	}
	maps.Copy(entries, before)
	if z.packed[archive.String()] = entries; z.AddToResult {
		z.c.AddResultFile(archive.String(), "Written by the step")
	}
	return nil
}

func copyOtherEntries(w *zip.Writer, archive vfs.File, replaced map[string]string) error {
	file, err := archive.OpenRandom()
	if err != nil {
		return err
	}
	defer file.Close()
	old, err := zip.NewReader(file, file.Size())
	if err != nil {
		return fmt.Errorf("%s: %w", archive, err)
	}
	for _, entry := range old.File {
		if replaced[entry.Name] == "" {
			if err := w.Copy(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func addEntry(w *zip.Writer, p packing) error {
	in, err := p.source.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	content, err := w.CreateHeader(&zip.FileHeader{Name: p.entry, Method: zip.Deflate, Modified: p.source.Info.ModTime()})
	if err == nil {
		_, err = io.Copy(content, in)
	}
	return err
}

func (z *zipper) dispose(p packing) error {
	switch z.Afterwards {
	case "delete":
		return p.source.Remove()
	case "move":
		folder, err := vfs.Resolve(z.c.Vars, p.movesTo)
		if err != nil {
			return err
		}
		if err := folder.MkdirAll(); err != nil {
			return err
		}
		return p.source.Rename(folder.Join(p.source.Base()))
	}
	return nil
}
