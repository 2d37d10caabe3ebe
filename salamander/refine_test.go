package salamander_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

const (
	firstStep, badStep, lastStep = "Ann picks 2 + 3 = 5 figs.\n", "Then she has 5 * 2 = 10 figs.\n", "That leaves 10 - 1 = 9 figs.\n"
	figsDemo                     = "Q: How many figs?\nA: " + firstStep + badStep + lastStep + "The answer is 9."
)

func refineLab(t *testing.T, model salamandertest.Model) (salamander.Lab, *salamandertest.Server, salamander.Problems) {
	problems := testProblems(500)
	model.Problems, model.Noisy = problems.Rows, true
	lab, server := mockLab(t, model)
	return lab, server, problems
}

func TestRefineRemovesWhatHurts(t *testing.T) {
	const aside = "Her friend has 7 * 3 = 21 plums.\n"
	var mu sync.Mutex
	prompts := map[string]map[string]bool{} // by question
	lab, _, problems := refineLab(t, salamandertest.Model{Strength: func(prompt string, p salamander.Problem) float64 {
		mu.Lock()
		defer mu.Unlock()
		if prompts[p.Question] == nil {
			prompts[p.Question] = map[string]bool{}
		}
		prompts[p.Question][prompt] = true
		return 0.35 + 0.5*float64(strings.Count(prompt, "2 + 3 = 5")) - 0.3*float64(strings.Count(prompt, aside))
	}})
	demo := must(salamander.ParseDemo(strings.Replace(figsDemo, badStep, aside+badStep, 1), nil))
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Refine(t.Context(), demo, problems, nil)
	}))
	r := must(lab.Refine(t.Context(), demo, problems, nil))
	if !r.Improved || r.Prompt != figsDemo || len(r.Edits) != 1 || r.Edits[0].Before != aside ||
		!(r.Gain.Low <= 0.3 && 0.3 <= r.Gain.High) || r.After.PromptTokens >= r.Before.PromptTokens || len(r.Recommended.Expressions) != 3 {
		t.Errorf("%s\n%s\n%+v", r.Finding(), r.Prompt, r.Candidates)
	}
	if again := must(lab.Refine(t.Context(), demo, problems, nil)); again.Usage.Graded != r.Usage.Graded || r.Usage.Graded > r.Usage.Requests+r.Usage.CacheHits {
		t.Errorf("replies are counted twice: %+v, and then %+v", r.Usage, again.Usage)
	}
	if !(math.Abs(plan.DetectableGain-0.078) <= 0.001) || plan.ProblemsNeeded != 790 || r.Usage.Requests > plan.MostRequests {
		t.Errorf("%d requests, %+v", r.Usage.Requests, plan)
	}
	for _, p := range r.Problems {
		if n := len(prompts[fmt.Sprintf("What is twice %s?", p.ID)]); n > len(r.Frontier) || len(r.Problems) < 300 {
			t.Fatalf("held-out problem %s was put to %d prompts", p.ID, n)
		}
	}
}

func TestRefineSeldomMistakesNoiseForAGain(t *testing.T) {
	const runs = 60
	claims := 0
	lab, _, problems := refineLab(t, salamandertest.Model{Base: 0.5, Values: map[string]float64{}})
	for seed := range int64(runs) {
		// Another demo is other noise.
		demo := must(salamander.ParseDemo(fmt.Sprintf("Q: Figs of tree %d?\nA: %sThe answer is 9.", seed, firstStep+badStep), nil))
		r := must(lab.Refine(t.Context(), demo, problems, &salamander.RefineOptions{Limit: 90, Seed: seed}))
		if r.Gain.Above() {
			claims++
		} else if !r.Improved && (r.Prompt != demo.Text || r.Gain.High > 0 && r.ProblemsNeeded <= len(r.Problems)) {
			t.Errorf("%s: %s", r.Finding(), r.Prompt)
		}
	}
	if t.Logf("%d claims in %d runs", claims, runs); claims > runs/20 {
		t.Fail()
	}
}

