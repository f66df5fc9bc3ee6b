package grouping

import (
	"os"
	"path/filepath"
	"testing"

	"spoon/engine/step/steptest"
	"spoon/engine/steps/sorting"
	_ "spoon/engine/steps/text"
)

func TestAfterADescendingSortThatIgnoresCase(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("in", steptest.Rows(steptest.Table(t, "g|i:Integer\n a|1\n A|2\n a|3")))
	f.Step("sort", &sorting.SortRows{Fields: []sorting.SortField{{Name: "g"}, {Name: "i"}}}).CreateElement("distribute").SetText("N")
	f.Step("sorted", &GroupBy{Grouping: by("g", "min MIN i", "max MAX i")})
	f.Step("hashed", &MemoryGroupBy{by("g", "min MIN i", "max MAX i")})
	f.Hops("in", "sort", "sorted")
	f.Hops("sort", "hashed")
	o := f.Run()
	steptest.Equal(t, "Group by", o.Sent("sorted"), "g|min:Integer|max:Integer\n a|1|3", false)
	steptest.Equal(t, "Memory group by", o.Sent("hashed"), "g|min:Integer|max:Integer\n a|1|3\n A|2|2", false)
}

func TestLazyConversionChangesNoAggregate(t *testing.T) {
	for _, lazy := range []string{"Y", "N"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "in.csv"), []byte("1.50\n2.250\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		f := steptest.NewFlow(t)
		f.Vars = map[string]string{"DIR": dir}
		f.Step("in", steptest.FromXML(t, "CsvInput", "<filename>${DIR}/in.csv</filename><separator>,</separator><header>N</header><lazy_conversion>"+lazy+
			"</lazy_conversion><fields><field><name>x</name><type>Number</type><format>#.##</format><group>,</group></field></fields>"))
		f.Step("group", &MemoryGroupBy{by("", "s SUM x", "m MAX x", "f FIRST x")})
		f.Step("out", steptest.FromXML(t, "TextFileOutput", "<separator>;</separator><header>N</header><format>UNIX</format><file><name>${DIR}/out</name></file>"))
		f.Hops("in", "group", "out")
		o := f.Run()
		if got, _ := os.ReadFile(filepath.Join(dir, "out")); string(got) != "3.75;2.25;1.5\n" {
			t.Errorf("with lazy conversion %s the file holds %q\n%s", lazy, got, o.Log())
		}
	}
}
