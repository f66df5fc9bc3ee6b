package all

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"spoon/engine/entry"
	"spoon/engine/reference"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func checkDeclaration[S any](t *testing.T, kind *spec.Type[S], tag string) {
	t.Helper()
	_, glyph, _ := strings.Cut(kind.Icon, "/")
	if _, err := os.Stat("../../assets/glyphs/" + glyph + ".svg"); err != nil || kind.Name == "" || kind.Category == "" || kind.Help == "" {
		t.Errorf("%s lacks a name, category, help or icon: %v", kind.ID, err)
	}
	el, fresh := etree.NewElement(tag), spec.Of(kind.New())
	if fresh.WriteAll(el); !spec.Of(kind.Read(el)).Equal(fresh) {
		t.Errorf("a new %s is not the same once saved and read", kind.ID)
	}
}

func TestEveryTypeIsFullyDeclared(t *testing.T) {
	for _, kind := range step.Types.All() {
		checkDeclaration(t, &kind.Type, "step")
		for _, s := range kind.Schema().Settings {
			if _, fills := kind.New().(step.Filler); s.Fill == spec.FillByStep && !fills {
				t.Errorf("%s has no GetFields for %s", kind.ID, s.Name)
			}
		}
	}
	for _, kind := range entry.Types.All() {
		checkDeclaration(t, &kind.Type, "entry")
	}
}

func TestTheReferencePagesAreCurrent(t *testing.T) {
	for name, want := range reference.Pages() {
		if got, _ := os.ReadFile(filepath.Join("../../docs/reference", name)); string(got) != want {
			t.Fatalf("docs/reference/%s is out of date; run make docs", name)
		}
	}
}
