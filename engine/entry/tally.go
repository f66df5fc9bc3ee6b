package entry

import "spoon/engine/spec"

// Kettle's codes for when an entry that handles many files succeeds. Any other code asks for fewer failures than the limit.
const (
	IfNoErrors   = "success_if_no_errors"
	WhenAtLeast  = "success_when_at_least"
	IfErrorsLess = "success_if_errors_less"
)

// Tally counts the files that an entry handled and failed at, and tells its outcome from them.
type Tally struct {
	Good, Bad int64

	c         *Context
	condition string
	limit     int64
	givenUp   bool
}

// NewTally counts towards a success condition.
func (c *Context) NewTally(condition string, limit spec.Number) *Tally {
	return &Tally{c: c, condition: condition, limit: c.NumberOr(limit, 10)}
}

// Count counts a file as handled or, logging err, as failed.
func (t *Tally) Count(err error) {
	if err == nil {
		t.Good++
	} else {
		t.Fail(err)
	}
}

// Fail logs and counts err, unless it is nil.
func (t *Tally) Fail(err error) {
	if err != nil && t.c.Ctx.Err() == nil {
		t.Bad++
		t.c.Log.Errorf("%v", err)
	}
}

// Over reports whether the entry can no longer succeed, or was stopped.
// Ask only when there is more to do.
func (t *Tally) Over() bool {
	t.givenUp = t.condition != WhenAtLeast && !t.met()
	return t.givenUp || t.c.Ctx.Err() != nil
}

func (t *Tally) met() bool {
	switch t.condition {
	case IfNoErrors:
		return t.Bad == 0
	case WhenAtLeast:
		return t.Good >= t.limit
	}
	return t.Bad == 0 || t.Bad < t.limit
}

// Outcome is what Run returns. The failures count as the result's errors.
func (t *Tally) Outcome() (bool, error) {
	t.c.Result.Errors = t.Bad
	// With this condition Kettle gives up at the limit, but succeeds if the last file brought it there.
	justMade := t.condition == IfErrorsLess && t.Bad == t.limit && !t.givenUp
	return t.met() || justMade, t.c.Ctx.Err()
}
