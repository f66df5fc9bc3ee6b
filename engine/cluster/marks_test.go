package cluster_test

import (
	"testing"

	"spoon/engine/cluster"
	"spoon/graph"
)

func TestMarksSurviveSavingAndUndo(t *testing.T) {
	doc := must(graph.Parse([]byte(inserts), ""))(t)
	node := doc.Node("write")
	must(0, cluster.Repeatable.Set(node, "Y"))(t)
	must(0, cluster.RowsAtOnce.Set(node, "3"))(t)
	must(0, cluster.SetClustered(node, true))(t)
	saved := must(graph.Parse(must(doc.Bytes())(t), ""))(t).Node("write")
	if !cluster.Repeatable.On(saved) || cluster.RowsAtOnce.Of(saved) != "3" || !cluster.IsClustered(saved) {
		t.Errorf("a mark is lost in %s", must(doc.Bytes())(t))
	}
	for range 3 {
		doc.Undo()
	}
	if got := string(must(doc.Bytes())(t)); got != inserts {
		t.Errorf("undoing leaves %s", got)
	}
}
