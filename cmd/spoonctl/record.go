package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"spoon/delegates"
	"spoon/engine/pinned"
	"spoon/graph"
)

func recordCommand() *cobra.Command {
	var choice pinned.Choice
	var output string
	var variables []string
	var overwrite bool
	cmd := &cobra.Command{
		Use: "record FILE.ktr", Args: cobra.ExactArgs(1),
		Short: "Make a test from a transformation's real rows",
		Long:  "Reads the real sources once, and writes, sends and deletes nothing.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			output = cmp.Or(output, pinned.Beside(args[0]))
			if _, err := os.Stat(output); err == nil && !overwrite {
				return fmt.Errorf("%s exists; use --overwrite, or --output for another test", output)
			}
			if choice.Rows < 1 {
				return errors.New("--rows must be at least 1")
			}
			if choice.Variables, err = pairs("var", variables); err != nil {
				return err
			}
			return record(cmd, args[0], output, choice)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&choice.Pin, "pin", nil, "pin the rows of this `STEP`; by default those that read from outside")
	flags.StringArrayVar(&choice.Expect, "expect", nil, "expect the rows of this `STEP`; by default the last ones")
	flags.IntVar(&choice.Rows, "rows", pinned.DefaultRows, "the most rows to pin to a step")
	flags.StringArrayVar(&variables, "var", nil, "set a variable or parameter, as `NAME=VALUE`")
	flags.StringVarP(&output, "output", "o", "", "the test's `FILE`; by default beside the transformation")
	flags.BoolVar(&overwrite, "overwrite", false, "replace a test that exists")
	return cmd
}

func record(cmd *cobra.Command, file, output string, choice pinned.Choice) error {
	doc, err := graph.Open(file)
	if err != nil {
		return err
	}
	choice.Parameters = maps.Clone(choice.Variables)
	maps.DeleteFunc(choice.Parameters, func(name, _ string) bool {
		return !slices.ContainsFunc(doc.Parameters(), func(p graph.Parameter) bool { return p.Name == name })
	})
	scope, err := delegates.Scope(doc, delegates.ExecutionConfiguration{Parameters: choice.Parameters, Variables: choice.Variables})
	if err != nil {
		return err
	}
	test, err := pinned.Record(cmd.Context(), scope, choice)
	if err != nil {
		return err
	}
	if err := test.Write(output, doc); err != nil {
		return err
	}
	for _, table := range test.Pinned {
		fmt.Fprintf(cmd.OutOrStdout(), "pinned   %s: %s\n", table.Step, count(len(table.Rows), "row"))
	}
	for _, e := range test.Expected {
		fmt.Fprintf(cmd.OutOrStdout(), "expected %s: %s\n", e.Step, count(len(e.Rows), "row"))
	}
	fmt.Fprintln(cmd.OutOrStdout(), "saved", output)
	return nil
}
