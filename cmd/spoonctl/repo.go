package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"spoon/cmd/prompt"
	"spoon/engine/encr"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/repository"
)

// repoLogin is the flags that all repo commands have.
type repoLogin struct{ name, user string }

type repoAction func(cmd *cobra.Command, r *repository.Repository, args []string) error

// connected falls back on the variables that pan and kitchen read.
func (l *repoLogin) connected(do repoAction) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		space, err := vars.System()
		if err != nil {
			return err
		}
		name := cmp.Or(l.name, space.Get("KETTLE_REPOSITORY"))
		if name == "" {
			return errors.New("name a repository with --rep")
		}
		password, err := encr.For(space).Reveal(space.Get("KETTLE_PASSWORD"))
		if err != nil {
			return err
		}
		r, err := repository.Connect(name, cmp.Or(l.user, space.Get("KETTLE_USER")), password)
		if err != nil {
			return err
		}
		return errors.Join(do(cmd, r, args), r.Close())
	}
}

func repoCommand() *cobra.Command {
	l := new(repoLogin)
	cmd := &cobra.Command{Use: "repo", Short: "Create, list, import to and export from a repository", Long: "The password comes from KETTLE_PASSWORD."}
	cmd.PersistentFlags().StringVar(&l.name, "rep", "", "the repository's name, or the path of a folder or SQLite file")
	cmd.PersistentFlags().StringVar(&l.user, "user", "", "the user of an SQLite repository")
	cmd.AddCommand(
		&cobra.Command{Use: "create", Short: "Make the SQLite repository --rep, with --user as its administrator", Args: cobra.NoArgs, RunE: l.create},
		&cobra.Command{Use: "list [FOLDER]", Short: "List what is in and below a folder", Args: cobra.MaximumNArgs(1), RunE: l.connected(listTree)},
		&cobra.Command{Use: "history PATH", Short: "List a document's revisions and latest runs", Args: cobra.ExactArgs(1), RunE: l.connected(listHistory)},
		&cobra.Command{Use: "export FILE [FOLDER]", Short: "Write Kettle's export XML", Args: cobra.RangeArgs(1, 2), RunE: l.connected(export)},
		importCommand(l),
	)
	return cmd
}

func (l *repoLogin) create(cmd *cobra.Command, _ []string) (err error) {
	if l.name == "" || l.user == "" {
		return errors.New("name the new file with --rep, and its administrator with --user")
	}
	password, err := encr.Encoder{Seed: os.Getenv(encr.SeedVariable)}.Reveal(os.Getenv("KETTLE_PASSWORD"))
	if password == "" && err == nil {
		password, err = prompt.Password(cmd.InOrStdin(), cmd.ErrOrStderr())
	}
	if err != nil {
		return err
	}
	return repository.Definition{Type: repository.SQLite, Name: l.name, Location: l.name}.Create(l.user, password)
}

func folderAt(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return "/"
}

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func when(t time.Time) string { return t.Local().Format(time.DateTime) }

func listTree(cmd *cobra.Command, r *repository.Repository, args []string) error {
	entries, err := r.Tree(folderAt(args, 0))
	if err != nil {
		return err
	}
	table := newTable(cmd.OutOrStdout())
	for _, e := range entries {
		switch {
		case e.Folder:
			fmt.Fprintf(table, "%s/\t\n", e.Path)
		case r.KeepsHistory():
			fmt.Fprintf(table, "%s\t%s  revision %d by %s\n", e.Path, when(e.Modified), e.Revision, e.User)
		default:
			fmt.Fprintf(table, "%s\t%s\n", e.Path, when(e.Modified))
		}
	}
	return table.Flush()
}

func listHistory(cmd *cobra.Command, r *repository.Repository, args []string) error {
	const latestRuns = 20
	revisions, err := r.Revisions(args[0])
	if err != nil {
		return err
	}
	runs, err := r.Runs(args[0], latestRuns)
	if err != nil {
		return err
	}
	table := newTable(cmd.OutOrStdout())
	for _, rev := range revisions {
		fmt.Fprintf(table, "revision %d\t%s\t%s\t%s\n", rev.Number, when(rev.Saved), rev.User, rev.Comment)
	}
	for _, run := range runs {
		fmt.Fprintf(table, "run\t%s\t%s\t%s on %s\n", when(run.Started), run.User, run.Status, run.Machine)
	}
	return table.Flush()
}

func export(cmd *cobra.Command, r *repository.Repository, args []string) error {
	if args[0] == "-" {
		return r.Export(cmd.Context(), cmd.OutOrStdout(), folderAt(args, 1))
	}
	if _, isDocument := repository.KindOf(args[0]); isDocument {
		return fmt.Errorf("an export is XML of its own kind, and cannot be written to %s", args[0])
	}
	file, err := vfs.Resolve(vars.New(nil), args[0])
	if err != nil {
		return err
	}
	return r.ExportTo(cmd.Context(), file, folderAt(args, 1))
}

func importCommand(l *repoLogin) *cobra.Command {
	var options repository.ImportOptions
	cmd := &cobra.Command{Use: "import FILE...", Short: "Store Kettle's export XML, or .ktr and .kjb files", Args: cobra.MinimumNArgs(1)}
	cmd.RunE = l.connected(func(cmd *cobra.Command, r *repository.Repository, files []string) error {
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			done, err := r.Import(cmd.Context(), data, options)
			printImported(cmd.OutOrStdout(), done)
			if err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
		return nil
	})
	cmd.Flags().StringVar(&options.Folder, "folder", "/", "the folder below which each document's own directory goes")
	cmd.Flags().StringVar(&options.Comment, "comment", "Imported", "the comment of the revisions")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace the documents that exist")
	return cmd
}

func printImported(w io.Writer, done repository.Imported) {
	each := func(format string, texts []string) {
		for _, text := range texts {
			fmt.Fprintf(w, format+"\n", text)
		}
	}
	each("saved %s", done.Saved)
	each("kept %s as it was; --overwrite replaces it", done.Kept)
	each("shared the connection %s", done.Connections)
	each("note: %s", done.Notes)
}
