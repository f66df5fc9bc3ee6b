//go:build linux

package faults_test

import (
	"archive/zip"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
)

// overblown is a small zip file whose list of members adds up to 2 GiB.
func overblown(t *testing.T) string {
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	for i := range 4 {
		if _, err := w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i), Method: zip.Deflate, UncompressedSize64: 512 << 20}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestLimits(t *testing.T) {
	const mostKilobytes = 512 << 10
	s := newSite(t, map[string]string{
		"huge":      "",
		"deep.ktr":  "<transformation>" + strings.Repeat("<a>", 1e6),
		"long.csv":  `a,"` + strings.Repeat("never closed\n", 1e4),
		"long.ktr":  chain(readCSV("long.csv")+tags("enclosure", `"`), nothing),
		"whole.ktr": chain(tags("type", "LoadFileInput", "file", tags("name", "huge"))+field("name", "v", "element_type", "content", "type", "Binary"), nothing),
		"a.zip":     overblown(t),
		"unzip.kjb": job("UNZIP", tags("zipfilename", "a.zip", "targetdirectory", "out")),
		"inzip.ktr": chain(readCSV("zip:a.zip!/0"), nothing),
		"self.ktr":  chain(generate(1), tags("type", "TransExecutor", "specification_method", "filename", "filename", "self.ktr", "group_size", "1")),
		"ping.kjb":  job("JOB", tags("filename", "pong.kjb")),
		"pong.kjb":  job("JOB", tags("filename", "ping.kjb")),
	})
	s.must(os.Truncate(s.path("huge"), 3<<30))
	s.must(os.Truncate(s.path("long.csv"), 1<<30))
	for _, c := range []struct {
		program, file string
		code          int
		says          string
	}{
		{"pan", "huge", 7, "limit of 128 M"},
		{"pan", "/dev/zero", 7, "limit of 128 M"},
		{"pan", "deep.ktr", 7, "limit of 500"},
		{"pan", "long.ktr", 1, "longer than 64 MiB"},
		{"pan", "whole.ktr", 1, "limit of 2048 MiB"},
		{"pan", "inzip.ktr", 1, "500 times its own size"},
		{"kitchen", "unzip.kjb", 1, "500 times its own size"},
		{"kitchen", "ping.kjb", 1, "runs itself"},
		{"pan", "self.ktr", 0, "more than 100 deep"}, // as in Kettle, an executor outlives the failure of its run
	} {
		p := s.start(c.program, "-file="+c.file, "-level=Error").expect(c.code, c.says)
		if used := p.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; used > mostKilobytes {
			t.Errorf("refusing %s took %d MiB", c.file, used>>10)
		}
	}
	s.expectList("out")
}

func TestCarteRefusesALargeRequestUnread(t *testing.T) {
	s := newSite(t, map[string]string{"a.ktr": chain(generate(3), writeText("out/rows"))})
	address := s.withCarte()
	s.startCarte()
	conn, err := net.Dial("tcp", address)
	s.must(err)
	defer conn.Close()
	login := http.Request{Header: http.Header{}}
	login.SetBasicAuth("etl", "a test's own")
	_, err = fmt.Fprintf(conn, "POST /kettle/registerTrans/?xml=Y HTTP/1.1\r\nHost: %s\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n",
		address, login.Header.Get("Authorization"), 65<<20)
	s.must(err)
	if reply, _ := io.ReadAll(conn); !strings.Contains(string(reply), " 413 ") || !strings.Contains(string(reply), "limit of 64 MiB") {
		t.Errorf("the reply is %s", reply)
	}
	s.start("kitchen", "-file=a.kjb").expect(0)
	s.expectFile("out/rows", generated(3))
}
