package schedule_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
)

// A fixture is problems that each ask "a", "b" and "c", followed by their own number.
type fixture struct {
	*schedule.Scheduler
	work schedule.Work

	mu              sync.Mutex
	sent            []string
	concluded       []int
	flying, highest int
}

// newFixture has each request take a second, or what reply says.
func newFixture(problems, limit int, reply func(prompt string) (time.Duration, error)) *fixture {
	f := new(fixture)
	cache := runtest.NewCache(func(ctx context.Context, r model.Request) (model.Reply, error) {
		f.note(func() {
			f.sent = append(f.sent, r.Prompt)
			f.flying++
			f.highest = max(f.highest, f.flying)
		})
		defer f.note(func() { f.flying-- })
		delay, err := reply(r.Prompt)
		select {
		case <-time.After(cmp.Or(delay, time.Second)):
			return model.Reply{}, err
		case <-ctx.Done():
			return model.Reply{}, ctx.Err()
		}
	})
	f.Scheduler = &schedule.Scheduler{Cache: cache, Limit: func() int { return limit }}
	f.work.IDs = lists.Map(lists.Indices(problems), strconv.Itoa)
	f.work.Task = func(k int) schedule.Task { return task{f, k} }
	return f
}

func (f *fixture) note(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func always(string) (time.Duration, error) { return 0, nil }

// except treats one prompt differently.
func except(odd string, delay time.Duration, err error) func(string) (time.Duration, error) {
	return func(prompt string) (time.Duration, error) {
		if prompt == odd {
			return delay, err
		}
		return 0, nil
	}
}

type task struct {
	*fixture
	number int
}

func (task) Size() int                    { return 3 }
func (task) Prefix(i int) schedule.Prefix { return schedule.Prefix{Rest: "cab"[i : i+1]} }
func (t task) Conclude()                  { t.note(func() { t.concluded = append(t.concluded, t.number) }) }

func (t task) Evaluate(ctx context.Context, backend model.Backend, i int) error {
	_, err := backend.Send(ctx, model.Request{Prompt: fmt.Sprint(t.Prefix(i).Rest, t.number)})
	return err
}

func TestPromptsThatStartAlikeAreSentTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(2, 1, always)
		report, err := f.Run(t.Context(), f.work)
		if got := strings.Join(f.sent, " "); err != nil || len(report) != 2 || got != "a0 a1 b0 b1 c0 c1" {
			t.Errorf("sent %s: %v, %v", got, report, err)
		}
	})
}

func TestEveryLaneStaysBusyAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(40, 6, except("a0", 13*time.Second, nil))
		started := time.Now()
		_, err := f.Run(t.Context(), f.work)
		// The clock is synctest's, so this is exact: 119 requests of a second and one of 13, on six lanes.
		if took := time.Since(started); err != nil || f.highest != 6 || took != 22*time.Second {
			t.Errorf("%d in flight took %v: %v", f.highest, took, err)
		}
		if slices.Sort(f.concluded); !slices.Equal(f.concluded, lists.Indices(40)) {
			t.Errorf("concluded %v", f.concluded)
		}
	})
}

// Problems that finish first have short replies, so a result with gaps would be biased.
func TestAnInterruptedRunReportsNoProblemAfterAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(10, 4, except("b3", time.Hour, nil))
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		report, err := f.Run(ctx, f.work)
		if len(report) != 3 || len(f.concluded) != 9 || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("reported %v of %v: %v", report, f.concluded, err)
		}
	})
}

func TestAnUnanswerableProblemIsLeftOutAndCostsNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(3, 1, except("a1", 0, model.ErrUnanswerable))
		report, err := f.Run(t.Context(), f.work)
		if err != nil || !slices.Equal(report, schedule.Report{nil, model.ErrUnanswerable, nil}) {
			t.Errorf("got %v, %v", report, err)
		}
		if slices.Contains(f.concluded, 1) || len(f.sent) != 7 {
			t.Errorf("sent %v, and concluded %v", f.sent, f.concluded)
		}
	})
}

func TestAnyOtherFailureEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(3, 1, except("a1", 0, io.ErrUnexpectedEOF))
		_, err := f.Run(t.Context(), f.work)
		if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(err.Error(), "problem 1:") || len(f.sent) != 2 {
			t.Errorf("sent %v: %v", f.sent, err)
		}
	})
}

func TestACapBuysWholeProblems(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(10, 4, always)
		f.Cache.Ledger = &replies.Ledger{Caps: replies.Spend{Requests: 14}}
		report, err := f.Run(t.Context(), f.work)
		if len(report) != 4 || len(f.sent) != 12 || !errors.Is(err, model.ErrCapped) {
			t.Errorf("reported %d after %v: %v", len(report), f.sent, err)
		}
	})
}

func TestAMissingReplyLetsEarlierProblemsFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(5, 1, except("a2", 0, model.ErrMissing))
		report, err := f.Run(t.Context(), f.work)
		if len(report) != 2 || len(f.sent) != 7 || !errors.Is(err, model.ErrMissing) {
			t.Errorf("reported %d after %v: %v", len(report), f.sent, err)
		}
	})
}

func TestTheEarliestProblemThatCannotFinishEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Problem 3 fails first, then 1, then 2.
		f := newFixture(4, 12, func(prompt string) (time.Duration, error) {
			delay, fails := map[string]time.Duration{"a3": time.Second, "a1": 2 * time.Second, "a2": 3 * time.Second}[prompt]
			if fails {
				return delay, model.ErrCapped
			}
			return 0, nil
		})
		if report, err := f.Run(t.Context(), f.work); len(report) != 1 || !errors.Is(err, model.ErrCapped) {
			t.Errorf("reported %d: %v", len(report), err)
		}
	})
}

func TestACapSlowsNothingWhileThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(80, 6, always)
		f.Cache.Ledger = &replies.Ledger{Caps: replies.Spend{Requests: 300}}
		started := time.Now()
		if _, err := f.Run(t.Context(), f.work); err != nil || time.Since(started) != 40*time.Second {
			t.Errorf("it took %v: %v", time.Since(started), err)
		}
	})
}

func TestATimedRunFinishesItsFirstProblemsFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(8, 1, always)
		f.Timed = true
		ctx, cancel := context.WithTimeout(t.Context(), 6500*time.Millisecond)
		defer cancel()
		if report, _ := f.Run(ctx, f.work); len(report) != 2 {
			t.Errorf("reported %d after %v", len(report), f.sent)
		}
	})
}

func TestJobsAreNotLostWhenTheLimitFalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(9, 0, always)
		started := time.Now()
		f.Limit = func() int { return max(1, 3-int(time.Since(started).Seconds())) }
		_, err := f.Run(t.Context(), f.work)
		// The lane that is left takes over the stopped ones' jobs before it opens another window.
		if err != nil || !slices.Equal(f.sent[24:], []string{"a8", "b8", "c8"}) {
			t.Errorf("sent %v: %v", f.sent, err)
		}
	})
}

// A groupedTask has a prompt of its own for each evaluation.
type groupedTask struct{ task }

func (groupedTask) Prefix(i int) schedule.Prefix { return schedule.Prefix{Group: i} }

func TestEachGroupsPromptsAreSentTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(2, 1, always)
		f.work.Task = func(k int) schedule.Task { return groupedTask{task{f, k}} }
		if f.Run(t.Context(), f.work); strings.Join(f.sent, " ") != "c0 c1 a0 a1 b0 b1" {
			t.Errorf("sent %v", f.sent)
		}
	})
}

func TestAThinnedSurveyCountsEveryProblem(t *testing.T) {
	f := newFixture(10, 1, always)
	var rehearsal schedule.Rehearsal
	rehearsal.Add(f.work)
	var count replies.Count
	if err := rehearsal.Survey(t.Context(), f.Cache, 4, count.Add); err != nil || count.Missing != 30 || f.sent != nil {
		t.Errorf("%+v after %v: %v", count, f.sent, err)
	}
}

// Three prompts go to so many problems each, on eight lanes.
func TestABlockIsSplitOnlyWhereItsPrefixIsNotComputedAgain(t *testing.T) {
	for _, c := range []struct {
		cache            schedule.PrefixCache
		problems         int
		atFirst, highest int // requests in flight
	}{
		{schedule.AtOnce, 12, 8, 8},
		{schedule.AfterReply, 12, 3, 8},
		{schedule.BySlot, 12, 3, 3},
		{schedule.BySlot, 20, 6, 6},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(c.problems, 8, always)
			f.Prefixes, f.work.InBlocks = c.cache, true
			var first []string
			time.AfterFunc(time.Second/2, func() { f.note(func() { first = slices.Clone(f.sent) }) })
			report, err := f.Run(t.Context(), f.work)
			leads := slices.Contains(first, "a0") && slices.Contains(first, "b0") && slices.Contains(first, "c0")
			if err != nil || len(report) != c.problems || len(f.sent) != 3*c.problems || !leads ||
				len(first) != c.atFirst || f.highest != c.highest {
				t.Errorf("%+v: sent %v first, and %d at once: %v", c, first, f.highest, err)
			}
		})
	}
}

func TestBlocksAreSentWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(30, 1, always)
		f.work.InBlocks = true
		f.Run(t.Context(), f.work)
		if got := slices.Compact(lists.Map(f.sent, func(p string) byte { return p[0] })); string(got) != "abc" {
			t.Errorf("sent %v", f.sent)
		}
	})
}
