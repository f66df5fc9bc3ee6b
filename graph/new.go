package graph

import (
	_ "embed"
	"time"
)

var (
	//go:embed blank.ktr
	blankTransformation []byte
	//go:embed blank.kjb
	blankJob []byte
)

// New returns an empty document with every tag that Kettle needs. A job still
// lacks its Start entry.
func New(kind Kind, name string) *Document {
	blank := blankTransformation
	if kind == Job {
		blank = blankJob
	}
	d, err := Parse(blank, "")
	if err != nil {
		panic(err)
	}
	now := time.Now().Format("2006/01/02 15:04:05.000")
	child(d.Info(), "name").SetText(name)
	child(d.Info(), "created_date").SetText(now)
	child(d.Info(), "modified_date").SetText(now)
	return d
}
