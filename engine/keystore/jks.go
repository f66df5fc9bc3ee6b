package keystore

import (
	"bytes"
	"crypto/sha1"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"slices"
	"unicode/utf16"

	"golang.org/x/crypto/cryptobyte"
)

const (
	jksMagic   = "\xfe\xed\xfe\xed\x00\x00\x00\x02"
	jksKeyPair = 1
)

var errDamaged = errors.New("it is damaged")

// jksDigest hashes a password, as Java holds it, and what follows.
func jksDigest(password string, parts ...[]byte) []byte {
	h := sha1.New()
	for _, unit := range utf16.Encode([]rune(password)) {
		h.Write([]byte{byte(unit >> 8), byte(unit)})
	}
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

// jksEntry is a trusted certificate, or a key with its chain.
type jksEntry struct {
	lockedKey []byte
	chain     [][]byte
}

// readJKS follows Java: the password only guards against changes, and may be left out.
func readJKS(data []byte, password string) (entries []jksEntry, err error) {
	if len(data) < len(jksMagic)+sha1.Size {
		return nil, errDamaged
	}
	content, digest := data[:len(data)-sha1.Size], data[len(data)-sha1.Size:]
	if password != "" && !bytes.Equal(digest, jksDigest(password, []byte("Mighty Aphrodite"), content)) { // the phrase is part of the format
		return nil, errors.New("the password is wrong, or the file was changed")
	}
	in := cryptobyte.String(content[len(jksMagic):])
	var count uint32
	if !in.ReadUint32(&count) {
		return nil, errDamaged
	}
	for range count {
		entry, ok := readJKSEntry(&in)
		if !ok {
			return nil, errDamaged
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func readJKSEntry(in *cryptobyte.String) (entry jksEntry, ok bool) {
	const dateSize = 8
	var kind, size uint32
	var name cryptobyte.String
	chain := uint32(1)
	ok = in.ReadUint32(&kind) && in.ReadUint16LengthPrefixed(&name) && in.Skip(dateSize)
	if ok && kind == jksKeyPair {
		ok = in.ReadUint32(&size) && in.ReadBytes(&entry.lockedKey, int(size)) && in.ReadUint32(&chain)
	}
	for i := uint32(0); ok && i < chain; i++ {
		var encoded []byte
		ok = in.ReadUint16LengthPrefixed(&name) && in.ReadUint32(&size) && in.ReadBytes(&encoded, int(size))
		entry.chain = append(entry.chain, encoded)
	}
	return entry, ok && chain > 0
}

// trustedInJKS gives the certificates that Java would trust: the trusted entries, and each key pair's own.
func trustedInJKS(data []byte, password string) (certificates []*x509.Certificate, err error) {
	entries, err := readJKS(data, password)
	for _, entry := range entries {
		// Old stores hold roots that Go refuses, such as ones with a negative serial number. The others still serve.
		if certificate, err := x509.ParseCertificate(entry.chain[0]); err == nil {
			certificates = append(certificates, certificate)
		}
	}
	return certificates, err
}

func pairInJKS(data []byte, storePassword, keyPassword string) (pair tls.Certificate, err error) {
	entries, err := readJKS(data, storePassword)
	if err != nil {
		return pair, err
	}
	at := slices.IndexFunc(entries, func(e jksEntry) bool { return e.lockedKey != nil })
	if at < 0 {
		return pair, errors.New("it holds no private key")
	}
	var locked struct {
		Algorithm pkix.AlgorithmIdentifier
		Data      []byte // a salt, the key under a stream of digests, and the key's own digest
	}
	if _, err := asn1.Unmarshal(entries[at].lockedKey, &locked); err != nil || len(locked.Data) < 2*sha1.Size {
		return pair, errDamaged
	}
	end := len(locked.Data) - sha1.Size
	stream, key, check := locked.Data[:sha1.Size], slices.Clone(locked.Data[sha1.Size:end]), locked.Data[end:]
	for block := range slices.Chunk(key, sha1.Size) {
		stream = jksDigest(keyPassword, stream)
		subtle.XORBytes(block, block, stream)
	}
	if !bytes.Equal(check, jksDigest(keyPassword, key)) {
		return pair, errors.New("the key's password is wrong")
	}
	pair.Certificate = entries[at].chain
	pair.PrivateKey, err = x509.ParsePKCS8PrivateKey(key)
	return pair, err
}
