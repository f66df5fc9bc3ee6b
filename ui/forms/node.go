package forms

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// EditNode opens the dialog of a step or job entry. OK renames it and writes what changed, as one edit of its document.
// The title, icon and help are its type's, and a step's Fields and Fill need not be given.
// options.Scope must have been entered for the node's document.
func EditNode(c fyne.Canvas, node *graph.Node, options Options) *Form {
	doc := node.Document()
	about, settings, label := describe(node)
	options.Title, options.Icon, options.Help = Translate(about.Name), theme.Icon(about.Icon), Help(about)
	if options.Scope == nil {
		options.Scope = host.Root(vars.New(nil), logs.Discard(), nil).Enter(doc, nil)
	}
	if _, isStep := settings.(step.Settings); isStep && options.Fields == nil {
		options.Fields = stepFields
	}
	if _, isStep := settings.(step.Settings); isStep && options.Fill == nil {
		options.Fill = stepFill
	}
	f := newForm(c, node, settings, options)
	f.name = widgets.NewEntry(node.Name(), widgets.Assist{})
	f.name.OnChanged = func(string) { f.review() }
	f.accept = func(edited any) error {
		return doc.Edit(lang.L("Edit")+" "+node.Name(), func() error {
			if record := spec.Of(edited); !record.Equal(f.original) {
				record.Write(node.Element())
				doc.ShareSettings(node)
			}
			if f.name.Text == node.Name() {
				return nil
			}
			return doc.Rename(node, f.name.Text)
		})
	}
	f.show(&control{title: label, object: f.name, input: f.name})
	f.name.SelectAll()
	return f
}

// unknownSettings stands for those of a type that this program lacks. Only its name can be changed.
type unknownSettings struct{ why error }

func (u *unknownSettings) Validate() error { return u.why }

func describe(node *graph.Node) (about spec.About, settings any, nameLabel string) {
	unknown := spec.About{Name: node.Type()}
	if node.Document().Kind() == graph.Job {
		_, settings, err := entry.Read(node)
		if err != nil {
			return unknown, &unknownSettings{err}, lang.L("Job entry name")
		}
		return catalog.About(node), settings, lang.L("Job entry name")
	}
	t, settings, err := step.Read(node)
	if err != nil {
		return unknown, &unknownSettings{err}, lang.L("Step name")
	}
	return t.About, settings, lang.L("Step name")
}

// Help is the text about a type of step or entry, in Markdown.
func Help(about spec.About) string {
	help := language.Help(about.Help)
	if len(about.Differences) > 0 {
		help += "\n\n" + lang.L("Differences from Kettle:") + "\n"
	}
	for _, difference := range about.Differences {
		help += "\n- " + Translate(difference)
	}
	return help
}

func (f *Form) checkName() error {
	if f.node == nil || f.name.Text == f.node.Name() {
		return nil
	}
	return f.node.Document().CheckName(f.node, f.name.Text)
}

func design(ctx context.Context, draft Draft, live bool) (*step.Design, error) {
	layouts := analysis.NewLayouts(ctx, draft.Scope)
	layouts.Live = live
	return layouts.Design(draft.Node, spec.Expand(draft.Settings.(step.Settings), draft.Scope.Vars.Expand))
}

func stepFields(ctx context.Context, draft Draft, from string, live bool) (*row.Layout, error) {
	d, err := design(ctx, draft, live)
	if from != "" {
		return d.From(from)
	}
	return d.In, err
}

func stepFill(ctx context.Context, draft Draft, list *spec.Setting) error {
	d, err := design(ctx, draft, true)
	switch {
	case list.Fill != spec.FillFromInput:
	case err != nil:
		return fmt.Errorf("%s: %w", lang.L("The input's fields cannot be found"), err)
	case len(d.Inputs) == 0:
		return errors.New(lang.L("No hop leads to this step yet, so it has no input fields."))
	}
	return step.Fill(d, draft.Settings.(step.Settings), list)
}
