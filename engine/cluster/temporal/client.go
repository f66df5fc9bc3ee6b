package temporal

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	sdk "go.temporal.io/sdk/temporal"

	"spoon/engine/cluster"
	"spoon/engine/cluster/work"
)

// connection is a cluster's Temporal server.
type connection struct {
	client.Client
	cluster.Settings
}

func connect(ctx context.Context, s cluster.Settings, log slog.Handler) (c connection, err error) {
	options := client.Options{HostPort: s.Address, Namespace: s.Namespace, Logger: sdklog.NewStructuredLogger(slog.New(log))}
	if s.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(s.APIKey)
	}
	if s.TLS {
		if options.ConnectionOptions.TLS, err = tlsConfig(s); err != nil {
			return c, err
		}
	}
	if c.Client, err = client.DialContext(ctx, options); err != nil {
		return c, fmt.Errorf("cannot reach the Temporal server at %s: %w", s.Address, err)
	}
	c.Settings = s
	return c, nil
}

func tlsConfig(s cluster.Settings) (*tls.Config, error) {
	config := new(tls.Config)
	if s.Authority != "" {
		pem, err := os.ReadFile(s.Authority)
		if err != nil {
			return nil, fmt.Errorf("SPOON_CLUSTER_CA: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("SPOON_CLUSTER_CA: %s holds no certificate in PEM form", s.Authority)
		}
	}
	if s.Certificate != "" {
		pair, err := tls.LoadX509KeyPair(s.Certificate, s.Key)
		if err != nil {
			return nil, fmt.Errorf("SPOON_CLUSTER_CERT and SPOON_CLUSTER_KEY: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// start does nothing when there is, or was, a workflow with the id.
func (c connection) start(ctx context.Context, id, name string, input any) error {
	options := client.StartWorkflowOptions{ID: id, TaskQueue: c.Queue, WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE}
	_, err := c.ExecuteWorkflow(ctx, options, name, input)
	return err
}

// persist calls do until the server has answered it, however long the server is away.
func persist(ctx context.Context, do func() error) error {
	for {
		err := do()
		_, failed := errors.AsType[*sdk.WorkflowExecutionError](err)
		_, denied := errors.AsType[*serviceerror.PermissionDenied](err)
		_, invalid := errors.AsType[*serviceerror.InvalidArgument](err)
		if err == nil || failed || denied || invalid || isNotFound(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second / 2):
		}
	}
}

func isNotFound(err error) bool {
	_, notFound := errors.AsType[*serviceerror.NotFound](err)
	return notFound
}

func (c connection) await(ctx context.Context, id string) error {
	return innermost(persist(ctx, func() error { return c.GetWorkflow(ctx, id, "").Get(ctx, nil) }))
}

func (c connection) cancel(ctx context.Context, id string) error {
	if err := persist(ctx, func() error { return c.CancelWorkflow(ctx, id, "") }); !isNotFound(err) {
		return err
	}
	return nil
}

func spreadID(run, key string) string { return run + "/" + key }

func (c connection) Spread(ctx context.Context, s work.Spread) error {
	id := spreadID(s.Run, s.Key)
	if err := persist(ctx, func() error { return c.start(ctx, id, spreadWorkflow, spreadInput{Spread: s, Patience: c.Patience}) }); err != nil {
		return err
	}
	return c.await(ctx, id)
}

func (c connection) Halt(run, key string) error {
	ctx, id := context.Background(), spreadID(run, key)
	if err := c.cancel(ctx, id); err != nil {
		return err
	}
	_ = c.await(ctx, id) // it has ended, or never began
	return nil
}
