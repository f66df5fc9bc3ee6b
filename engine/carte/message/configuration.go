package message

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"time"

	"spoon/engine/encr"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/graph"
)

// Configuration is the execution configuration of a job or a transformation.
type Configuration struct {
	Parameters []Pair           `xml:"parameters>parameter"`
	Variables  []Pair           `xml:"variables>variable"`
	Arguments  []Pair           `xml:"arguments>argument"`
	ReplayDate Date             `xml:"replay_date"`
	SafeMode   Flag             `xml:"safe_mode"`
	LogLevel   string           `xml:"log_level"`
	StartEntry string           `xml:"start_copy_name"`
	StartNr    int              `xml:"start_copy_nr"`
	BatchID    int64            `xml:"passedBatchId,omitempty"`
	Clustered  Flag             `xml:"exec_cluster"`
	Previous   *Result          `xml:"result"`
	Repository *RepositoryLogin `xml:"repository"`

	HasLogFile    Flag   `xml:"log_file"`
	LogFile       string `xml:"log_filename"`
	AppendLog     Flag   `xml:"log_file_append"`
	MakeLogFolder Flag   `xml:"create_parent_folder"`

	KeepRows int `xml:"keep_rows,omitempty"` // only our server knows it
}

// Pair is a name with its value.
type Pair struct {
	Name  string `xml:"name"`
	Value string `xml:"value"`
}

// RepositoryLogin names one of the server's repositories.
type RepositoryLogin struct {
	Name     string   `xml:"name"`
	User     string   `xml:"login"`
	Password Password `xml:"password"`
}

// Password is encoded on the wire, without the usual prefix.
type Password string

func (p *Password) UnmarshalText(digits []byte) error {
	plain, err := encr.Encoder{}.Decode(string(digits))
	*p = Password(plain)
	return err
}

// ConfigurationOf writes what the runs of jobs and transformations have in common.
func ConfigurationOf(c execution.Configuration) (Configuration, error) {
	m := Configuration{
		Parameters: pairsOf(c.Parameters), Variables: pairsOf(c.Variables), ReplayDate: Date(c.ReplayDate),
		LogLevel: c.LogLevel.String(), BatchID: c.JobBatchID, Previous: ResultOf(c.Previous),
	}
	for i, text := range c.Arguments {
		m.Arguments = append(m.Arguments, Pair{fmt.Sprintf("arg %04d", i+1), text}) // Kettle sorts them by name
	}
	if row.Count(c.Previous.Rows) == 0 {
		return m, nil
	}
	exact, err := json.Marshal(job.Carried{Result: result.Result{Rows: c.Previous.Rows}})
	m.Previous.ExactRows = string(exact)
	return m, err
}

// Parse reads what ConfigurationOf writes.
func (m Configuration) Parse() (c execution.Configuration, err error) {
	c = execution.Configuration{
		Parameters: mapOf(m.Parameters), Variables: mapOf(m.Variables), ReplayDate: time.Time(m.ReplayDate), JobBatchID: m.BatchID,
	}
	byNumber := func(a, b Pair) int { return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name)) }
	for _, argument := range slices.SortedFunc(slices.Values(m.Arguments), byNumber) {
		c.Arguments = append(c.Arguments, argument.Value)
	}
	if c.LogLevel, err = logs.ParseLevel(cmp.Or(m.LogLevel, logs.Basic.String())); err != nil {
		return c, err
	}
	c.Previous, err = m.Previous.Parse()
	return c, err
}

func pairsOf(values map[string]string) (pairs []Pair) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, Pair{name, values[name]})
	}
	return pairs
}

func mapOf(pairs []Pair) map[string]string {
	values := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		values[pair.Name] = pair.Value
	}
	return values
}

// Element is the configuration as XML, under the tag for a kind of document.
func (m Configuration) Element(kind graph.Kind) ([]byte, error) {
	return xml.Marshal(struct {
		XMLName xml.Name
		Configuration
	}{xml.Name{Local: kind.String() + "_execution_configuration"}, m})
}