func TestEachKindOfEditCanWin(t *testing.T) {
	const twoShots = figsDemo + "\n\nQ: How many plums?\nA: There are 6 + 1 = 7 plums.\nThe answer is 7."
	pool := salamander.Problems{Name: "pool", Rows: []salamander.Problem{{Question: "Pears?", Answer: "8", Solution: "So 4 + 4 = 8 pears."}}}
	for kind, c := range map[string]struct {
		demo   string
		values map[string]float64
		want   string
	}{
		"drop-shot": {twoShots, map[string]float64{"plums?": -0.4, "pears": -0.4, "2 + 3 = 5": 0.3}, figsDemo},
		"add-shot":  {figsDemo, map[string]float64{"pears": 0.4}, "Q: Pears?\nA: So 4 + 4 = 8 pears.\nThe answer is 8."},
		"correct":   {strings.Replace(figsDemo, "= 10", "= 12", 1), map[string]float64{"has 5 * 2 = 10": 0.4}, figsDemo},
	} {
		lab, _, problems := refineLab(t, salamandertest.Model{Base: 0.5, Values: c.values})
		r := must(lab.Refine(t.Context(), must(salamander.ParseDemo(c.demo, nil)), problems, &salamander.RefineOptions{Pool: pool, Limit: 300}))
		if !r.Improved || r.Edits[len(r.Edits)-1].Kind != kind || r.Prompt != c.want || r.Check() != nil || warned(r, "wrong-sum") != strings.Contains(c.demo, "12") {
			t.Errorf("%s: %s\n%q\n%+v", kind, r.Finding(), r.Prompt, r.Candidates)
		}
	}
}

func TestRefineFindsTheShortestPrompt(t *testing.T) {
	problems := testProblems(500)
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Base: -0.1, Values: map[string]float64{"4 * 8 = 32": 0.9}})
	demo := must(lab.LoadDemo(t.Context(), "starter:demos:3,12,20,7", nil))
	o := &salamander.RefineOptions{MaxLoss: 0.03}
	plan, r := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Refine(t.Context(), demo, problems, o)
	})), must(lab.Refine(t.Context(), demo, problems, o))
	shots := r.Recommended.Shots
	if !r.Improved || len(shots) != 1 || shots[0].Answer != demo.Shots[1].Answer || r.After.PromptTokens > r.Before.PromptTokens/3 || r.Usage.Requests > plan.MostRequests {
		t.Errorf("%s\n%s\n%+v", r.Finding(), r.Prompt, r.Candidates)
	}
	// Here everything is needed.
	lab, _ = mockLab(t, salamandertest.Model{Problems: problems.Rows, Base: -0.5, Values: map[string]float64{firstStep: 0.2, badStep: 0.2, lastStep: 0.2}})
	if r = must(lab.Refine(t.Context(), must(salamander.ParseDemo(figsDemo, nil)), problems, o)); r.Improved || r.Prompt != figsDemo || r.ProblemsNeeded != 0 {
		t.Error(r.Finding())
	}
}

func TestRefineFinishesWithinItsCaps(t *testing.T) {
	for _, caps := range []salamander.Lab{{MaxRequests: 600}, {MaxCost: 0.015, Price: salamander.Price{Prompt: 1, Completion: 1}}} {
		lab, _, problems := refineLab(t, salamandertest.Model{Base: 0.9, Values: map[string]float64{"5 * 2 = 10": -0.7, "figs?": 0.1}})
		lab.MaxRequests, lab.MaxCost, lab.Price = caps.MaxRequests, caps.MaxCost, caps.Price
		r := must(lab.Refine(t.Context(), must(salamander.ParseDemo(figsDemo, nil)), problems, nil))
		if !r.Improved || !warned(r, "scaled-down") || r.Status != result.Complete || r.Usage.Requests > 600 || r.Usage.Cost > 0.015 {
			t.Errorf("%s %+v", r.Finding(), r.Usage)
		}
		lab.MaxRequests, lab.Home = 10, t.TempDir()
		if _, err := lab.Refine(t.Context(), r.Original, problems, nil); !errors.Is(err, salamander.ErrCapped) {
			t.Errorf("ten requests give %v", err)
		}
	}
}

