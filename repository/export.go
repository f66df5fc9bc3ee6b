package repository

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/spec"
	"spoon/engine/vfs"
	"spoon/graph"
	"spoon/graph/lossless"
)

// Export writes the documents at and below a folder as Kettle's export XML. No kinds means both.
func (r *Repository) Export(ctx context.Context, w io.Writer, folder string, kinds ...graph.Kind) error {
	tree, err := r.Tree(folder)
	if err != nil {
		return err
	}
	shared, err := r.Connections()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // its Flush reports a failed write
	fmt.Fprint(out, xml.Header, "<repository>\n")
	for _, kind := range bothKinds {
		if len(kinds) > 0 && !slices.Contains(kinds, kind) {
			continue
		}
		fmt.Fprintf(out, "<%ss>\n", kind)
		for _, e := range tree {
			if err := ctx.Err(); err != nil {
				return err
			} else if e.Folder || e.Kind != kind {
				continue
			}
			element, err := r.exported(e.Path, shared)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s\n", element)
		}
		fmt.Fprintf(out, "</%ss>\n", kind)
	}
	fmt.Fprint(out, "</repository>\n")
	return out.Flush()
}

// ExportTo is Export to a file, which is replaced all at once or not at all.
func (r *Repository) ExportTo(ctx context.Context, file vfs.File, folder string) error {
	return file.WriteWith(func(w io.Writer) error { return r.Export(ctx, w, folder) })
}

func (r *Repository) exported(p string, shared []*etree.Element) ([]byte, error) {
	doc, _, err := r.Open(p)
	if err != nil {
		return nil, err
	}
	Place(doc, p)
	Embed(doc, shared)
	data, err := lossless.Format(doc.Root())
	_, element, _ := bytes.Cut(data, []byte("?>"))
	return bytes.TrimSpace(element), err
}

// Embed copies into a document the shared connections that it names, so that it works outside the repository.
func Embed(doc *graph.Document, shared []*etree.Element) {
	named, byVariable := map[string]bool{}, false
	for _, el := range doc.Root().FindElements(".//*") {
		named[strings.ToLower(el.Text())] = true
		byVariable = byVariable || el.Tag == "connection" && strings.ContainsAny(el.Text(), "$%")
	}
	for _, connection := range shared {
		if byVariable || named[strings.ToLower(spec.TextAt(connection, "name"))] {
			doc.AddConnection(connection.Copy())
		}
	}
}
