package delegates

import (
	"errors"
	"os"
	"strings"
	"time"

	"spoon/engine/cluster"
	"spoon/engine/entries/general"
	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/job"
	"spoon/engine/spec"
	"spoon/graph"
)

// timetable gives nil for a run that starts now. Otherwise it takes the waiting out of the job's Start entry.
func (t Cluster) timetable(scope *host.Scope, request cluster.Request) (when *cluster.Timetable, err error) {
	node, start := startEntry(scope.Doc, request.StartEntry)
	switch {
	case t.Cron != "" && request.Resume:
		return nil, errors.New("a run cannot be both resumed and scheduled")
	case t.Cron != "":
		when = &cluster.Timetable{Cron: t.Cron}
	case start != nil && start.Repeat:
		when = timetableOf(start)
	}
	if when == nil {
		return nil, nil
	}
	if start != nil {
		err = scope.Doc.Edit("Schedule", func() error {
			spec.SetTextAt(node.Element(), "repeat", "N")
			spec.SetTextAt(node.Element(), "schedulerType", general.Unscheduled)
			return nil
		})
	}
	if request.Resume { // the one run of the schedule that failed
		return nil, err
	}
	if _, offset := time.Now().In(scope.Values.Zone).Zone(); zoneName(scope) == "" && offset != 0 && when.Every == 0 {
		return nil, errors.New("set user.timezone to the time zone of the schedule, such as Europe/Paris")
	}
	when.Zone = zoneName(scope)
	return when, err
}

// startEntry gives nil unless the document is a job that starts at its Start entry.
func startEntry(doc *graph.Document, first job.Ref) (*graph.Node, *general.Special) {
	for _, node := range doc.Nodes() {
		if node.IsStart() && (first.Name == "" || first.Name == node.Name()) {
			_, settings, _ := entry.Read(node)
			start, _ := settings.(*general.Special)
			return node, start
		}
	}
	return nil, nil
}

// timetableOf gives nil for a job that repeats without a pause, which is one run that never ends.
func timetableOf(start *general.Special) *cluster.Timetable {
	when := &cluster.Timetable{Hour: start.Hour, Minute: start.Minute}
	switch start.Schedule {
	case general.Unscheduled:
		return nil
	case general.Interval:
		if when.Every = time.Duration(start.IntervalMinutes)*time.Minute + time.Duration(start.IntervalSeconds)*time.Second; when.Every <= 0 {
			return nil
		}
	case general.Weekly:
		when.Weekday = new(time.Weekday(start.Weekday[0] - '0'))
	case general.Monthly:
		when.DayOfMonth = max(start.DayOfMonth, 1)
	}
	return when
}

// zoneName is blank where the system does not tell what its zone is called.
func zoneName(scope *host.Scope) string {
	name := scope.Values.Zone.String()
	if name == "Local" {
		link, _ := os.Readlink("/etc/localtime")
		_, name, _ = strings.Cut(link, "zoneinfo/")
	}
	if _, err := time.LoadLocation(name); err != nil {
		return ""
	}
	return name
}
