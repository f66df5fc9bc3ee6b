// Package cluster submits runs to a cluster and follows them. docs/cluster.md is its manual.
//
// All that a run reads and reports lies in a shared folder; Temporal only says who does what next.
// This package leaves talking to Temporal to the carte program, so that the other programs need not link its SDK.
package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"spoon/engine/encr"
	"spoon/engine/vars"
	"spoon/engine/vfs"
)

// The variables that other packages name.
const (
	AddressVariable = "SPOON_CLUSTER"
	FolderVariable  = "SPOON_CLUSTER_FOLDER"
	PartsVariable   = "SPOON_CLUSTER_PARTS"
)

// Settings says how to reach a cluster's Temporal server.
type Settings struct {
	Address   string
	Namespace string
	Queue     string
	APIKey    string

	TLS                         bool
	Authority, Certificate, Key string // PEM files

	Patience time.Duration // how long a silent worker is waited for
}

// Cluster is a Temporal server and a shared folder.
type Cluster struct {
	Settings
	Folder Folder

	carte string // the program, where it is not beside this one
}

// Configure reads the SPOON_CLUSTER variables. An address that is given comes before theirs.
func Configure(space *vars.Space, address string) (c *Cluster, err error) {
	get := func(suffix string) string { return space.Expand(space.Get(AddressVariable + suffix)) }
	c = &Cluster{carte: get("_CARTE"), Settings: Settings{
		Address: cmp.Or(address, get("")), Namespace: cmp.Or(get("_NAMESPACE"), "default"), Queue: cmp.Or(get("_QUEUE"), "spoon"),
		Authority: get("_CA"), Certificate: get("_CERT"), Key: get("_KEY"),
	}}
	switch {
	case c.Address == "":
		return nil, fmt.Errorf("name the cluster's Temporal server with -cluster=HOST:PORT, or set %s", AddressVariable)
	case get("_FOLDER") == "":
		return nil, fmt.Errorf("set %s to a folder, or an s3: name, that this machine shares with all the workers", FolderVariable)
	case (c.Certificate == "") != (c.Key == ""):
		return nil, errors.New("SPOON_CLUSTER_CERT and SPOON_CLUSTER_KEY must be set together")
	}
	if c.Patience, err = time.ParseDuration(cmp.Or(get("_PATIENCE"), "30s")); err != nil || c.Patience < 2*time.Second {
		return nil, fmt.Errorf("SPOON_CLUSTER_PATIENCE must be a time of 2s or more, such as 30s or 5m, not %q", get("_PATIENCE"))
	}
	if c.APIKey, err = (encr.Encoder{Seed: space.Get(encr.SeedVariable)}).Reveal(get("_API_KEY")); err != nil {
		return nil, fmt.Errorf("SPOON_CLUSTER_API_KEY: %w", err)
	}
	c.TLS = space.IsOn(AddressVariable+"_TLS") || c.APIKey+c.Authority+c.Certificate != ""
	c.Folder.File, err = vfs.Resolve(space, get("_FOLDER"))
	return c, err
}
