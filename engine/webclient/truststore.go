package webclient

import (
	"crypto/x509"
	"fmt"

	"spoon/engine/host"
	"spoon/engine/keystore"
	"spoon/engine/vfs"
)

// TrustedRoots reads a trust store. With none it gives nil, which means the system's certificates.
func TrustedRoots(scope *host.Scope, name, password string) (*x509.CertPool, error) {
	if name == "" {
		name, password = scope.Vars.Get("javax.net.ssl.trustStore"), scope.Vars.Get("javax.net.ssl.trustStorePassword")
	}
	if name == "" {
		return nil, nil
	}
	password, err := scope.Reveal(password)
	if err != nil {
		return nil, err
	}
	file, err := vfs.Resolve(scope.Vars, name)
	if err != nil {
		return nil, err
	}
	data, err := file.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("the trust store: %w", err)
	}
	pool, err := keystore.Trusted(data, password)
	if err != nil {
		return nil, fmt.Errorf("the trust store %s %w", file, err)
	}
	return pool, nil
}
