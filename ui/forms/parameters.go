package forms

import (
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/graph"
)

// passesParameters reports whether a list gives values to the parameters of a document that the settings refer to.
func (f *Form) passesParameters(list *spec.Setting) bool {
	_, refers := f.original.Settings().(host.Referrer)
	return refers && list.Name == "Parameters" && f.options.Scope != nil && f.options.Scope.Host != nil
}

// getParameters adds a row for each parameter that the other document declares and the list lacks.
func (f *Form) getParameters(list *spec.Setting) {
	f.Do(Action{Label: lang.L("Get parameters"), Run: func(_ context.Context, draft Draft) (func(*Form), error) {
		settings := spec.Expand(draft.Settings.(host.Referrer), draft.Scope.Vars.Expand)
		doc, err := draft.Scope.Host.Load(draft.Scope, settings.Refers())
		if err != nil {
			return nil, err
		}
		declared := doc.Parameters()
		if len(declared) == 0 {
			return nil, errors.New(lang.L("{{.Name}} has no parameters.", map[string]string{"Name": doc.Name()}))
		}
		return func(f *Form) { f.addParameters(list, declared) }, nil
	}})
}

func (f *Form) addParameters(list *spec.Setting, declared []graph.Parameter) {
	after, name := f.sheet.record.Clone(), namingSetting(list.Item)
	items := after.Items(list)
	for _, parameter := range declared {
		if !slices.ContainsFunc(items, func(item spec.Record) bool { return item.Text(name) == parameter.Name }) {
			item := after.NewItem(list)
			_ = item.SetText(name, parameter.Name) // any text will do
			items = append(items, item)
		}
	}
	if len(items) == len(after.Items(list)) {
		f.SetStatus(lang.L("The list has all the parameters already."), widget.MediumImportance)
		return
	}
	after.SetItems(list, items)
	f.sheet.merge(f.sheet.record.Clone(), after)
}
