// Generate writes the reference pages into the folder that its argument names.
package main

import (
	"log"
	"os"
	"path/filepath"

	_ "spoon/engine/all"
	"spoon/engine/reference"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FOLDER")
	}
	for name, text := range reference.Pages() {
		path := filepath.Join(os.Args[1], name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
