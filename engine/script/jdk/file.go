package jdk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spoon/engine/vfs"
)

// File is java.io.File, and also java.nio.file.Path.
type File struct {
	name string // as the script gave it
	vfs.File
}

// FileNamed is new File(name).
func FileNamed(env *Env, name string) *File { return &File{name, IO(vfs.Resolve(env.Vars, name))} }

func (f *File) String() string        { return f.name }
func (f *File) hash() int             { return HashCode(f.name) }
func (f *File) equals(other any) bool { o, ok := other.(*File); return ok && o.name == f.name }

func (f *File) child(name string) *File {
	return &File{strings.TrimRight(f.name, `/\`) + string(filepath.Separator) + name, f.Join(name)}
}

func (f *File) parent() *File {
	at := strings.LastIndexAny(strings.TrimRight(f.name, `/\`), `/\`)
	if at < 0 {
		return nil
	}
	return &File{f.name[:max(at, 1)], f.Parent()}
}

func (f *File) exists() bool { return IO(f.Exists()) }

// IsFile reports whether it exists and is no folder.
func (f *File) IsFile() bool { return f.exists() && !f.IsFolder() }

func (f *File) info(read func(fs.FileInfo) int64) int64 {
	info, err := f.Stat()
	if err != nil {
		return 0
	}
	return read(info)
}

func (f *File) children(part func(*File) any, elem *Class) any {
	entries, err := f.List()
	if err != nil {
		return nil
	}
	found := &Array{Elem: elem}
	for _, entry := range entries {
		found.Items = append(found.Items, part(f.child(entry.Base())))
	}
	return found
}

func fileMembers() Members {
	type F = *File
	return Members{
		Constants: map[string]any{
			"separator": string(filepath.Separator), "separatorChar": Char(filepath.Separator), "pathSeparator": string(os.PathListSeparator),
		},
		New: Overloads{FileNamed, F.child, func(env *Env, folder, name string) F { return FileNamed(env, folder).child(name) }},
		Methods: Funcs{
			"exists canRead": F.exists, "isFile": F.IsFile, "isDirectory": F.IsFolder, "isHidden": F.Hidden, "resolve": F.child,
			"getName getFileName": F.Base, "getPath": F.String, "getParentFile": F.parent,
			"getAbsolutePath getCanonicalPath": func(f F) string { return f.File.String() },
			"getAbsoluteFile toAbsolutePath":   func(f F) F { return &File{f.File.String(), f.File} },
			"toPath toFile":                    func(f F) F { return f },
			"getParent": func(f F) Text {
				if f.parent() == nil {
					return nil
				}
				return f.parent().name
			},
			"length":        func(f F) int64 { return f.info(fs.FileInfo.Size) },
			"lastModified":  func(f F) int64 { return f.info(func(i fs.FileInfo) int64 { return i.ModTime().UnixMilli() }) },
			"delete":        func(f F) bool { return f.Remove() == nil },
			"mkdirs":        func(f F) bool { return !f.exists() && f.MkdirAll() == nil },
			"mkdir":         func(f F) bool { return !f.exists() && f.Parent().IsFolder() && f.MkdirAll() == nil },
			"renameTo":      func(f, to F) bool { return f.Rename(to.File) == nil },
			"createNewFile": func(f F) bool { return !f.exists() && IO(true, f.WriteAll(nil)) },
			"list":          func(f F) textArray { return f.children(func(c F) any { return c.Base() }, String) },
			"listFiles":     func(f F) fileArray { return f.children(func(c F) any { return c }, ClassOf(f)) },
		},
	}
}

type (
	copyOption any
	textArray  any
	fileArray  any
)

func filesMembers() Members {
	type F = *File
	transfer := func(do func(from, to vfs.File) error) func(from, to F, options ...copyOption) F {
		return func(from, to F, options ...copyOption) F {
			if to.exists() && !slices.ContainsFunc(options, func(o copyOption) bool { return ToString(o) != "COPY_ATTRIBUTES" }) {
				Throw("IOException", "%s exists already", to)
			}
			return IO(to, do(from.File, to.File))
		}
	}
	return Members{Static: Funcs{
		"exists": F.exists, "isDirectory": F.IsFolder, "isRegularFile": F.IsFile,
		"copy": transfer(vfs.File.CopyTo), "move": transfer(vfs.File.Rename),
		"size":              func(f F) int64 { return IO(f.Stat()).Size() },
		"delete":            func(f F) { Check("IOException", f.Remove()) },
		"deleteIfExists":    func(f F) bool { return f.exists() && IO(true, f.Remove()) },
		"createDirectories": func(f F) F { return IO(f, f.MkdirAll()) },
		"readAllBytes":      func(f F) []byte { return IO(f.ReadAll()) },
		"write":             func(f F, data []byte) F { return IO(f, f.WriteAll(data)) },
	}}
}

func init() {
	Declare(Decl{Name: "java.io.File", Also: []string{"java.nio.file.Path"}, Go: []any{(*File)(nil)}, Effects: true, Members: fileMembers})
	StandsFor[textArray](String.Array())
	StandsFor[fileArray](Lookup("java.io.File").Array())
	Declare(Decl{Name: "java.nio.file.Files", Effects: true, Members: filesMembers})
	DeclareEnum("java.nio.file.StandardCopyOption", (*copyOption)(nil), nil, "REPLACE_EXISTING", "COPY_ATTRIBUTES", "ATOMIC_MOVE")
	Declare(Decl{Name: "java.nio.file.Paths", Effects: true, Members: func() Members {
		return Members{Static: Funcs{"get": func(env *Env, first string, more ...string) *File {
			f := FileNamed(env, first)
			for _, name := range more {
				f = f.child(name)
			}
			return f
		}}}
	}})
}
