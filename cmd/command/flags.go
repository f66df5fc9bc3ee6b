package command

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"spoon/graph"
)

type flagShape uint8

const (
	valued   flagShape = iota // -name=value, -name:value or -name value
	switched                  // bare, or with a value after = or :
	pairs                     // valued, with KEY=VALUE, any number of times
)

type flag struct {
	name  string
	shape flagShape
	help  string // blank for one that the usage leaves out
}

func flagsFor(kind graph.Kind) []flag {
	common := []flag{
		{"file", valued, "the " + kind.String() + " to run: a path or URL"},
		{"param", pairs, "sets a parameter: -param:NAME=VALUE"},
		{"listparam", switched, "lists the parameters and runs nothing"},
		{"level", valued, "Nothing, Error, Minimal, Basic, Detailed, Debug or Rowlevel"},
		{"logfile", valued, "also appends the log to this file"},
		{"version", switched, "prints the version"},
		{"log", valued, ""}, {"initialDir", valued, ""}, {"zip", valued, ""}, {"uuid", valued, ""},
		{"maxloglines", valued, ""}, {"maxlogtimeout", valued, ""},
	}
	common = slices.Concat(common, repositoryFlags(kind), clusterFlags())
	if kind == graph.Job {
		return append(common,
			flag{"resume", switched, "goes on from where the last run with these parameters failed or was killed"},
			flag{"startentry", valued, "starts at this entry"},
			flag{"export", valued, "packs the job and all that it refers to in this zip file, and runs nothing"},
			flag{"custom", pairs, ""},
		)
	}
	return append(common,
		flag{"safemode", switched, "fails when rows of different layouts meet"},
		flag{"metrics", switched, "prints each step's counts and time at the end"},
		flag{"capture", valued, "writes the rows that each step sent to this JSON file"},
		flag{"jarfile", valued, ""}, flag{"stepname", valued, ""}, flag{"copynum", valued, ""},
	)
}

// commandLine is parsed arguments.
type commandLine struct {
	values    map[string]string
	pairs     map[string]map[string]string
	arguments []string // all that is not a known flag
}

// parse reads Kettle's syntax, in which a flag starts with - or / and unknown ones are arguments.
func parse(flags []flag, args []string) (*commandLine, error) {
	line := &commandLine{values: map[string]string{}, pairs: map[string]map[string]string{}}
	for ; len(args) > 0; args = args[1:] {
		name, text, hasValue := cutFlag(args[0])
		at := slices.IndexFunc(flags, func(f flag) bool { return f.name == name })
		switch {
		case strings.TrimSpace(args[0]) == "":
			continue
		case at < 0:
			line.arguments = append(line.arguments, args[0])
			continue
		case hasValue:
		case flags[at].shape == switched:
			text = "Y"
		case len(args) == 1:
			return nil, fmt.Errorf("-%s needs a value", name)
		default:
			args = args[1:]
			text = args[0]
		}
		if flags[at].shape != pairs {
			line.values[name] = text
		} else if err := line.addPair(name, text); err != nil {
			return nil, err
		}
	}
	return line, nil
}

// cutFlag gives no name for an argument that is not shaped like a flag.
func cutFlag(arg string) (name, text string, hasValue bool) {
	arg = strings.TrimSpace(arg)
	if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "/") {
		return "", "", false
	}
	if at := strings.IndexAny(arg, "=:"); at >= 0 {
		return arg[1:at], arg[at+1:], true
	}
	return arg[1:], "", false
}

// addPair lets the first value of a key win, as Kettle does.
func (l *commandLine) addPair(name, pair string) error {
	key, text, found := strings.Cut(pair, "=")
	if key = strings.TrimSpace(key); !found || key == "" {
		return fmt.Errorf("-%s needs the form -%[1]s:NAME=VALUE", name)
	}
	if l.pairs[name] == nil {
		l.pairs[name] = map[string]string{}
	}
	if _, repeated := l.pairs[name][key]; !repeated {
		l.pairs[name][key] = text
	}
	return nil
}

// text is a flag's value. Airflow's operators pass None for one that is not set.
func (l *commandLine) text(name string) string {
	if l.values[name] == "None" {
		return ""
	}
	return l.values[name]
}

func (l *commandLine) on(name string) bool {
	return strings.EqualFold(l.values[name], "Y") || strings.EqualFold(l.values[name], "true")
}

func printUsage(w io.Writer, program string, flags []flag) {
	fmt.Fprintf(w, "Usage: %s -file=FILE [flags] [arguments]\n\n", program)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, f := range flags {
		if f.help != "" {
			fmt.Fprintf(table, "  -%s\t%s\n", f.name, f.help)
		}
	}
	table.Flush()
	fmt.Fprintln(w, "\nA value follows =, : or a space, and / may stand for -.")
}
