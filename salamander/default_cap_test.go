package salamander_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestOnlyAnEndpointWithNoCapHasTheDefault(t *testing.T) {
	problems := testProblems(2510)
	lab, _ := mockLab(t, salamandertest.Model{})
	price := salamander.Price{Prompt: 1}
	for name, c := range map[string]struct {
		lab  salamander.Lab
		want bool
	}{
		"no cap":   {salamander.Lab{URL: lab.URL}, true},
		"requests": {salamander.Lab{URL: lab.URL, MaxRequests: 30_000}, false},
		"time":     {salamander.Lab{URL: lab.URL, MaxTime: time.Hour}, false},
		"cost":     {salamander.Lab{URL: lab.URL, MaxCost: 100, Price: price}, false},
		"offline":  {salamander.Lab{URL: lab.URL, Offline: true}, false},
		"local":    {salamander.Lab{URL: "local"}, false},
	} {
		c.lab.Home = lab.Home
		plan := must(c.lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return byProblem(t.Context(), lab, testDemo(), problems, &options{Limit: len(problems.Rows)})
		}))
		said := false
		for _, w := range plan.Warnings {
			said = said || w.Code == "over-cap" && strings.Contains(w.Message, "20080 requests, and stops at 20000")
		}
		if said != c.want {
			t.Errorf("%s: %v", name, plan.Warnings)
		}
	}
}

// cappedLab has a default cap of 200, and notes how many requests had been sent each time that a run spoke of it.
func cappedLab(t *testing.T, model salamandertest.Model) (salamander.Lab, *salamandertest.Server, *[]int) {
	salamander.LowerDefaultCap(t, 200)
	lab, server := mockLab(t, model)
	var said []int
	lab.Progress = func(p salamander.Progress) {
		if strings.Contains(p.Step, "stops at 200 ") {
			said = append(said, server.Requests())
		}
	}
	return lab, server, &said
}

func TestTheDefaultCapBuysWholeProblems(t *testing.T) {
	lab, server, said := cappedLab(t, salamandertest.Model{})
	o := &options{Limit: 30}
	a, err := byProblem(t.Context(), lab, testDemo(), testProblems(30), o)
	if !errors.Is(err, salamander.ErrCapped) || server.Requests() != 200 || len(a.Problems) != 25 || !strings.Contains(err.Error(), "--max-cost") {
		t.Fatalf("%d requests: %v", server.Requests(), err)
	}
	if a = must(byProblem(t.Context(), lab, testDemo(), testProblems(30), o)); a.Usage.Requests != 40 || len(*said) != 1 {
		t.Errorf("going on took %d requests, and the cap was named after %v", a.Usage.Requests, *said)
	}
}

func TestEveryStudySaysFirstThatTheDefaultCapMayStopIt(t *testing.T) {
	demo, problems := testDemo(), testProblems(100)
	demos := []*salamander.Demo{demo, sums(2), sums(4)}
	sizes := &salamander.ExperimentOptions{Limit: 12, HeldOut: 60}
	second := func(_ any, err error) error { return err }
	for name, run := range map[string]func(context.Context, salamander.Lab) error{
		"evaluate": func(ctx context.Context, l salamander.Lab) error {
			return second(l.Evaluate(ctx, demo, problems, &salamander.EvaluateOptions{Limit: 100}))
		},
		"decide": func(ctx context.Context, l salamander.Lab) error {
			return second(l.Decide(ctx, demo, problems, &salamander.DecideOptions{Within: 0.05}))
		},
		"rank": func(ctx context.Context, l salamander.Lab) error { return second(l.Rank(ctx, demos, problems, sizes)) },
		"perturb": func(ctx context.Context, l salamander.Lab) error {
			return second(l.Perturb(ctx, demo, problems, sizes))
		},
	} {
		t.Run(name, func(t *testing.T) {
			lab, server, said := cappedLab(t, salamandertest.Model{Noisy: true})
			err := run(t.Context(), lab)
			if !errors.Is(err, salamander.ErrCapped) || server.Requests() > 200 || len(*said) != 1 || (*said)[0] != 0 {
				t.Errorf("%d requests, and the cap was named after %v: %v", server.Requests(), *said, err)
			}
		})
	}
}

func TestTheDefaultCapDoesNotShrinkARefinement(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	want := must(lab.Refine(t.Context(), testDemo(), testProblems(100), nil))
	plan := must(salamander.Lab{URL: lab.URL, Home: t.TempDir()}.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Refine(t.Context(), testDemo(), testProblems(100), nil)
	}))
	// The run fits, though its dearest search would not.
	salamander.LowerDefaultCap(t, (want.Usage.Requests+plan.Missing)/2)
	lab.Home = t.TempDir()
	if got := must(lab.Refine(t.Context(), testDemo(), testProblems(100), nil)); got.Data != want.Data || got.Usage.Requests != want.Usage.Requests {
		t.Errorf("got %+v, want %+v", got.Run, want.Run)
	}
}
