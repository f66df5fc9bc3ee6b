// Package prompt asks the user of a command for something.
package prompt

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// Password reads one without showing it or, when in is no terminal, reads a line.
func Password(in io.Reader, messages io.Writer) (string, error) {
	if file, ok := in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		fmt.Fprint(messages, "Password: ")
		defer fmt.Fprintln(messages)
		typed, err := term.ReadPassword(int(file.Fd()))
		return string(typed), err
	}
	lines := bufio.NewScanner(in)
	lines.Scan()
	return lines.Text(), lines.Err()
}
