package general

import (
	"errors"
	"fmt"
	"time"

	"spoon/engine/entry"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/spec"
)

// logLevel is a level's code.
type logLevel string

func (logLevel) Choices() (choices []spec.Choice) {
	for _, level := range logs.Levels {
		choices = append(choices, spec.Choice{Code: level.String(), Label: level.String()})
	}
	return choices
}

func (l logLevel) level() logs.Level {
	level, _ := logs.ParseLevel(string(l)) // Basic for text that is no level
	return level
}

// LogFile is an entry's own log file.
type LogFile struct {
	HasLogFile   bool     `path:"set_logfile" label:"Specify log file"`
	LogName      string   `path:"logfile" label:"Name" is:"outfile,vars,required" when:"HasLogFile"`
	LogExtension string   `path:"logext" label:"Extension" is:"vars" when:"HasLogFile"`
	LogLevel     logLevel `path:"loglevel" label:"Log level" is:"loose" default:"Basic" when:"HasLogFile"`
	AppendLog    bool     `path:"set_append_logfile" label:"Append logfile" when:"HasLogFile"`
	LogDate      bool     `path:"add_date" label:"Include date in logfile" when:"HasLogFile"`
	LogTime      bool     `path:"add_time" label:"Include time in logfile" when:"HasLogFile" is:"beside"`
}

func (s *LogFile) filename(now time.Time) string {
	name := s.LogName
	if s.LogDate {
		name += now.Format("_20060102")
	}
	if s.LogTime {
		name += now.Format("_150405")
	}
	if s.LogExtension != "" {
		name += "." + s.LogExtension
	}
	return name
}

// around copies what run logs to the file, and then lists the file in the result. The entry succeeds unless errors are counted.
func (s *LogFile) around(c *entry.Context, makeFolder bool, run func() error) (bool, error) {
	if !s.HasLogFile {
		err := run()
		return c.Result.Errors == 0, err
	}
	file, err := c.File(s.filename(time.Now().In(c.Values.Zone)))
	if err == nil && makeFolder {
		err = file.Parent().MkdirAll()
	}
	if err == nil && !s.AppendLog {
		err = file.WriteAll(nil)
	}
	if err != nil {
		return false, fmt.Errorf("cannot open the log file: %w", err)
	}
	out, err := file.Append()
	if err != nil {
		return false, fmt.Errorf("cannot open the log file: %w", err)
	}
	plain := c.Log
	c.Log = plain.Tee(logs.To(out), s.LogLevel.level())
	if err = run(); err != nil && c.Ctx.Err() == nil {
		c.Log.Errorf("%v", err)
		c.Result.Errors, err = max(c.Result.Errors, 1), nil
	}
	c.Log = plain
	c.AddFiles(result.LogFile, file)
	return c.Result.Errors == 0, errors.Join(err, out.Commit())
}
