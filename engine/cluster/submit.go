package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
)

func (r *Request) stem() string {
	const longest = 40
	name := plain(r.Name)
	return name[:min(len(name), longest)]
}

// Submit starts a run, and gives its id.
func (c *Cluster) Submit(ctx context.Context, s *Submission) (id string, err error) {
	if err := c.Folder.Prepare(); err != nil {
		return "", err
	}
	if s.Resume {
		if found, err := c.Folder.Checkpoints().Join(s.Key).Exists(); !found {
			return "", errors.Join(err, errors.New("the cluster has no failed run of this job, with these parameters and arguments, to resume"))
		}
	}
	id = fmt.Sprintf("%s-%s-%s", s.stem(), time.Now().UTC().Format("20060102-150405"), strings.ToLower(rand.Text()[:6]))
	run := c.Folder.Run(id)
	if err := run.Put(SubmissionFile, s); err != nil {
		return "", err
	}
	// Not cut short by ctx, which would leave it open whether the run has started.
	if err := c.order(context.WithoutCancel(ctx), Order{Verb: StartRun, ID: id}); err != nil {
		return "", errors.Join(err, run.RemoveAll())
	}
	return id, nil
}

// Schedule has Temporal submit s by a timetable, and gives the schedule's id. It replaces the schedule with the same key.
func (c *Cluster) Schedule(ctx context.Context, s *Submission, when Timetable) (id string, err error) {
	if err := c.Folder.Prepare(); err != nil {
		return "", err
	}
	id = s.stem() + "-" + s.Key[:8]
	// It is staged first, so that a timetable which Temporal refuses leaves the schedule as it was.
	folder, staged := c.Folder.Schedule(id), SubmissionFile
	if exists, _ := folder.Join(SubmissionFile).Exists(); exists {
		staged += "-next"
	}
	if err := folder.Put(staged, s); err != nil {
		return "", err
	}
	if err := c.order(ctx, Order{Verb: SetSchedule, ID: id, Timetable: when}); err != nil {
		return "", errors.Join(err, folder.Join(staged).Remove())
	}
	if staged == SubmissionFile {
		return id, nil
	}
	return id, errors.Join(folder.Put(SubmissionFile, s), folder.Join(staged).Remove())
}
