package database

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/encr"
	"spoon/engine/host"
	"spoon/engine/spec"
)

// Database is a connection resolved for one run. It writes SQL for its database, and opens sessions.
type Database struct {
	settings *Connection // with variables expanded
	address  address
	dialect  *dialect
	scope    *host.Scope
}

// address is where a database is and how to log in, whether from a connection's settings or from a JDBC URL.
type address struct {
	kind           string // a connection type
	host, port     string
	database       string
	user, password string
	options        []Option
}

// Resolve finds the connection of that name and resolves it. It connects to nothing.
func Resolve(scope *host.Scope, name, partition string) (*Database, error) {
	c, err := Find(scope, name)
	if err != nil {
		return nil, err
	}
	return c.Resolve(scope, partition)
}

// Resolve expands the connection's variables and works out its database. The partition may be blank.
func (c *Connection) Resolve(scope *host.Scope, partition string) (*Database, error) {
	d := &Database{settings: spec.Expand(c, scope.Vars.Expand), scope: scope}
	var err error
	if d.settings.Password, err = encr.Resolve(scope.Vars, c.Password); err == nil {
		err = d.locate(partition)
	}
	if err != nil {
		return nil, fmt.Errorf("connection %q: %w", c.Name, err)
	}
	return d, nil
}

func (d *Database) locate(partition string) (err error) {
	c := d.settings
	switch kind := strings.ToUpper(c.Type); {
	case c.Access == "JNDI":
		d.address, err = jndiAddress(d.scope, c.Database)
	case c.Access != "Native" && c.Access != "OCI":
		return fmt.Errorf("%s access is not supported; choose Native", c.Access)
	case kind == "GENERIC":
		d.address, err = parseURL(c.URL)
		d.address.user, d.address.password = cmp.Or(c.User, d.address.user), cmp.Or(c.Password, d.address.password)
		d.address.options = append(d.address.options, c.Options...)
	default:
		d.address, err = c.address(kind, partition)
	}
	if err != nil {
		return err
	}
	if d.dialect = dialectOf(d.address.kind); d.dialect == nil {
		return fmt.Errorf("the database type %s is not supported", c.Type)
	}
	if d.address.port == "-1" {
		d.address.port = ""
	}
	d.address.password, err = encr.For(d.scope.Vars).Reveal(d.address.password)
	d.scope.Log.Hide(d.address.password)
	d.scope.Log.Hide(d.Option("sslpassword"))
	return err
}

func (c *Connection) address(kind, partition string) (address, error) {
	a := address{kind, c.Server, c.Port, c.Database, c.User, c.Password, slices.Clone(c.Options)}
	if kind == "REDSHIFT" && c.RedshiftLogin != "" && c.RedshiftLogin != "Standard" {
		return a, fmt.Errorf("logging in with %s is not supported; use a user name and password", c.RedshiftLogin)
	}
	if kind == "MSSQLNATIVE" && c.WindowsUser {
		a.options = append(a.options, Option{"integratedSecurity", "true"})
	}
	if !c.Clustered || partition == "" {
		return a, nil
	}
	at := slices.IndexFunc(c.Partitions, func(p Partition) bool { return p.ID == partition })
	if at < 0 {
		return a, fmt.Errorf("it has no database for the partition %q", partition)
	}
	p := c.Partitions[at]
	a.host, a.port, a.database = p.Server, p.Port, p.Database
	if p.User != "" {
		a.user, a.password = p.User, p.Password
	}
	return a, nil
}

// WithDatabase is the connection to another database on the same server.
func (d *Database) WithDatabase(name string) *Database {
	other := *d
	other.address.database = name
	return &other
}

// Option is the value of one of the connection's options, or blank.
func (d *Database) Option(name string) string {
	if at := slices.IndexFunc(d.address.options, func(o Option) bool { return strings.EqualFold(o.Name, name) }); at >= 0 {
		return d.address.options[at].Value
	}
	return ""
}

// Name is the connection's.
func (d *Database) Name() string { return d.settings.Name }

// Family is the kind of SQL that the database speaks.
func (d *Database) Family() Family { return d.dialect.family }

// Location tells databases apart: it is the same for two connections to the same one.
func (d *Database) Location() string {
	return strings.Join([]string{string(d.dialect.family), d.address.host, d.address.port, d.address.database}, "|")
}

// Clustered reports whether each partition has a database of its own.
func (d *Database) Clustered() bool { return d.settings.Clustered }
