package delegates

import (
	"context"
	"errors"

	"spoon/engine/analysis"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/graph"
)

// jobRun is a job running on this machine.
type jobRun struct {
	*localRun
	job     *job.Job
	journal *journal // nil when the run cannot be resumed
}

func startJob(ctx context.Context, doc *graph.Document, config JobExecutionConfiguration) (Handle, error) {
	local, err := newLocalRun(doc, config.Configuration)
	if err != nil {
		return nil, err
	}
	r := &jobRun{localRun: local}
	options := job.Options{Scope: r.scope, Previous: config.Previous, First: config.StartEntry, Before: config.BeforeEntry}
	if config.Resume || config.Resumable && doc.Filename() != "" {
		r.journal = newJournal(doc, config)
		options.Changed = r.journal.note
	}
	if config.Resume {
		if options.Resume, err = r.journal.read(); err != nil {
			return nil, err
		}
	}
	if err := analysis.LackedBelow(r.scope, reachable(doc, config.StartEntry)...); err != nil {
		return nil, err
	}
	if r.job, r.record, err = newJob(ctx, options); err != nil {
		return nil, err
	}
	r.control = r.job
	r.start(ctx, r.run)
	return r, nil
}

func reachable(doc *graph.Document, first job.Ref) []*graph.Node {
	if node := doc.NodeCopy(first.Name, first.Nr); node != nil {
		return analysis.Onward(node)
	}
	return analysis.Running(doc)
}

func (r *jobRun) run(ctx context.Context) (outcome result.Result, _ error) {
	r.scope.Log.Minimalf("Start of job execution")
	if r.journal != nil {
		end := r.journal.follow(r.job)
		defer func() {
			if err := end(outcome.OK); err != nil {
				r.scope.Log.Minimalf("This run cannot be resumed: %v", err)
			}
		}()
	}
	outcome = r.record.End(r.job.Run(ctx))
	r.scope.Log.Minimalf("Job execution finished")
	return outcome, nil
}

func (r *jobRun) EntryResults() []job.EntryResult { return r.job.Tracker().Results() }
func (r *jobRun) StepMetrics() []step.Metrics     { return nil }
func (r *jobRun) Rows(string) []*row.Batch        { return nil }

func (r *jobRun) Sniff(context.Context, string, int, int) ([]*row.Batch, error) {
	return nil, errors.New("a job has no steps to sniff")
}
