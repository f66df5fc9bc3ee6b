package host

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"strings"

	"spoon/graph"
)

// Repositories is a host that can reach repositories.
type Repositories interface {
	// Connected names the repository that the run uses, and its user. Both are blank when there is none.
	Connected() (name, user string)
	// Connect opens one of the repositories that are defined on this machine.
	Connect(name, user, password string) (Exporter, error)
}

// Exporter is an open repository, as a job entry sees it.
type Exporter interface {
	// Folders gives the paths of the folders in a folder.
	Folders(folder string) ([]string, error)
	// Export writes the documents at and below a folder as Kettle's export XML. No kinds means both.
	Export(ctx context.Context, w io.Writer, folder string, kinds ...graph.Kind) error
	io.Closer
}

// Path is the file name or, for a place in a repository, the directory and name together.
func (r Reference) Path() string {
	return cmp.Or(r.Filename, strings.TrimSuffix(r.Directory, "/")+"/"+strings.TrimPrefix(r.Name, "/"))
}

const repositoryScheme = "repository://"

// RepositoryFilename is what stands for the file name of the document at a path, such as /etl/load.ktr, in a repository.
func RepositoryFilename(repository, path string) string {
	return repositoryScheme + url.PathEscape(repository) + path
}

// RepositoryPath gives the path in a name that RepositoryFilename made.
func RepositoryPath(filename string) (path string, ok bool) {
	rest, ok := strings.CutPrefix(filename, repositoryScheme)
	if !ok {
		return "", false
	}
	_, path, _ = strings.Cut(rest, "/")
	return "/" + path, true
}
