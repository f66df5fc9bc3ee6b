// Command spoonctl checks, compares, edits, tests and draws Kettle's files. docs/spoonctl.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	_ "spoon/engine/all"
)

// The exit codes, as diff and grep have them.
const (
	exitFound   = 1
	exitTrouble = 2
)

// errFound ends a command that worked, and has printed the errors, differences or failures that it found.
var errFound = errors.New("found")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{Use: "spoonctl", Short: "Tools for a project of Kettle files", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(checkCommand(), diffCommand(), editCommand(), testCommand(), renderCommand(), repoCommand(), encryptCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return exitFound
	default:
		fmt.Fprintln(stderr, "spoonctl:", err)
		return exitTrouble
	}
}

// count is a number and its noun.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
