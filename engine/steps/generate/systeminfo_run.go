package generate

import (
	"runtime/debug"
	"time"

	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func runFacts() []fact {
	return append([]fact{
		dateFact("system date (variable)", func(*step.Context) time.Time { return time.Now() }),
		dateFact("system date (fixed)", func(c *step.Context) time.Time { return c.Started }),
		dateFact("start date range", func(c *step.Context) time.Time { return c.Batch.Start }),
		dateFact("end date range", func(c *step.Context) time.Time { return c.Batch.End }),
		dateFact("job start date range", func(c *step.Context) time.Time { return c.JobBatch.Start }),
		dateFact("job end date range", func(c *step.Context) time.Time { return c.JobBatch.End }),
		countFact("batch ID", func(c *step.Context) int64 { return c.Batch.ID }),
		countFact("job batch ID", func(c *step.Context) int64 { return c.JobBatch.ID }),
		countFact("copy of step", func(c *step.Context) int64 { return int64(c.Copy) }),
		textFact("transformation name", func(c *step.Context) string { return c.Doc.Name() }),
		textFact("transformation file name", func(c *step.Context) string { return c.Doc.Filename() }),
		textFact("User modified", func(c *step.Context) string { return c.Doc.Setting("modified_user") }),
		dateFact("Date modified", func(c *step.Context) time.Time {
			at, _ := time.ParseInLocation("2006/01/02 15:04:05", c.Doc.Setting("modified_date"), c.Values.Zone)
			return at
		}),
		textFact("kettle version", func(*step.Context) string { return vars.KettleVersion }),
		textFact("kettle build version", func(*step.Context) string { return vars.KettleVersion }),
		dateFact("kettle build date", buildDate),
	}, argumentFacts()...)
}

func buildDate(*step.Context) (at time.Time) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.time" {
				at, _ = time.Parse(time.RFC3339, setting.Value)
			}
		}
	}
	return at
}

func previousResultFacts() []fact {
	const prefix = "previous result "
	count := func(code string, get func(r result.Result) int64) fact {
		return countFact(prefix+code, func(c *step.Context) int64 { return get(c.Run.Previous()) })
	}
	return []fact{
		{prefix + "result", value.Boolean, func(c *step.Context) value.Value { return value.OfBool(c.Run.Previous().OK) }},
		{prefix + "is stopped", value.Boolean, func(c *step.Context) value.Value { return value.OfBool(c.Run.Previous().Stopped) }},
		count("exist status", func(r result.Result) int64 { return int64(r.ExitStatus) }),
		count("entry nr", func(r result.Result) int64 { return r.EntryNr }),
		count("nr errors", func(r result.Result) int64 { return r.Errors }),
		count("nr lines input", func(r result.Result) int64 { return r.Lines.Input }),
		count("nr lines output", func(r result.Result) int64 { return r.Lines.Output }),
		count("nr lines read", func(r result.Result) int64 { return r.Lines.Read }),
		count("nr lines updated", func(r result.Result) int64 { return r.Lines.Updated }),
		count("nr lines written", func(r result.Result) int64 { return r.Lines.Written }),
		count("nr lines deleted", func(r result.Result) int64 { return r.Lines.Deleted }),
		count("nr lines rejected", func(r result.Result) int64 { return r.Lines.Rejected }),
		count("nr lines rejeted", func(r result.Result) int64 { return r.Lines.Rejected }), // as older versions saved it
		count("nr rows", func(r result.Result) int64 { return int64(row.Count(r.Rows)) }),
		count("nr files", func(r result.Result) int64 { return int64(len(r.Files)) }),
		count("nr files retrieved", func(r result.Result) int64 { return r.Retrieved }),
		textFact(prefix+"log text", func(c *step.Context) string { return c.Run.Previous().LogText }),
	}
}
