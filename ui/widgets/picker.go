package widgets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/ui/theme"
)

// PickMode is what a file picker is to choose.
type PickMode uint8

// The modes. Only PickToSave asks before it gives a file that exists.
const (
	PickToOpen PickMode = iota
	PickToSave
	PickAnyFile
	PickFolder
)

// PickOptions describes a file picker.
type PickOptions struct {
	Title      string
	Mode       PickMode
	Start      string   // a folder, or a file whose name is proposed
	Extensions []string // such as ".ktr". PickToSave adds the first to a name that has none.
}

type picker struct {
	PickOptions
	picked func(path string)
	dialog *Dialog
	canvas fyne.Canvas

	dir        string
	all, shown []fs.FileInfo
	everything bool
	visit      int  // tells a slow listing that the user has gone elsewhere
	confirmed  bool // before the first folder was listed
	folder     *Entry
	name       *Entry
	table      *Table
}

// PickFile asks for a path, by browsing or typing. It opens no file, and reads folders off the UI goroutine.
func PickFile(c fyne.Canvas, options PickOptions, picked func(path string)) *Dialog {
	p := &picker{PickOptions: options, picked: picked, canvas: c}
	p.folder, p.name, p.table = NewEntry("", Assist{}), NewEntry("", Assist{}), NewTable(p.cell)
	p.folder.OnSubmitted = func(text string) { p.browse(p.resolve(text), false) }
	p.name.PlaceHolder = lang.L("Name or path")
	p.table.NoNumbers, p.table.Stretch, p.table.framed = true, true, true
	p.table.OnSelected = func(row, _ int) {
		if file := p.shown[row]; !file.IsDir() || p.Mode == PickFolder {
			p.name.Replace(file.Name())
		}
	}
	p.table.OnActivated = func(row, _ int) {
		if file := p.shown[row]; file.IsDir() {
			p.browse(filepath.Join(p.dir, file.Name()), false)
		} else {
			p.dialog.Confirm()
		}
	}
	top := Border(nil, nil, container.NewHBox(
		NewIconButton(fynetheme.MoveUpIcon(), lang.L("Parent folder"), func() { p.browse(filepath.Dir(p.dir), false) }),
		NewIconButton(fynetheme.HomeIcon(), lang.L("Home folder"), func() { p.browse(p.resolve("~"), false) }),
	), NewIconButton(fynetheme.FolderNewIcon(), lang.L("New folder"), p.newFolder), p.folder)
	p.dialog = ShowDialog(c, DialogOptions{
		Title: options.Title, Size: fyne.NewSize(700, 500), Focus: p.name, OnConfirm: p.confirm,
		Content: Border(top, p.name, nil, nil, p.table),
		Confirm: map[PickMode]string{PickToOpen: lang.L("Open"), PickToSave: lang.L("Save")}[options.Mode],
		Buttons: []fyne.CanvasObject{NewCheck(lang.L("Show all files"), false, func(on bool) { p.everything = on; p.list() })},
	})
	p.browse(options.Start, true)
	return p.dialog
}

func (p *picker) cell(row, column int) Cell {
	switch file := p.shown[row]; {
	case column == 0 && file.IsDir():
		return Cell{Text: file.Name() + string(filepath.Separator), Color: fynetheme.ColorNameHyperlink}
	case column == 0:
		return Cell{Text: file.Name()}
	case column == 2:
		return Cell{Text: file.ModTime().Format("2006-01-02 15:04"), Color: theme.Muted}
	case file.IsDir():
		return Cell{}
	default:
		return Cell{Text: fmt.Sprintf("%d KB", (file.Size()+1023)/1024), Color: theme.Muted}
	}
}

