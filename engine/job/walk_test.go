package job

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/graph"
)

// planOf reads chains such as "start - a > b, a ! abort". A name's beginning gives the entry its traits.
func planOf(chains string) *Plan {
	p := &Plan{First: Ref{Name: "start"}, Entries: map[Ref]*Planned{}}
	named := func(name string) *Planned {
		if p.Entries[Ref{Name: name}] == nil {
			e := &Planned{Parallel: strings.HasPrefix(name, "fork")}
			e.NoOutcome, e.Aborts = name == "start", name == "abort"
			e.KeepsErrors = e.Aborts || name == "log"
			p.Entries[Ref{Name: name}] = e
		}
		return p.Entries[Ref{Name: name}]
	}
	conditions := map[string]graph.HopCondition{"-": graph.Always, ">": graph.OnSuccess, "!": graph.OnFailure}
	for chain := range strings.SplitSeq(chains, ",") {
		for words := strings.Fields(chain); len(words) >= 3; words = words[2:] {
			named(words[2])
			from := named(words[0])
			from.Hops = append(from.Hops, Hop{Ref{Name: words[2]}, conditions[words[1]]})
		}
	}
	p.findDoomed()
	return p
}

func outcome(previous result.Result, ok bool) result.Result {
	if previous.OK = ok; !ok {
		previous.Errors++
	}
	return previous
}

// drive runs the tasks in the order that they come, failing the entries named.
func drive(w *Walk, failing string) (ran []string) {
	for tasks := w.Begin(); len(tasks) > 0; tasks = tasks[1:] {
		name := tasks[0].Entry.Name
		ran = append(ran, name)
		ok := name != "abort" && !slices.Contains(strings.Fields(failing), name)
		tasks = append(tasks, w.Finish(tasks[0].Branch, outcome(tasks[0].Previous.Result, ok))...)
	}
	return ran
}

func reloaded(t rapid.TB, plan *Plan, state State) *Walk {
	data, err := json.Marshal(state)
	var loaded State
	if err == nil {
		err = json.Unmarshal(data, &loaded)
	}
	if err != nil {
		t.Fatal(err)
	}
	w, err := LoadWalk(plan, loaded)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestWalkAndResume(t *testing.T) {
	for _, c := range []struct {
		name, hops, failing, ran string
		ok                       bool
		resumed                  string
	}{
		{"depth first", "start - a > b, start - c, a > d", "", "start a b d c", true, ""},
		{"the last branch decides", "start - a, start - b", "a", "start a b", true, ""},
		{"a handled error", "start - a ! b", "a", "start a b", true, ""},
		{"an unhandled error", "start - a > b > c", "b", "start a b", false, "b c"},
		{"a log keeps the error", "start - a > b, a ! log", "a", "start a log", false, "a b"},
		{"a report before the abort", "start - a > b, a ! mail - abort", "a mail", "start a mail abort", false, "a b"},
		{"branches still due", "start - a > b ! abort, start - c", "b", "start a b abort", false, "b c"},
		{"one parallel branch fails", "start - fork - a > b, fork - c > d", "b", "start fork a c b d", false, "b"},
		{"a fork in a fork", "start - fork - fork2 - a, fork2 - b, fork - c", "b c", "start fork fork2 c a b", false, "c b"},
		{"after the join", "start - fork - a, fork - b, start - c", "c", "start fork a b c", false, "c"},
		{"a parallel report", "start - a > b, a ! fork - mail - abort", "a", "start a fork mail abort", false, "a b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan := planOf(c.hops)
			w := NewWalk(plan, result.Result{})
			if ran := strings.Join(drive(w, c.failing), " "); ran != c.ran || !w.Done() || w.Result.OK != c.ok {
				t.Fatalf("ran %q and gave %v, want %q and %v", ran, w.Result.OK, c.ran, c.ok)
			}
			if c.ok {
				return
			}
			w = reloaded(t, plan, w.Rewound())
			if ran := strings.Join(drive(w, ""), " "); ran != c.resumed || !w.Result.OK {
				t.Errorf("resumed with %q and gave %v, want %q", ran, w.Result.OK, c.resumed)
			}
		})
	}
}

func TestStopKeepsWhatFinished(t *testing.T) {
	plan := planOf("start - a > b > c")
	w := NewWalk(plan, result.Result{})
	a := w.Finish(w.Begin()[0].Branch, result.Result{OK: true})[0]
	w.Stop()
	if tasks := w.Finish(a.Branch, result.Result{OK: true}); tasks != nil || !w.Result.Stopped || w.Result.OK {
		t.Fatalf("a stopped walk gave %v and %+v", tasks, w.Result)
	}
	if ran := drive(reloaded(t, plan, w.Rewound()), ""); !slices.Equal(ran, []string{"b", "c"}) {
		t.Errorf("resumed with %v", ran)
	}
}

