package temporal

import (
	"context"
	"errors"
	"fmt"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"

	"spoon/engine/cluster"
)

// schedule makes or changes a schedule. A run that is due while the last is under way is skipped.
func (c connection) schedule(ctx context.Context, id string, when cluster.Timetable) error {
	spec := specOf(when)
	action := &client.ScheduleWorkflowAction{ID: id, Workflow: runWorkflow, TaskQueue: c.Queue, Args: []any{runInput{Schedule: id, Patience: c.Patience}}}
	_, err := c.ScheduleClient().Create(ctx, client.ScheduleOptions{ID: id, Spec: spec, Action: action, Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP})
	if errors.Is(err, sdk.ErrScheduleAlreadyRunning) {
		err = c.ScheduleClient().GetHandle(ctx, id).Update(ctx, client.ScheduleUpdateOptions{
			DoUpdate: func(in client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
				changed := in.Description.Schedule
				changed.Spec, changed.Action = &spec, action
				return &client.ScheduleUpdate{Schedule: &changed}, nil
			},
		})
	}
	if err != nil {
		return fmt.Errorf("cannot make the schedule: %w", err)
	}
	return nil
}

func only(numbers ...int) (ranges []client.ScheduleRange) {
	for _, n := range numbers {
		ranges = append(ranges, client.ScheduleRange{Start: n, End: n})
	}
	return ranges
}

func specOf(when cluster.Timetable) client.ScheduleSpec {
	spec := client.ScheduleSpec{TimeZoneName: when.Zone}
	at := client.ScheduleCalendarSpec{Hour: only(when.Hour), Minute: only(when.Minute)}
	switch {
	case when.Cron != "":
		spec.CronExpressions = []string{when.Cron}
	case when.Every > 0:
		spec.Intervals = []client.ScheduleIntervalSpec{{Every: when.Every}}
	case when.Weekday != nil:
		at.DayOfWeek = only(int(*when.Weekday))
		spec.Calendars = append(spec.Calendars, at)
	case when.DayOfMonth > 0:
		spec.Calendars = monthly(at, when.DayOfMonth)
	default:
		spec.Calendars = append(spec.Calendars, at)
	}
	return spec
}

// monthly falls on a day of the month, or on the last of a month that is shorter.
func monthly(at client.ScheduleCalendarSpec, day int) (calendars []client.ScheduleCalendarSpec) {
	add := func(last int, months, years []client.ScheduleRange) {
		at.DayOfMonth, at.Month, at.Year = only(min(day, last)), months, years
		calendars = append(calendars, at)
	}
	fourthly := func(first int) client.ScheduleRange { return client.ScheduleRange{Start: first, End: 2099, Step: 4} }
	add(31, only(1, 3, 5, 7, 8, 10, 12), nil)
	add(30, only(4, 6, 9, 11), nil)
	add(29, only(2), []client.ScheduleRange{fourthly(2024)})
	add(28, only(2), []client.ScheduleRange{fourthly(2025), fourthly(2026), fourthly(2027)})
	return calendars
}
