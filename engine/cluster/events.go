package cluster

import (
	"crypto/rand"
	"fmt"
	"time"
)

// Report adds an event to a run's folder. Each minute has a folder of its own, so that a long run stays quick to follow.
func (f Folder) Report(event Event) error {
	now := time.Now()
	return f.Put(fmt.Sprintf("%s/%d/%d-%s", EventsFolder, now.Unix()/60, now.UnixNano(), rand.Text()[:8]), event)
}

// Reader reads each of a run's events once.
type Reader struct {
	Run  Folder
	seen map[string]map[string]bool // by minute
}

// Read hands on the new events, oldest first. Only a thorough read finds those of a worker whose clock is minutes behind.
func (r *Reader) Read(thorough bool, take func(Event)) error {
	const recent = 3
	events := r.Run.Sub(EventsFolder)
	minutes, err := events.Names()
	if r.seen == nil {
		r.seen = map[string]map[string]bool{}
	}
	for i, minute := range minutes {
		if r.seen[minute] == nil {
			r.seen[minute] = map[string]bool{}
		} else if !thorough && i < len(minutes)-recent {
			continue
		}
		if err := readNew(events.Sub(minute), r.seen[minute], take); err != nil {
			return err
		}
	}
	return err
}

func readNew(folder Folder, seen map[string]bool, take func(Event)) error {
	names, err := folder.Names()
	for _, name := range names {
		if seen[name] {
			continue
		}
		var event Event
		if err := folder.Get(name, &event); err != nil {
			return err
		}
		seen[name] = true
		take(event)
	}
	return err
}
