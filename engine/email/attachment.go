package email

import (
	"archive/zip"
	"io"
	"path"
	"strconv"
	"strings"

	"spoon/engine/deflate"
	"spoon/engine/files"
	"spoon/engine/host"
	"spoon/engine/vfs"
)

// Attachment is a file in a message. It is read while the message is sent.
type Attachment struct {
	Name      string
	ContentID string
	Write     func(io.Writer) error
}

// Bytes attaches content that is in memory.
func Bytes(name, content string) Attachment {
	return Attachment{Name: name, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

// Files attaches each file under its own name.
func Files(found ...vfs.Entry) (attachments []Attachment) {
	for _, file := range found {
		attachments = append(attachments, Attachment{Name: file.Base(), Write: func(w io.Writer) error { return copyFile(w, file.File) }})
	}
	return attachments
}

// Zipped attaches the files as one archive, or nothing when there are none. Files of one name are numbered.
func Zipped(name string, found []vfs.Entry) []Attachment {
	if len(found) == 0 {
		return nil
	}
	if name = path.Base(strings.ReplaceAll(name, `\`, "/")); name == "." {
		name = "attachments.zip"
	}
	return []Attachment{{Name: name, Write: func(w io.Writer) error {
		archive, taken := deflate.NewZipWriter(w), map[string]bool{}
		for _, file := range found {
			inside := FreeName(file.Base(), func(name string) bool { return taken[name] })
			taken[inside] = true
			packed, err := archive.CreateHeader(&zip.FileHeader{Name: inside, Method: zip.Deflate, Modified: file.Info.ModTime()})
			if err != nil {
				return err
			}
			if err := copyFile(packed, file.File); err != nil {
				return err
			}
		}
		return archive.Close()
	}}}
}

// FreeName is the first of a.txt, a1.txt, a2.txt and so on that is not taken.
func FreeName(name string, taken func(string) bool) string {
	extension, free := path.Ext(name), name
	for n := 1; taken(free); n++ {
		free = strings.TrimSuffix(name, extension) + strconv.Itoa(n) + extension
	}
	return free
}

func copyFile(w io.Writer, file vfs.File) error {
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}

// Image is a picture that an HTML message shows with src="cid:ID".
type Image struct {
	File      string `path:"image_name" label:"Image" is:"file,vars"`
	ContentID string `path:"content_id" label:"Content ID" is:"vars"`
}

// Embed gives the images as attachments. A missing one is logged, so that the mail still goes.
func Embed(scope *host.Scope, images []Image) (embedded []Attachment) {
	for _, image := range images {
		file, err := files.LookupFile(scope, image.File)
		if err != nil {
			scope.Log.Errorf("The image %s is left out: %v", image.File, err)
			continue
		}
		attachment := Files(file)[0]
		attachment.ContentID = image.ContentID
		embedded = append(embedded, attachment)
	}
	return embedded
}
