// Package command is the pan and kitchen programs, which differ in little but the kind of document that they run.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"spoon/delegates"
	"spoon/engine/logs"
	"spoon/engine/spill"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/repository"
)

// Kettle's exit codes.
const (
	exitSuccess    = 0
	exitErrors     = 1
	exitUnexpected = 2
	exitNotStarted = 3
	exitVersion    = 6
	exitNotLoaded  = 7 // also after -listparam
	exitUsage      = 9
)

// command is one run of pan or kitchen.
type command struct {
	*commandLine
	kind    graph.Kind
	program string
	console *console
	config  delegates.ExecutionConfiguration
	log     *logs.Channel

	repository *repository.Repository // nil unless one is named
}

// Main runs pan, for transformations, or kitchen, for jobs, and gives the exit code.
func Main(kind graph.Kind, args []string, stdout, stderr io.Writer) int {
	spill.EaseCollector()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a run outlives the reader of its log, as in pan | head
	c := &command{kind: kind, program: "Pan", console: &console{stdout: stdout, stderr: stderr}}
	if kind == graph.Job {
		c.program = "Kitchen"
	}
	if err := c.configure(args); err != nil {
		if !errors.Is(err, errUsage) {
			fmt.Fprintf(stderr, "%v\n\n", err)
		}
		printUsage(stdout, strings.ToLower(c.program), flagsFor(kind))
		return exitUsage
	}
	if c.on("version") {
		fmt.Fprintf(stdout, "Spoon %s, for the files of Kettle %s and older\n", version(), vars.KettleVersion)
		if c.text("file") == "" {
			return exitVersion
		}
	}
	closeLog, err := c.openLog()
	if err != nil {
		fmt.Fprintf(stderr, "cannot open the log file: %v\n", err)
		return exitUnexpected
	}
	defer closeLog()
	code, err := c.execute()
	if err != nil {
		c.log.Errorf("%v", err)
	}
	return code
}

func (c *command) execute() (code int, err error) {
	if c.on("listrep") {
		return codeOf(c.listRepositories())
	}
	if c.text("attach") != "" {
		return c.run(nil, c.attach), nil
	}
	if err := c.connect(); errors.Is(err, repository.ErrLogin) {
		return exitErrors, err
	} else if err != nil {
		return exitNotLoaded, err
	}
	if c.repository != nil {
		defer c.repository.Close()
	}
	if asked, err := c.browse(); asked {
		return codeOf(err)
	}
	doc, err := c.load()
	if err != nil {
		return exitNotLoaded, err
	}
	if c.on("listparam") {
		c.listParameters(doc)
		return exitNotLoaded, nil
	}
	if name := c.text("export"); name != "" {
		return codeOf(c.export(doc, name))
	}
	c.warnOfUnused(doc)
	if c.kind == graph.Job {
		return c.run(doc, c.runJob), nil
	}
	return c.run(doc, c.runTransformation), nil
}

func codeOf(err error) (int, error) {
	if err != nil {
		return exitErrors, err
	}
	return exitSuccess, nil
}

var errUsage = errors.New("usage was asked for")

func (c *command) configure(args []string) (err error) {
	if len(args) == 0 || slices.Contains([]string{"-h", "-help", "--help", "-?", "/?"}, args[0]) {
		return errUsage
	}
	if c.commandLine, err = parse(flagsFor(c.kind), args); err != nil {
		return err
	}
	c.config = delegates.ExecutionConfiguration{Parameters: c.pairs["param"], Arguments: c.arguments, MaxLogLines: 1}
	c.config.LogLevel, _ = c.level() // warnOfUnused tells of a misspelt one
	return c.chooseCluster()
}

// level is Basic for a text that is no level, as in Kettle.
func (c *command) level() (logs.Level, error) {
	return logs.ParseLevel(cmp.Or(c.text("level"), logs.Basic.String()))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

func (c *command) openLog() (closeLog func(), err error) {
	c.config.LogSinks, closeLog = []logs.Sink{c.console.print}, func() {}
	if name := cmp.Or(c.text("logfile"), c.text("log")); name != "" && name != "/dev/stdout" {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return nil, err
		}
		c.config.LogSinks, closeLog = append(c.config.LogSinks, logs.To(file)), func() { file.Close() }
	}
	c.log = logs.New(c.program, max(c.config.LogLevel, logs.Error), c.config.LogSinks...)
	return closeLog, nil
}

func (c *command) load() (*graph.Document, error) {
	for _, name := range []string{"zip", "jarfile"} {
		if text := c.text(name); text != "" && !strings.EqualFold(text, "N") && !strings.EqualFold(text, "false") {
			return nil, fmt.Errorf("-%s is not supported", name)
		}
	}
	if doc, err := c.loadFromRepository(); doc != nil || err != nil {
		return doc, err
	}
	name := c.text("file")
	if name == "" {
		return nil, fmt.Errorf("name the %s to run with -file=FILE", c.kind)
	}
	if folder := c.text("initialDir"); folder != "" && !filepath.IsAbs(name) && !strings.Contains(name, ":") {
		name = filepath.Join(folder, name)
	}
	doc, err := delegates.Open(name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot load the %s: %w", c.kind, err)
	case doc.Kind() == c.kind:
		return doc, nil
	case doc.Kind() == graph.Job:
		return nil, fmt.Errorf("%s is a job: run it with kitchen", doc.Filename())
	}
	return nil, fmt.Errorf("%s is a transformation: run it with pan", doc.Filename())
}

func (c *command) listParameters(doc *graph.Document) {
	for _, p := range doc.Parameters() {
		line := "Parameter: " + p.Name + "=" + c.config.Parameters[p.Name]
		if p.Default != "" {
			line += ", default=" + p.Default
		}
		fmt.Fprintln(c.console.stdout, line+" : "+p.Description)
	}
}

// warnOfUnused points out the slips that Kettle passes over in silence. It leaves out their values, which may be secret.
func (c *command) warnOfUnused(doc *graph.Document) {
	if _, err := c.level(); err != nil {
		c.log.Minimalf("%v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(c.config.Parameters)) {
		if !slices.ContainsFunc(doc.Parameters(), func(p graph.Parameter) bool { return p.Name == name }) {
			c.log.Minimalf("The %s declares no parameter %s, so its value is not used", c.kind, name)
		}
	}
	for _, arg := range c.arguments {
		if name, _, hasValue := cutFlag(arg); hasValue && strings.HasPrefix(arg, "-") {
			c.log.Minimalf("-%s is not a flag of %s, so it is passed on as an argument", name, c.program)
		}
	}
}
