package delegates

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/trans"
	"spoon/graph"
)

// transRun is a transformation running on this machine.
type transRun struct {
	*localRun
	trans  *trans.Trans
	config TransExecutionConfiguration

	rowsMu    sync.Mutex
	kept      map[string]*sample
	sniffers  []*sniffer
	previewed bool // the preview has all its rows, and has stopped the run
}

// sample collects up to a number of rows.
type sample struct {
	batches []*row.Batch
	room    int
}

func (s *sample) add(b *row.Batch) {
	if n := min(s.room, b.Len); n > 0 {
		s.batches, s.room = append(s.batches, b.Slice(0, n).Detach()), s.room-n
	}
}

type sniffer struct {
	sample
	step   string
	copyNr int
	input  bool
	full   context.CancelFunc
}

func startTransformation(ctx context.Context, doc *graph.Document, config TransExecutionConfiguration) (Handle, error) {
	local, err := newLocalRun(doc, config.Configuration)
	if err != nil {
		return nil, err
	}
	r := &transRun{localRun: local, config: config, kept: map[string]*sample{}}
	options := trans.Options{
		Scope: r.scope, Previous: config.Previous, SafeMode: config.SafeMode,
		Preview: config.Preview, PreviewEffects: config.PreviewEffects, Tap: r.tap, HopTap: config.HopTap, ReadTap: r.readTap,
	}
	if config.Tap == nil && len(config.Preview) == 0 {
		options.OmitAfter = trans.WholeRows + int64(config.KeepRows)
	}
	if r.trans, r.record, err = newTrans(ctx, options); err != nil {
		return nil, err
	}
	r.control, r.status = r.trans, execution.Initializing
	if len(config.Preview) > 0 {
		r.history = nil
	}
	r.start(ctx, r.run)
	return r, nil
}

func (r *transRun) run(ctx context.Context) (result.Result, error) {
	err := r.trans.Start(ctx)
	r.move(execution.Running, func() {}, execution.Initializing)
	outcome := r.record.End(r.trans.Wait())
	if r.previewed {
		outcome.Stopped, outcome.OK = false, outcome.Errors == 0
	}
	return outcome, err
}

func (r *transRun) tap(name string, copyNr int, b *row.Batch) {
	if r.config.Tap != nil {
		r.config.Tap(name, copyNr, b)
	}
	r.rowsMu.Lock()
	defer r.rowsMu.Unlock()
	r.feedSniffers(name, copyNr, false, b)
	if r.config.KeepRows <= 0 {
		return
	}
	if r.kept[name] == nil {
		r.kept[name] = &sample{room: r.config.KeepRows}
	}
	r.kept[name].add(b)
	wantsMore := func(step string) bool { return r.kept[step] == nil || r.kept[step].room > 0 }
	if len(r.config.Preview) > 0 && !slices.ContainsFunc(r.config.Preview, wantsMore) {
		r.previewed = true
		r.cancel()
	}
}

func (r *transRun) readTap(name string, copyNr int, b *row.Batch) {
	r.rowsMu.Lock()
	defer r.rowsMu.Unlock()
	r.feedSniffers(name, copyNr, true, b)
}

func (r *transRun) feedSniffers(name string, copyNr int, input bool, b *row.Batch) {
	for _, s := range r.sniffers {
		if s.step == name && s.input == input && (s.copyNr < 0 || s.copyNr == copyNr) {
			if s.add(b); s.room == 0 {
				s.full()
			}
		}
	}
}

func (r *transRun) StepMetrics() []step.Metrics     { return r.trans.Metrics() }
func (r *transRun) EntryResults() []job.EntryResult { return nil }

func (r *transRun) Rows(step string) []*row.Batch {
	r.rowsMu.Lock()
	defer r.rowsMu.Unlock()
	if kept := r.kept[step]; kept != nil {
		return slices.Clone(kept.batches)
	}
	return nil
}

func (r *transRun) Sniff(ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error) {
	return r.sniff(ctx, step, copyNr, n, false)
}

// SniffInput is Sniff for the rows that a step copy reads.
func (r *transRun) SniffInput(ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error) {
	return r.sniff(ctx, step, copyNr, n, true)
}

func (r *transRun) sniff(ctx context.Context, step string, copyNr, n int, input bool) ([]*row.Batch, error) {
	node := r.scope.Doc.Node(step)
	if node == nil {
		return nil, fmt.Errorf("there is no step %q", step)
	}
	ctx, full := context.WithCancel(ctx)
	defer full()
	s := &sniffer{sample{room: max(n, 0)}, node.Name(), copyNr, input, full}
	r.rowsMu.Lock()
	r.sniffers = append(r.sniffers, s)
	r.rowsMu.Unlock()
	select {
	case <-ctx.Done():
	case <-r.done:
	}
	r.rowsMu.Lock()
	defer r.rowsMu.Unlock()
	r.sniffers = slices.DeleteFunc(r.sniffers, func(other *sniffer) bool { return other == s })
	return s.batches, nil
}
