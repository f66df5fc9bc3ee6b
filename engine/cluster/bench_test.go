package cluster_test

import (
	"fmt"
	"testing"

	"spoon/engine/cluster"
	ct "spoon/engine/cluster/clustertest"
)

// BenchmarkOverhead runs entries and parts that have next to nothing to do.
func BenchmarkOverhead(b *testing.B) {
	newRig(b)
	const n = 50
	path, entries := "start", []string{}
	for i := range n {
		path, entries = fmt.Sprint(path, " e", i), append(entries, ct.Entry(fmt.Sprint("e", i), "SUCCESS", ""))
	}
	p := newProject(b, map[string]string{
		"start.kjb": ct.Job("", nil), "entries.kjb": ct.Job("", entries, path),
		"parts.ktr": ct.Chain(grid("x"), ct.Step("pass", "Dummy", ct.Clustered)),
	})
	for _, c := range []struct{ name, file, parts string }{
		{"1 entry", "start.kjb", ""}, {"51 entries", "entries.kjb", ""}, {"unsplit", "parts.ktr", "1"}, {"3 parts", "parts.ktr", "2"}, {"53 parts", "parts.ktr", "52"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for p.variables[cluster.PartsVariable] = c.parts; b.Loop(); {
				p.succeed(p.submit(c.file, false))
			}
		})
	}
}
