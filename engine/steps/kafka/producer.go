package kafka

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/twmb/franz-go/pkg/kgo"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Producer](spec.About{
		ID: "KafkaProducerOutput", Name: "Kafka producer", Category: "Streaming", Icon: "output/message", SideEffects: true,
		Help: "Sends a message to a Kafka topic for each row. A row goes on once the brokers have its message." + optionsHelp,
	}, step.Traits{Reads: step.ReadsNamed})
}

// Producer sends rows as messages.
type Producer struct {
	step.SameLayout
	Connection
	ClientID     string   `path:"clientId" label:"Client ID" is:"vars" inject:"CLIENT_ID"`
	Topic        string   `path:"topic" label:"Topic" is:"vars,required" inject:"TOPIC"`
	KeyField     string   `path:"keyField" label:"Key field" is:"field,vars" inject:"KEY_FIELD"`
	MessageField string   `path:"messageField" label:"Message field" is:"field,vars,required" inject:"MESSAGE_FIELD"`
	Options      []Option `path:"advancedConfig/option" label:"Options" tab:"Options"`
}

func (s *Producer) Open(c *step.Context) (step.Work, error) {
	p := readOptions(c, s.Options)
	acks := choose(p, "acks", "all", map[string]kgo.Acks{"all": kgo.AllISRAcks(), "-1": kgo.AllISRAcks(), "1": kgo.LeaderAck(), "0": kgo.NoAck()})
	options := []kgo.Opt{
		kgo.DefaultProduceTopic(s.Topic), kgo.RequiredAcks(acks), kgo.ProducerLinger(0),
		kgo.ProducerBatchMaxBytes(p.number("max.request.size", 1_000_012)), kgo.RecordDeliveryTimeout(p.millis("delivery.timeout.ms", 120_000)),
		kgo.ProducerBatchCompression(choose(p, "compression.type", "none", map[string]kgo.CompressionCodec{
			"none": kgo.NoCompression(), "gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(), "lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
		})),
	}
	if acks != kgo.AllISRAcks() {
		options = append(options, kgo.DisableIdempotentWrite())
	}
	client, err := s.connect(c, p, s.ClientID, options...)
	return func() error {
		return c.Each(func(b *row.Batch) error { return s.send(c, client, b) })
	}, err
}

func (s *Producer) send(c *step.Context, client *kgo.Client, b *row.Batch) error {
	keys, err := bytesOf(c, b, s.KeyField)
	if err != nil {
		return err
	}
	messages, err := bytesOf(c, b, s.MessageField)
	if err != nil {
		return err
	}
	records := make([]*kgo.Record, b.Len)
	for i := range records {
		if records[i] = (&kgo.Record{Value: messages[i]}); len(keys[i]) > 0 { // as in Kettle, a blank key is no key
			records[i].Key = keys[i]
		}
	}
	// The client holds on to a message whose fate it does not know, whatever its context says.
	sent := make(chan error, 1)
	go func() { sent <- client.ProduceSync(c.Ctx, records...).FirstErr() }()
	select {
	case err = <-sent:
	case <-c.Ctx.Done():
	}
	if c.Ctx.Err() != nil {
		return step.ErrStopped
	} else if err != nil {
		return fmt.Errorf("cannot send to the topic %s: %w", s.Topic, err)
	}
	c.Counts.Output.Add(int64(b.Len))
	return c.Send(b)
}

// bytesOf writes what Kafka's own serializers do, and the text of a type that has none. It gives nil for a null or with no field.
func bytesOf(c *step.Context, b *row.Batch, field string) ([][]byte, error) {
	all := make([][]byte, b.Len)
	if field == "" {
		return all, nil
	}
	at, err := b.Layout.Find(field)
	if err != nil {
		return nil, err
	}
	formatter, err := c.Values.Formatter(b.Layout.Fields[at])
	if err != nil {
		return nil, err
	}
	for i, column := 0, b.Columns[at]; i < b.Len; i++ {
		switch {
		case column.IsNull(i):
		case column.Type == value.Binary:
			all[i] = []byte(column.Value(i).Text())
		case column.Type == value.Integer:
			all[i] = binary.BigEndian.AppendUint64(nil, uint64(column.Value(i).Int()))
		case column.Type == value.Number:
			all[i] = binary.BigEndian.AppendUint64(nil, math.Float64bits(column.Value(i).Float()))
		default:
			all[i] = formatter.Append([]byte{}, column, i)
		}
	}
	return all, nil
}
