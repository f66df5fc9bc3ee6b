// Package s3fs gives vfs the names s3://bucket/key, for Amazon S3 and the stores that speak its protocol.
package s3fs

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"spoon/engine/encr"
	"spoon/engine/vfs"
)

func init() { vfs.RegisterRemote(resolve, "s3", "s3a", "s3n") }

// account is all that decides which client a name uses.
type account struct{ endpoint, region, keyID, secret, token, profile string }

func resolve(v vfs.Variables, address vfs.Address) (vfs.Remote, string, error) {
	name, path := address.Host, address.Path
	if name == address.Scheme || name == "s3" { // Kettle's older form, s3://key:secret@s3/bucket/key
		name, path, _ = strings.Cut(path[1:], "/")
		path = "/" + path
	}
	if name == "" {
		return nil, "", errors.New("an s3: name needs a bucket")
	}
	setting := func(name string) string { return cmp.Or(v.Get(name), os.Getenv(name)) }
	a := account{
		endpoint: cmp.Or(setting("AWS_ENDPOINT_URL_S3"), setting("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"),
		region:   cmp.Or(setting("AWS_REGION"), setting("AWS_DEFAULT_REGION")),
		keyID:    address.User, secret: address.Password, profile: setting("AWS_PROFILE"),
	}
	if a.keyID == "" {
		a.keyID, a.secret, a.token = setting("AWS_ACCESS_KEY_ID"), setting("AWS_SECRET_ACCESS_KEY"), setting("AWS_SESSION_TOKEN")
	}
	secret, err := encr.Encoder{Seed: v.Get(encr.SeedVariable)}.Reveal(a.secret)
	a.secret = secret
	b := &bucket{name: name, root: address.Scheme + "://" + name, account: a}
	if address.User != "" {
		b.root = address.Scheme + "://" + url.User(address.User).String() + "@" + name
	}
	return b, path, err
}

// clients also knows each key's secret, because the names that steps hand to each other hold none.
var clients = struct {
	sync.Mutex
	byAccount map[account]*minio.Client
	secrets   map[string]string
}{byAccount: map[account]*minio.Client{}, secrets: map[string]string{}}

func (a account) client() (*minio.Client, error) {
	clients.Lock()
	defer clients.Unlock()
	a.secret = cmp.Or(a.secret, clients.secrets[a.keyID])
	clients.secrets[a.keyID] = a.secret
	if client := clients.byAccount[a]; client != nil {
		return client, nil
	}
	endpoint, err := url.Parse(a.endpoint)
	if err != nil || endpoint.Host == "" || endpoint.User != nil {
		return nil, errors.New("AWS_ENDPOINT_URL must be like https://host:port")
	}
	login := credentials.NewStaticV4(a.keyID, a.secret, a.token)
	if a.keyID == "" { // with no such file, requests are anonymous
		login = credentials.NewChainCredentials([]credentials.Provider{&credentials.FileAWSCredentials{Profile: a.profile}})
	}
	const tries = 4
	client, err := minio.New(endpoint.Host, &minio.Options{Creds: login, Secure: endpoint.Scheme != "http", Region: a.region, MaxRetries: tries})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", endpoint.Host, err)
	}
	clients.byAccount[a] = client
	return client, nil
}
