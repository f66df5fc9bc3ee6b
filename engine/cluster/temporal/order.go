package temporal

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"spoon/engine/cluster"
)

// Obey carries out the cluster.Order in input, or gives up when input ends.
func Obey(input io.Reader) error {
	// A signal to the whole process group is for the program that gave the order, which then stops the run.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	var order cluster.Order
	if err := json.NewDecoder(input).Decode(&order); err != nil {
		return fmt.Errorf("%s is for pan, kitchen and the designer to call: %w", cluster.OrderCommand, err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, input)
		cancel()
	}()
	c, err := connect(ctx, order.Settings, slog.DiscardHandler)
	if err != nil && order.Verb != cluster.StartRun && order.Verb != cluster.SetSchedule {
		// The run is under way, and outlasts a server that is away.
		err = persist(ctx, func() (err error) {
			c, err = connect(ctx, order.Settings, slog.DiscardHandler)
			return err
		})
	}
	if err != nil {
		return err
	}
	defer c.Close()
	switch order.Verb {
	case cluster.StartRun:
		return c.start(ctx, order.ID, runWorkflow, runInput{Patience: c.Patience})
	case cluster.AwaitRun:
		return c.await(ctx, order.ID)
	case cluster.CancelRun:
		return c.cancel(ctx, order.ID)
	case cluster.SetSchedule:
		return c.schedule(ctx, order.ID, order.Timetable)
	}
	return fmt.Errorf("this carte does not know the order %q: is it of the same version as the program that calls it?", order.Verb)
}