// recursive is the walk as it is usually told.
func recursive(p *Plan, at Ref, previous result.Result, run func(Ref, result.Result) result.Result) result.Result {
	e, own := p.Entries[at], run(at, previous)
	var ends []result.Result
	for _, hop := range e.Hops {
		if e.follows(hop, own.OK) {
			if !p.Entries[hop.To].KeepsErrors {
				own.Errors = 0
			}
			ends = append(ends, recursive(p, hop.To, own, run))
		}
	}
	for _, end := range ends {
		if e.Parallel {
			end = own.Plus(end)
		}
		own = end
	}
	own.OK = own.OK && own.Errors == 0
	return own
}

func TestWalkAgreesWithRecursionThoughSavedAtEveryStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan, failing := &Plan{First: Ref{Name: "0"}, Entries: map[Ref]*Planned{}}, map[Ref]bool{}
		n := rapid.IntRange(1, 6).Draw(t, "entries")
		for i := range n {
			e, ref := &Planned{Parallel: rapid.Bool().Draw(t, "parallel")}, Ref{Name: strconv.Itoa(i)}
			e.KeepsErrors, failing[ref] = rapid.Bool().Draw(t, "keeps"), rapid.Bool().Draw(t, "fails")
			for to := i + 1; to < n; to++ {
				if condition := rapid.IntRange(0, 3).Draw(t, "hop"); condition < 3 {
					e.Hops = append(e.Hops, Hop{Ref{Name: strconv.Itoa(to)}, graph.HopCondition(condition)})
				}
			}
			plan.Entries[ref] = e
		}
		runs := map[Ref]int{}
		run := func(at Ref, previous result.Result) result.Result {
			runs[at]++
			previous.Lines.Read++
			return outcome(previous, !failing[at])
		}
		want := recursive(plan, plan.First, result.Result{}, run)
		w := NewWalk(plan, result.Result{})
		for tasks := w.Begin(); len(tasks) > 0; {
			i := rapid.IntRange(0, len(tasks)-1).Draw(t, "next")
			task := tasks[i]
			runs[task.Entry] -= 2
			w = reloaded(t, plan, w.State)
			tasks = append(slices.Delete(tasks, i, i+1), w.Finish(task.Branch, run(task.Entry, task.Previous.Result))...)
		}
		if got := w.Result; !w.Done() || got.OK != want.OK || got.Errors != want.Errors || got.Lines != want.Lines {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		for at, surplus := range runs {
			if surplus != 0 {
				t.Fatalf("%s ran %d times too few", at.Name, surplus)
			}
		}
	})
}

func TestLoopsTakeConstantMemory(t *testing.T) {
	for hops, turns := range map[string]int{"start - a > b > a": 1_000_000, "start - fork - a > fork, fork - b": 10_000} {
		w := NewWalk(planOf(hops), result.Result{})
		tasks := w.Begin()
		for range turns {
			tasks = append(tasks[1:], w.Finish(tasks[0].Branch, result.Result{OK: true})...)
		}
		if data, _ := json.Marshal(w.State); len(data) > 4000 || w.Done() {
			t.Errorf("after %d entries of %q the state has %d bytes", turns, hops, len(data))
		}
	}
}

func TestRepeatEndsAtAnAbort(t *testing.T) {
	plan := planOf("start - a ! abort")
	plan.Repeat = true
	w, rounds := NewWalk(plan, result.Result{}), 0
	for tasks := w.Begin(); len(tasks) > 0; {
		if tasks[0].Entry.Name == "a" {
			rounds++
		}
		tasks = w.Finish(tasks[0].Branch, result.Result{OK: rounds < 3})
	}
	if rounds != 3 || !w.Aborted {
		t.Errorf("the job ran %d times", rounds)
	}
}

func TestRowsSurviveJSON(t *testing.T) {
	rows := row.NewBuilder(row.NewLayout(value.NewMeta("n", value.Number), value.NewMeta("b", value.Binary)))
	rows.Add(value.OfFloat(math.NaN()), value.OfBytes([]byte{0xff, 0}))
	rows.Add()
	want := rows.Batch()
	w := NewWalk(planOf("start - a"), result.Result{Rows: []*row.Batch{want}})
	got := reloaded(t, w.plan, w.State).Begin()[0].Previous.Rows[0]
	if got.Describe(0) != want.Describe(0) || got.Describe(1) != want.Describe(1) {
		t.Errorf("got %s and %s", got.Describe(0), got.Describe(1))
	}
}

func TestTrackerIsBounded(t *testing.T) {
	var tracker Tracker
	for i := range 5 * trackedRuns {
		_, end := tracker.Start(EntryResult{Entry: Ref{Nr: min(i, 1)}})
		end(result.Result{})
	}
	if all := tracker.Results(); len(all) > 2*trackedRuns || all[0].ID != 1 {
		t.Errorf("%d runs are kept, the first being %+v", len(all), all[0])
	}
}
