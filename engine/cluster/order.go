package cluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// OrderCommand is the subcommand of carte that reads an Order from its input and carries it out.
const OrderCommand = "cluster-order"

// Verb is what an order asks of Temporal.
type Verb string

const (
	StartRun    Verb = "start"
	AwaitRun    Verb = "await"
	CancelRun   Verb = "cancel"
	SetSchedule Verb = "schedule"
)

// Order is one request to Temporal about a run or schedule.
type Order struct {
	Settings
	Verb      Verb
	ID        string
	Timetable Timetable
}

// Timetable says when a schedule runs: by a cron expression, at an interval, or at a time of day.
type Timetable struct {
	Cron  string
	Every time.Duration

	Hour, Minute int
	Weekday      *time.Weekday
	DayOfMonth   int // a month that lacks it has its last day instead; 0 for any

	Zone string // blank for UTC
}

// order hands carte the order on its input, where other users cannot read the API key.
// The input stays open, so that carte ends when this program does.
func (c *Cluster) order(ctx context.Context, o Order) error {
	program, err := c.findCarte()
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, OrderCommand)
	cmd.Stderr = &complaint
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	o.Settings = c.Settings
	unsent := json.NewEncoder(input).Encode(o)
	if err := cmp.Or(cmd.Wait(), unsent); err == nil || complaint.Len() == 0 {
		return err
	}
	return errors.New(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "carte: "))
}

func (c *Cluster) findCarte() (string, error) {
	if c.carte != "" {
		return c.carte, nil
	}
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "carte")); err == nil {
			return beside, nil
		}
	}
	program, err := exec.LookPath("carte")
	if err != nil {
		return "", fmt.Errorf("a run on a cluster needs the carte program beside this one, or on the PATH: %w", err)
	}
	return program, nil
}
