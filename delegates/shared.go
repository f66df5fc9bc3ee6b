package delegates

import (
	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/graph"
)

// WithShared gives the scope's document or, where shared.xml has other versions of its steps and partition schemas, a copy with those.
// As in Kettle, a shared.xml that cannot be read is logged, and the document's own versions run.
func WithShared(scope *host.Scope) *graph.Document {
	doc := scope.Doc
	shared, err := sharing.Steps(scope)
	if err != nil {
		scope.Log.Minimalf("The shared steps and partition schemas cannot be read, so the document's own are used: %v", err)
	}
	for _, stored := range shared {
		if doc.Lags(stored.Element) {
			if doc == scope.Doc {
				doc = doc.Clone()
			}
			doc.TakeShared(stored.Element)
			scope.Log.Basicf("%q is shared, and is taken from %s", stored.Name(), stored.File)
		}
	}
	return doc
}
