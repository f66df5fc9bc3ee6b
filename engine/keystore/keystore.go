// Package keystore reads certificates and keys from the files that Java users have, JKS and PKCS #12, and from PEM.
package keystore

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"software.sslmate.com/src/go-pkcs12"
)

func unreadable(err error) error {
	return fmt.Errorf("cannot be read as JKS, PKCS #12 or PEM: %w", err)
}

// Trusted gives the certificates to trust. Its error continues a sentence that names the file.
func Trusted(data []byte, password string) (_ *x509.CertPool, err error) {
	pool := x509.NewCertPool()
	var certificates []*x509.Certificate
	switch {
	case bytes.HasPrefix(data, []byte(jksMagic)):
		certificates, err = trustedInJKS(data, password)
	case pool.AppendCertsFromPEM(data):
		return pool, nil
	default:
		certificates, err = pkcs12.DecodeTrustStore(data, password)
	}
	if err == nil && len(certificates) == 0 {
		err = errors.New("it holds no certificate")
	}
	if err != nil {
		return nil, unreadable(err)
	}
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool, nil
}

// KeyPair gives the first private key, with its certificates. Its error continues a sentence that names the file.
func KeyPair(data []byte, storePassword, keyPassword string) (pair tls.Certificate, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(jksMagic)):
		pair, err = pairInJKS(data, storePassword, keyPassword)
	case bytes.Contains(data, []byte("-----BEGIN ")):
		pair, err = tls.X509KeyPair(data, data)
	default:
		var above []*x509.Certificate
		if pair.PrivateKey, pair.Leaf, above, err = pkcs12.DecodeChain(data, storePassword); err == nil {
			for _, certificate := range append([]*x509.Certificate{pair.Leaf}, above...) {
				pair.Certificate = append(pair.Certificate, certificate.Raw)
			}
		}
	}
	if err != nil {
		return pair, unreadable(err)
	}
	return pair, nil
}
