package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/logtable"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/graph"
)

func init() {
	step.Register[Consumer](spec.About{
		ID: "KafkaConsumerInput", Name: "Kafka consumer", Category: "Streaming", Icon: "input/message", SideEffects: true,
		Help: "Reads Kafka topics, and runs a transformation for each batch of messages. That gets them from Get records from stream. " +
			"It goes on until the run is stopped, a batch fails, or an Abort step in the transformation stops the input." + optionsHelp,
		Differences: []string{"Offsets are committed only once their batch has succeeded, so a failure loses no message. Batches run one at a time."},
	}, step.Traits{NoInput: true})
}

// Consumer runs a transformation for batches of messages.
type Consumer struct {
	Filename string `path:"transformationPath" label:"Transformation" is:"ktr,vars,required" inject:"TRANSFORMATION_PATH"`
	Connection
	Topics []string `path:"topic" label:"Topics" item:"Topic" is:"vars,required" inject:"TOPICS"`
	Group  string   `path:"consumerGroup" label:"Consumer group" is:"vars,required" inject:"CONSUMER_GROUP"`

	Duration    spec.Number `path:"batchDuration" label:"Duration (milliseconds)" new:"1000" tab:"Batch" help:"0 waits for the number of records." inject:"DURATION"`
	Size        spec.Number `path:"batchSize" label:"Number of records" new:"1000" help:"0 takes all that come within the duration." inject:"NUM_MESSAGES"`
	Prefetch    spec.Number `path:"prefetchMessageCount" label:"Message prefetch limit" default:"100000" help:"Applies when the number of records is 0: no batch is larger." inject:"PREFETCH_COUNT"`
	Parallelism spec.Number `path:"PARALLELISM" default:"1" inert:"batches run one at a time, each on all cores" inject:"PARALLELISM"`
	AutoCommit  bool        `path:"AUTO_COMMIT" inert:"offsets are committed when a batch has succeeded" inject:"AUTO_COMMIT"`

	Fields   []MessageField `path:"OutputField" label:"Fields" tab:"Fields"`
	ReadFrom string         `path:"SUB_STEP" label:"Return fields from the step" is:"vars" inject:"SUB_STEP"`
	Options  []Option       `path:"advancedConfig/option" label:"Options" tab:"Options"`
}

func (s *Consumer) Start() {
	s.Fields = []MessageField{
		{"key", "Key", value.String}, {"message", "Message", value.String}, {"topic", "Topic", value.String},
		{"partition", "Partition", value.Integer}, {"offset", "Offset", value.Integer}, {"timestamp", "Timestamp", value.Integer},
	}
}

func (s *Consumer) Refers() host.Reference {
	return host.Reference{Kind: graph.Transformation, Filename: s.Filename}
}

func (s *Consumer) load(from *host.Scope) (*graph.Document, error) {
	if from.Host == nil {
		return nil, errors.New("no other transformation can be loaded here")
	}
	doc, err := from.Host.Load(from, s.Refers())
	if err == nil && s.ReadFrom != "" && doc.Node(s.ReadFrom) == nil {
		err = fmt.Errorf("the transformation %q has no step %q", doc.Name(), s.ReadFrom)
	}
	return doc, err
}

func (s *Consumer) Layout(d *step.Design) (*row.Layout, error) {
	if s.ReadFrom == "" {
		return row.NewLayout(), nil
	}
	doc, err := s.load(d.Scope)
	if err != nil {
		return nil, err
	}
	inner := d.EnterPassing(doc, nil, true)
	if err := inner.CheckDepth(); err != nil {
		return nil, err
	}
	layouts := analysis.NewLayouts(d.Ctx, inner)
	_, messages := s.named()
	layouts.Live, layouts.Known = d.Live, func(from, _ *graph.Node) *row.Layout {
		if from.Type() == "RecordsFromStream" {
			return messages
		}
		return nil
	}
	if known := layouts.Known(doc.Node(s.ReadFrom), nil); known != nil {
		return known, nil
	}
	return layouts.Output(doc.Node(s.ReadFrom))
}

// named gives the parts of a message that become fields.
func (s *Consumer) named() (fields []MessageField, layout *row.Layout) {
	layout = row.NewLayout()
	for _, f := range s.Fields {
		if f.Type = cmp.Or(f.Type, value.String); f.Name != "" {
			fields, layout = append(fields, f), layout.Add(value.TypeDefaults(f.Name, f.Type))
		}
	}
	return fields, layout
}

// consumption is a Consumer at work.
type consumption struct {
	*Consumer
	c         *step.Context
	client    *kgo.Client
	doc       *graph.Document
	size      int
	duration  time.Duration
	isolation int8 // as the protocol numbers its levels
}

