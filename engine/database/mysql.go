package database

import (
	"bytes"
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-sql-driver/mysql"

	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

func mysqlDialect() *dialect {
	return &dialect{
		family:  MySQL,
		connect: connectMySQL,
		options: mysqlOptions,
		refusal: func(err error) bool {
			// These are a full disk, a shutdown, a lock wait, a deadlock and a killed query or connection.
			fatal := []uint16{1021, 1053, 1205, 1213, 1317, 1927}
			refused, ok := errors.AsType[*mysql.MySQLError](err)
			return ok && !slices.Contains(fatal, refused.Number)
		},

		syntax:   syntax{nameQuotes: "`", backslashes: true, hashComments: true},
		foldCase: sameCase,
		literal: func(text string) string {
			return "'" + strings.NewReplacer(`\`, `\\`, "'", "''", "\n", `\n`, "\r", `\r`, "\x00", `\0`).Replace(text) + "'"
		},
		bytes: "X'%s'",

		savepoint: "SAVEPOINT spoon", rollbackTo: "ROLLBACK TO SAVEPOINT spoon", release: "RELEASE SAVEPOINT spoon",

		truncate:     "TRUNCATE TABLE %s",
		nextValue:    "SELECT NEXT VALUE FOR %s",
		lastInsertID: true,
		locksScanned: true,
		unions:       true,
		lockTable:    "DO GET_LOCK(MD5(%q), 3600)",

		plainTable: `SELECT 1 FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
			WHERE t.table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND t.table_name = ? AND e.savepoints = 'YES'
			AND NOT EXISTS (SELECT 1 FROM information_schema.triggers WHERE event_object_schema = t.table_schema AND event_object_table = t.table_name)
			AND NOT EXISTS (SELECT 1 FROM information_schema.referential_constraints WHERE constraint_schema = t.table_schema
				AND table_name = t.table_name AND referenced_table_name = t.table_name)`,
		catalog: catalog{
			version:       "SELECT CONCAT(@@version_comment, ' ', VERSION())",
			currentSchema: "SELECT DATABASE()",
			schemas:       "SELECT schema_name FROM information_schema.schemata ORDER BY 1",
			catalogs:      "SELECT schema_name FROM information_schema.schemata ORDER BY 1",
			primaryKey:    standardPrimaryKey,
			objects: `SELECT table_schema AS owner, table_name AS name,
					CASE WHEN table_type LIKE '%VIEW' THEN 'VIEW' WHEN table_type = 'SEQUENCE' THEN 'SEQUENCE' ELSE 'TABLE' END AS kind
				FROM information_schema.tables UNION ALL SELECT routine_schema, routine_name, 'PROCEDURE' FROM information_schema.routines`,
		},

		columnType: columnTypes{
			date: "DATETIME(3)", timestamp: "DATETIME(6)", boolean: "BOOLEAN", binary: "LONGBLOB",
			numbers: numberTypes{small: "INT", medium: "INT", large: "BIGINT", float: "DOUBLE", decimal: "DECIMAL", unbounded: "DECIMAL(65, 30)"},
			text:    "VARCHAR", longestText: 255, longText: "LONGTEXT",
		}.of,
		keyType: "BIGINT NOT NULL PRIMARY KEY", autoKeyType: "BIGINT AUTO_INCREMENT NOT NULL PRIMARY KEY", firstAutoKey: 1,
		addColumn:   "ALTER TABLE %s ADD %s %s",
		alterColumn: "ALTER TABLE %s MODIFY %s %s",
		call:        callMySQL,
	}
}

var mysqlOptions = map[string]string{
	"usessl": "useSSL", "requiressl": "requireSSL", "verifyservercertificate": "verify", "trustservercertificate": "trust", "sslmode": "sslMode",
	"disablesslhostnameverification": "anyName", "enabledtlsprotocols": "protocols", "tlsversions": "protocols", "enabledsslprotocolsuites": "protocols",
	"serversslcert": "trustStore", "truststore": "trustStore", "trustcertificatekeystoreurl": "trustStore",
	"truststorepassword": "trustStorePassword", "trustcertificatekeystorepassword": "trustStorePassword",
	"keystore": "keyStore", "clientcertificatekeystoreurl": "keyStore", "keystorepassword": "keyStorePassword", "clientcertificatekeystorepassword": "keyStorePassword",
	"connecttimeout": "connectTimeout", "sockettimeout": "socketTimeout", "usecompression": "compress", "allowmultiqueries": "multi",
	"zerodatetimebehavior": "zeroDates", "tinyint1isbit": "tinyBit", "yearisdatetype": "yearDate", "useaffectedrows": "affected",
	"servertimezone": "zone", "connectiontimezone": "zone", "sessionvariables": "session", "connectioncollation": "collation",
	"jdbccomplianttruncation": "strict",
}

func connectMySQL(ctx context.Context, d *Database) (link, error) {
	options, err := d.address.translate(mysqlOptions)
	if err != nil {
		return nil, err
	}
	config, err := mysqlConfig(d, options)
	if err != nil {
		return nil, err
	}
	zone := d.scope.Values.Zone
	if name := options["zone"]; name != "" && name != "LOCAL" {
		if zone, err = time.LoadLocation(name); err != nil {
			return nil, fmt.Errorf("the option serverTimezone: %w", err)
		}
	}
	l := &driverLink{zone: calendar.ZoneOf(zone), driverTraits: mysqlTraits(d, options)}
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(ctx, network, address)
		l.cut = func() { _ = socket.Close() } // the call under way tells of it
		return socket, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	if l.conn, err = connector.Connect(ctx); err != nil {
		return nil, err
	}
	if options["session"] != "" {
		if _, err := l.exec(ctx, "SET "+options["session"]); err != nil {
			return nil, errors.Join(fmt.Errorf("the option sessionVariables: %w", err), l.close())
		}
	}
	return l, nil
}

func mysqlConfig(d *Database, options map[string]string) (*mysql.Config, error) {
	a, config := d.address, mysql.NewConfig()
	mode, err := mysqlTLSMode(options)
	if config.AllowFallbackToPlaintext = mode == tlsPreferred; mode != tlsDisabled {
		config.TLS, err = d.mysqlTLS(mode, options)
	}
	if err != nil {
		return nil, err
	}
	config.Net, config.Addr = "tcp", net.JoinHostPort(cmp.Or(a.host, "localhost"), cmp.Or(a.port, "3306"))
	config.User, config.Passwd, config.DBName, config.Logger = a.user, a.password, a.database, &mysql.NopLogger{}
	config.ClientFoundRows, config.MultiStatements = !isTrue(options["affected"]), isTrue(options["multi"])
	config.Collation = options["collation"]
	// Rows are read only as fast as later steps take them, and the server would give up after a minute.
	config.Params = map[string]string{"net_write_timeout": "86400"}
	if isTrue(cmp.Or(options["strict"], "true")) {
		config.Params["sql_mode"] = "CONCAT(@@sql_mode, ',STRICT_TRANS_TABLES')"
	}
	if config.Timeout, err = duration(cmp.Or(options["connectTimeout"], "30000"), time.Millisecond); err != nil {
		return nil, err
	}
	if config.ReadTimeout, err = duration(options["socketTimeout"], time.Millisecond); err != nil {
		return nil, err
	}
	return config, config.Apply(mysql.EnableCompression(isTrue(options["compress"])), mysql.TinyInt1IsBool(isTrue(cmp.Or(options["tinyBit"], "true"))))
}

var mysqlClasses = map[string]class{
	"BOOLEAN": booleanClass, "TINYINT": tinyintClass, "UNSIGNED TINYINT": smallintClass, "SMALLINT": smallintClass, "UNSIGNED SMALLINT": intClass,
	"MEDIUMINT": intClass, "UNSIGNED MEDIUMINT": intClass, "INT": intClass, "UNSIGNED INT": bigintClass, "BIGINT": bigintClass,
	"UNSIGNED BIGINT": unsignedBigintClass, "DECIMAL": decimalClass, "FLOAT": floatClass, "DOUBLE": floatClass,
	"DATE": dateClass, "TIME": timeClass, "YEAR": yearClass, "DATETIME": timestampClass, "TIMESTAMP": timestampClass,
	"BIT": binaryClass, "BINARY": binaryClass, "VARBINARY": binaryClass, "TINYBLOB": binaryClass, "BLOB": binaryClass,
	"MEDIUMBLOB": binaryClass, "LONGBLOB": binaryClass, "GEOMETRY": binaryClass,
}

func mysqlTraits(d *Database, options map[string]string) driverTraits {
	zeroDates := strings.ToLower(strings.ReplaceAll(options["zeroDates"], "_", ""))
	if zeroDates == "" && d.address.kind == "MARIADB" {
		zeroDates = "converttonull"
	}
	return driverTraits{
		column: func(d *Database, rows driver.Rows, i int) Column {
			const bytesACharacter = 4
			name, sqlType, _, size, scale := typeOf(rows, i)
			c := mysqlClasses[sqlType]
			switch {
			case sqlType == "VARCHAR" || sqlType == "CHAR" || sqlType == "ENUM":
				size = max(unsized, mysqlWidth(rows, i)/bytesACharacter)
			case sqlType == "BIT" && mysqlWidth(rows, i) == 1:
				c = booleanClass
			case c == yearClass && !isTrue(cmp.Or(options["yearDate"], "true")):
				c = smallintClass
			}
			return d.column(name, sqlType, c, size, scale)
		},
		bind: func(v driver.Value, _ value.Type) (driver.Value, error) {
			switch v := v.(type) {
			case moment:
				return string(v.appendText(nil)), nil
			case *apd.Decimal:
				return v.Text('f'), nil
			}
			return v, nil
		},
		mend: func(columns []Column, values []driver.Value) error { return mendZeroDates(columns, values, zeroDates) },
		join: joinMySQL, drains: true,
		limit: func(rows int64) string {
			if rows == 0 {
				return "SET SQL_SELECT_LIMIT = DEFAULT"
			}
			return fmt.Sprintf("SET SQL_SELECT_LIMIT = %d", rows)
		},
	}
}

// mysqlWidth is a column's length in bytes or bits, which the driver reads but does not offer.
func mysqlWidth(rows driver.Rows, i int) int {
	return int(reflect.ValueOf(rows).Elem().FieldByName("rs").FieldByName("columns").Index(i).FieldByName("length").Uint())
}

func mendZeroDates(columns []Column, values []driver.Value, behavior string) error {
	for i := range columns {
		if text, _ := values[i].([]byte); !columns[i].Type.IsTime() || !bytes.HasPrefix(text, []byte("0000-00-00")) {
			continue
		}
		switch behavior {
		case "converttonull":
			values[i] = nil
		case "round":
			values[i] = "0001-01-01"
		default:
			return fmt.Errorf("the column %q holds the date 0000-00-00; to read it as null, give the connection the option zeroDateTimeBehavior=convertToNull", columns[i].Name)
		}
	}
	return nil
}
