// Package mongodb holds the steps that read and write MongoDB collections.
package mongodb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"spoon/engine/host"
	"spoon/engine/netconn"
	"spoon/engine/spec"
	"spoon/engine/step"
)

const category = "Big Data"

// Connection is the settings whose tags both steps share.
type Connection struct {
	Mechanism      string      `path:"auth_mech" label:"Authentication mechanism" choices:"SCRAM-SHA-1|SCRAM-SHA-256|PLAIN" is:"open,vars" help:"When blank, the server chooses." when:"!UseURI"`
	Kerberos       bool        `path:"auth_kerberos" label:"Use Kerberos" unsupported:"there is no Kerberos login"`
	SSL            bool        `path:"use_ssl_socket_factory" label:"Use SSL" when:"!UseURI"`
	AllMembers     bool        `path:"use_all_replica_members" label:"Use all members of the replica set" when:"!UseURI"`
	ConnectTimeout spec.Number `path:"connect_timeout" label:"Connection timeout (ms)" is:"vars" when:"!UseURI"`
	SocketTimeout  spec.Number `path:"socket_timeout" label:"Request timeout (ms)" is:"vars,beside" when:"!UseURI"`
	UseURI         bool        `path:"use_connection_string" label:"Use a connection string instead"`
	URI            string      `path:"connection_string" label:"Connection string" is:"secret,vars,required" when:"UseURI"`
	ReadPreference string      `path:"read_preference" label:"Read preference" choices:"primary|primaryPreferred|secondary|secondaryPreferred|nearest" default:"primary" is:"open,vars"`
}

// place is the settings whose tags differ between the steps.
type place struct {
	hosts                        string
	port                         spec.Number
	user, password, authDatabase string
	database, collection         string
}

func (c Connection) options(scope *host.Scope, p place) (*options.ClientOptions, error) {
	o := options.Client()
	if c.UseURI {
		uri, err := scope.Reveal(c.URI)
		return o.ApplyURI(uri), err
	}
	for name := range strings.SplitSeq(cmp.Or(p.hosts, "localhost"), ",") {
		port := p.port
		if bare, own, err := net.SplitHostPort(strings.TrimSpace(name)); err == nil {
			name, port = bare, spec.Number(own)
		}
		address, err := netconn.Address(name, port, 27017)
		if err != nil {
			return nil, err
		}
		o.Hosts = append(o.Hosts, address)
	}
	o.SetDirect(len(o.Hosts) == 1 && !c.AllMembers)
	password, passwordErr := scope.Reveal(p.password)
	if p.user != "" {
		o.SetAuth(options.Credential{Username: p.user, Password: password, AuthSource: cmp.Or(p.authDatabase, p.database), AuthMechanism: c.Mechanism})
	}
	connect, connectErr := c.ConnectTimeout.Or(0)
	if wait := time.Duration(connect) * time.Millisecond; wait > 0 {
		o.SetConnectTimeout(wait).SetServerSelectionTimeout(wait)
	}
	request, requestErr := c.SocketTimeout.Or(0)
	if request > 0 {
		o.SetTimeout(time.Duration(request) * time.Millisecond)
	}
	var tlsErr error
	if c.SSL {
		o.TLSConfig, tlsErr = netconn.TLS(scope, "") // the driver names each server
	}
	return o, errors.Join(passwordErr, connectErr, requestErr, tlsErr)
}

// connect gives a collection whose server has answered. The caller disconnects it.
func (c Connection) connect(ctx context.Context, scope *host.Scope, p place, own *options.ClientOptions) (*mongo.Collection, error) {
	o, err := c.options(scope, p)
	if err != nil {
		return nil, err
	}
	client, err := mongo.Connect(own, o)
	if err != nil {
		return nil, fmt.Errorf("the MongoDB connection's settings: %w", err)
	}
	collection := client.Database(p.database).Collection(p.collection)
	if err := client.Ping(ctx, nil); err != nil {
		disconnect(collection)
		return nil, fmt.Errorf("cannot connect to MongoDB: %w", err)
	}
	return collection, nil
}

// try logs in and leaves again, for the dialog's Test button.
func (c Connection) try(ctx context.Context, scope *host.Scope, p place) error {
	collection, err := c.connect(ctx, scope, p, options.Client().SetServerSelectionTimeout(5*time.Second))
	if err == nil {
		disconnect(collection)
	}
	return err
}

func (s *Input) Test(ctx context.Context, scope *host.Scope) error {
	return s.try(ctx, scope, s.place())
}

func (s *Output) Test(ctx context.Context, scope *host.Scope) error {
	return s.try(ctx, scope, s.place())
}

func (c Connection) open(run *step.Context, p place, own *options.ClientOptions) (*mongo.Collection, error) {
	collection, err := c.connect(run.Ctx, run.Scope, p, own)
	if err == nil {
		run.OnClose(func(step.Outcome) error {
			disconnect(collection)
			return nil
		})
	}
	return collection, err
}

func disconnect(collection *mongo.Collection) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = collection.Database().Client().Disconnect(ctx) // every write has been answered by now
}
