package js

import (
	"strings"

	"github.com/dop251/goja"

	"spoon/engine/logs"
	"spoon/engine/script/jdk"
	"spoon/engine/script/kettle"
	"spoon/engine/vars"
)

var logLevels = map[string]logs.Level{"e": logs.Error, "m": logs.Minimal, "b": logs.Basic, "l": logs.Detailed, "d": logs.Debug, "r": logs.Rowlevel}

var reaches = map[string]vars.Reach{"p": vars.OwnJob, "g": vars.ParentJob, "r": vars.RootJob, "s": vars.WholeRun}

func action(least, most int, do func(c call)) function {
	return function{least: least, most: most, do: func(c call) any { do(c); return goja.Undefined() }}
}

func (c call) joined() string {
	var out strings.Builder
	for i := range c.count() {
		out.WriteString(c.text(i))
	}
	return out.String()
}

func (c call) setVariable(reach vars.Reach) {
	// As in Kettle, a job that is not there is no fault: the variable is set as far as it can be.
	_ = c.env.Vars.SetIn(reach, c.text(0), c.text(1))
}

func (c call) row(v goja.Value) *jdk.Array {
	r, ok := c.coerce(argument{v, c.toJava(v)}, jdk.Object.Array()).(*jdk.Array)
	if !ok {
		jdk.Throw("IllegalArgumentException", "a row must be an array, such as createRowCopy makes when compatibility mode is off")
	}
	return r
}

// load runs a script that is named at run time.
func (c call) load(name, source string) {
	if s := c.loaded[name]; s == nil || s.source != source {
		c.loaded[name] = jdk.Legal(Compile(name, source))
	}
	c.run(c.loaded[name])
}

func stepFunctions() map[string]function {
	loadFile := action(0, many, func(c call) {
		for i := range c.count() {
			c.load(c.text(i), c.readText(c.file(i), ""))
		}
	})
	loadFile.effects = true // the file may do anything
	return map[string]function{
		"getVariable":           {least: 2, most: 2, do: func(c call) any { return jdk.Variable(c.env.Vars, c.text(0), c.text(1)) }},
		"getEnvironmentVar":     {least: 1, most: 1, do: func(c call) any { return c.env.Vars.Get(c.text(0)) }},
		"getTransformationName": {most: many, do: func(c call) any { return c.env.Doc.Name() }},
		"getProcessCount":       {least: 1, most: 1, do: func(c call) any { return c.step.Lines(strings.ToLower(c.text(0))) }},
		"getInputRowMeta":       {do: func(c call) any { return c.step.In() }},
		"getOutputRowMeta":      {do: func(c call) any { return c.step.Out() }},
		"createRowCopy":         {least: 1, most: 1, do: func(c call) any { return kettle.Resized(c.row(c.global.Get("row")), c.rounded(0)) }},

		"putRow":            action(1, 1, func(c call) { c.step.PutRow(c.step.Out(), c.row(c.value(0))) }),
		"setEnvironmentVar": action(2, 2, func(c call) { c.setVariable(vars.WholeRun) }),
		"setVariable": action(3, 3, func(c call) {
			reach, ok := reaches[c.text(2)]
			if !ok {
				jdk.Throw("IllegalArgumentException", `the scope of setVariable is "s", "r", "p" or "g", not %q`, c.text(2))
			}
			c.setVariable(reach)
		}),
		"writeToLog": action(1, 2, func(c call) {
			level, ok := logs.Debug, true
			if c.count() == 2 {
				level, ok = logLevels[strings.ToLower(c.text(0))]
			}
			if message := c.value(c.count() - 1); ok && !absent(message) {
				c.env.Log.Logf(level, "%s", logs.Verbatim(message.String()))
			}
		}),
		"Alert":          {most: many, do: func(c call) any { c.env.Log.Basicf("Alert: %s", logs.Verbatim(c.joined())); return "" }},
		"print":          action(0, many, func(c call) { jdk.Print(c.env, c.joined()) }),
		"println":        action(0, many, func(c call) { jdk.Print(c.env, c.joined()+"\n") }),
		"LoadScriptFile": loadFile,
		"LoadScriptFromTab": action(0, many, func(c call) {
			for i := range c.count() {
				source := c.global.Get(c.text(i))
				if absent(source) {
					jdk.Throw("IllegalArgumentException", "there is no script called %q", c.text(i))
				}
				c.load(c.text(i), source.String())
			}
		}),
	}
}
