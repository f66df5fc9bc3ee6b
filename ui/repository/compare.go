package repository

import (
	"context"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/analysis"
	"spoon/graph"
	"spoon/graph/diff"
	"spoon/repository"
	"spoon/ui/language"
	"spoon/ui/widgets"
)

// compare shows what differs between two of a document's revisions, which are listed newest first.
// It starts with what the chosen one changed.
func (t *Tools) compare(path string, all []repository.Revision, chosen int) {
	labels := make([]string, len(all))
	for i, v := range all {
		labels[i] = strconv.Itoa(v.Number) + "  " + when(v.Saved) + "  " + v.User
	}
	pair := [2]int{min(chosen+1, len(all)-1), chosen}
	if pair[0] == chosen {
		pair[1] = 0
	}
	changes := widgets.NewCodeEditor("", widgets.PlainText, widgets.Assist{})
	var dialog *widgets.Dialog
	show := func() {
		asked := pair
		dialog.Run("", func(context.Context) (func(), error) {
			text, err := t.changes(path, all[asked[0]].Number, all[asked[1]].Number)
			return func() {
				if asked == pair {
					changes.SetText(text)
				}
			}, err
		})
	}
	side := func(label string, i int) fyne.CanvasObject {
		return widgets.Border(nil, nil, widget.NewLabel(label), nil, widgets.NewSelect(labels, labels[pair[i]], func(at int) { pair[i] = at; show() }))
	}
	sides := container.NewGridWithColumns(2, side(lang.L("From"), 0), side(lang.L("To"), 1))
	dialog = widgets.ShowDialog(t.Canvas, widgets.DialogOptions{
		Title: lang.L("Changes to {{.Name}}", named(path)), Icon: icon("clock"), Content: widgets.Border(sides, nil, nil, nil, changes), Size: fyne.NewSize(820, 520),
	})
	show()
}

func (t *Tools) changes(path string, from, to int) (text string, err error) {
	var docs [2]*graph.Document
	for i, number := range []int{from, to} {
		if docs[i], err = t.Repository.OpenRevision(path, number); err != nil {
			return "", err
		}
	}
	var lines []string
	for _, change := range diff.Documents(docs[0], docs[1], analysis.WithoutSecrets(docs[0], docs[1])) {
		lines = append(lines, translated(change).String())
	}
	if lines == nil {
		return lang.L("No step, hop or setting differs."), nil
	}
	return strings.Join(lines, "\n"), nil
}

// translated leaves alone the details that quote the document.
func translated(change diff.Change) diff.Change {
	for i, detail := range change.Details {
		if strings.HasPrefix(change.Subject, "hop ") {
			before, after, changed := strings.Cut(detail, " -> ")
			if change.Details[i] = lang.L(before); changed {
				change.Details[i] += " -> " + lang.L(after)
			}
		} else if strings.HasSuffix(detail, ": a secret changed") {
			change.Details[i] = language.Message(detail)
		}
	}
	change.Verb, change.Subject = diff.Verb(lang.L(string(change.Verb))), language.Message(lang.L(change.Subject))
	return change
}
