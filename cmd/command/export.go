package command

import (
	"spoon/delegates"
	"spoon/engine/vfs"
	"spoon/graph"
)

func (c *command) export(doc *graph.Document, filename string) error {
	scope, err := delegates.Scope(doc, c.config)
	if err != nil {
		return err
	}
	file, err := vfs.Resolve(scope.Vars, filename)
	if err != nil {
		return err
	}
	zipped, first, err := delegates.Export(scope)
	if err == nil {
		err = file.WriteAll(zipped)
	}
	if err == nil {
		c.log.Minimalf("Exported. To run it: kitchen -file='zip:%s!/%s'", file.URL(), first)
	}
	return err
}
