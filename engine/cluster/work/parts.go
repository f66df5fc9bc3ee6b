package work

import (
	"cmp"
	"errors"
	"sync"

	"spoon/engine/cluster"
	"spoon/engine/cluster/split"
	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/engine/step"
)

// exchangeFolder holds the rows that a transformation's parts send each other.
const exchangeFolder = "rows"

// parts is a split transformation, as the task that waits for it sees it.
type parts struct {
	*attempt
	key    string
	plan   *split.Plan
	scope  *host.Scope
	events cluster.Reader

	boardMu sync.Mutex
	board   cluster.Board
	lines   result.Lines
}

func (p *parts) await() (result.Result, error) {
	s := Spread{Key: p.key}
	for _, stage := range p.plan.Stages {
		s.Stages = append(s.Stages, len(stage))
	}
	p.scope.Log.Basicf("The transformation is split, into stages of %v parts", s.Stages)
	stop := every(tick, func() { _ = p.events.Read(false, p.relay) }) // the last read reports what is wrong
	err := p.spread(s)
	stop()
	if err = cmp.Or(err, p.events.Read(true, p.relay)); err != nil {
		return result.Result{}, err
	}
	_ = p.events.Run.Join(exchangeFolder).RemoveAll() // or else it goes at the end of the run
	return p.gather()
}

// relay logs the parts' lines as the transformation's own, so that log files, log tables and mails have them.
func (p *parts) relay(event cluster.Event) {
	for _, line := range event.Lines {
		p.scope.Log.Relay(line)
	}
	p.boardMu.Lock()
	defer p.boardMu.Unlock()
	p.board.Post(event)
}

func (p *parts) gather() (all result.Result, err error) {
	whole := true
	for stage, parts := range p.plan.Stages {
		for nr := range parts {
			o, err := findOutcome(p.run, Piece{Key: p.key, Stage: stage, Nr: nr}.task())
			if err != nil {
				return all, err
			}
			if whole = whole && o != nil && o.good(); o != nil {
				all = all.Plus(o.Result.Result)
				all.Stopped = all.Stopped || o.Result.Stopped
			}
		}
	}
	all.OK, all.Stopped = whole, !whole && (p.ctx.Err() != nil || all.Stopped && all.Errors == 0)
	if !whole && !all.Stopped && all.Errors == 0 {
		return all, errors.New("the transformation's parts were cancelled")
	}
	p.boardMu.Lock()
	defer p.boardMu.Unlock()
	p.lines = all.Lines
	return all, nil
}

func (p *parts) Metrics() []step.Metrics {
	p.boardMu.Lock()
	defer p.boardMu.Unlock()
	return p.board.Metrics()
}

func (p *parts) Lines() result.Lines {
	p.boardMu.Lock()
	defer p.boardMu.Unlock()
	return p.lines
}
