package graph

import "github.com/beevik/etree"

// ErrorHandling says where a step sends the rows that it rejects, under which
// field names it describes the errors, and how many it tolerates.
type ErrorHandling struct {
	Enabled                                                bool
	Target                                                 string
	CountField, DescriptionsField, FieldsField, CodesField string
	MaxErrors, MaxPercent, MinRows                         string
}

type taggedText struct {
	tag  string
	text *string
}

func (h *ErrorHandling) details() []taggedText {
	return []taggedText{
		{"nr_valuename", &h.CountField},
		{"descriptions_valuename", &h.DescriptionsField},
		{"fields_valuename", &h.FieldsField},
		{"codes_valuename", &h.CodesField},
		{"max_errors", &h.MaxErrors},
		{"max_pct_errors", &h.MaxPercent},
		{"min_pct_rows", &h.MinRows},
	}
}

// ErrorHandling is false when the step has none defined, enabled or not.
func (t *TransMeta) ErrorHandling(step *Node) (ErrorHandling, bool) {
	e := t.index().onError[step]
	if e == nil {
		return ErrorHandling{}, false
	}
	h := ErrorHandling{Enabled: errorHandlingEnabled(e), Target: text(e, "target_step")}
	for _, detail := range h.details() {
		*detail.text = text(e, detail.tag)
	}
	return h, true
}

// Unlike its other flags, Kettle reads this one with regard to case.
func errorHandlingEnabled(e *etree.Element) bool { return text(e, "is_enabled") == "Y" }

// PartitionSchema names a set of partitions.
type PartitionSchema struct {
	Name     string
	IDs      []string
	Dynamic  bool
	PerSlave string
}

func (t *TransMeta) PartitionSchemas() []PartitionSchema {
	var schemas []PartitionSchema
	for e := range children(child(t.Info(), "partitionschemas"), "partitionschema") {
		schema := PartitionSchema{Name: text(e, "name"), Dynamic: flag(e, "dynamic", false), PerSlave: text(e, "partitions_per_slave")}
		for partition := range children(e, "partition") {
			schema.IDs = append(schema.IDs, text(partition, "id"))
		}
		schemas = append(schemas, schema)
	}
	return schemas
}
