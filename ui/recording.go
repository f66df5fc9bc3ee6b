package ui

import (
	"context"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2/lang"

	"spoon/engine/host"
	"spoon/engine/pinned"
	"spoon/graph"
	"spoon/ui/widgets"
)

func init() { commandTables = append(commandTables, recordingCommands) }

func recordingCommands(w *Window) []Command {
	return []Command{{Label: lang.L("Record a test…"), Menu: ActionMenu, Group: 65, Enabled: w.when((*Editor).isTrans), Run: w.editing((*Editor).askToRecord)}}
}

func (e *Editor) askToRecord() {
	if !filepath.IsAbs(e.Doc.Filename()) {
		e.Window.Fail(errors.New(lang.L("A test names its transformation's file, so save the transformation to a file first.")))
		return
	}
	options := widgets.PickOptions{Title: lang.L("Record a test"), Mode: widgets.PickToSave, Start: pinned.Beside(e.Doc.Filename()), Extensions: []string{pinned.Ending, ".yaml"}}
	widgets.PickFile(e.Window.Canvas(), options, e.record)
}

// record expects the rows of the selected steps or, with none selected, of the last ones.
func (e *Editor) record(path string) {
	config := e.configuration()
	choice := pinned.Choice{Expect: mapped(e.Canvas.Selection().Nodes, (*graph.Node).Name), Parameters: config.Parameters, Variables: config.Variables}
	e.Window.Notify(lang.L("Recording…"))
	e.Background(func(ctx context.Context, scope *host.Scope) (func(), error) {
		test, err := pinned.Record(ctx, scope, choice)
		if err == nil {
			err = test.Write(path, scope.Doc)
		}
		if err != nil {
			return nil, err
		}
		return func() {
			e.Window.Notify(lang.L("Saved {{.Name}}. It holds real rows; spoonctl test runs it.", named(path)))
		}, nil
	})
}
