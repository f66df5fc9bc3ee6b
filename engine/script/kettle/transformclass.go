package kettle

import (
	"spoon/engine/script/jdk"
	"spoon/engine/value"
)

const classPackage = "org.pentaho.di.trans.steps.userdefinedjavaclass."

// ClassImports are what a User defined Java class sees without importing it.
var ClassImports = []string{
	classPackage + "*", classPackage + "TransformClassBase.*", stepPackage + "*", core + "row.*", core + "*", core + "exception.*",
}

// TransformClass is the class that a User defined Java class extends.
func TransformClass() *jdk.Class { return jdk.Lookup(classPackage + "TransformClassBase") }

// ClassSetup is what the dialog of a User defined Java class gives its code, by tag.
type ClassSetup struct {
	Parameters, Infos, Targets map[string]string
	InfoOrder                  []string // the info steps' names
	ClearsFields               bool
}

type classState struct {
	ClassSetup
	main    *RowSet
	inputs  map[string]*RowSet
	helpers [3]map[string]*fieldHelper
}

// SetUpClass prepares the step for a User defined Java class.
func (s *Step) SetUpClass(setup ClassSetup) { s.class.ClassSetup = setup }

func (s *Step) getRow() jdk.ObjectArray {
	if s.class.main != nil {
		return s.next(s.class.main)
	}
	s.class.main = &RowSet{stream: s.c.Main()}
	r := s.next(s.class.main)
	if b := s.class.main.batch; b != nil && (s.in == nil || !s.in.Layout().SameShape(b.Layout)) {
		s.Bind(b.Layout)
	}
	return r
}

// fieldHelper is what get(Fields.In, name) gives.
type fieldHelper struct {
	*Field
	at int
}

type fieldSide any

func newHelper(meta *RowMeta, name string) *fieldHelper {
	at := meta.find(name)
	return &fieldHelper{meta.fields[at], at}
}

func (s *Step) helper(side fieldSide, name string) *fieldHelper {
	n := jdk.Ordinal(side)
	if h := s.class.helpers[n][name]; h != nil {
		return h
	}
	if s.class.helpers[n] == nil {
		s.class.helpers[n] = map[string]*fieldHelper{}
	}
	h := newHelper([]func() *RowMeta{s.In, s.Out, func() *RowMeta { return s.infoWith(name) }}[n](), name)
	s.class.helpers[n][name] = h
	return h
}

func (s *Step) infoWith(field string) *RowMeta {
	for _, name := range s.class.InfoOrder {
		if info := s.input(name); info != nil {
			if layout := must(info.stream.Layout()); layout.Index(field) >= 0 {
				return NewRowMeta(s.c.Values, layout)
			}
		}
	}
	return &RowMeta{}
}

func tagged(what string, steps map[string]string, tag string, find func(string) *RowSet) *RowSet {
	name, ok := steps[tag]
	if !ok {
		jdk.Throw("KettleException", "no %s step has the tag %q", what, tag)
	}
	found := find(name)
	if found == nil {
		jdk.Throw("KettleException", "the %s step %q has no hop to or from this step", what, name)
	}
	return found
}

func transformMembers() jdk.Members {
	type S = *Step
	self := jdk.Quick1(func(s S) transform { return s })
	return jdk.Members{
		Fields: jdk.Funcs{"parent data meta": self, "inputRowMeta": jdk.Quick1(S.In), "outputRowMeta": jdk.Quick1(S.Out)},
		Methods: jdk.Funcs{
			"getRow getRowImpl": jdk.Quick1(S.getRow), "get": jdk.Quick3(S.helper),
			"init initImpl":       func(_ S, _, _ transform) bool { return true },
			"dispose disposeImpl": func(_ S, _, _ transform) {},
			"findInfoRowSet":      func(s S, tag string) *RowSet { return tagged("info", s.class.Infos, tag, s.input) },
			"findTargetRowSet":    func(s S, tag string) *RowSet { return tagged("target", s.class.Targets, tag, s.output) },
			"getParameter": func(s S, tag string) jdk.Text {
				if text, ok := s.class.Parameters[tag]; ok {
					return orNull(s.c.Vars.Expand(text))
				}
				return nil
			},
			"createOutputRow": jdk.Quick3(func(s S, r jdk.ObjectArray, size int) *jdk.Array {
				if s.class.ClearsFields {
					return allocate(size)
				}
				return Resized(r, size)
			}),
		},
	}
}

type transform any

func helperGetter[R any](t value.Type) any {
	return jdk.Quick2(func(h *fieldHelper, r *jdk.Array) R { v, _ := h.as(t, r.Items[h.at]).(R); return v })
}

func helperMembers() jdk.Members {
	type H = *fieldHelper
	return jdk.Members{New: jdk.Overloads{newHelper}, Methods: jdk.Funcs{
		"getString": helperGetter[jdk.Text](value.String), "getInteger getLong": helperGetter[jdk.BoxedLong](value.Integer),
		"getNumber getDouble": helperGetter[jdk.BoxedDouble](value.Number), "getBoolean": helperGetter[jdk.BoxedBoolean](value.Boolean),
		"getBigNumber getBigDecimal": helperGetter[bigNumber](value.BigNumber), "getDate": helperGetter[date](value.Date),
		"getBinary": helperGetter[binary](value.Binary), "getTimestamp": helperGetter[jdk.SQLTimestamp](value.Timestamp),

		"getObject getSerializable": jdk.Quick2(func(h H, r *jdk.Array) any { return r.Items[h.at] }),
		"setValue":                  jdk.QuickVoid3(func(h H, r *jdk.Array, v any) { r.Items[h.at] = v }),
		"getValueMeta":              func(h H) *Field { return h.Field },
		"indexOfValue":              func(h H) int { return h.at },
	}}
}

// JavaClass is the class below StepInterface, so that a User defined Java class may hand itself around.
func (*Step) JavaClass() *jdk.Class { return TransformClass() }

func init() {
	jdk.Declare(jdk.Decl{
		Name: classPackage + "TransformClassBase", Extends: []string{stepPackage + "StepInterface"}, Go: []any{(*transform)(nil)},
		Also: []string{
			stepPackage + "StepMetaInterface", stepPackage + "StepDataInterface",
			classPackage + "UserDefinedJavaClass", classPackage + "UserDefinedJavaClassMeta", classPackage + "UserDefinedJavaClassData",
		},
		Members: transformMembers,
	})
	jdk.Declare(jdk.Decl{Name: classPackage + "FieldHelper", Go: []any{(*fieldHelper)(nil)}, Members: helperMembers})
	jdk.DeclareEnum(classPackage+"TransformClassBase.Fields", (*fieldSide)(nil), nil, "In", "Out", "Info")
}
