package forms

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"spoon/engine/charset"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/value/locale"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph"
	"spoon/ui/widgets"
)

var (
	numberMasks = []string{"#", "0", "#.#", "#.##", "0.00", "#,##0", "#,##0.00", "#,##0.###", "#,##0.00;(#,##0.00)", "0.00%", "0.###E0", "000000"}
	dateMasks   = []string{
		"yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd HH:mm:ss.SSS", "yyyy-MM-dd'T'HH:mm:ssXXX", "yyyy/MM/dd", "yyyy/MM/dd HH:mm:ss",
		"yyyy/MM/dd HH:mm:ss.SSS", "yyyyMMdd", "yyyyMMddHHmmss", "dd/MM/yyyy", "dd/MM/yyyy HH:mm:ss", "dd.MM.yyyy", "dd-MM-yyyy",
		"MM/dd/yyyy", "MM/dd/yyyy HH:mm:ss", "HH:mm:ss",
	}
	pickers = map[spec.Role]widgets.PickOptions{
		spec.File: {Mode: widgets.PickAnyFile}, spec.OutputFile: {Mode: widgets.PickAnyFile}, spec.Folder: {Mode: widgets.PickFolder},
		spec.TransFile: {Extensions: []string{graph.Transformation.Extension()}}, spec.JobFile: {Extensions: []string{graph.Job.Extension()}},
	}
)

// assist is the help that a setting's role calls for. The record is the settings, or an item of one of their lists.
func (f *Form) assist(record spec.Record, s *spec.Setting) widgets.Assist {
	if isClosed(s) {
		return widgets.Assist{Suggest: widgets.Offer(choiceLabels(s)...), Closed: true}
	}
	assist := widgets.Assist{Suggest: f.source(record, s)}
	if s.Vars || s.OwnVars || s.Role == spec.Secret || s.Role == spec.SQL {
		assist.Variables = f.variables
	}
	if options, ok := pickers[cmp.Or(f.options.Roles[s.Name], s.Role)]; ok {
		options.Title = Translate(s.Label)
		assist.Browse = func(current string, done func(string)) {
			options.Start = f.localPath(current)
			widgets.PickFile(f.canvas, options, func(path string) { done(f.portablePath(s, path)) })
		}
	}
	return assist
}

func (f *Form) source(record spec.Record, s *spec.Setting) widgets.Source {
	later := func(texts func() []string) widgets.Source {
		return func(asked bool, offer func([]widgets.Suggestion)) { widgets.Offer(texts()...)(asked, offer) }
	}
	if len(s.Choices) > 0 {
		return openChoices(s)
	}
	if isSeparator(s) {
		return separators
	}
	switch s.Role {
	case spec.Field, spec.JavaScript, spec.Java, spec.Formula:
		return f.fieldSource(record, s)
	case spec.Schemaname, spec.Table, spec.DBColumn:
		return f.lookupSource(s.Role)
	case spec.InfoStep, spec.TargetStep, spec.OtherStep, spec.Connection, spec.Server:
		return later(func() []string { return f.names(s.Role) })
	case spec.Variable:
		return later(func() []string { return slices.Sorted(maps.Keys(f.space().All())) })
	case spec.Mask:
		return later(func() []string { return masksFor(record) })
	case spec.Encoding:
		return later(charset.Names)
	case spec.Locale:
		return later(locale.Names)
	case spec.Zone:
		return later(locale.ZoneIDs)
	}
	return nil
}

func isSeparator(s *spec.Setting) bool {
	return s.Role == "" && s.Kind == spec.Text && (s.Name == "Separator" || s.Name == "Delimiter")
}

// separators include the tab, which cannot be typed in a dialog.
func separators(asked bool, offer func([]widgets.Suggestion)) {
	if !asked {
		offer(nil)
		return
	}
	offer([]widgets.Suggestion{{Text: ","}, {Text: ";"}, {Text: "|"}, {Text: "\t", Detail: blankName("\t")}, {Text: " ", Detail: blankName(" ")}})
}

// blankName names a text that cannot be seen, and is blank for any other.
func blankName(text string) string {
	switch {
	case text == "\t":
		return lang.L("a tab character")
	case text == " ":
		return lang.L("a space")
	case text != "" && strings.TrimSpace(text) == "":
		return lang.L("white space")
	}
	return ""
}

