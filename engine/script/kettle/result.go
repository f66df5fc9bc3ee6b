package kettle

import (
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/script/jdk"
	"spoon/engine/value"
)

// Result is the result of the job entry before a script.
type Result struct {
	*result.Result
	// Once the script has asked for them.
	rows  *jdk.List
	files *jdk.Map
}

// record is RowMetaAndData.
type record struct {
	meta *RowMeta
	data *jdk.Array
}

func (r *record) String() string { return jdk.NewList(r.data.Items[:len(r.meta.fields)]).String() }

// List is the result's rows as Java objects.
func (r *Result) List(env *jdk.Env) *jdk.List {
	if r.rows == nil {
		var records []any
		for _, b := range r.Rows {
			meta := NewRowMeta(env.Values, b.Layout)
			for i := range b.Len {
				records = append(records, &record{meta, NewRow(env.Values, b, i)})
			}
		}
		r.rows = jdk.NewList(records)
	}
	return r.rows
}

// filesByURL is the result's files as Java objects.
func (r *Result) filesByURL(env *jdk.Env) *jdk.Map {
	if r.files == nil {
		items := make([]any, len(r.Files))
		for i, file := range r.Files {
			items[i] = &file
		}
		r.files = jdk.MapOf(items, func(f any) any { return objectOf(env, f.(*result.File).Name).String() })
	}
	return r.files
}

// Keep puts the rows and files, as the script has left them, back in the result.
func (r *Result) Keep() {
	if r.rows != nil {
		r.keepRows()
	}
	if r.files == nil {
		return
	}
	r.Files = nil
	for _, item := range r.files.All {
		file, ok := item.(*result.File)
		if !ok {
			jdk.Throw("ClassCastException", "a result file is a %s", jdk.ClassOf(item))
		}
		r.Files = append(r.Files, *file)
	}
}

func (r *Result) keepRows() {
	var batches []*row.Batch
	var layout *row.Layout
	var rows *row.Builder
	flush := func() {
		if rows != nil && rows.Len() > 0 {
			batches = append(batches, rows.Batch())
		}
	}
	for _, item := range r.rows.Items() {
		rec, ok := item.(*record)
		if !ok {
			jdk.Throw("ClassCastException", "a result row is a %s", jdk.ClassOf(item))
		}
		if layout == nil || !layout.SameShape(rec.meta.Layout()) {
			flush()
			layout = rec.meta.Layout()
			rows = row.NewBuilder(layout)
		}
		rows.Add(rec.meta.Values(nil, rec.data.Items)...)
	}
	flush()
	r.Rows = batches
}

// Counters gives the result's counts by the names of their script variables.
func (r *Result) Counters() map[string]*int64 {
	counters := map[string]*int64{}
	for _, c := range resultCounters {
		counters[c.variable] = c.of(r)
	}
	return counters
}

var resultCounters = []struct {
	variable, property string
	of                 func(*Result) *int64
}{
	{"errors", "NrErrors", func(r *Result) *int64 { return &r.Errors }},
	{"lines_input", "NrLinesInput", func(r *Result) *int64 { return &r.Lines.Input }},
	{"lines_output", "NrLinesOutput", func(r *Result) *int64 { return &r.Lines.Output }},
	{"lines_read", "NrLinesRead", func(r *Result) *int64 { return &r.Lines.Read }},
	{"lines_written", "NrLinesWritten", func(r *Result) *int64 { return &r.Lines.Written }},
	{"lines_updated", "NrLinesUpdated", func(r *Result) *int64 { return &r.Lines.Updated }},
	{"lines_deleted", "NrLinesDeleted", func(r *Result) *int64 { return &r.Lines.Deleted }},
	{"lines_rejected", "NrLinesRejected", func(r *Result) *int64 { return &r.Lines.Rejected }},
	{"files_retrieved", "NrFilesRetrieved", func(r *Result) *int64 { return &r.Retrieved }},
	{"nr", "EntryNr", func(r *Result) *int64 { return &r.EntryNr }},
}

