// Command kitchen runs a job. docs/commands.md lists its flags and exit codes.
package main

import (
	"os"

	"spoon/cmd/command"
	_ "spoon/engine/all"
	"spoon/graph"
)

func main() { os.Exit(command.Main(graph.Job, os.Args[1:], os.Stdout, os.Stderr)) }
