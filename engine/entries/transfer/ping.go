package transfer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"spoon/engine/entry"
	"spoon/engine/spec"
)

func init() {
	entry.Register[ping](spec.About{
		ID: "PING", Name: "Ping a host", Category: "Utility", Icon: "utility/plug",
		Help: "Succeeds when a host answers. The classic way runs the system's ping program. " +
			"The system way knocks at the host's echo port, where a refusal is an answer too, and then sends one ping.",
	}, entry.Traits{})
}

type ping struct {
	Host    string      `path:"hostname" label:"Host name/IP" is:"vars,required"`
	Way     string      `path:"pingtype" label:"Ping type" choices:"classicPing=Classic|systemPing=System|bothPings=Both" default:"classicPing" is:"loose"`
	Packets spec.Number `path:"nbr_packets|nbrpaquets" label:"Nr packets to send" is:"vars" new:"2" when:"!Way=systemPing"`
	Timeout spec.Number `path:"timeout" label:"Timeout (ms)" is:"vars" new:"3000" when:"!Way=classicPing"`
}

var echoPort = "7"

func (s *ping) Run(c *entry.Context) (_ bool, err error) {
	host := strings.TrimSpace(s.Host)
	if host == "" || strings.ContainsAny(host[:1], "-/") {
		return false, fmt.Errorf("%q is not a host's name", host)
	}
	if s.Way != "classicPing" {
		err = reach(c.Ctx, host, time.Duration(c.NumberOr(s.Timeout, 300))*time.Millisecond)
	}
	if s.Way == "classicPing" || s.Way == "bothPings" && err != nil {
		err = runPing(c.Ctx, host, c.NumberOr(s.Packets, 2))
	}
	if err != nil {
		return false, fmt.Errorf("cannot reach %s: %w", host, err)
	}
	return true, nil
}

func reach(ctx context.Context, host string, timeout time.Duration) error {
	const refusedOnWindows = syscall.Errno(10061)
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, "tcp", net.JoinHostPort(host, echoPort))
	switch {
	case err == nil:
		return conn.Close()
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, refusedOnWindows):
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if runPing(ctx, host, 1) == nil {
		return nil
	}
	return err
}

func runPing(ctx context.Context, host string, packets int64) error {
	count := "-c"
	if runtime.GOOS == "windows" {
		count = "-n"
	}
	output, err := exec.CommandContext(ctx, "ping", count, strconv.FormatInt(packets, 10), host).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}
