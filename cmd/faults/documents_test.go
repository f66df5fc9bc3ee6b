//go:build linux

package faults_test

import (
	"fmt"
	"strings"

	"spoon/engine/entry/entrytest"
)

// yesterday is what an output file held before the run.
const yesterday = "the rows of yesterday\n"

var tags, field = entrytest.Tags, entrytest.Field

// chain is a transformation whose steps are named s0, s1 and so on.
func chain(steps ...string) string { return chainWith("", steps...) }

func chainWith(definitions string, steps ...string) string {
	var nodes, hops string
	for i, settings := range steps {
		nodes += tags("step", tags("name", fmt.Sprint("s", i))+settings)
		if i > 0 {
			hops += tags("hop", tags("from", fmt.Sprint("s", i-1), "to", fmt.Sprint("s", i)))
		}
	}
	return tags("transformation", tags("info", tags("name", "test"), "order", hops)+definitions+nodes)
}

// job runs one entry.
func job(id, settings string) string {
	return entrytest.JobXML("Start - it", entrytest.Entry("it", id, settings))
}

const endless = 1 << 40

// generate makes rows that are 10 bytes long as text.
func generate(rows int) string {
	return tags("type", "RowGenerator", "limit", fmt.Sprint(rows)) + field("name", "v", "type", "String", "nullif", "123456789")
}

func generated(rows int) string { return strings.Repeat("123456789\n", rows) }

func readCSV(name string) string {
	return tags("type", "CsvInput", "filename", name, "separator", ",") + field("name", "v", "type", "String")
}

func writeText(name string) string {
	return tags("type", "TextFileOutput", "format", "UNIX", "file", tags("name", name))
}

var nothing = tags("type", "Dummy")

var sortRows = tags("type", "SortRows") + field("name", "v", "ascending", "Y")
