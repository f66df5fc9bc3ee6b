package keystore

import (
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"os"
	"slices"
	"strings"
	"testing"

	"software.sslmate.com/src/go-pkcs12"
)

// The store was made by Java's keytool, and holds a key pair and a trusted certificate.
func javaStore(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/store.jks")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTrustedInJKS(t *testing.T) {
	certificates, err := trustedInJKS(javaStore(t), "changeit")
	if err != nil || len(certificates) != 2 || certificates[0].Subject.CommonName != "test" {
		t.Errorf("got %d certificates, %v", len(certificates), err)
	}
	if _, err := Trusted(javaStore(t), "wrong"); err == nil || !strings.Contains(err.Error(), "password") {
		t.Errorf("a wrong password gave %v", err)
	}
}

func TestKeyPairInEveryFormat(t *testing.T) {
	pair, err := KeyPair(javaStore(t), "changeit", "changeit")
	if err != nil {
		t.Fatal(err)
	}
	certificate, _ := x509.ParseCertificate(pair.Certificate[0])
	p12, _ := pkcs12.Modern.Encode(pair.PrivateKey, certificate, nil, "changeit")
	key, _ := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	text := slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	for name, data := range map[string][]byte{"jks": javaStore(t), "p12": p12, "pem": text} {
		read, err := KeyPair(data, "changeit", "changeit")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if !certificate.PublicKey.(interface{ Equal(crypto.PublicKey) bool }).Equal(read.PrivateKey.(crypto.Signer).Public()) {
			t.Errorf("%s: the key is not the certificate's", name)
		}
	}
	if _, err := KeyPair(javaStore(t), "changeit", "wrong"); err == nil || !strings.Contains(err.Error(), "key's password") {
		t.Errorf("a wrong password gave %v", err)
	}
}

func FuzzJKS(f *testing.F) {
	f.Add(javaStore(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if certificates, err := trustedInJKS(data, ""); err != nil && certificates != nil {
			t.Error("a damaged store gave certificates")
		}
		_, _ = pairInJKS(data, "", "changeit")
	})
}
