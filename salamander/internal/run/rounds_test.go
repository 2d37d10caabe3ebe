package run_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

var demo, _ = prompt.Parse("Q: How many?\nA: It is 3 + 4 = 7.", "")

func seven(context.Context, model.Request) (model.Reply, error) { return runtest.Answer("7", 1), nil }

func roundOf(problems []sample.Problem) run.Round[bool] {
	return run.Round[bool]{Step: "Asking", Problems: problems, Draw: func(_ int, ask run.Ask) func() bool {
		outcome := ask(run.Trial{Demo: demo, Reward: reward.Correct})
		return func() bool { return outcome.Correct }
	}}
}

// byTens is a search that takes ten problems a round, and forecasts twice what it has left.
type byTens struct {
	left  []sample.Problem
	right int
}

func (s *byTens) Next(*run.Model) (run.Round[bool], bool) {
	return roundOf(lists.First(s.left, 10)), len(s.left) > 0
}

func (s *byTens) Add(_ *run.Model, found run.Conclusions[bool]) error {
	s.right += len(found.Answered)
	s.left = s.left[len(found.Answered)+len(found.Failed):]
	return nil
}

func (s *byTens) Left() notice.Progress { return notice.Progress{Total: int64(2 * len(s.left))} }

func (s *byTens) Outlook(*run.Model, int) run.Outlook {
	return run.Outlook{Likely: 2 * len(s.left), High: 1000, Most: 3 * len(s.left)}
}

func TestRoundsShowAsOneStepThatEndsFull(t *testing.T) {
	m, search := runtest.NewModel(seven), &byTens{left: runtest.Problems(30).Problems}
	var reports []notice.Progress
	m.Progress = func(p notice.Progress) { reports = append(reports, p) }
	if err := run.Rounds(t.Context(), m, search); err != nil || search.right != 30 || m.Tally.Graded != 30 {
		t.Fatalf("%d right of %d: %v", search.right, m.Tally.Graded, err)
	}
	for i, want := range map[int][2]int64{0: {1, 60}, 10: {11, 50}, 29: {30, 40}, 30: {30, 30}} {
		if got := [2]int64{reports[i].Done, reports[i].Total}; got != want {
			t.Errorf("report %d is %v, want %v", i, got, want)
		}
	}
}

func TestASearchThatIsCappedKeepsWhatItFinished(t *testing.T) {
	m, search := runtest.NewModel(seven), &byTens{left: runtest.Problems(30).Problems}
	m.Ledger.Caps.Requests = 14
	if err := run.Rounds(t.Context(), m, search); !errors.Is(err, model.ErrCapped) || search.right != 14 {
		t.Errorf("%d right: %v", search.right, err)
	}
}

func TestAPlanGoesOnFromTheStoredRoundsAndSendsNothing(t *testing.T) {
	m, problems := runtest.NewModel(seven), runtest.Problems(40).Problems
	roundOf(problems[:20]).Run(t.Context(), m)
	m.Planning = true
	var plan result.Plan
	err := run.Rounds(t.Context(), m, &byTens{left: problems})
	mayNeed, unpriced := m.Price(t.Context(), &plan, 0)
	if err != nil || unpriced != nil || plan.Cached != 20 || plan.Missing != 40 || mayNeed != 60 {
		t.Errorf("%+v may need %d: %v, %v", plan, mayNeed, err, unpriced)
	}
	if paid := m.Ledger.Spent().Requests; paid != 20 || m.Rehearsal() != nil {
		t.Errorf("%d requests were paid for, and a batch is offered: %v", paid, m.Rehearsal() != nil)
	}
}

func TestTwoModelsShareARunsCapsAndItsPlan(t *testing.T) {
	r, round := run.New(), roundOf(runtest.Problems(10).Problems)
	first, second := runtest.AddModel(r, seven), runtest.AddModel(r, seven)
	r.Ledger.Caps.Requests = 13
	_, err := round.Run(t.Context(), first)
	found, capped := round.Run(t.Context(), second)
	if err != nil || !errors.Is(capped, model.ErrCapped) || len(found.Answered) != 3 || r.Tally.Graded != 13 {
		t.Errorf("the second model answered %d: %v, %v", len(found.Answered), err, capped)
	}
	r.Planning = true
	round.Run(t.Context(), first)
	round.Run(t.Context(), second)
	var plan result.Plan
	if _, err := r.Price(t.Context(), &plan, 0); err != nil || plan.Cached != 13 || plan.Missing != 7 {
		t.Errorf("%+v: %v", plan, err)
	}
}

func TestAProblemThatFailsOnceIsLeftOutOnce(t *testing.T) {
	problems := runtest.Problems(10)
	m := runtest.NewModel(func(ctx context.Context, r model.Request) (model.Reply, error) {
		if strings.Contains(r.Prompt, problems.Problems[4].Question) {
			return model.Reply{}, model.ErrUnanswerable
		}
		return seven(ctx, r)
	})
	for range 2 {
		if found, err := roundOf(problems.Problems).Run(t.Context(), m); err != nil || found.Failed[0].Place != 4 {
			t.Errorf("%+v: %v", found, err)
		}
	}
	_, account := m.Record("evaluate", result.Sample{Used: 9}, "", nil)
	want := result.LeftOut{Problems: []string{problems.Problems[4].ID}, Share: 0.1}
	if account.Status != result.Partial || !reflect.DeepEqual(account.LeftOut, want) {
		t.Errorf("%s, %+v", account.Status, account.LeftOut)
	}
}

func TestWarningsMayComeWhileAResultIsStarted(t *testing.T) {
	r := run.New()
	var all sync.WaitGroup
	for i := range 50 {
		all.Go(func() { r.Warn("code", "%d", i%25) })
		all.Go(func() { r.Header("plan") })
	}
	if all.Wait(); len(r.Header("plan").Warnings) != 25 {
		t.Error(r.Header("plan").Warnings)
	}
}

func TestARoundWithoutAnswersFailsOnlyIfItIsTheFirst(t *testing.T) {
	for _, c := range []struct {
		continues, keepsFailed bool
		err                    error
		leftOut                int
	}{{false, false, run.ErrNoneAnswered, 3}, {true, false, nil, 3}, {true, true, nil, 0}} {
		m := runtest.NewModel(func(context.Context, model.Request) (model.Reply, error) {
			return model.Reply{}, model.ErrUnanswerable
		})
		round := roundOf(runtest.Problems(3).Problems)
		round.Continues, round.KeepsFailed = c.continues, c.keepsFailed
		_, err := round.Run(t.Context(), m)
		_, account := m.Record("evaluate", result.Sample{}, "", nil)
		if !errors.Is(err, c.err) || len(account.LeftOut.Problems) != c.leftOut {
			t.Errorf("%+v: left out %v: %v", c, account.LeftOut.Problems, err)
		}
	}
}
