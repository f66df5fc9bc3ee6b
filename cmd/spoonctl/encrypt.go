package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"spoon/cmd/prompt"
	"spoon/engine/carte/login"
	"spoon/engine/encr"
	"spoon/engine/vars"
)

func encryptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "encrypt [-kettle | -carte] [PASSWORD]",
		Short: "Encode a password, as Kettle's encr does",
		Long: "Prints a password's Encrypted form for a document or kettle.properties or, with -carte, its hash for kettle.pwd.\n" +
			"With no PASSWORD it asks for one, which keeps it out of the shell's history. Anyone can decode the Encrypted form.",
		// The flags are encr's, with one dash, and a password may start with a dash too.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			encode := conceal
			switch first := append(args, "")[0]; first {
			case "-h", "--help":
				return cmd.Help()
			case "-carte", "--carte":
				encode, args = login.Hash, args[1:]
			case "-kettle", "--kettle":
				args = args[1:]
			}
			if len(args) == 0 {
				typed, err := prompt.Password(cmd.InOrStdin(), cmd.ErrOrStderr())
				if err != nil {
					return err
				}
				args = []string{typed}
			}
			if len(args) > 1 || slices.Contains(args, "") {
				return errors.New("encrypt takes one password, which is not empty")
			}
			encoded, err := encode(args[0])
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), encoded)
			}
			return err
		},
	}
}

func conceal(password string) (string, error) {
	space, err := vars.System()
	if err != nil {
		return "", err
	}
	return encr.For(space).Conceal(password)
}