func TestChoiceByCoSPAgainstOtherWays(t *testing.T) {
	pool, values := salamander.Problems{Name: "pool"}, map[string]float64{}
	for row := 1; row <= 6; row++ {
		sums := []string{fmt.Sprintf("%d + 10 = %d", row, row+10), fmt.Sprintf("%d * 10 = %d", row, row*10)}
		pool.Rows = append(pool.Rows, salamander.Problem{Question: fmt.Sprint("Shot ", row), Answer: "1", Solution: strings.Join(sums, ", ")})
		for _, sum := range sums {
			values[sum] = map[bool]float64{true: 0.1, false: -0.1}[row == 2 || row == 5]
		}
	}
	lab, server, problems := refineLab(t, salamandertest.Model{Base: 0.5, Values: values})
	o := &salamander.ChooseOptions{Limit: 40, CoSP: true}
	var first int64
	lab.Progress = func(p salamander.Progress) { first = cmp.Or(first, p.Total) }
	plan, c := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Choose(t.Context(), pool, problems, o)
	})), must(lab.Choose(t.Context(), pool, problems, o))
	searched, cosp, random := c.Methods[0], c.Methods[1], c.Methods[2]
	if cosp.DemoName != "pool:2,5" && cosp.DemoName != "pool:5,2" || searched.DemoName != cosp.DemoName || c.Demo.Name != cosp.DemoName || cosp.Evaluations != 6*4*20 ||
		searched.Accuracy < 0.8 || random.Low > 0.367 || random.High < 0.367 || random.DifferenceInterval.High >= 0 || server.Requests() > plan.MostRequests {
		t.Errorf("%s %+v", c.Finding(), c.Methods)
	}
	if first != 6*4*20 {
		t.Errorf("the first round has %d evaluations, so the shots wait for each other", first)
	}
}

func TestRefineCountsARepeatedQuestionOnce(t *testing.T) {
	lab, _, problems := refineLab(t, salamandertest.Model{})
	problems.Rows = slices.Repeat(problems.Rows[:30], 10)
	r := must(lab.Refine(t.Context(), must(salamander.ParseDemo(figsDemo, nil)), problems, &salamander.RefineOptions{HeldOut: 200}))
	if r.Data.Used+len(r.Problems) != 30 || !warned(r, "fewer") {
		t.Errorf("%s %v", r.Finding(), r.Warnings)
	}
}

func TestRefineAgain(t *testing.T) {
	lab, _, problems := refineLab(t, salamandertest.Model{})
	run := func(o salamander.RefineOptions) *salamander.Refinement {
		return must(lab.Refine(t.Context(), must(salamander.ParseDemo(figsDemo, nil)), problems, &o))
	}
	first := run(salamander.RefineOptions{Limit: 150})
	if slices.ContainsFunc(run(salamander.RefineOptions{Limit: 150, Skip: 150}).Problems, func(p result.ProblemAnswers) bool {
		return slices.ContainsFunc(first.Problems, func(q result.ProblemAnswers) bool { return p.ID == q.ID })
	}) {
		t.Error("--skip gives a held-out problem again")
	}
	if more := run(salamander.RefineOptions{Limit: 150, HeldOut: 250}); more.Candidate.Text != first.Candidate.Text || more.Usage.Requests > 2*150 {
		t.Errorf("a larger check took %d requests", more.Usage.Requests)
	}
	if lab.MaxRequests = 100; run(salamander.RefineOptions{Limit: 150}).Finding() != first.Finding() {
		t.Error("a cap shrinks a run that is stored")
	}
}

func TestAdviceFitsTheSizeOfTheData(t *testing.T) {
	for total, want := range map[int]string{12: "so data of 75 or more", 75: "--held-out 50 would"} {
		r := salamander.Refinement{Gain: result.Estimate{Value: 0.25}, ProblemsNeeded: 50, HeldOut: result.Sample{Total: total}}
		r.Original, r.Candidate, r.Recommended = testDemo(), testDemo(), testDemo()
		if got := r.Finding(); !strings.Contains(got, want) {
			t.Errorf("%d problems: %s", total, got)
		}
	}
}
