// Package reference writes the manual's reference pages from the declarations of the step and job entry types.
package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/step"
)

type declared struct {
	spec.About
	schema   *spec.Schema
	errorHop bool
}

func kinds() map[string][]declared {
	all := map[string][]declared{}
	for _, t := range step.Types.All() {
		all["steps"] = append(all["steps"], declared{t.About, t.Schema(), t.ErrorHop})
	}
	for _, t := range entry.Types.All() {
		all["entries"] = append(all["entries"], declared{t.About, t.Schema(), false})
	}
	return all
}

const notice = "<!-- Written by `make docs` from the declarations in engine/. -->\n"

// Pages gives the text of each page, by its path below docs/reference: one for each category, an index and the differences from Kettle.
func Pages() map[string]string {
	pages := map[string]string{
		"README.md":      notice + "# Reference\n\nEvery step and job entry, with its settings. [Where they differ from Kettle](differences.md).\n",
		"differences.md": notice + "# Where steps and job entries differ from Kettle\n\n[The differences that hold everywhere](../differences.md) come first.\n",
	}
	all := kinds()
	for _, kind := range []struct{ folder, title string }{{"steps", "Steps"}, {"entries", "Job entries"}} {
		pages["README.md"] += fmt.Sprintf("\n## %s (%d)\n\n| Name | Kettle's id | Category |\n|---|---|---|\n", kind.title, len(all[kind.folder]))
		for _, t := range all[kind.folder] {
			path := kind.folder + "/" + anchor(t.Category) + ".md"
			pages[path] = cmp.Or(pages[path], fmt.Sprintf("%s# %s: %s\n", notice, kind.title, t.Category)) + "\n" + t.page()
			pages["README.md"] += fmt.Sprintf("| [%s](%s#%s) | `%s` | %s |\n", t.Name, path, anchor(t.Name), t.ID, t.Category)
			if len(t.Differences) > 0 {
				pages["differences.md"] += fmt.Sprintf("\n**[%s](%s#%s)**\n\n%s", t.Name, path, anchor(t.Name), bullets(t.Differences))
			}
		}
	}
	return pages
}

// anchor is a heading as Markdown renderers name it.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			return r
		}
		return -1
	}, strings.ToLower(heading))
}

func bullets(lines []string) string { return "- " + strings.Join(lines, "\n- ") + "\n" }

func (t declared) page() string {
	text := fmt.Sprintf("## %s\n\n%s\n\nKettle's id is `%s`.", t.Name, t.Help, strings.Join(append([]string{t.ID}, t.Aliases...), "` or `"))
	if t.errorHop {
		text += " It can send faulty rows down an error hop."
	}
	text += "\n"
	if lines := settingLines(t.schema, "", "", nil); len(lines) > 0 {
		text += "\n| Setting | Tag | Notes |\n|---|---|---|\n" + strings.Join(lines, "")
	}
	if len(t.Differences) > 0 {
		text += "\nUnlike Kettle:\n\n" + bullets(t.Differences)
	}
	return text
}

func settingLines(schema *spec.Schema, label, path string, within []*spec.Schema) (lines []string) {
	cell := strings.NewReplacer("|", `\|`, "\n", " ", "<", "&lt;").Replace
	for _, s := range schema.Settings {
		if s.Label == "" && s.Unsupported == "" || s.Paths[0] == "." {
			continue
		}
		lines = append(lines, fmt.Sprintf("| %s | `%s` | %s |\n", cell(label+s.Title()), path+s.Paths[0], cell(notes(s))))
		if s.Kind == spec.List && !slices.Contains(within, s.Item) {
			lines = append(lines, settingLines(s.Item, label+"› ", path+s.Paths[0]+"/", append(within, schema))...)
		}
	}
	return lines
}

func notes(s *spec.Setting) string {
	var parts []string
	add := func(wanted bool, text string) {
		if wanted {
			parts = append(parts, text)
		}
	}
	var labels []string
	for _, choice := range s.Choices {
		labels = append(labels, choice.Label)
	}
	add(s.Help != "", s.Help)
	add(s.Required, "Required.")
	add(s.Vars, "Takes variables.")
	add(len(labels) > 0 && s.Role != spec.DataType && s.Role != spec.Trimming, "One of: "+strings.Join(labels, ", ")+".")
	add(s.Unsupported != "", "Not supported: "+s.Unsupported+".")
	add(s.Inert != "", "Changes nothing: "+s.Inert+".")
	add(len(s.Inject) > 0, "Injected as `"+strings.Join(s.Inject, "` or `")+"`.")
	return strings.Join(parts, " ")
}
