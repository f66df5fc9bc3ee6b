package main

import (
	"context"
	"encoding/xml"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"spoon/delegates"
	"spoon/engine/pinned"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Folder  string      `xml:"classname,attr"`
	Seconds string      `xml:"time,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func faultOf(lines []string) *junitFault { return &junitFault{lines[0], strings.Join(lines, "\n")} }

// testRun is the flags of test.
type testRun struct {
	junit     string
	update    bool
	timeout   time.Duration
	variables []string
}

func testCommand() *cobra.Command {
	var r testRun
	cmd := &cobra.Command{
		Use: "test PATH...", Args: cobra.MinimumNArgs(1), RunE: r.all,
		Short: "Run the tests of transformations, on pinned rows",
		Long:  "Runs the *" + pinned.Ending + " files in and below the paths. No step writes, sends or deletes anything. The exit code is 1 when a test fails.",
	}
	cmd.Flags().StringVar(&r.junit, "junit", "", "write a JUnit report to `FILE`")
	cmd.Flags().BoolVar(&r.update, "update", false, "expect the rows that come now")
	cmd.Flags().DurationVar(&r.timeout, "timeout", 5*time.Minute, "the longest that one test may take")
	cmd.Flags().StringArrayVar(&r.variables, "var", nil, "set a variable or parameter, as `NAME=VALUE`")
	cmd.AddCommand(recordCommand())
	return cmd
}

func (r *testRun) all(cmd *cobra.Command, paths []string) error {
	given, err := pairs("var", r.variables)
	if err != nil {
		return err
	}
	for i, path := range paths {
		if strings.EqualFold(filepath.Ext(path), ".ktr") {
			paths[i] = pinned.Beside(path)
		}
	}
	files, err := findFiles(paths, pinned.Ending)
	if err != nil {
		return err
	}
	suite := junitSuite{Name: "spoonctl", Tests: len(files)}
	for _, file := range files {
		started, verdict := time.Now(), "ok"
		lines, err := r.one(cmd.Context(), file, given)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		c := junitCase{Name: filepath.Base(file), Folder: filepath.ToSlash(filepath.Dir(file)), Seconds: fmt.Sprintf("%.3f", time.Since(started).Seconds())}
		if err != nil {
			lines = strings.Split(err.Error(), "\n")
			verdict, c.Error, suite.Errors = "ERROR", faultOf(lines), suite.Errors+1
		} else if len(lines) > 0 {
			verdict, c.Failure, suite.Failures = "FAIL", faultOf(lines), suite.Failures+1
		}
		fmt.Fprintln(cmd.OutOrStdout(), strings.Join(append([]string{fmt.Sprintf("%-5s %s", verdict, file)}, lines...), "\n      "))
		suite.Cases = append(suite.Cases, c)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s, %d failed\n", count(suite.Tests, "test"), suite.Failures+suite.Errors)
	if r.junit != "" {
		data, err := xml.MarshalIndent(suite, "", "  ")
		if err != nil {
			return err
		}
		if err := writeOutput(cmd, r.junit, fmt.Appendf(nil, "%s%s\n", xml.Header, data)); err != nil {
			return err
		}
	}
	if suite.Failures+suite.Errors > 0 {
		return errFound
	}
	return nil
}

func (r *testRun) one(ctx context.Context, file string, given map[string]string) (differences []string, err error) {
	test, err := pinned.Read(file)
	if err != nil {
		return nil, err
	}
	doc, err := test.Open(file)
	if err != nil {
		return nil, err
	}
	scope, err := delegates.Scope(doc, delegates.ExecutionConfiguration{Parameters: merged(test.Parameters, given), Variables: merged(test.Variables, given)})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.timeout, fmt.Errorf("it did not end within %s", r.timeout))
	defer cancel()
	if !r.update {
		return test.Run(ctx, scope)
	}
	if err := test.Update(ctx, scope); err != nil {
		return nil, err
	}
	return nil, test.Write(file, doc)
}

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
