// Package settings declares the dialogs of what is no step or entry: a document, a note, a hop, error handling and partitioning.
// Each is a tagged struct for package forms, and knows how to apply itself.
package settings

import (
	"errors"
	"fmt"
	"strings"

	"spoon/engine/logtable"
	"spoon/engine/spec"
	"spoon/graph"
)

// Parameter is a named parameter of a document.
type Parameter struct {
	Name        string `path:"name" label:"Parameter" is:"required"`
	Default     string `path:"default_value" label:"Default value"`
	Description string `path:"description" label:"Description"`
}

// Parameters is the tab that transformations and jobs share.
type Parameters struct {
	Parameters []Parameter `path:"parameters/parameter" label:"Parameters" tab:"Parameters"`
}

func (p *Parameters) Validate() error {
	seen := map[string]bool{}
	for _, parameter := range p.Parameters {
		if seen[parameter.Name] {
			return fmt.Errorf("the parameter %s is listed twice", parameter.Name)
		}
		seen[parameter.Name] = true
	}
	return nil
}

// Transformation is a transformation's own settings.
type Transformation struct {
	Name        string `path:"name" label:"Transformation name" tab:"Transformation"`
	Description string `path:"description" label:"Description"`
	Extended    string `path:"extended_description" label:"Extended description" is:"lines"`
	Status      string `path:"trans_status" label:"Status" is:"loose" default:"0" choices:"0=None|1=Draft|2=Production"`
	Version     string `path:"trans_version" label:"Version"`
	Directory   string `path:"directory" label:"Repository directory"`
	Parameters

	DateConnection string       `path:"maxdate/connection" label:"Maxdate connection" is:"connection" tab:"Dates"`
	DateTable      string       `path:"maxdate/table" label:"Maxdate table" when:"DateConnection"`
	DateField      string       `path:"maxdate/field" label:"Maxdate field" when:"DateConnection"`
	DateOffset     string       `path:"maxdate/offset" label:"Maxdate offset (seconds)" when:"DateConnection"`
	DateSpan       string       `path:"maxdate/maxdiff" label:"Max. date difference (seconds)"`
	Dependencies   []Dependency `path:"dependencies/dependency" label:"Tables whose change restarts the date range" tab:"Dependencies"`

	RowSetSize    spec.Number `path:"size_rowset" label:"Nr of rows in rowset" tab:"Miscellaneous" default:"10000"`
	Feedback      bool        `path:"feedback_shown" label:"Show a feedback row in transformation steps" default:"Y"`
	FeedbackSize  spec.Number `path:"feedback_size" label:"Feedback size" when:"Feedback" default:"50000"`
	Transactional bool        `path:"unique_connections" label:"Make the transformation database transactional"`
	SharedFile    string      `path:"shared_objects_file" label:"Shared objects file" is:"file,vars"`

	Monitored bool        `path:"capture_step_performance" label:"Write step performance to its log table" tab:"Monitoring"`
	Interval  spec.Number `path:"step_performance_capturing_delay" label:"Step performance measurement interval (ms)" when:"Monitored" default:"1000"`
}

// Dependency is a date field of a table that a transformation depends on.
type Dependency struct {
	Connection string `path:"connection" label:"Connection" is:"connection"`
	Table      string `path:"table" label:"Table"`
	Field      string `path:"field" label:"Field"`
}

// Job is a job's own settings.
type Job struct {
	Name        string `path:"name" label:"Job name" tab:"Job"`
	Description string `path:"description" label:"Description"`
	Extended    string `path:"extended_description" label:"Extended description" is:"lines"`
	Status      string `path:"job_status" label:"Status" is:"loose" default:"0" choices:"0=None|1=Draft|2=Production"`
	Version     string `path:"job_version" label:"Version"`
	Directory   string `path:"directory" label:"Repository directory"`
	Parameters

	PassBatchID bool   `path:"pass_batchid" label:"Pass the batch ID" tab:"Settings"`
	SharedFile  string `path:"shared_objects_file" label:"Shared objects file" is:"file,vars"`
}

// Of reads a document's own settings, as a *Transformation or a *Job.
func Of(doc *graph.Document) any {
	var settings any = new(Transformation)
	if doc.Kind() == graph.Job {
		settings = new(Job)
	}
	spec.Of(settings).Read(doc.Info())
	return settings
}

// Apply writes what has changed in the settings that Of gave.
func Apply(doc *graph.Document, settings any) error {
	return doc.Edit("Settings", func() error { spec.Of(settings).Write(doc.Info()); return nil })
}

// ApplyLogTable writes the settings of a log table, if they have changed.
func ApplyLogTable(doc *graph.Document, kind *logtable.Kind, table *logtable.Table) error {
	if spec.Of(table).Equal(spec.Of(kind.Read(doc))) {
		return nil
	}
	return doc.Edit("Log table", func() error {
		if path := kind.Tag + "/connection"; kind.Element(doc) == nil && doc.Kind() == graph.Job {
			doc.SetSetting(path, table.Connection)
		} else if kind.Element(doc) == nil {
			doc.SetSetting("log/"+path, table.Connection)
		}
		spec.Of(table).Write(kind.Element(doc))
		return nil
	})
}

// PartitionSchemas is a transformation's partition schemas.
type PartitionSchemas struct {
	Schemas []PartitionSchema `path:"schema" label:"Partition schemas"`
}

// PartitionSchema is graph.PartitionSchema for a grid.
type PartitionSchema struct {
	Name     string `path:"name" label:"Name" is:"required"`
	IDs      string `path:"ids" label:"Partitions" help:"Their names, with commas between them."`
	Dynamic  bool   `path:"dynamic" label:"By number"`
	PerSlave string `path:"count" label:"Number of partitions" is:"vars" when:"Dynamic"`
}

func (s *PartitionSchema) Validate() error {
	if !s.Dynamic && strings.TrimSpace(s.IDs) == "" {
		return errors.New("a partition schema needs at least one partition")
	}
	return nil
}

// PartitionSchemasOf reads them.
func PartitionSchemasOf(trans *graph.TransMeta) *PartitionSchemas {
	all := new(PartitionSchemas)
	for _, s := range trans.PartitionSchemas() {
		all.Schemas = append(all.Schemas, PartitionSchema{s.Name, strings.Join(s.IDs, ", "), s.Dynamic, s.PerSlave})
	}
	return all
}

// Apply writes them.
func (all *PartitionSchemas) Apply(trans *graph.TransMeta) {
	var schemas []graph.PartitionSchema
	for _, s := range all.Schemas {
		schema := graph.PartitionSchema{Name: s.Name, Dynamic: s.Dynamic, PerSlave: s.PerSlave}
		for id := range strings.SplitSeq(s.IDs, ",") {
			if id = strings.TrimSpace(id); id != "" {
				schema.IDs = append(schema.IDs, id)
			}
		}
		schemas = append(schemas, schema)
	}
	if !spec.Of(all).Equal(spec.Of(PartitionSchemasOf(trans))) {
		trans.SetPartitionSchemas(schemas)
	}
}
