package command

import (
	"context"
	"errors"

	"spoon/delegates"
	"spoon/graph"
)

func clusterFlags() []flag {
	return []flag{
		{"cluster", valued, "runs on the cluster of this Temporal server: HOST:PORT"},
		{"detach", switched, "submits the run to the cluster, and does not wait for it"},
		{"attach", valued, "follows the cluster's run with this id, in place of -file"},
		{"cron", valued, "has the cluster run it by this cron expression"},
	}
}

func (c *command) cluster() delegates.Cluster {
	return delegates.Cluster{Address: c.text("cluster"), Cron: c.text("cron"), Detach: c.on("detach"), Run: c.text("attach")}
}

func (c *command) chooseCluster() error {
	if _, named := c.values["cluster"]; !named && c.cluster() == (delegates.Cluster{}) || c.values["cluster"] == "None" {
		return nil
	}
	if c.text("capture") != "" {
		return errors.New("-capture needs a run on this machine")
	}
	c.config.Target = c.cluster()
	return nil
}

func (c *command) attach(ctx context.Context, _ *graph.Document) int {
	handle, err := c.cluster().Attach(ctx, c.config)
	if err != nil {
		c.log.Errorf("%v", err)
		return exitNotLoaded
	}
	outcome, err := c.console.watch(handle)
	if err != nil {
		return exitUnexpected
	}
	if c.on("metrics") {
		c.printMetrics(handle.StepMetrics())
	}
	return c.conclude(outcome)
}
