package forms

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/condition"
	"spoon/engine/spec"
	"spoon/engine/value"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

var operators = []condition.Operator{condition.And, condition.Or, condition.AndNot, condition.OrNot, condition.Xor}

// conditionEditor shows a line for each test and a box for each group, and edits the condition in place.
// The lines point into the parts, so they are made anew whenever a part comes, goes or moves.
type conditionEditor struct {
	sheet   *sheet
	root    *condition.Condition
	lines   *fyne.Container
	summary *widget.Label
	field   *spec.Setting
	lefts   map[*condition.Condition]*widgets.Entry
}

func (sh *sheet) conditionControl(s *spec.Setting) *control {
	e := &conditionEditor{sheet: sh, root: sh.record.Holder(s).(*condition.Condition), lines: container.NewVBox()}
	e.field = spec.Of(e.root).Schema.Named("Left")
	e.summary = &widget.Label{Truncation: fyne.TextTruncateEllipsis}
	scroll := container.NewVScroll(e.lines)
	scroll.SetMinSize(fyne.NewSize(0, 110))
	addTest := widgets.NewButton(lang.L("Add condition"), func() { e.add(e.root, newTest()) })
	addGroup := widgets.NewButton(lang.L("Add group"), func() { e.add(e.root, newGroup()) })
	c := titled(s.Label, helpOf(s), widgets.Border(nil, e.summary, nil, nil, scroll), addTest, addGroup)
	c.enables = []fyne.Disableable{e, addTest, addGroup}
	c.width, c.load, c.review, c.problem = 900, e.rebuild, e.summarise, e.problem
	e.rebuild()
	return c
}

// A condition that does not apply shows only its summary.
func (e *conditionEditor) Disabled() bool { return e.lines.Hidden }
func (e *conditionEditor) Disable()       { e.summary.Importance = widget.LowImportance; e.lines.Hide() }
func (e *conditionEditor) Enable()        { e.summary.Importance = widget.MediumImportance; e.lines.Show() }

func newTest() condition.Condition {
	return condition.Condition{Operator: condition.And, Function: condition.Equal}
}

func newGroup() condition.Condition {
	group := newTest()
	group.Parts = []condition.Condition{newTest(), newTest()}
	group.Parts[0].Operator, group.Parts[1].Operator = condition.NoOperator, condition.Or
	return group
}

func (e *conditionEditor) summarise() {
	if e.root.IsEmpty() {
		e.summary.SetText("")
	} else {
		e.summary.SetText(e.root.String())
	}
}

func (e *conditionEditor) problem() string {
	for part, s := range spec.Of(e.root).Scalars() {
		if problem := e.sheet.form.fieldProblem(part, s); problem != "" {
			return problem
		}
	}
	if scope := e.sheet.form.options.Scope; scope != nil {
		if err := checkConstants(scope.Values, e.root); err != nil {
			return language.Error(err)
		}
	}
	return ""
}

func checkConstants(env *value.Env, c *condition.Condition) (err error) {
	if len(c.Parts) == 0 && len(c.Constant) > 0 && c.Function.HasRight() {
		return c.Constant[0].Check(env)
	}
	for i := range c.Parts {
		err = cmp.Or(err, checkConstants(env, &c.Parts[i]))
	}
	return err
}

func (e *conditionEditor) rebuild() {
	e.lefts = map[*condition.Condition]*widgets.Entry{}
	e.lines.Objects = []fyne.CanvasObject{e.part(e.root, nil, 0)}
	if len(e.root.Parts) > 0 && !e.root.Negated {
		e.lines.Objects = e.parts(e.root)
	}
	e.lines.Refresh()
}

func (e *conditionEditor) restructured() {
	e.sheet.form.canvas.Unfocus()
	e.rebuild()
	e.sheet.changed()
}

func (e *conditionEditor) add(group *condition.Condition, part condition.Condition) {
	if len(group.Parts) == 0 {
		first := *group
		*group = condition.Condition{Operator: first.Operator, Function: condition.Equal, Parts: []condition.Condition{first}}
	}
	group.Parts = append(group.Parts, part)
	e.restructured()
	added := &group.Parts[len(group.Parts)-1]
	if len(added.Parts) > 0 {
		added = &added.Parts[0]
	}
	e.sheet.form.canvas.Focus(e.lefts[added])
}

// remove takes a part out. A group that is left with one part becomes that part.
func (e *conditionEditor) remove(group *condition.Condition, i int) {
	switch group.Parts = slices.Delete(group.Parts, i, i+1); len(group.Parts) {
	case 0:
	case 1:
		only := group.Parts[0]
		only.Operator, only.Negated = group.Operator, only.Negated != group.Negated
		*group = only
	default:
		group.Parts[0].Operator = condition.NoOperator
	}
	e.restructured()
}

// raise swaps a part with the one before it. The operators stay where they are.
func (e *conditionEditor) raise(group *condition.Condition, i int) {
	a, b := &group.Parts[i-1], &group.Parts[i]
	*a, *b = *b, *a
	a.Operator, b.Operator = b.Operator, a.Operator
	e.restructured()
}

func (e *conditionEditor) parts(group *condition.Condition) []fyne.CanvasObject {
	lines := make([]fyne.CanvasObject, len(group.Parts))
	for i := range lines {
		lines[i] = e.part(&group.Parts[i], group, i)
	}
	return lines
}

func sized(width float32, o fyne.CanvasObject) fyne.CanvasObject {
	return container.NewGridWrap(fyne.NewSize(width, o.MinSize().Height), o)
}

