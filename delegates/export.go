package delegates

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/analysis"
	"spoon/engine/carte/client"
	"spoon/engine/carte/message"
	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/graph"
)

// Export packs the scope's document and all the jobs and transformations that it refers to as a zip,
// with the shared connections and servers that they use. It also gives the document's name in there.
// Data files are not packed: the documents go on naming them where they are.
func Export(scope *host.Scope) (zipped []byte, first string, err error) {
	b, err := gather(scope, true)
	if err != nil {
		return nil, "", err
	}
	files, err := b.files()
	if err != nil {
		return nil, "", err
	}
	zipped, err = message.Package(files)
	return zipped, b.first, err
}

// bundle is copies of documents, made fit to run on another machine.
type bundle struct {
	exported  bool // it follows references
	first     string
	documents map[string]*graph.Document // by their names in a zip
	names     map[string]string          // those names, by where the documents are from
	mentioned map[string]bool            // the variables that the documents use
	assigned  map[string]bool            // the variables that the documents set
	log       *logs.Channel
}

// gather goes through the documents twice, since a reference cannot be followed when any of them sets a variable in it.
func gather(scope *host.Scope, export bool) (b *bundle, err error) {
	assigned := map[string]bool{}
	for _, log := range []*logs.Channel{logs.Discard(), scope.Log} {
		b = &bundle{
			exported: export, documents: map[string]*graph.Document{}, names: map[string]string{},
			mentioned: map[string]bool{}, assigned: assigned, log: log,
		}
		if b.first, err = b.add(scope); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b *bundle) files() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for name, doc := range b.documents {
		if files[name], err = doc.Bytes(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return files, nil
}

// folderVariables say where a document is, which a server would take for the folder that it unpacks to.
var folderVariables = []string{
	"Internal.Entry.Current.Directory", "Internal.Job.Filename.Directory", "Internal.Transformation.Filename.Directory",
	"Internal.Job.Repository.Directory", "Internal.Transformation.Repository.Directory",
}

func (b *bundle) add(scope *host.Scope) (name string, err error) {
	origin := fmt.Sprintf("%q %q %q", scope.Doc.Filename(), scope.Doc.Name(), scope.Vars.Get("Internal.Job.Filename.Directory"))
	if name, known := b.names[origin]; known {
		return name, nil
	}
	doc := scope.Doc.Clone()
	name = b.freeName(doc)
	b.names[origin], b.documents[name] = name, doc
	return name, doc.Edit("Export", func() error {
		doc.SetSetting("name", doc.Name())
		servers := client.ListIn(doc)
		servers.Child = nil // only those in use go along, with their passwords
		b.addConnections(scope, doc)
		if b.exported {
			pinFolders(scope, doc.Root())
		}
		for _, node := range doc.Nodes() {
			_, settings, err := analysis.Read(node)
			if err != nil {
				continue // the server may know the type
			}
			for _, variable := range settings.Texts(spec.Variable) {
				b.assigned[variable] = true
			}
			for _, used := range settings.Texts(spec.Server) {
				if server, err := client.Find(scope, scope.Vars.Expand(used)); err == nil {
					sharing.ReplaceNamed(servers, client.Tag, server.Name, server.Element())
				}
			}
			if err := b.follow(scope, node, settings); err != nil {
				return err
			}
		}
		replaceTexts(doc.Root(), func(text string) string {
			addMentioned(b.mentioned, scope.Vars, text)
			return text
		})
		return nil
	})
}

func (b *bundle) freeName(doc *graph.Document) string {
	file := doc.Filename()
	stem := cmp.Or(strings.TrimSuffix(file[strings.LastIndexAny(file, `/\`)+1:], doc.Kind().Extension()), doc.Name())
	stem = regexp.MustCompile(`[^\w.-]+`).ReplaceAllString(stem, "_")
	name := stem + doc.Kind().Extension()
	taken := func(other string) bool { return strings.EqualFold(other, name) }
	for n := 2; slices.ContainsFunc(slices.Collect(maps.Keys(b.documents)), taken); n++ {
		name = fmt.Sprintf("%s_%d%s", stem, n, doc.Kind().Extension())
	}
	return name
}

// addConnections copies in those that are named anywhere, in a log table too. One that is not found may be the server's own.
func (b *bundle) addConnections(scope *host.Scope, doc *graph.Document) {
	var used []string
	for _, el := range doc.Info().FindElements(".//connection") {
		used = append(used, strings.TrimSpace(el.Text()))
	}
	for _, node := range doc.Nodes() {
		if _, settings, err := analysis.Read(node); err == nil {
			used = append(used, settings.Texts(spec.Connection)...)
		}
	}
	slices.Sort(used)
	for _, name := range slices.Compact(used) {
		if stored, err := database.Locate(scope, name); err == nil {
			doc.AddConnection(stored.Element.Copy())
		}
	}
}

func pinFolders(scope *host.Scope, root *etree.Element) {
	var pairs []string
	for _, name := range folderVariables {
		if folder := scope.Vars.Get(name); folder != "" {
			pairs = append(pairs, "${"+name+"}", folder, "%%"+name+"%%", folder)
		}
	}
	replaceTexts(root, strings.NewReplacer(pairs...).Replace)
}

// follow adds the document that a node refers to, and makes the node refer to the copy.
func (b *bundle) follow(scope *host.Scope, node *graph.Node, settings spec.Record) error {
	written, refers := settings.Settings().(host.Referrer)
	if !refers || !b.exported {
		return nil
	}
	ref := written.Refers()
	uses := map[string]bool{}
	addNames(uses, scope.Vars, ref.Filename+ref.Directory+ref.Name)
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		if b.assigned[name] {
			b.log.Minimalf("The %s of [%s] is not sent along, because the run sets %s. The server will look for it in its own files.", ref.Kind, node.Name(), name)
			return nil
		}
	}
	ref.Filename, ref.Directory, ref.Name = scope.Vars.Expand(ref.Filename), scope.Vars.Expand(ref.Directory), scope.Vars.Expand(ref.Name)
	child, err := scope.Host.Load(scope, ref)
	if err != nil {
		b.log.Minimalf("The %s of [%s] is not sent along (%v). The server will look for it in its own files.", ref.Kind, node.Name(), err)
		return nil
	}
	inner := scope.ForNode(node.Name()).EnterPassing(child, nil, true)
	for _, p := range child.Parameters() { // which value it gets depends on the caller's settings
		b.assigned[p.Name] = b.assigned[p.Name] || inner.Vars.Get(p.Name) != p.Default && !strings.EqualFold(passesAll(node), "Y")
	}
	name, err := b.add(inner)
	tag := "transformationPath" // a streaming step's
	if spec.ElementAt(node.Element(), tag) == nil {
		tag = "filename"
		spec.SetTextAt(node.Element(), "specification_method", "filename")
	}
	spec.SetTextAt(node.Element(), tag, "${Internal.Entry.Current.Directory}/"+name)
	return err
}

func passesAll(node *graph.Node) string {
	return cmp.Or(spec.TextAt(node.Element(), "parameters/pass_all_parameters"), spec.TextAt(node.Element(), "parameters/inherit_all_vars"),
		spec.TextAt(node.Element(), "mappings/parameters/inherit_all_vars"), "Y")
}

// replaceTexts goes through the texts and attributes of an element, and of all below it.
func replaceTexts(el *etree.Element, replace func(string) string) {
	if text := replace(el.Text()); text != el.Text() {
		el.SetText(text)
	}
	for i := range el.Attr {
		el.Attr[i].Value = replace(el.Attr[i].Value)
	}
	for _, child := range el.ChildElements() {
		replaceTexts(child, replace)
	}
}
