package repository

import (
	"testing"

	"spoon/graph/diff"
	"spoon/ui/language"
)

func TestChangesInChinese(t *testing.T) {
	t.Cleanup(func() { _ = language.Use(language.English) }) // English reads nothing
	if err := language.Use(language.Chinese); err != nil {
		t.Fatal(err)
	}
	for want, change := range map[string]diff.Change{
		"新增 注释\n    the name is empty":          {Verb: diff.Added, Subject: "note", Details: []string{"the name is empty"}},
		`重命名 步骤 "Sort" → "Name"`:                {Verb: diff.Renamed, Subject: `step "Sort" to "Name"`},
		"更改 数据库连接 \"db\"\n    password：机密内容已更改": {Verb: diff.Changed, Subject: `connection "db"`, Details: []string{"password: a secret changed"}},
		"更改 节点连接 \"a\" -> \"b\"（副本 1）\n    已启用 -> 已禁用，失败时": {
			Verb: diff.Changed, Subject: `hop "a" -> "b" (copy 1)`, Details: []string{"enabled -> disabled, on failure"},
		},
	} {
		if got := translated(change).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