// part is the line or box of c, which is the ith part of group, or the root when group is nil.
func (e *conditionEditor) part(c, group *condition.Condition, i int) fyne.CanvasObject {
	lead, tools := container.NewHBox(), container.NewHBox()
	if group != nil {
		lead.Add(sized(104, e.operator(c, i)))
		up := widgets.NewIconButton(fynetheme.MoveUpIcon(), lang.L("Move up"), func() { e.raise(group, i) })
		if i == 0 {
			up.Disable()
		}
		tools.Objects = []fyne.CanvasObject{up, widgets.NewIconButton(fynetheme.DeleteIcon(), lang.L("Delete"), func() { e.remove(group, i) })}
	}
	lead.Add(widgets.NewCheck("NOT", c.Negated, func(on bool) { c.Negated = on; e.sheet.changed() }))
	if len(c.Parts) == 0 {
		return widgets.Border(nil, nil, lead, tools, e.test(c))
	}
	lead.Add(widgets.NewButton(lang.L("Add condition"), func() { e.add(c, newTest()) }))
	lead.Add(widgets.NewButton(lang.L("Add group"), func() { e.add(c, newGroup()) }))
	bracket := canvas.NewRectangle(theme.Color(theme.Accent))
	bracket.SetMinSize(fyne.NewSize(2, 0))
	inner := widgets.Border(nil, nil, bracket, nil, container.NewVBox(e.parts(c)...))
	return container.NewVBox(widgets.Border(nil, nil, lead, tools), container.New(layout.NewCustomPaddedLayout(0, gap, 22, 0), inner))
}

func (e *conditionEditor) operator(c *condition.Condition, i int) fyne.CanvasObject {
	if i == 0 {
		return widget.NewLabel("")
	}
	labels := make([]string, len(operators))
	for i, operator := range operators {
		labels[i] = string(operator)
	}
	return widgets.NewSelect(labels, string(c.Operator), func(i int) { c.Operator = operators[i]; e.sheet.changed() })
}

// comparison is the line of one test: a field, a function, and another field or a constant of some type.
type comparison struct {
	*conditionEditor
	c     *condition.Condition
	kind  *widgets.Select // 0 for a field, else one more than the place in value.Types
	right *fyne.Container
	entry *widgets.Entry
}

func (e *conditionEditor) test(c *condition.Condition) fyne.CanvasObject {
	t := &comparison{conditionEditor: e, c: c, right: container.NewStack()}
	left := widgets.NewEntry(c.Left, e.sheet.form.assist(e.sheet.record, e.field))
	left.PlaceHolder, left.OnChanged, e.lefts[c] = lang.L("Field"), t.setLeft, left

	setting := spec.Of(c).Schema.Named("Function")
	function := widgets.NewSelect(choiceLabels(setting), Translate(string(c.Function)), func(i int) {
		c.Function = condition.Function(setting.Choices[i].Code)
		t.enable()
		e.sheet.changed()
	})
	kinds, text, kind := []string{lang.L("Field")}, c.Right, lang.L("Field")
	for _, each := range value.Types {
		kinds = append(kinds, Translate(each.String()))
	}
	if constant := t.constant(); c.Right == "" || constant.Text != "" && !constant.Null {
		text, kind = constant.Text, Translate(cmp.Or(constant.Type, value.String).String())
	}
	t.kind = widgets.NewSelect(kinds, kind, func(int) { t.showRight(t.entry.Text); t.setRight(t.entry.Text) })
	t.showRight(text)
	return container.NewGridWithColumns(2,
		widgets.Border(nil, nil, nil, sized(132, function), left),
		widgets.Border(nil, nil, sized(114, t.kind), nil, t.right))
}

func (t *comparison) constant() condition.Constant {
	if len(t.c.Constant) == 0 || t.c.Constant[0].Null {
		return condition.Constant{Name: "constant", Type: value.String, Length: -1, Precision: -1, Null: true}
	}
	return t.c.Constant[0]
}

// setLeft also proposes the field's type for a constant that is still blank.
func (t *comparison) setLeft(name string) {
	t.c.Left = name
	if layout := t.sheet.form.fields[""]; layout != nil && layout.Index(name) >= 0 && t.entry.Text == "" && t.kind.Index() > 0 {
		t.kind.Choose(max(0, slices.Index(value.Types, layout.Fields[layout.Index(name)].Type)) + 1)
	}
	t.sheet.changed()
}

func (t *comparison) showRight(text string) {
	if t.kind.Index() == 0 {
		t.entry = widgets.NewEntry(text, t.sheet.form.assist(t.sheet.record, t.field))
	} else {
		t.entry = widgets.NewEntry(text, widgets.Assist{})
	}
	t.entry.OnChanged = t.setRight
	t.right.Objects = []fyne.CanvasObject{t.entry}
	t.enable()
	t.right.Refresh()
}

func (t *comparison) enable() {
	switch kind := t.kind.Index(); {
	case t.c.Function == condition.InList:
		t.entry.SetPlaceHolder("a;b;c")
	case kind > 0 && value.Types[kind-1].IsTime():
		t.entry.SetPlaceHolder("yyyy/MM/dd HH:mm:ss.SSS")
	default:
		t.entry.SetPlaceHolder("")
	}
	(&control{enables: []fyne.Disableable{t.kind, t.entry}}).show(t.c.Function.HasRight(), false)
}

func (t *comparison) setRight(text string) {
	if t.kind.Index() == 0 {
		t.c.Right, t.c.Constant = text, nil
	} else {
		constant := t.constant()
		if chosen := value.Types[t.kind.Index()-1]; chosen != constant.Type {
			constant.Type, constant.Mask, constant.Length, constant.Precision = chosen, "", -1, -1
		}
		constant.Text, constant.Null = text, text == ""
		t.c.Right, t.c.Constant = "", []condition.Constant{constant}
	}
	t.sheet.changed()
}
