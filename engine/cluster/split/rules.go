package split

import (
	"slices"
	"strings"

	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/steps/database"
	"spoon/engine/steps/text"
	"spoon/engine/steps/textops"
	"spoon/graph"
)

// The step types that can be split. Any other runs once, which is always right.
const (
	// rowWise make of each row the same, whatever came before it.
	rowWise = `AddXML Calculator CheckSum CloneRow Constant CreditCardValidator DBJoin DBLookup Delay Dummy FieldSplitter FileExists
		FilterRows Formula FuzzyMatch HTTP HTTPPOST IfNull Janino JavaFilter MailValidator Normaliser NullIf NumberRange RegexEval
		ReplaceString Rest SelectValues SetValueConstant SetValueField SplitFieldToRows3 StreamLookup StringCut StringOperations
		SwitchCase TableOutput Validator ValueMapper`
	// grouping put rows together by a key.
	grouping = `AnalyticQuery Denormaliser GroupBy MemoryGroupBy Unique UniqueRowsByHashSet`
	// selfContained remember earlier rows, but their copies share nothing.
	selfContained = `BlockingStep CsvInput Delete FieldsChangeSequence FixedInput Flattener GetVariable InsertUpdate MergeJoin MergeRows
		MultiwayMergeJoin RowGenerator ScriptValueMod SortRows TableInput TextFileInput TextFileOutput Update UserDefinedJavaClass`
	// staged give their files their names when they are whole.
	staged = `CubeOutput ParquetOutput TextFileOutput XMLOutput`
)

func among(id string, lists ...string) bool {
	return slices.Contains(strings.Fields(strings.Join(lists, " ")), id)
}

const needsAllRows = "it needs all the rows, or their order"

func hindersPartitions(node *graph.Node) string {
	kind, settings := read(node)
	switch s := settings.(type) {
	case *text.TextFileOutput:
		if s.IsCommand || s.NameInField || !s.AddPartition && !s.AddCopy && !strings.Contains(s.FileName, "Internal.Step.Partition.") {
			return "its partitions may write to the same file"
		}
	case *database.TableOutput:
		if s.Truncate {
			return "it truncates its table"
		}
	}
	if !among(kind.ID, rowWise, grouping, selfContained) {
		return "its partitions work together"
	}
	return ""
}

// hindersDealing finds where the engine counts a step's rows, which each part would do from the start.
func (p planner) hindersDealing(node *graph.Node) string {
	if p.laidOut.Copies(node.Name()) > 1 {
		return "it has several copies"
	}
	meta, _ := p.scope.Doc.Trans()
	if h, _ := meta.ErrorHandling(node); h.Enabled && strings.Trim(h.MaxErrors+h.MaxPercent, "0 ") != "" {
		return "its limit on errors counts all the rows"
	}
	_, settings := read(node)
	const dealing = "it deals its rows out in turn"
	hops := enabled(p.scope.Doc.HopsFrom(node))
	if slices.ContainsFunc(hops, func(h *graph.Hop) bool { return !isPartitioned(h.To()) && p.laidOut.Copies(h.To().Name()) > 1 }) {
		return dealing
	}
	hops = slices.DeleteFunc(hops, (*graph.Hop).IsError)
	if len(hops) > 1 && node.Distributes() && len(spec.Of(settings).Texts(spec.TargetStep)) == 0 {
		return dealing
	}
	return ""
}

func (p planner) hindersStretches(node *graph.Node) string {
	kind, settings := read(node)
	inputs := enabled(p.scope.Doc.HopsTo(node))
	if len(inputs) == 0 {
		return p.hindersReading(node)
	}
	if s, ok := settings.(*textops.SplitFieldToRows); ok && s.Numbered && !s.Restart {
		return numbersRows
	}
	if !among(kind.ID, rowWise) || !slices.ContainsFunc(inputs, func(h *graph.Hop) bool { return !isInfo(h) }) {
		return needsAllRows
	}
	return hindersPartitions(node)
}

const numbersRows = "it numbers its rows"

func (p planner) hindersReading(node *graph.Node) string {
	switch _, settings := read(node); s := settings.(type) {
	case *text.FixedInput:
		return ""
	case *text.CsvInput:
		if s.RowNumberField != "" {
			return numbersRows
		}
		return ""
	case *text.TextFileInput:
		switch {
		case s.IncludeNumber && !s.NumberByFile:
			return numbersRows
		case s.Limit > 0 || s.AcceptNames || slices.ContainsFunc(s.Fields, func(f text.TextField) bool { return f.Repeat }):
			return needsAllRows
		case s.IgnoreErrors:
			return "it keeps notes of the errors in all its files"
		}
		return p.listFiles(p.scope.ForNode(node.Name()), node, s)
	}
	return "its input cannot be read in stretches"
}

// listFiles fixes the list, so that all parts and their later attempts share out the same one.
func (p planner) listFiles(scope *host.Scope, node *graph.Node, s *text.TextFileInput) string {
	found, err := spec.Expand(s, scope.Vars.Expand).Find(scope)
	if err != nil || len(found) < 2 {
		return "it does not have several files to read"
	}
	for _, file := range found {
		p.Files[node.Name()] = append(p.Files[node.Name()], file.URL())
	}
	return ""
}