func resultMembers() jdk.Members {
	type R = *Result
	methods := jdk.Funcs{
		"getResult":      func(r R) bool { return r.OK },
		"setResult":      func(r R, ok bool) { r.OK = ok },
		"isStopped":      func(r R) bool { return r.Stopped },
		"getExitStatus":  func(r R) int { return r.ExitStatus },
		"setExitStatus":  func(r R, status int) { r.ExitStatus = status },
		"getRows":        func(env *jdk.Env, r R) *jdk.List { return r.List(env) },
		"setRows":        func(r R, rows *jdk.List) { r.rows = rows },
		"getLogText":     func(r R) string { return r.LogText },
		"clear":          func(r R) { r.Lines, r.Errors, r.Retrieved, r.LogText = result.Lines{}, 0, 0, "" },
		"getResultFiles": func(env *jdk.Env, r R) *jdk.Map { return r.filesByURL(env) },
		"getResultFilesList": func(env *jdk.Env, r R) *jdk.List {
			var files []any
			for _, file := range r.filesByURL(env).All {
				files = append(files, file)
			}
			return jdk.NewList(files)
		},
	}
	for _, c := range resultCounters {
		methods["get"+c.property] = func(r R) int64 { return *c.of(r) }
		methods["set"+c.property] = func(r R, n int64) { *c.of(r) = n }
	}
	return jdk.Members{Methods: methods}
}

func recordGetter[R any](t value.Type) jdk.Overloads {
	at := func(r *record, i int, otherwise R) R {
		if v, ok := r.meta.fields[i].as(t, r.data.Items[i]).(R); ok {
			return v
		}
		return otherwise
	}
	var none R
	return jdk.Overloads{
		at, func(r *record, name string, otherwise R) R { return at(r, r.meta.find(name), otherwise) },
		func(r *record, i int) R { return at(r, i, none) }, func(r *record, name string) R { return at(r, r.meta.find(name), none) },
	}
}

func recordMembers() jdk.Members {
	type R = *record
	add := func(env *jdk.Env, r R, f *Field, data any) {
		n := len(r.meta.fields)
		r.meta, r.data = NewRowMeta(env.Values, r.meta.Layout().Add(f.Meta)), Resized(r.data, n+1)
		r.data.Items[n] = data
	}
	return jdk.Members{
		New: jdk.Overloads{
			func() R { return &record{&RowMeta{}, allocate(0)} },
			func(meta *RowMeta, data ...any) R { return &record{meta, &jdk.Array{Elem: jdk.Object, Items: data}} },
		},
		Methods: jdk.Funcs{
			"getString": recordGetter[jdk.Text](value.String), "getInteger": recordGetter[jdk.BoxedLong](value.Integer),
			"getNumber": recordGetter[jdk.BoxedDouble](value.Number), "getBoolean": recordGetter[jdk.BoxedBoolean](value.Boolean),
			"getBigNumber": recordGetter[bigNumber](value.BigNumber), "getDate": recordGetter[date](value.Date),
			"getBinary": recordGetter[binary](value.Binary),

			"size":         func(r R) int { return len(r.meta.fields) },
			"getRowMeta":   func(r R) *RowMeta { return r.meta },
			"getValueMeta": func(r R, i int) *Field { return r.meta.fieldAt(i) },
			"getData":      func(r R) *jdk.Array { return r.data },
			"setData":      func(r R, data *jdk.Array) { r.data = data },
			"clone":        func(r R) R { return &record{r.meta, Resized(r.data, len(r.meta.fields))} },
			"addValue": jdk.Overloads{add, func(env *jdk.Env, r R, name string, t int, data any) {
				add(env, r, newField(env, name, t), data)
			}},
		},
	}
}

func init() {
	jdk.Declare(jdk.Decl{Name: core + "Result", Go: []any{(*Result)(nil)}, Members: resultMembers})
	jdk.Declare(jdk.Decl{Name: core + "RowMetaAndData", Go: []any{(*record)(nil)}, Members: recordMembers})
}
