package s3fs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"spoon/engine/vfs"
)

// bucket has folders only as the beginnings of its keys, and as empty objects whose keys end in a slash.
type bucket struct {
	name, root string
	account
}

func folderKey(p string) string { return strings.TrimLeft(p+"/", "/") }

func translate(err error) error {
	if code := minio.ToErrorResponse(err).Code; code == minio.NoSuchKey {
		return fs.ErrNotExist
	}
	return err
}

func (b *bucket) Root() string { return b.root }

func (b *bucket) Stat(p string) (fs.FileInfo, error) {
	client, err := b.client()
	if err != nil {
		return nil, err
	}
	if p != "/" {
		object, err := client.StatObject(context.Background(), b.name, p[1:], minio.StatObjectOptions{})
		if err = translate(err); !errors.Is(err, fs.ErrNotExist) {
			return vfs.NewInfo(path.Base(p), object.Size, object.LastModified, false), err
		}
	}
	found := p == "/"
	for object := range client.ListObjectsIter(context.Background(), b.name, minio.ListObjectsOptions{Prefix: folderKey(p), MaxKeys: 1}) {
		found, err = true, object.Err
		break
	}
	if !found {
		return nil, fs.ErrNotExist
	}
	return vfs.NewInfo(path.Base(p), 0, time.Time{}, true), err
}

func (b *bucket) List(p string) (infos []fs.FileInfo, err error) {
	client, err := b.client()
	if err != nil {
		return nil, err
	}
	for object := range client.ListObjectsIter(context.Background(), b.name, minio.ListObjectsOptions{Prefix: folderKey(p)}) {
		if object.Err != nil {
			return nil, object.Err
		}
		if name, folder := strings.CutSuffix(strings.TrimPrefix(object.Key, folderKey(p)), "/"); name != "" {
			infos = append(infos, vfs.NewInfo(name, object.Size, object.LastModified, folder))
		}
	}
	return infos, nil
}

func (b *bucket) Open(p string) (io.ReadCloser, error) {
	client, err := b.client()
	if err != nil {
		return nil, err
	}
	content, _, _, err := minio.Core{Client: client}.GetObject(context.Background(), b.name, p[1:], minio.GetObjectOptions{})
	return content, translate(err)
}

func (b *bucket) MkdirAll(p string) error { return b.put(folderKey(p), strings.NewReader(""), 0) }

func (b *bucket) put(key string, content io.Reader, size int64) error {
	client, err := b.client()
	if err == nil {
		_, err = client.PutObject(context.Background(), b.name, key, content, size, minio.PutObjectOptions{SendContentMd5: true, DisableContentSha256: true})
	}
	return err
}

func (b *bucket) Remove(p string) error {
	info, err := b.Stat(p)
	if err != nil {
		return err
	}
	key := p[1:]
	if info.IsDir() {
		if inside, err := b.List(p); err != nil || len(inside) > 0 {
			return cmp.Or(err, errors.New("the folder is not empty"))
		}
		key = folderKey(p)
	}
	client, err := b.client()
	if err != nil {
		return err
	}
	return client.RemoveObject(context.Background(), b.name, key, minio.RemoveObjectOptions{})
}

func (b *bucket) Rename(from, to string) error {
	if from == to {
		return nil
	}
	return errors.ErrUnsupported
}

func (b *bucket) SetModTime(string, time.Time) error { return errors.ErrUnsupported }

// upload gathers an object in a temporary file, so that it appears whole or not at all, and its parts can be sent again.
type upload struct {
	*os.File
	bucket *bucket
	key    string
}

func (b *bucket) Create(p string) (vfs.Upload, error) {
	file, err := os.CreateTemp("", "spoon-s3-")
	return &upload{file, b, p[1:]}, err
}

// Append starts from a copy of the object, since an object cannot grow.
func (b *bucket) Append(p string) (vfs.Upload, int64, error) {
	u, err := b.Create(p)
	if err != nil {
		return nil, 0, err
	}
	old, err := b.Open(p)
	if errors.Is(err, fs.ErrNotExist) {
		return u, 0, nil
	}
	var size int64
	if err == nil {
		size, err = io.Copy(u, old)
		_ = old.Close()
	}
	if err != nil {
		return nil, 0, errors.Join(err, u.Abandon(false))
	}
	return u, size, nil
}

func (u *upload) Commit() error {
	size, err := u.Seek(0, io.SeekEnd)
	if err == nil {
		err = u.bucket.put(u.key, io.NewSectionReader(u, 0, size), size)
	}
	return errors.Join(err, u.Abandon(false))
}

func (u *upload) Abandon(bool) error { return errors.Join(u.Close(), os.Remove(u.Name())) }
