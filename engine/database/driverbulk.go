package database

import "context"

func (l *driverLink) together(ctx context.Context, calls []Call, found *finder) error {
	ctx, unwatch := l.watch(ctx)
	defer unwatch()
	st := calls[0].Statement
	switch {
	case found != nil && st.db.dialect.unions:
		return l.findTogether(ctx, calls, found)
	case found != nil:
		return errNotTogether
	case l.join == nil || l.join(st).most < 2:
		_, err := l.run(ctx, calls, false, nil)
		return err
	}
	return l.join(st).inPieces(calls, func(joined Call, _ int) error {
		_, err := l.change(ctx, joined)
		return err
	})
}