// suggesting lets the step itself list a setting's values, when the user opens the list.
func (f *Form) suggesting(assist widgets.Assist, owner spec.Record, list *spec.Setting, item spec.Record, s *spec.Setting) widgets.Assist {
	if _, ok := f.original.Settings().(step.Suggester); !ok || !s.Suggested || f.node == nil {
		return assist
	}
	var found []string
	assist.Suggest = func(asked bool, offer func([]widgets.Suggestion)) {
		if !asked {
			widgets.Offer(found...)(asked, offer)
			return
		}
		draft, at := f.draft(), step.Place{Setting: s.Name, Item: item.Clone().Settings()}
		if list != nil {
			at.List, at.Owner = list.Name, owner.Clone().Settings()
		}
		f.Run(lang.L("Looking…"), func(ctx context.Context) (func(), error) {
			d, _ := design(ctx, draft, true) // an input whose fields are unknown has none to suggest
			texts, err := draft.Settings.(step.Suggester).Suggest(d, at)
			return func() { found = texts; widgets.Offer(texts...)(asked, offer) }, err
		})
	}
	return assist
}

func openChoices(s *spec.Setting) widgets.Source {
	return func(_ bool, offer func([]widgets.Suggestion)) {
		all := make([]widgets.Suggestion, len(s.Choices))
		for i, choice := range s.Choices {
			if all[i].Text = choice.Code; choice.Label != choice.Code {
				all[i].Detail = Translate(choice.Label)
			}
		}
		offer(all)
	}
}

func masksFor(record spec.Record) []string {
	for _, s := range record.Schema.Settings {
		if s.Role != spec.DataType {
			continue
		}
		if t := value.TypeNamed(record.Text(s)); t.IsTime() {
			return dateMasks
		} else if t.IsNumeric() {
			return numberMasks
		}
	}
	return slices.Concat(dateMasks, numberMasks)
}

func (f *Form) document() *graph.Document {
	if f.options.Scope == nil {
		return nil
	}
	return f.options.Scope.Doc
}

func (f *Form) space() *vars.Space {
	if f.options.Scope == nil {
		return vars.New(nil)
	}
	return f.options.Scope.Vars
}

// variables are those to offer, without the values that may be passwords.
func (f *Form) variables() map[string]string {
	all := f.space().All()
	for name := range all {
		if soundsSecret(name) {
			all[name] = ""
		}
	}
	return all
}

func (f *Form) names(role spec.Role) []string {
	names := slices.Clone(f.options.Names[role])
	switch doc := f.document(); {
	case doc == nil:
	case role == spec.Connection:
		for _, el := range doc.Connections() {
			names = append(names, spec.TextAt(el, "name"))
		}
	case role == spec.Server:
		for _, el := range doc.Root().FindElements(".//slaveservers/slaveserver") {
			names = append(names, spec.TextAt(el, "name"))
		}
	default:
		for _, n := range doc.Nodes() {
			if f.mayName(role, n) {
				names = append(names, n.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f *Form) mayName(role spec.Role, n *graph.Node) bool {
	switch {
	case f.node != nil && role == spec.InfoStep:
		return n.Document().Hop(n, f.node) != nil
	case f.node != nil && role == spec.TargetStep:
		return n.Document().Hop(f.node, n) != nil
	}
	return n != f.node
}

// lookupSource asks the database only when the user opens the list, and filters that answer while they type.
func (f *Form) lookupSource(role spec.Role) widgets.Source {
	if f.options.Lookup == nil {
		return nil
	}
	return func(asked bool, offer func([]widgets.Suggestion)) {
		if !asked {
			widgets.Offer(f.lookedUp[role]...)(asked, offer)
			return
		}
		draft := f.draft()
		f.Run(lang.L("Asking the database…"), func(ctx context.Context) (func(), error) {
			names, err := f.options.Lookup(ctx, draft, role)
			return func() { f.lookedUp[role] = names; widgets.Offer(names...)(asked, offer) }, err
		})
	}
}

func (f *Form) folder() string {
	if doc := f.document(); doc != nil && filepath.IsAbs(doc.Filename()) {
		return filepath.Dir(doc.Filename())
	}
	return ""
}

func (f *Form) localPath(text string) string {
	if path, err := vfs.LocalPath(f.space(), f.space().Expand(text)); text != "" && err == nil {
		return path
	}
	return cmp.Or(f.folder(), f.options.Folder)
}

func (f *Form) portablePath(s *spec.Setting, path string) string {
	if !s.Vars || f.folder() == "" {
		return path
	}
	return Portable(f.document(), path)
}

// Portable names a file in or below a document's folder so that the two can move together.
func Portable(doc *graph.Document, path string) string {
	relative, err := filepath.Rel(filepath.Dir(doc.Filename()), path)
	if !filepath.IsAbs(doc.Filename()) || err != nil || !filepath.IsLocal(relative) {
		return path
	}
	return strings.TrimSuffix("${Internal.Entry.Current.Directory}/"+filepath.ToSlash(relative), "/.")
}
