package kettle

import (
	"strings"

	"spoon/engine/logs"
	"spoon/engine/script/jdk"
)

// logChannel is the run's log under a subject that a script has chosen.
type logChannel struct{ subject string }

type logChannelFactory struct{}

// numbered fills in a message's {0}, {1} and so on.
func numbered(message string, args []any) string {
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, "{"+jdk.ToString(i)+"}", jdk.ToString(arg))
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

// logMethods are those of a class that logs.
func logMethods[T any](logOf func(*jdk.Env, T) *logs.Channel) jdk.Funcs {
	methods := jdk.Funcs{}
	for name, level := range map[string]logs.Level{
		"Error": logs.Error, "Minimal": logs.Minimal, "Basic": logs.Basic, "Detailed": logs.Detailed, "Debug": logs.Debug,
		"Rowlevel": logs.Rowlevel, "RowLevel": logs.Rowlevel,
	} {
		methods["is"+name] = func(env *jdk.Env, _ T) bool { return env.Log.Enabled(level) }
		methods["log"+name] = jdk.Overloads{
			func(env *jdk.Env, to T, message jdk.Text) {
				logOf(env, to).Logf(level, "%s", logs.Verbatim(jdk.ToString(message)))
			},
			func(env *jdk.Env, to T, message string, args ...any) {
				logOf(env, to).Logf(level, "%s", logs.Verbatim(numbered(message, args)))
			},
			func(env *jdk.Env, to T, message jdk.Text, cause *jdk.Throwable) {
				logOf(env, to).Logf(level, "%s: %v", logs.Verbatim(jdk.ToString(message)), cause)
			},
		}
	}
	return methods
}

func init() {
	channelFor := func(subject any) *logChannel { return &logChannel{jdk.ToString(subject)} }
	jdk.Declare(jdk.Decl{Name: core + "logging.LogChannel", Go: []any{(*logChannel)(nil)}, Members: func() jdk.Members {
		return jdk.Members{
			New: jdk.Overloads{channelFor}, Constants: map[string]any{"GENERAL": channelFor("General")},
			Methods: logMethods(func(env *jdk.Env, c *logChannel) *logs.Channel { return env.Log.For(env.Log.Redact(c.subject)) }),
		}
	}})
	jdk.Declare(jdk.Decl{Name: core + "logging.LogChannelFactory", Go: []any{(*logChannelFactory)(nil)}, Members: func() jdk.Members {
		return jdk.Members{
			New:     jdk.Overloads{func() *logChannelFactory { return new(logChannelFactory) }},
			Methods: jdk.Funcs{"create": func(_ *logChannelFactory, subject any) *logChannel { return channelFor(subject) }},
		}
	}})
}
