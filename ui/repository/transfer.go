package repository

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/vfs"
	"spoon/repository"
	"spoon/ui/language"
	"spoon/ui/panels"
	"spoon/ui/widgets"
)

func (x *explorer) export() {
	folder := x.browser.folder
	options := widgets.PickOptions{Title: lang.L("Export {{.Name}}", named(folder)), Mode: widgets.PickToSave, Extensions: []string{".xml"}}
	widgets.PickFile(x.Canvas, options, func(file string) {
		x.window.Run(lang.L("Exporting…"), func(ctx context.Context) (func(), error) {
			if err := x.Repository.ExportTo(ctx, vfs.Local(file), folder); err != nil {
				return nil, err
			}
			return func() { x.window.SetStatus(lang.L("Saved {{.Name}}", named(file)), widget.SuccessImportance) }, nil
		})
	})
}

func (x *explorer) pickImport() {
	folder := x.browser.folder
	options := widgets.PickOptions{Title: lang.L("Import into {{.Name}}", named(folder)), Extensions: []string{".xml", ".ktr", ".kjb"}}
	widgets.PickFile(x.Canvas, options, func(file string) {
		x.bringIn(file, repository.ImportOptions{Folder: folder, Comment: lang.L("Imported from {{.Name}}", named(filepath.Base(file)))})
	})
}

// bringIn first imports what is new, and then offers to replace the rest.
func (x *explorer) bringIn(file string, options repository.ImportOptions) {
	x.window.Run(lang.L("Importing…"), func(ctx context.Context) (func(), error) {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		done, err := x.Repository.Import(ctx, data, options)
		if err != nil {
			return x.refresh, err
		}
		return func() {
			x.refresh()
			x.Databases.OnShared()
			var answers []widgets.Answer
			if len(done.Kept) > 0 {
				options.Overwrite = true
				answers = []widgets.Answer{{Label: lang.L("Keep them"), Action: func() {}}, {Label: lang.L("Replace them"), Action: func() { x.bringIn(file, options) }}}
			} else if options.Overwrite {
				x.Replaced(done.Saved...)
			}
			widgets.Ask(x.Canvas, lang.L("Import"), report(done), answers...)
		}, nil
	})
}

func report(done repository.Imported) string {
	lines := []string{lang.L("Documents imported: {{.Name}}", named(panels.Count(len(done.Saved))))}
	if len(done.Connections) > 0 {
		lines = append(lines, lang.L("Connections now shared: {{.Name}}", named(strings.Join(done.Connections, ", "))))
	}
	for _, note := range done.Notes {
		lines = append(lines, language.Message(note))
	}
	if len(done.Kept) > 0 {
		lines = append(append(lines, "", lang.L("These are in the repository already, and differ:")), done.Kept...)
	}
	return strings.Join(lines, "\n")
}
