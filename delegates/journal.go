package delegates

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"spoon/engine/job"
	"spoon/engine/vars"
	"spoon/graph"
)

// ErrNothingToResume says that the last run of a job with these parameters ended well, or that there was none.
var ErrNothingToResume = errors.New("there is no failed run of this job, with these parameters and arguments, to resume")

// journalLife is how long the checkpoint of a run that nobody resumes is kept.
const journalLife = 30 * 24 * time.Hour

// journal keeps a job's checkpoint in a file that only the user can read, since variables may hold secrets.
type journal struct {
	path    string
	changed chan struct{}
}

func newJournal(doc *graph.Document, config JobExecutionConfiguration) *journal {
	return &journal{filepath.Join(vars.Home(), "resume", runKey(doc.Filename(), config.Configuration)+".json"), make(chan struct{}, 1)}
}

// runKey is the same for the runs of one file with the same parameters and arguments.
func runKey(filename string, config ExecutionConfiguration) string {
	given := maps.Clone(config.Parameters)
	maps.DeleteFunc(given, func(_, text string) bool { return text == "" })
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", filename, given, config.Arguments))
	return fmt.Sprintf("%x", key[:16])
}

// CanResume reports whether a run of the job with this configuration has left something to resume.
func CanResume(doc *graph.Document, config JobExecutionConfiguration) bool {
	_, err := os.Stat(newJournal(doc, config).path)
	return err == nil
}

func (j *journal) read() (*job.Checkpoint, error) {
	data, err := os.ReadFile(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNothingToResume
	} else if err != nil {
		return nil, err
	}
	checkpoint := new(job.Checkpoint)
	if err := json.Unmarshal(data, checkpoint); err != nil {
		return nil, fmt.Errorf("the checkpoint %s is damaged: %w", j.path, err)
	}
	return checkpoint, nil
}

func (j *journal) note() {
	select {
	case j.changed <- struct{}{}:
	default:
	}
}

// follow writes the checkpoint as it changes, in a tenth of the time at most, so that a fast loop does not wait for the disk.
func (j *journal) follow(running *job.Job) (end func(ok bool) error) {
	ending, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for {
			select {
			case <-ending:
				return
			case <-j.changed:
			}
			began := time.Now()
			_ = j.write(running.Checkpoint()) // the last write reports what is wrong
			select {
			case <-ending:
				return
			case <-time.After(max(9*time.Since(began), 5*time.Millisecond)):
			}
		}
	}()
	return func(ok bool) error {
		close(ending)
		<-ended
		if ok {
			_ = os.Remove(j.path) // there may be none
			return nil
		}
		j.removeOld()
		return j.write(running.Checkpoint())
	}
}

func (j *journal) write(checkpoint *job.Checkpoint) error {
	if err := os.MkdirAll(filepath.Dir(j.path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(j.path), "*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(checkpoint), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), j.path)
}

func (j *journal) removeOld() {
	files, _ := os.ReadDir(filepath.Dir(j.path))
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > journalLife {
			_ = os.Remove(filepath.Join(filepath.Dir(j.path), file.Name())) // the next failed run tries again
		}
	}
}
