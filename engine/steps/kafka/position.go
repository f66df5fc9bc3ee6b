package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// atEnd is how Kafka asks for the offset after a partition's last message.
const atEnd = -1

// keepStart commits the end of each partition that the group is about to read from its end.
// Otherwise a run that finished no batch of it would leave no offset, and the next would skip to a later end.
func (k *consumption) keepStart(ctx context.Context, offsets map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	ends, err := k.ends(ctx, offsets)
	if err != nil || len(ends) == 0 {
		return offsets, err
	}
	k.client.CommitOffsetsSync(ctx, ends, func(_ *kgo.Client, _ *kmsg.OffsetCommitRequest, answer *kmsg.OffsetCommitResponse, failure error) {
		if err = failure; err != nil {
			return
		}
		for _, topic := range answer.Topics {
			for _, p := range topic.Partitions {
				err = errors.Join(err, kerr.ErrorForCode(p.ErrorCode))
			}
		}
	})
	for topic, partitions := range ends {
		for nr, end := range partitions {
			offsets[topic][nr] = kgo.NewOffset().At(end.Offset)
		}
	}
	return offsets, err
}

func (k *consumption) ends(ctx context.Context, offsets map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.EpochOffset, error) {
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel = k.isolation
	for topic, partitions := range offsets {
		asked := kmsg.ListOffsetsRequestTopic{Topic: topic}
		for nr, offset := range partitions {
			if offset.EpochOffset().Offset == atEnd {
				p := kmsg.NewListOffsetsRequestTopicPartition()
				p.Partition, p.Timestamp = nr, atEnd
				asked.Partitions = append(asked.Partitions, p)
			}
		}
		if asked.Partitions != nil {
			request.Topics = append(request.Topics, asked)
		}
	}
	if request.Topics == nil {
		return nil, nil
	}
	answer, err := request.RequestWith(ctx, k.client)
	if err != nil {
		return nil, err
	}
	ends := map[string]map[int32]kgo.EpochOffset{}
	for _, topic := range answer.Topics {
		ends[topic.Topic] = map[int32]kgo.EpochOffset{}
		for _, p := range topic.Partitions {
			if err := kerr.ErrorForCode(p.ErrorCode); err != nil {
				return nil, fmt.Errorf("cannot find the end of %s: %w", topic.Topic, err)
			}
			ends[topic.Topic][p.Partition] = kgo.EpochOffset{Epoch: -1, Offset: p.Offset}
		}
	}
	return ends, nil
}
