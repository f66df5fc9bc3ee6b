package js

import (
	"errors"
	"time"

	"spoon/engine/charset"
	"spoon/engine/script/jdk"
	"spoon/engine/vfs"
)

func (c call) file(i int) *jdk.File {
	if absent(c.value(i)) {
		jdk.Throw("NullPointerException", "the name of a file is null")
	}
	return jdk.FileNamed(c.env, c.text(i))
}

func (c call) readText(f *jdk.File, encoding string) string {
	return jdk.IO(jdk.IO(charset.For(c.env.Scope, encoding)).Decode(jdk.IO(f.ReadAll())))
}

func (c call) appendTo(f *jdk.File, text string) {
	data := jdk.IO(jdk.IO(charset.For(c.env.Scope, "")).Unmarked().Encode(text))
	out := jdk.IO(f.Append())
	_, err := out.Write(data)
	jdk.Check("IOException", errors.Join(err, out.Commit()))
}

func effect(least, most int, do func(c call)) function {
	f := action(least, most, do)
	f.effects = true
	return f
}

func fileFunctions() map[string]function {
	// As in Kettle, these give null, false or 0 for a file that is not there.
	about := func(missing any, read func(*jdk.File) any) function {
		return function{least: 1, most: 1, do: func(c call) any {
			if f := c.file(0); jdk.IO(f.Exists()) {
				return read(f)
			}
			return missing
		}}
	}
	transfer := func(do func(from, to vfs.File) error) function {
		return effect(3, 3, func(c call) {
			if from, to := c.file(0), c.file(1); from.IsFile() && (c.value(2).ToBoolean() || !jdk.IO(to.Exists())) {
				jdk.Check("IOException", to.Parent().MkdirAll())
				jdk.Check("IOException", do(from.File, to.File))
			}
		})
	}
	isFile := about(false, func(f *jdk.File) any { return f.IsFile() })
	return map[string]function{
		"fileExists": isFile, "isFile": isFile, "copyFile": transfer(vfs.File.CopyTo), "moveFile": transfer(vfs.File.Rename),

		"isFolder":            about(false, func(f *jdk.File) any { return f.IsFolder() }),
		"getShortFilename":    about(nil, func(f *jdk.File) any { return f.Base() }),
		"getFileExtension":    about(nil, func(f *jdk.File) any { return f.Ext() }),
		"getParentFoldername": about(nil, func(f *jdk.File) any { return f.Parent().String() }),
		"getFileSize": about(0, func(f *jdk.File) any {
			if f.IsFolder() {
				return 0
			}
			return jdk.IO(f.Stat()).Size()
		}),
		"getLastModifiedTime": {least: 2, most: 2, do: func(c call) any {
			if f := c.file(0); jdk.IO(f.Exists()) {
				return c.dateMask().Format(jdk.IO(f.Stat()).ModTime().UnixMilli())
			}
			return nil
		}},
		"loadFileContent": {least: 1, most: 2, needs: 1, do: func(c call) any {
			if c.count() == 1 || absent(c.value(1)) {
				return c.readText(c.file(0), "")
			}
			return c.readText(c.file(0), c.text(1))
		}},
		"appendToFile": effect(2, 2, func(c call) { c.appendTo(c.file(0), c.text(1)) }),
		"createFolder": effect(1, 1, func(c call) { jdk.Check("IOException", c.file(0).MkdirAll()) }),
		"touch": effect(1, 1, func(c call) {
			c.appendTo(c.file(0), "")
			jdk.Check("IOException", c.file(0).SetModTime(time.Now()))
		}),
		"deleteFile": effect(1, 1, func(c call) {
			if f := c.file(0); f.IsFile() {
				jdk.Check("IOException", f.Remove())
			}
		}),
	}
}
