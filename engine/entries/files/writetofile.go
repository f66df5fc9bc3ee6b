package files

import (
	"spoon/engine/charset"
	"spoon/engine/entry"
	"spoon/engine/spec"
)

func init() {
	entry.Register[WriteToFile](spec.About{
		ID: "WRITE_TO_FILE", Name: "Write to file", Category: category, Icon: "files/file-write", SideEffects: true,
		Help:        "Writes a text to a file.",
		Differences: []string{"A blank text gives an empty file; Kettle empties the file and then fails."},
	}, entry.Traits{})
}

// WriteToFile writes a text to a file.
type WriteToFile struct {
	Filename     string `path:"filename" label:"File name" is:"outfile,vars,required"`
	CreateFolder bool   `path:"createParentFolder" label:"Create parent folder"`
	Append       bool   `path:"appendFile" label:"Append file"`
	Encoding     string `path:"encoding" label:"Encoding" is:"encoding,vars"`
	Content      string `path:"content" label:"Text" is:"lines,vars"`
}

func (s *WriteToFile) Run(c *entry.Context) (bool, error) {
	encoding, err := charset.For(c.Scope, s.Encoding)
	if err != nil {
		return false, err
	}
	file, err := c.File(s.Filename)
	if err != nil {
		return false, err
	}
	if err := file.Parent().EnsureFolder(s.CreateFolder); err != nil {
		return false, err
	}
	open := file.Create
	if s.Append {
		open = file.Append
	}
	out, err := open()
	if err != nil {
		return false, err
	}
	defer out.Close()
	if out.Size() > 0 {
		encoding = encoding.Unmarked()
	}
	data, err := encoding.Encode(s.Content)
	if err != nil {
		return false, err
	}
	if _, err := out.Write(data); err != nil {
		return false, err
	}
	return true, out.Commit()
}
