// Package forms makes the dialog of any tagged settings struct from its engine/spec declaration:
// a step's, a job entry's, a connection's. The tags are described in docs/writing-a-step.md.
package forms

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/ui/language"
)

// Options is what a form gets from its caller; all of it is optional. Texts are shown as they are.
// The functions that take a context run off the UI goroutine, and it ends when the dialog closes.
type Options struct {
	Title     string
	Icon      fyne.Resource
	Help      string    // Markdown
	Confirm   string    // OK's label
	Strict    bool      // settings that do not validate are refused, where a step may be left unfinished
	Intro     string    // a line over the settings
	Only      []string  // the settings to show, by name, on one page; nil for all
	Size      fyne.Size // the least
	Maximised bool
	Actions   []Action

	Tabs     []*container.TabItem
	TabsAt   int    // their place among the settings' own; 0 for the end
	FirstTab string // the title of the one to show

	// Scope gives the variables to offer, and the document whose connections, steps and folder are meant.
	Scope *host.Scope
	// Folder is where a file picker starts while that document has none.
	Folder string
	// Names are offered for settings of a role, such as spec.Server, beside those in the document.
	Names map[spec.Role][]string
	// Roles gives settings, by name, the picker of a role that they have only here.
	Roles map[string]spec.Role
	// Lookup lists the schemas, tables or columns for a setting of that role.
	Lookup func(ctx context.Context, draft Draft, role spec.Role) ([]string, error)
	// Fields gives the fields of the named step or, for a blank name, of the main input.
	// It may read files and ask databases only when live is set.
	Fields func(ctx context.Context, draft Draft, step string, live bool) (*row.Layout, error)
	// Fill replaces a list in draft.Settings, for its Get fields button.
	Fill func(ctx context.Context, draft Draft, list *spec.Setting) error
	// EditConnection opens the dialog of a connection, or of a new one when name is blank.
	EditConnection func(name string, done func(name string))

	// SecretOwner starts the names of the variables that take typed passwords.
	// Without it, a setting called Name does, or else the title.
	SecretOwner string
	OnClosed    func()
	OnResized   func(size fyne.Size, maximised bool)
}

// Draft is a private copy of what a form holds, for work off the UI goroutine. Typed passwords are still in it.
type Draft struct {
	Settings any
	Scope    *host.Scope // with a copy of the document
	Node     *graph.Node // for a step or entry: itself in that copy, with the settings written
}

// Action is a button in the footer, such as Preview, SQL or Test.
type Action struct {
	Label string
	// Run works off the UI goroutine; then, if it is not nil, is called on it. An error is shown in the dialog.
	Run func(ctx context.Context, draft Draft) (then func(*Form), err error)
}

// Translate is lang.L for declared texts, which may be blank or look like a template.
func Translate(text string) string { return language.Text(text) }
