package text

import (
	"slices"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

// ErrorHandling is how Text file input goes on after a fault.
type ErrorHandling struct {
	IgnoreErrors     bool   `path:"error_ignored" label:"Ignore errors" help:"A value that cannot be read becomes null." inject:"IGNORE_ERRORS"`
	SkipBadLines     bool   `path:"error_line_skipped" label:"Skip error lines" when:"IgnoreErrors" inject:"ERROR_LINES_SKIPPED"`
	ErrorCountField  string `path:"error_count_field" label:"Error count fieldname" is:"newfield" when:"IgnoreErrors" inject:"ERROR_COUNT_FIELD"`
	ErrorFieldsField string `path:"error_fields_field" label:"Error fields fieldname" is:"newfield" when:"IgnoreErrors" inject:"ERROR_FIELDS_FIELD"`
	ErrorTextField   string `path:"error_text_field" label:"Error text fieldname" is:"newfield" when:"IgnoreErrors" inject:"ERROR_TEXT_FIELD"`
	SkipBadFiles     bool   `path:"skip_bad_files" label:"Skip error files" when:"IgnoreErrors" help:"A file that cannot be opened, or does not fit, goes to the error hop." inject:"SKIP_BAD_FILES"`
	BadFileField     string `path:"file_error_field" label:"Error file field name" is:"vars" when:"SkipBadFiles" inject:"FILE_ERROR_FIELD"`
	BadFileTextField string `path:"file_error_message_field" label:"File error message field name" is:"vars" when:"SkipBadFiles" inject:"FILE_ERROR_MESSAGE_FIELD"`
	files.ErrorNotes
}

// HasSideEffects reports whether the step writes files about errors.
func (h *ErrorHandling) HasSideEffects() bool {
	return h.IgnoreErrors && h.KeepsNotes()
}

func (h *ErrorHandling) errorFields() []value.Meta {
	fields := []value.Meta{
		step.Counter(h.ErrorCountField), value.NewMeta(h.ErrorFieldsField, value.String), value.NewMeta(h.ErrorTextField, value.String),
	}
	return slices.DeleteFunc(fields, func(m value.Meta) bool { return m.Name == "" || !h.IgnoreErrors })
}

func (h *ErrorHandling) errorColumns(faults []value.Fault, n int) (columns []*value.Column) {
	if !h.IgnoreErrors {
		return nil
	}
	if h.ErrorCountField != "" {
		counts := value.NewColumn(value.Integer, n)
		for _, fault := range faults {
			counts.Ints[fault.Row]++
		}
		columns = append(columns, counts)
	}
	joined := func(between string, part func(value.Fault) string) *value.Column {
		column := value.NewColumn(value.String, n)
		for _, fault := range faults {
			if column.Strings[fault.Row] != "" {
				column.Strings[fault.Row] += between
			}
			column.Strings[fault.Row] += part(fault)
		}
		return column
	}
	if h.ErrorFieldsField != "" {
		columns = append(columns, joined("\t", func(f value.Fault) string { return f.Field }))
	}
	if h.ErrorTextField != "" {
		columns = append(columns, joined("\n", func(f value.Fault) string { return f.Err.Error() }))
	}
	return columns
}

// problemFiles deals with a run's bad lines and files.
type problemFiles struct {
	*ErrorHandling
	c       *step.Context
	notes   *files.Notebook
	ignored int
}

func newProblemFiles(c *step.Context, h *ErrorHandling) *problemFiles {
	p := &problemFiles{ErrorHandling: h, c: c, notes: h.Notebook(c, h.IgnoreErrors)}
	c.OnClose(func(step.Outcome) error {
		if p.ignored > 0 {
			c.Log.Basicf("Lines whose errors were ignored: %d", p.ignored)
		}
		return nil
	})
	return p
}

func (p *problemFiles) skipped(file vfs.File, cause error) error {
	p.c.Log.Basicf("A file is skipped: %v", cause)
	if !p.c.HasErrorHop() {
		return nil
	}
	var fields []value.Meta
	var values []value.Value
	if p.BadFileField != "" {
		fields, values = append(fields, value.NewMeta(p.BadFileField, value.String)), append(values, value.OfString(file.String()))
	}
	if p.BadFileTextField != "" {
		fields, values = append(fields, value.NewMeta(p.BadFileTextField, value.String)), append(values, value.OfString(cause.Error()))
	}
	rows := row.NewBuilder(row.NewLayout(fields...))
	rows.Add(values...)
	return p.c.Reject(rows.Batch(), []value.Fault{{Code: "ERROR_CODE", Err: cause}})
}

// sift gives the rows to send, and the error that then ends the step.
func (p *problemFiles) sift(rows *row.Batch, file vfs.File, done *chunk) (*row.Batch, error) {
	if len(done.faults) == 0 {
		return rows, nil
	}
	if !p.IgnoreErrors {
		return rows.Slice(0, done.faults[0].Row), done.faults[0].Err
	}
	bad := make([]bool, rows.Len)
	for _, fault := range done.faults {
		p.c.Log.Detailedf("%v", fault.Err)
		if !bad[fault.Row] {
			bad[fault.Row] = true
			p.ignored++
			if err := p.notes.BadLine(file, "", done.records[fault.Row].Line); err != nil {
				return rows.Slice(0, fault.Row), err
			}
		}
	}
	if !p.SkipBadLines {
		return rows, nil
	}
	var good []int32
	for i := range bad {
		if !bad[i] {
			good = append(good, int32(i))
		}
	}
	return rows.Keep(good), nil
}
