package netconn

import (
	"context"
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"spoon/engine/netconn/nettest"
)

func TestASilentServerIsLeft(t *testing.T) {
	listener, _ := nettest.Listen(t)
	for silence, want := range map[time.Duration]error{0: net.ErrClosed, time.Millisecond: os.ErrDeadlineExceeded} {
		ctx, stop := context.WithCancel(t.Context())
		conn, err := Dialer{Silence: silence}.Dial(ctx, listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		if silence == 0 {
			stop()
		}
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, want) {
			t.Errorf("with a limit of %v, reading gives %v", silence, err)
		}
		stop()
	}
}
