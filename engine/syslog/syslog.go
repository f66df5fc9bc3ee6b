// Package syslog is what the step and the job entry that write to a syslog server share.
package syslog

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"spoon/engine/netconn"
	"spoon/engine/spec"
	"spoon/engine/value"
)

// Target is where messages go, and what is put before them.
type Target struct {
	Server   string      `path:"servername" label:"Server" is:"vars,required"`
	Port     spec.Number `path:"port" label:"Server port" new:"514"`
	Facility string      `path:"facility" label:"Facility" default:"USER" choices:"KERNEL|USER|MAIL|DAEMON|AUTH|SYSLOG|LPR|NEWS|UUCP|CRON|LOCAL0|LOCAL1|LOCAL2|LOCAL3|LOCAL4|LOCAL5|LOCAL6|LOCAL7"`
	Priority string      `path:"priority" label:"Priority" default:"INFO" choices:"EMERGENCY|ALERT|CRITICAL|ERROR|WARNING|NOTICE|INFO|DEBUG"`
	AddHost  bool        `path:"addHostname" label:"Add hostname to message" new:"Y"`
	AddTime  bool        `path:"addTimestamp" label:"Add timestamp to message" new:"Y"`
	TimeMask string      `path:"datePattern" label:"Date pattern" is:"mask,vars" default:"MMM dd HH:mm:ss" when:"AddTime"`
}

// code is the PRI of RFC 3164.
func (t Target) code() int {
	facility := slices.Index(strings.Fields("KERNEL USER MAIL DAEMON AUTH SYSLOG LPR NEWS UUCP CRON"), t.Facility)
	if digit, local := strings.CutPrefix(t.Facility, "LOCAL"); local {
		n, _ := strconv.Atoi(digit)
		facility = 16 + n
	}
	return 8*facility + slices.Index(strings.Fields("EMERGENCY ALERT CRITICAL ERROR WARNING NOTICE INFO DEBUG"), t.Priority)
}

// Writer sends each message as one UDP packet.
type Writer struct {
	net.PacketConn
	server *net.UDPAddr
	prefix func() string
}

// Open sends nothing yet.
func (t Target) Open(ctx context.Context, env *value.Env) (*Writer, error) {
	address, err := netconn.Address(t.Server, t.Port, 514)
	if err != nil {
		return nil, err
	}
	mask, err := env.DateFormat(t.TimeMask, value.NewMeta("", value.Date))
	if err != nil && t.AddTime {
		return nil, err
	}
	machine, _ := os.Hostname()
	code := t.code()
	w := &Writer{prefix: func() string {
		prefix := fmt.Sprintf("<%d>", code)
		if t.AddTime {
			prefix += mask.Format(time.Now().UnixMilli()) + " : "
		}
		if t.AddHost {
			prefix += machine + " "
		}
		return prefix
	}}
	if w.server, err = net.ResolveUDPAddr("udp", address); err != nil {
		return nil, err
	}
	// Not connected, so that a server which is down fails no run, as in Kettle.
	w.PacketConn, err = new(net.ListenConfig).ListenPacket(ctx, "udp", ":0")
	return w, err
}

// Send keeps the message on one line, so that its text cannot pass for another message.
func (w *Writer) Send(message string) error {
	if message == "" {
		return errors.New("the message is empty")
	}
	_, err := w.WriteTo([]byte(w.prefix()+strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(message)), w.server)
	return err
}
