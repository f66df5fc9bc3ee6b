package webclient

import (
	"bytes"
	"crypto/sha1"
	"crypto/x509"
	"errors"
	"fmt"
	"unicode/utf16"

	"golang.org/x/crypto/cryptobyte"
	"software.sslmate.com/src/go-pkcs12"

	"spoon/engine/host"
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
	pool := x509.NewCertPool()
	var certificates []*x509.Certificate
	switch {
	case bytes.HasPrefix(data, []byte(jksMagic)):
		certificates, err = readJKS(data, password)
	case pool.AppendCertsFromPEM(data):
		return pool, nil
	default:
		certificates, err = pkcs12.DecodeTrustStore(data, password)
	}
	if err == nil && len(certificates) == 0 {
		err = errors.New("it holds no certificate")
	}
	if err != nil {
		return nil, fmt.Errorf("the trust store %s cannot be read as JKS, PKCS #12 or PEM: %w", file, err)
	}
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool, nil
}

const (
	jksMagic   = "\xfe\xed\xfe\xed\x00\x00\x00\x02"
	jksKeyPair = 1
)

var errDamaged = errors.New("it is damaged")

// jksDigest is what ends a Java key store. The phrase is part of the format.
func jksDigest(content []byte, password string) []byte {
	h := sha1.New()
	for _, unit := range utf16.Encode([]rune(password)) {
		h.Write([]byte{byte(unit >> 8), byte(unit)})
	}
	h.Write([]byte("Mighty Aphrodite"))
	h.Write(content)
	return h.Sum(nil)
}

// readJKS gives the certificates that Java would trust: the trusted entries, and each key pair's own.
// As in Java, the password only guards against changes, and may be left out.
func readJKS(data []byte, password string) ([]*x509.Certificate, error) {
	if len(data) < len(jksMagic)+sha1.Size {
		return nil, errDamaged
	}
	content, digest := data[:len(data)-sha1.Size], data[len(data)-sha1.Size:]
	if password != "" && !bytes.Equal(digest, jksDigest(content, password)) {
		return nil, errors.New("the password is wrong, or the file was changed")
	}
	in := cryptobyte.String(content[len(jksMagic):])
	var entries uint32
	if !in.ReadUint32(&entries) {
		return nil, errDamaged
	}
	var certificates []*x509.Certificate
	for range entries {
		encoded, ok := readJKSEntry(&in)
		if !ok {
			return nil, errDamaged
		}
		// Old stores hold roots that Go refuses, such as ones with a negative serial number. The others still serve.
		if certificate, err := x509.ParseCertificate(encoded); err == nil {
			certificates = append(certificates, certificate)
		}
	}
	return certificates, nil
}

func readJKSEntry(in *cryptobyte.String) (certificate []byte, ok bool) {
	const dateSize = 8
	var kind, size uint32
	var name cryptobyte.String
	chain := uint32(1)
	ok = in.ReadUint32(&kind) && in.ReadUint16LengthPrefixed(&name) && in.Skip(dateSize)
	if ok && kind == jksKeyPair {
		ok = in.ReadUint32(&size) && in.Skip(int(size)) && in.ReadUint32(&chain)
	}
	for i := uint32(0); ok && i < chain; i++ {
		var encoded []byte
		if ok = in.ReadUint16LengthPrefixed(&name) && in.ReadUint32(&size) && in.ReadBytes(&encoded, int(size)); i == 0 {
			certificate = encoded
		}
	}
	return certificate, ok
}
