package flow

import (
	"fmt"
	"strings"

	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[WriteToLog](spec.About{
		ID: "WriteToLog", Name: "Write to log", Category: "Utility", Icon: "utility/log",
		Help: "Writes rows to the log, and passes them on. With no fields listed it writes all of them.",
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// WriteToLog logs rows.
type WriteToLog struct {
	step.SameLayout
	Level   string            `path:"loglevel" label:"Log level" default:"log_level_basic" is:"loose" choices:"log_level_nothing=Nothing|log_level_error=Error|log_level_minimal=Minimal|log_level_basic=Basic|log_level_detailed=Detailed|log_level_debug=Debug|log_level_rowlevel=Row Level (very detailed)"`
	Names   bool              `path:"displayHeader" label:"Print header" new:"Y"`
	Limited bool              `path:"limitRows" label:"Limit rows?"`
	Limit   int64             `path:"limitRowsNumber" label:"Nr of rows to print" default:"5" new:"0" when:"Limited" is:"beside"`
	Message string            `path:"logmessage" label:"Write to log" is:"lines,vars"`
	Fields  []step.NamedField `path:"fields/field" label:"Fields" fill:"input"`
}

func (s *WriteToLog) Open(c *step.Context) (step.Work, error) {
	level, err := logs.ParseLevel(strings.TrimPrefix(s.Level, "log_level_"))
	var line int64
	return step.Map(c, func(in, _ *row.Layout) (step.Mapper, error) {
		places, err := step.FindOrAll(in, s.Fields)
		formatters := make([]*value.Formatter, len(places))
		for i := 0; i < len(places) && err == nil; i++ {
			formatters[i], err = c.Values.Formatter(in.Fields[places[i]])
		}
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			for i := 0; i < b.Len && c.Log.Enabled(level) && c.Ctx.Err() == nil && (!s.Limited || line < max(s.Limit, 1)); i++ {
				line++
				c.Log.Logf(level, "%s", logs.Verbatim(s.describe(b, i, line, places, formatters)))
			}
			return b.Columns, nil
		}, err
	}), err
}

func (s *WriteToLog) describe(b *row.Batch, i int, line int64, places []int, formatters []*value.Formatter) string {
	text := fmt.Appendf(nil, "\n------------> Linenr %d------------------------------\n", line)
	if s.Message != "" {
		text = append(text, s.Message+"\n\n"...)
	}
	for n, at := range places {
		if s.Names {
			text = append(text, b.Layout.Fields[at].Name+" = "...)
		}
		if b.Columns[at].IsNull(i) {
			text = append(text, "null"...)
		}
		text = append(formatters[n].Append(text, b.Columns[at], i), '\n')
	}
	return string(text) + "\n===================="
}
