package syslog_test

import (
	"net"
	"regexp"
	"testing"
	"time"

	_ "spoon/engine/entries/transfer"
	"spoon/engine/entry/entrytest"
	"spoon/engine/step/steptest"
	_ "spoon/engine/steps/remote"
)

func TestStepAndEntry(t *testing.T) {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	host, port, _ := net.SplitHostPort(server.LocalAddr().String())
	target := entrytest.Tags("servername", host, "port", port)
	entrytest.New(t).Expect(true, "SYSLOG", target+entrytest.Tags("facility", "LOCAL1", "priority", "ERROR", "addTimestamp", "Y", "datePattern", "yyyy", "message", "two\nlines"))
	steptest.Case{
		Settings: steptest.FromXML(t, "SyslogMessage", target+entrytest.Tags("facility", "USER", "priority", "INFO", "addHostName", "Y", "messagefieldname", "m")),
		In:       "m \n null \n done", Want: "m \n done", WantRejected: "m | error_field \n null | null",
	}.Run(t)
	_ = server.SetReadDeadline(time.Now().Add(time.Minute))
	for _, want := range []string{`^<139>\d{4} : two lines$`, `^<14>\S+ done$`} {
		packet := make([]byte, 200)
		n, _, err := server.ReadFrom(packet)
		if err != nil || !regexp.MustCompile(want).Match(packet[:n]) {
			t.Errorf("got %q, %v; want %s", packet[:n], err, want)
		}
	}
}
