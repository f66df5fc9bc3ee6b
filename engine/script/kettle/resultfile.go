package kettle

import (
	"slices"

	"spoon/engine/result"
	"spoon/engine/script/jdk"
	"spoon/engine/vfs"
)

// Kettle hands out a result's files as objects of Commons VFS, which print as URLs.
type (
	fileObject  struct{ *jdk.File }
	fileName    struct{ vfs.File }
	fileContent struct{ vfs.File }
)

func (f *fileObject) String() string { return f.URL() }
func (f *fileName) String() string   { return f.URL() }

func objectOf(env *jdk.Env, name string) *fileObject { return &fileObject{jdk.FileNamed(env, name)} }

func resultFileMembers() jdk.Members {
	type F = *result.File
	kinds := []result.FileKind{result.GeneralFile, result.LogFile, result.ErrorLineFile, result.ErrorFile, result.WarningFile}
	constants := map[string]any{}
	for code, kind := range kinds {
		constants["FILE_TYPE_"+string(kind)] = code
	}
	return jdk.Members{Constants: constants, Methods: jdk.Funcs{
		"getFile":      func(env *jdk.Env, f F) *fileObject { return objectOf(env, f.Name) },
		"getOrigin":    func(f F) string { return f.Origin },
		"getComment":   func(f F) jdk.Text { return orNull(f.Comment) },
		"getType":      func(f F) int { return slices.Index(kinds, f.Kind) },
		"getTypeCode":  func(f F) string { return string(f.Kind) },
		"getTimestamp": func(env *jdk.Env, f F) *jdk.Date { return env.Date(f.Time.UnixMilli()) },
	}}
}

func fileObjectMembers() jdk.Members {
	type F = *fileObject
	return jdk.Members{Methods: jdk.Funcs{
		"getName":                   func(f F) *fileName { return &fileName{f.File.File} },
		"getContent":                func(f F) *fileContent { return &fileContent{f.File.File} },
		"getParent":                 func(env *jdk.Env, f F) F { return objectOf(env, f.Parent().String()) },
		"getURL getPublicURIString": F.String,
		"exists":                    func(f F) bool { return jdk.IO(f.Exists()) },
		"isFile":                    func(f F) bool { return f.IsFile() },
		"isFolder":                  func(f F) bool { return f.IsFolder() },
		"delete":                    func(f F) bool { return f.Remove() == nil },
	}}
}

func fileNameMembers() jdk.Members {
	type N = *fileName
	return jdk.Members{Methods: jdk.Funcs{
		"getBaseName":            func(n N) string { return n.Base() },
		"getExtension":           func(n N) string { return n.Ext() },
		"getPath getPathDecoded": func(n N) string { return n.Path() },
		"getURI getFriendlyURI":  N.String,
		"getParent":              func(n N) N { return &fileName{n.Parent()} },
	}}
}

func fileContentMembers() jdk.Members {
	return jdk.Members{Methods: jdk.Funcs{
		"getSize":             func(c *fileContent) int64 { return jdk.IO(c.Stat()).Size() },
		"getLastModifiedTime": func(c *fileContent) int64 { return jdk.IO(c.Stat()).ModTime().UnixMilli() },
	}}
}

func init() {
	const commons = "org.apache.commons.vfs2."
	jdk.Declare(jdk.Decl{Name: core + "ResultFile", Go: []any{(*result.File)(nil)}, Members: resultFileMembers})
	jdk.Declare(jdk.Decl{Name: commons + "FileObject", Go: []any{(*fileObject)(nil)}, Effects: true, Members: fileObjectMembers})
	jdk.Declare(jdk.Decl{Name: commons + "FileName", Go: []any{(*fileName)(nil)}, Members: fileNameMembers})
	jdk.Declare(jdk.Decl{Name: commons + "FileContent", Go: []any{(*fileContent)(nil)}, Members: fileContentMembers})
}
