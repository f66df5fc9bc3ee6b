package jdk

import (
	"context"
	"errors"
	"io"
	"sync"

	"spoon/engine/host"
	"spoon/engine/value/calendar"
)

// Env is what surrounds a script.
type Env struct {
	*host.Scope
	Ctx      context.Context
	Zone     *TimeZone
	Locale   *Locale
	Calendar calendar.Calendar

	mu   sync.Mutex
	open map[io.Closer]bool
}

// NewEnv takes the default zone and locale from the run.
func NewEnv(ctx context.Context, scope *host.Scope) *Env {
	rules, local := scope.Values.Calendar(), scope.Values.Locale
	return &Env{Scope: scope, Ctx: ctx, Zone: &TimeZone{Zone: rules.Zone}, Locale: &Locale{local.Language, local.Country}, Calendar: rules}
}

// Close closes the files that the script left open.
func (e *Env) Close() error {
	var faults []error
	for file := range e.open {
		faults = append(faults, e.release(file))
	}
	return errors.Join(faults...)
}

func (e *Env) hold(file io.Closer) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.open == nil {
		e.open = map[io.Closer]bool{}
	}
	e.open[file] = true
}

func (e *Env) release(file io.Closer) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.open[file] {
		return nil
	}
	delete(e.open, file)
	return file.Close()
}