func (p *picker) resolve(text string) string {
	if rest, ok := strings.CutPrefix(text, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, _ := os.UserHomeDir() // blank means the working folder
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(text) {
		return filepath.Clean(text)
	}
	return filepath.Join(p.dir, text)
}

// browse shows a folder. At the start it takes the nearest one that exists, and proposes the path's last part.
func (p *picker) browse(path string, start bool) {
	p.visit++
	visit := p.visit
	p.dialog.SetError(nil)
	p.dialog.Run("", func(ctx context.Context) (func(), error) {
		dir, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		proposed := ""
		for start && !isFolder(dir) && dir != filepath.Dir(dir) {
			dir, proposed = filepath.Dir(dir), filepath.Base(path)
		}
		files, err := readFolder(ctx, dir)
		if err != nil {
			return nil, err
		}
		return func() {
			if visit == p.visit {
				p.arrive(dir, files, proposed)
			}
		}, nil
	})
}

func (p *picker) arrive(dir string, files []fs.FileInfo, proposed string) {
	if p.dir != "" && (p.Mode == PickToOpen || p.Mode == PickFolder) {
		p.name.Replace("")
	} else if p.name.Text == "" {
		p.name.Replace(proposed)
		p.name.SelectAll()
	}
	p.dir, p.all = dir, files
	p.folder.Replace(dir)
	p.list()
	if p.confirmed {
		p.confirmed = false
		_ = p.confirm() // it only ever asks to stay open
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readFolder(ctx context.Context, dir string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(dir)
	var folders, files []fs.FileInfo
	for _, entry := range entries {
		if ctx.Err() != nil {
			break
		}
		// Stat follows links; a broken one is left out.
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() {
			folders = append(folders, info)
		} else if err == nil {
			files = append(files, info)
		}
	}
	byName := func(a, b fs.FileInfo) int { return cmp.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name())) }
	slices.SortFunc(folders, byName)
	slices.SortFunc(files, byName)
	return append(folders, files...), err
}

func (p *picker) hasExtension(name string) bool {
	return p.Extensions == nil || slices.Contains(p.Extensions, strings.ToLower(filepath.Ext(name)))
}

func (p *picker) list() {
	p.shown = slices.DeleteFunc(slices.Clone(p.all), func(file fs.FileInfo) bool {
		unwanted := !file.IsDir() && (p.Mode == PickFolder || !p.hasExtension(file.Name()))
		return !p.everything && (unwanted || strings.HasPrefix(file.Name(), "."))
	})
	p.table.SetColumns([]Heading{
		{Title: lang.L("Name"), Width: 380}, {Title: lang.L("Size"), Width: 90, Right: true}, {Title: lang.L("Modified"), Width: 130},
	}, len(p.shown))
}

func (p *picker) confirm() error {
	path := p.resolve(p.name.Text)
	if p.dir == "" && !filepath.IsAbs(path) {
		p.confirmed = true
		return ErrStayOpen
	}
	p.dialog.Run("", func(context.Context) (func(), error) { return p.judge(path) })
	return ErrStayOpen
}

// judge decides, off the UI goroutine, what choosing a path leads to.
func (p *picker) judge(path string) (func(), error) {
	if isFolder(path) && p.Mode != PickFolder {
		return func() { p.name.Replace(""); p.browse(path, false) }, nil
	}
	if p.Mode == PickToSave && !p.hasExtension(path) {
		path += p.Extensions[0]
	}
	give := func() { p.dialog.Close(); p.picked(path) }
	about := map[string]string{"Path": path}
	switch info, err := os.Stat(path); {
	case err != nil && (p.Mode == PickToOpen || !errors.Is(err, fs.ErrNotExist)):
		return nil, err
	case p.Mode == PickFolder && err == nil && !info.IsDir():
		return nil, errors.New(lang.L("{{.Path}} is not a folder.", about))
	case p.Mode == PickToSave && !isFolder(filepath.Dir(path)):
		return nil, errors.New(lang.L("The folder of {{.Path}} does not exist.", about))
	case p.Mode == PickToSave && err == nil:
		return func() {
			Ask(p.canvas, lang.L("Replace the file?"), lang.L("{{.Path}} already exists.", about), Answer{lang.L("Replace"), give})
		}, nil
	}
	return give, nil
}

func (p *picker) newFolder() {
	AskText(p.canvas, lang.L("New folder"), "", func(name string) error {
		path := p.resolve(name)
		p.dialog.Run("", func(context.Context) (func(), error) {
			if err := os.MkdirAll(path, 0o777); err != nil {
				return nil, err
			}
			return func() { p.browse(path, false) }, nil
		})
		return nil
	})
}
