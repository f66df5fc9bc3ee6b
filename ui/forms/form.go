package forms

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/ui/language"
	"spoon/ui/widgets"
)

// Form is the open dialog of a settings struct.
type Form struct {
	*widgets.Dialog
	options  Options
	canvas   fyne.Canvas
	original spec.Record
	sheet    *sheet
	accept   func(settings any) error

	node *graph.Node
	name *widgets.Entry

	fields    map[string]*row.Layout // by step, and "" for the main input
	made      []string               // the fields that the settings themselves add
	lookedUp  map[spec.Role][]string
	patterns  map[string]string // what is wrong with the wildcards seen so far
	infoSteps []string
	storing   bool
	changes   int
}

// Show opens a dialog on a copy of settings, a pointer to a tagged struct. On OK, accept gets the copy,
// with typed passwords replaced by variables; its error is shown and keeps the dialog open.
func Show[S any](c fyne.Canvas, settings S, options Options, accept func(S) error) *Form {
	f := newForm(c, nil, settings, options)
	f.accept = func(edited any) error { return accept(edited.(S)) }
	f.show(nil)
	return f
}

func newForm(c fyne.Canvas, node *graph.Node, settings any, options Options) *Form {
	f := &Form{options: options, canvas: c, node: node, original: spec.Of(settings).Clone()}
	f.fields, f.lookedUp, f.patterns = map[string]*row.Layout{}, map[spec.Role][]string{}, map[string]string{}
	f.sheet = newSheet(f, f.original.Clone(), f.review)
	return f
}

func (f *Form) show(first *control) {
	content, size := f.sheet.arrange(first, f.options.Tabs)
	if f.options.Intro != "" {
		content = widgets.Border(&widget.Label{Text: f.options.Intro, Wrapping: fyne.TextWrapWord}, nil, nil, nil, content)
	}
	options := widgets.DialogOptions{
		Title: f.options.Title, Icon: f.options.Icon, Help: f.options.Help + settingsHelp(f.original.Schema), Confirm: f.options.Confirm,
		Content: content, Size: size.Max(f.options.Size), Maximised: f.options.Maximised, Focus: f.sheet.firstInput,
		OnConfirm: f.confirm, OnCancel: f.mayCancel, OnEscape: f.mayEscape, OnClosed: f.options.OnClosed, OnResized: f.options.OnResized,
	}
	for _, action := range slices.Concat(f.options.Actions, f.ownActions()) {
		options.Buttons = append(options.Buttons, widgets.NewButton(action.Label, func() { f.Do(action) }))
	}
	f.Dialog = widgets.ShowDialog(f.canvas, options)
	f.review()
}

// Settings is a copy of what the form holds now.
func (f *Form) Settings() any { return f.sheet.record.Clone().Settings() }

// Change lets edit change a copy of the settings, and shows the result.
func (f *Form) Change(edit func(settings any)) {
	edited := f.sheet.record.Clone()
	edit(edited.Settings())
	f.sheet.merge(f.sheet.record.Clone(), edited)
}

// Do does what an action's button does.
func (f *Form) Do(action Action) {
	if err := f.sheet.commit(); err != nil {
		f.SetError(err)
		return
	}
	draft := f.draft()
	f.Run(action.Label+"…", func(ctx context.Context) (func(), error) {
		then, err := action.Run(ctx, draft)
		if then == nil {
			return nil, err
		}
		return func() { then(f) }, err
	})
}

func (f *Form) draft() Draft {
	draft := Draft{Settings: f.Settings()}
	if f.options.Scope == nil {
		return draft
	}
	scope := *f.options.Scope
	if draft.Scope = &scope; scope.Doc != nil {
		scope.Doc = scope.Doc.Clone()
	}
	if f.node != nil {
		draft.Node = f.writeIn(scope.Doc, f.sheet.record)
	}
	return draft
}

// writeIn gives settings to the form's node in a copy of its document.
func (f *Form) writeIn(doc *graph.Document, record spec.Record) *graph.Node {
	node := doc.NodeCopy(f.node.Name(), f.node.Nr())
	_ = doc.Edit("", func() error { record.Write(node.Element()); doc.ShareSettings(node); return nil })
	return node
}

// review follows each change: it disables what no longer applies, and shows what is wrong.
func (f *Form) review() {
	if f.Dialog == nil {
		return
	}
	f.changes++
	f.loadFields()
	f.made = f.sheet.record.Texts(spec.NewField)
	problems := f.sheet.review()
	if err := f.checkName(); err != nil {
		problems = slices.Insert(problems, 0, language.Error(err))
	}
	if len(problems) > 2 {
		problems = []string{problems[0], problems[1] + " …"}
	}
	f.SetStatus(strings.Join(problems, "\n"), widget.WarningImportance)
}

func (f *Form) confirm() error {
	if f.storing {
		return widgets.ErrStayOpen
	}
	err := cmp.Or(f.sheet.commit(), f.checkName())
	if err == nil && f.options.Strict {
		err = f.sheet.record.Validate()
	}
	if err != nil {
		return err
	}
	edited := f.sheet.record.Clone()
	if len(typedSecrets(f.original, edited)) == 0 {
		return f.accept(edited.Settings())
	}
	f.storing = true
	owner := f.secretOwner()
	f.Run(lang.L("Saving the password…"), func(context.Context) (func(), error) {
		err := storeSecrets(owner, typedSecrets(f.original, edited), f.space())
		return func() {
			if f.storing = false; err == nil {
				f.finish(edited)
			}
		}, err
	})
	return widgets.ErrStayOpen
}

func (f *Form) finish(edited spec.Record) {
	if err := f.accept(edited.Settings()); err == nil {
		f.Close()
	} else if !errors.Is(err, widgets.ErrStayOpen) {
		f.SetError(err)
	}
}

// settingsHelp lists, in Markdown, the settings that have something to say.
func settingsHelp(schema *spec.Schema) string {
	var out strings.Builder
	add := func(s *spec.Setting) {
		if help := helpOf(s); help != "" && s.Label != "" {
			out.WriteString("\n\n**" + Translate(s.Label) + "**: " + literally(help))
		}
	}
	for _, s := range schema.Settings {
		if add(s); s.Kind == spec.List {
			for _, column := range s.Item.Settings {
				add(column)
			}
		}
	}
	return out.String()
}

// literally keeps Markdown from reading words such as $[09] or .*\.csv as its own.
func literally(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if strings.ContainsAny(word, `[]*<\`) {
			words[i] = "`" + word + "`"
		}
	}
	return strings.Join(words, " ")
}

func helpOf(s *spec.Setting) string {
	help := Translate(s.Help)
	if s.Unsupported != "" {
		help += "\n" + lang.L("Not supported:") + " " + Translate(s.Unsupported)
	}
	if s.Inert != "" {
		help += "\n" + lang.L("Has no effect:") + " " + Translate(s.Inert)
	}
	return strings.TrimSpace(help)
}
