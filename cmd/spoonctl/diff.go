package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"spoon/engine/analysis"
	"spoon/graph"
	"spoon/graph/diff"
)

// How many arguments git gives a diff driver.
const (
	gitUnmerged = 1
	gitChanged  = 7
	gitRenamed  = 9
)

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List the steps, hops and settings that changed",
		Long:  "Compares two files, moves aside and with secrets hidden. The exit code is 1 when they differ.\nIt also takes the arguments that git gives a diff driver.",
		RunE: func(cmd *cobra.Command, args []string) error {
			w := cmd.OutOrStdout()
			switch len(args) {
			case 2:
				differ, err := printDiff(w, args[0], args[1])
				if differ {
					return errFound
				}
				return err
			case gitChanged, gitRenamed:
				diffForGit(w, args)
				return nil
			case gitUnmerged:
				if os.Getenv("GIT_DIFF_PATH_COUNTER") != "" {
					fmt.Fprintf(w, "%s has a merge conflict\n", args[0])
					return nil
				}
			}
			return errors.New("diff takes two files")
		},
	}
}

// diffForGit never fails, since git would then leave out the files that follow.
func diffForGit(w io.Writer, args []string) {
	oldName, newName := args[0], args[0]
	if len(args) == gitRenamed {
		newName = args[7]
	}
	fmt.Fprintf(w, "--- a/%s\n+++ b/%s\n", oldName, newName)
	if differ, err := printDiff(w, args[1], args[4]); err != nil {
		fmt.Fprintf(w, "cannot be compared: %v\n", err)
	} else if !differ {
		fmt.Fprintln(w, "no step, hop or setting changed")
	}
}

func printDiff(w io.Writer, oldFile, newFile string) (differ bool, err error) {
	var docs [2]*graph.Document
	for i, file := range []string{oldFile, newFile} {
		// Git names a file that is new or gone so on every system.
		if file != "/dev/null" {
			if docs[i], err = graph.Open(file); err != nil {
				return false, err
			}
		}
	}
	switch a, b := docs[0], docs[1]; {
	case a == nil && b == nil:
		return false, nil
	case a == nil:
		docs[0] = graph.New(b.Kind(), "")
	case b == nil:
		fmt.Fprintf(w, "removed the %s\n", a.Kind())
		return true, nil
	}
	return printChanges(w, docs[0], docs[1]), nil
}

func printChanges(w io.Writer, a, b *graph.Document) (differ bool) {
	changes := diff.Documents(a, b, analysis.WithoutSecrets(a, b))
	for _, change := range changes {
		fmt.Fprintln(w, change)
	}
	return len(changes) > 0
}
