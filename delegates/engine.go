package delegates

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/graph"
	"spoon/repository"
)

// Local is this machine, as a Carte server needs it. It takes over the documents that it is handed.
type Local struct{}

func (Local) StartTransformation(ctx context.Context, doc *graph.Document, config TransExecutionConfiguration) (Handle, error) {
	return startTransformation(ctx, doc, config)
}

func (Local) StartJob(ctx context.Context, doc *graph.Document, config JobExecutionConfiguration) (Handle, error) {
	return startJob(ctx, doc, config)
}

func (Local) Open(filename string) (*graph.Document, error) { return Open(filename) }

func (Local) Connect(login message.RepositoryLogin) (_ execution.Repository, disconnect func(), err error) {
	r, err := repository.Connect(login.Name, login.User, string(login.Password))
	if errors.Is(err, repository.ErrLogin) {
		return nil, nil, fmt.Errorf("%w: %w", fs.ErrPermission, err)
	} else if err != nil {
		return nil, nil, err
	}
	return r, func() { _ = r.Close() }, nil
}
