package kafka_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"spoon/delegates"
	_ "spoon/engine/all"
	"spoon/engine/entry/entrytest"
	"spoon/engine/step/steptest"
	"spoon/engine/steps/kafka"
	"spoon/engine/value"
)

var tags = entrytest.Tags

const login = `<option property="security.protocol" value="SASL_PLAINTEXT"/><option property="sasl.mechanism" value="SCRAM-SHA-256"/>
	<option property="sasl.jaas.config" value='ScramLoginModule required username="ann" password="s3cr3t word";'/><option property="ssl.key.password" value=""/>`

// broker gives the tags that lead to a new broker.
func broker(t *testing.T, options string) string {
	_, at := newBroker(t, options)
	return at
}

func newBroker(t *testing.T, options string) (*kfake.Cluster, string) {
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, "news"), kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-256", "ann", "s3cr3t word"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	return cluster, tags("directBootstrapServers", cluster.ListenAddrs()[0], "topic", "news", "advancedConfig", options)
}

const messages = "k:Integer | v\n1 | één\nnull | two\n3 | null"

func producing(t *testing.T, to string) steptest.Case {
	return steptest.Case{Settings: steptest.FromXML(t, "KafkaProducerOutput", to+tags("keyField", "k", "messageField", "v")), In: messages, Want: messages}
}

func TestProducer(t *testing.T) {
	steptest.Check(t, producing(t, broker(t, login+`<option property="compression.type" value="zstd"/><option property="linger.ms" value="5"/>`)))
	for want, options := range map[string]string{
		"cannot connect to Kafka":                strings.Replace(login, "s3cr3t", "wrong", 1),
		"sasl.mechanism=GSSAPI is not supported": `<option property="security.protocol" value="SASL_SSL"/>`,
		"partitioner.class is not supported":     `<option property="partitioner.class" value="com.acme.Own"/>`,
	} {
		refused := producing(t, broker(t, options))
		refused.Want, refused.WantError = "", want
		if log := refused.Run(t).Log(); strings.Contains(log, " word") {
			t.Errorf("the log shows the password:\n%s", log)
		}
	}
}

const earliest = `<option property="auto.offset.reset" value="earliest"/>`

// consuming runs a transformation that ends at an Abort step, with that option, for the first batch of that size.
func consuming(t *testing.T, at, abort, size string) steptest.Case {
	name := filepath.Join(t.TempDir(), "batch.ktr")
	err := os.WriteFile(name, []byte(tags("transformation", tags(
		"order", tags("hop", tags("from", "in", "to", "abort")),
		"step", tags("name", "in", "type", "RecordsFromStream"),
		"step", tags("name", "abort", "type", "Abort", "abort_option", abort),
	))), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return steptest.Case{Host: delegates.NewHost(nil), Vars: map[string]string{"GROUP": "g"}, Settings: steptest.FromXML(t, "KafkaConsumerInput",
		at+tags("transformationPath", name, "consumerGroup", "${GROUP}", "batchSize", size, "SUB_STEP", "in")+
			`<OutputField kafkaName="key" type="Integer">K</OutputField><OutputField kafkaName="message" type="String">V</OutputField>
			<OutputField kafkaName="offset" type="Integer">at</OutputField><OutputField kafkaName="topic" type="String"/>`)}
}

const consumed = "K:Integer | V | at:Integer\n"

func TestConsumer(t *testing.T) {
	at := broker(t, login+earliest)
	producing(t, at).Run(t)
	c := consuming(t, at, "SAFE_STOP", "3")
	c.Want = consumed + "1 | één | 0\nnull | two | 1\n3 | null | 2"
	c.Setup = func(t *testing.T, f *steptest.Flow) { f.Vars["GROUP"] = t.Name() + "${Internal.Step.CopyNr}" }
	steptest.Check(t, c)
}

func TestOnlyABatchThatSucceedsIsCommitted(t *testing.T) {
	at := broker(t, login+earliest)
	producing(t, at).Run(t)
	failing := consuming(t, at, "ABORT_WITH_ERROR", "2")
	failing.Want, failing.WantError = consumed, "2 messages will come again"
	failing.Run(t)
	for _, rows := range []string{"1 | één | 0\nnull | two | 1", "3 | null | 2"} {
		c := consuming(t, at, "SAFE_STOP", strconv.Itoa(strings.Count(rows, "\n")+1))
		c.Want = consumed + rows
		c.Run(t)
	}
}

func TestANewGroupKeepsThePlaceWhereItJoined(t *testing.T) {
	cluster, at := newBroker(t, login)
	producing(t, at).Run(t)
	reading := make(chan struct{})
	cluster.ControlKey(int16(kmsg.Fetch), func(kmsg.Request) (kmsg.Response, error, bool) {
		cluster.DropControl()
		close(reading)
		return nil, nil, false
	})
	c := consuming(t, at, "SAFE_STOP", "3")
	f := steptest.NewFlow(t)
	f.Host, f.Vars = c.Host, c.Vars
	f.Step("read", c.Settings)
	f.Step("out", steptest.Pass())
	f.Hops("read", "out")
	f.RunWhile(func(o *steptest.Outcome) {
		<-reading
		o.Trans.Stop()
	})

	producing(t, at).Run(t)
	c.Want = consumed + "1 | één | 3\nnull | two | 4\n3 | null | 5"
	c.Run(t)
}

func TestMessagesHaveTheBytesOfKafkasSerializers(t *testing.T) {
	for in, want := range map[string]string{
		"k:Integer | v:Number\n258 | 1.5":     "0000000000000102 | 3ff8000000000000",
		"k | v:Binary\n\"\" | 00ff":           "null | 00ff",
		"k:Boolean | v:BigNumber\ntrue | 1.5": "59 | 312e35",
	} {
		at := broker(t, login+earliest)
		sending := producing(t, at)
		sending.In, sending.Want = in, ""
		sending.Run(t)
		c := consuming(t, at, "SAFE_STOP", "1")
		c.Settings.(*kafka.Consumer).Fields = []kafka.MessageField{{Part: "key", Name: "K", Type: value.Binary}, {Part: "message", Name: "V", Type: value.Binary}}
		c.Want = "K:Binary | V:Binary\n" + want
		c.Run(t)
	}
}

func TestABatchGoesIntoTheLogTables(t *testing.T) {
	at := broker(t, login+earliest)
	producing(t, at).Run(t)
	c := consuming(t, at, "SAFE_STOP", "3")
	c.Vars["KETTLE_TRANS_LOG_DB"], c.Vars["KETTLE_TRANS_LOG_TABLE"] = "gone", "runs"
	c.Want, c.WantError = consumed, `"gone"`
	c.Run(t)
}