func (s *Consumer) Open(c *step.Context) (step.Work, error) {
	size, sizeErr := s.Size.Or(0)
	most, mostErr := s.Prefetch.Or(0)
	millis, millisErr := s.Duration.Or(0)
	doc, err := s.load(c.Scope)
	if err = errors.Join(sizeErr, mostErr, millisErr, err); err != nil {
		return nil, err
	} else if size <= 0 && millis <= 0 {
		return nil, errors.New("a batch needs a duration or a number of records")
	} else if size <= 0 {
		size = max(most, 1)
	}
	p := readOptions(c, s.Options)
	k := &consumption{Consumer: s, c: c, doc: doc, size: int(size), duration: time.Duration(millis) * time.Millisecond}
	k.isolation = choose(p, "isolation.level", "read_uncommitted", map[string]int8{"read_uncommitted": 0, "read_committed": 1})
	k.client, err = s.connect(c, p, "",
		kgo.ConsumerGroup(s.Group), kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll(), kgo.AdjustFetchOffsetsFn(k.keepStart),
		// As the Java client does, so that both can be in one group.
		kgo.Balancers(kgo.RangeBalancer()), kgo.RebalanceTimeout(5*time.Minute), kgo.SessionTimeout(p.millis("session.timeout.ms", 45_000)),
		kgo.ConsumeResetOffset(choose(p, "auto.offset.reset", "latest", map[string]kgo.Offset{
			"latest": kgo.NewOffset().AtEnd(), "earliest": kgo.NewOffset().AtStart(), "none": kgo.NewOffset().AtCommitted(),
		})),
		kgo.FetchIsolationLevel([]kgo.IsolationLevel{kgo.ReadUncommitted(), kgo.ReadCommitted()}[k.isolation]),
	)
	if err != nil {
		return nil, err
	}
	k.client.AddConsumeTopics(s.Topics...) // joins the group, so keepStart has its client by now
	return k.work, nil
}

func (k *consumption) work() error {
	for last := false; !last; k.client.AllowRebalance() {
		records, err := k.gather()
		if err != nil {
			return err
		} else if len(records) == 0 {
			continue
		}
		k.c.Counts.Input.Add(int64(len(records)))
		if last, err = k.run(records); err != nil {
			return err
		}
		// The batch is done, so it is committed also when the run has just been stopped.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(k.c.Ctx), 30*time.Second)
		err = k.client.CommitRecords(ctx, records...)
		if cancel(); err != nil {
			return fmt.Errorf("cannot commit the offsets, so the last %d messages will come again: %w", len(records), err)
		}
	}
	k.c.Run.SafeStop()
	return nil
}

func (k *consumption) gather() (records []*kgo.Record, err error) {
	ctx := k.c.Ctx
	if k.duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, k.duration)
		defer cancel()
	}
	if err := k.c.Idle(); err != nil {
		return nil, err
	}
	for len(records) < k.size && ctx.Err() == nil {
		fetches := k.client.PollRecords(ctx, k.size-len(records))
		records = append(records, fetches.Records()...)
		for _, fault := range fetches.Errors() {
			// The client mends a lost connection or session by itself, but not what a broker refuses.
			if refusal, ok := errors.AsType[*kerr.Error](fault.Err); ok && !refusal.Retriable && !isRebalance(refusal) {
				return nil, fmt.Errorf("cannot read %s: %w", cmp.Or(fault.Topic, "the topics"), fault.Err)
			} else if ctx.Err() == nil {
				k.c.Log.Minimalf("Reading goes on after: %v", fault.Err)
			}
		}
	}
	if k.c.Ctx.Err() != nil {
		return nil, step.ErrStopped
	}
	return records, nil
}

func isRebalance(err error) bool {
	return errors.Is(err, kerr.UnknownMemberID) || errors.Is(err, kerr.IllegalGeneration) || errors.Is(err, kerr.RebalanceInProgress)
}

// run reports whether the transformation has asked for this batch to be the last.
func (k *consumption) run(records []*kgo.Record) (last bool, err error) {
	batches, err := k.rows(records)
	if err != nil {
		return false, err
	}
	n := step.Nested{Scope: k.c.EnterPassing(k.doc, nil, true), Previous: result.Result{Rows: batches}}
	var returned []*row.Batch
	if k.ReadFrom != "" {
		n.Outputs = map[string]func(*row.Batch) error{k.ReadFrom: func(b *row.Batch) error {
			returned = append(returned, b)
			return nil
		}}
	}
	inner, err := logtable.Nest(k.c, n)
	if err != nil {
		return false, err
	}
	switch outcome, err := inner.Run(); {
	case err != nil:
		return false, err
	case k.c.Ctx.Err() != nil:
		return false, step.ErrStopped
	case outcome.Errors > 0:
		return false, fmt.Errorf("the transformation %q ended with errors, so its %d messages will come again", k.doc.Name(), len(records))
	}
	for _, b := range returned {
		if err := k.c.Send(b); err != nil {
			return false, err
		}
	}
	return inner.StoppedSafely(), nil
}

func (k *consumption) rows(records []*kgo.Record) (batches []*row.Batch, err error) {
	fields, layout := k.named()
	rows, values := row.NewBuilder(layout), make([]value.Value, len(fields))
	for i, r := range records {
		for at, f := range fields {
			if values[at], err = f.of(r); err != nil {
				return nil, fmt.Errorf("topic %s, partition %d, offset %d, field %q: %w", r.Topic, r.Partition, r.Offset, f.Name, err)
			}
		}
		if rows.Add(values...); rows.Len() >= k.c.BatchSize || i == len(records)-1 {
			batches = append(batches, rows.Batch())
		}
	}
	return batches, nil
}
