package mailcheck

import (
	"net"
	"net/textproto"
	"strings"
	"testing"
)

// serve answers as a mail server that knows one recipient.
func serve(conn net.Conn) {
	defer conn.Close()
	talk := textproto.NewConn(conn)
	for reply := "220 ready"; talk.PrintfLine("%s", reply) == nil; {
		line, err := talk.ReadLine()
		if err != nil {
			return
		}
		if reply = "250 ok"; strings.HasPrefix(line, "RCPT") && !strings.Contains(line, "<known@") {
			reply = "550 no such user"
		}
	}
}

func TestProbe(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	probe := Probe{Sender: "me@example.org", Server: listener.Addr().String()}
	if err := probe.Check(t.Context(), "known@example.org"); err != nil {
		t.Error(err)
	}
	if err := probe.Check(t.Context(), "other@example.org"); err == nil || !strings.Contains(err.Error(), "no such user") {
		t.Errorf("got %v", err)
	}
}
