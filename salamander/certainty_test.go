package salamander_test

import (
	"hash/crc32"
	"math"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// luck is a number from 0 to 1 that a prompt fixes, as a greedy model's reply is.
func luck(prompt string) float64 {
	return float64(crc32.ChecksumIEEE([]byte(prompt))*2654435761>>8) / (1 << 24)
}

func TestPerturbSaysWhatWouldDecideIt(t *testing.T) {
	demo, problems := must(salamander.Lab{}.LoadDemo(t.Context(), "paper:demos:2", nil)), testProblems(1500)
	lab, server := mockLab(t, salamandertest.Model{Problems: problems.Rows, Strength: func(prompt string, _ salamander.Problem) float64 {
		return 0.9 * math.Floor(luck(prompt)+0.15)
	}})
	o := &salamander.ExperimentOptions{HeldOut: 30, NoDeletions: true}
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Perturb(t.Context(), demo, problems, o)
	}))
	pilot := must(lab.Perturb(t.Context(), demo, problems, o))
	if want := pilot.Attribution.Evaluations + 9*30; pilot.Recorded.Evaluations != want || plan.Requests > want || len(pilot.Deletions) > 0 {
		t.Errorf("%d evaluations, and %d planned, for %d", pilot.Recorded.Evaluations, plan.Requests, want)
	}
	if a := pilot.Halves[0]; a.Clear || a.Count != 5 || a.Problems != 20 || !(a.Correlation < 0.5) {
		t.Errorf("values that are all noise give %+v", a)
	}
	if n := pilot.Needed; n.Decided || n.HeldOut < 150 || n.HeldOut > 400 {
		t.Fatalf("%+v: %s", n, pilot.Finding())
	}

	o.HeldOut = pilot.Needed.HeldOut
	sent := server.Requests()
	whole := must(lab.Perturb(t.Context(), demo, problems, o))
	if !whole.Needed.Decided || server.Requests()-sent != pilot.Needed.Evaluations {
		t.Errorf("%d requests, for %d forecast, give %+v: %s", server.Requests()-sent, pilot.Needed.Evaluations, whole.Needed, whole.Finding())
	}

	o.HeldOut = 5
	if n := must(lab.Perturb(t.Context(), demo, problems, o)).Needed; n.Decided || n.HeldOut != 0 || n.Unknown == "" {
		t.Errorf("five problems give %+v", n)
	}
	_, rankErr := lab.Rank(t.Context(), nil, problems, o)
	_, gridErr := lab.Correlate(t.Context(), salamander.Grid{Data: []salamander.Problems{problems}}, o)
	for _, err := range []error{rankErr, gridErr} {
		if err == nil || !strings.Contains(err.Error(), "--no-deletions") {
			t.Errorf("another experiment gives %v", err)
		}
	}
}

func TestATieIsNoWin(t *testing.T) {
	problems := testProblems(100)
	parse := func(name, steps string) *salamander.Demo {
		return must(salamander.ParseDemo("Question: "+name+"?\nAnswer: "+steps+" The answer is 4.", nil))
	}
	// Each sum adds confidence. Ann's demo is right on every problem, Bob's on half, and Cy's on a few.
	demos := []*salamander.Demo{parse("Ann", "1 + 1 = 2. 2 + 2 = 4."), parse("Bob", "1 + 2 = 3. 3 + 1 = 4."), parse("Cy", "2 * 2 = 4.")}
	easy := map[string]bool{}
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Strength: func(prompt string, p salamander.Problem) float64 {
		if lot := luck(p.Question); !easy[p.Question] && (strings.Contains(prompt, "Bob") && lot < 0.5 || strings.Contains(prompt, "Cy") && lot < 0.9) {
			return 0
		}
		return 0.5 + 0.1*float64(strings.Count(prompt, " = "))
	}})
	lister, _ := mockLab(t, salamandertest.Model{})
	for _, first := range must(lister.Evaluate(t.Context(), testDemo(), problems, &salamander.EvaluateOptions{Limit: 8})).Problems {
		easy["What is twice "+first.ID+"?"] = true
	}
	o := &salamander.ExperimentOptions{Limit: 8, HeldOut: 80}
	r := must(lab.Rank(t.Context(), demos, problems, o))
	const want = "on average over 2 pairs."
	if tie := r.Pairs[0]; tie.Verdict != result.Tied || !(tie.Low > 0 || tie.High < 0) || !strings.Contains(r.Finding(), want) {
		t.Errorf("%+v: %s", r.Pairs, r.Finding())
	}
	if !r.Needed.Decided || !r.Halves[1].Clear || r.Halves[1].Count != 3 {
		t.Errorf("%+v and %+v", r.Needed, r.Halves)
	}
	if r = must(lab.Rank(t.Context(), demos[:2], problems, o)); !strings.Contains(r.Finding(), "no order to test") || r.Needed.Decided {
		t.Errorf("%+v: %s", r.Needed, r.Finding())
	}
}

func TestAGridStandsBesideItsLikeInThePaper(t *testing.T) {
	w := newWorld(t, 4, levels)
	lab, _ := w.serve(t, "opposes-cosp")
	o := &salamander.ExperimentOptions{Limit: 4, HeldOut: levels, Estimator: "exact"}
	c := must(lab.Correlate(t.Context(), salamander.Grid{Size: 7}, o))
	cell := c.Cells[0]
	if !strings.Contains(c.Finding(), "the paper has +0.71, which is above that interval") || !near(cell.Needed.Effect, (0.60+0.74+0.78)/3) ||
		!cell.Needed.Decided || cell.Needed.FewestDemos != 14 || cell.Halves[0].Count != 28 || !near(float64(cell.Halves[0].Correlation), 1) {
		t.Errorf("%+v and %+v: %s", cell.Needed, cell.Halves, c.Finding())
	}
	if cell.Model = "meta-llama/Meta-Llama-3-8B-Instruct"; !reflect.DeepEqual(c.LikeForLike(cell), []float64{0.74, 0.44, 0.44, 0.09}) {
		t.Errorf("one of the paper's models has %v", c.LikeForLike(cell))
	}

	var own []*salamander.Demo
	for _, d := range cell.Demos[:5] {
		own = append(own, must(lab.LoadDemo(t.Context(), d.Name, nil)))
	}
	c = must(lab.Correlate(t.Context(), salamander.Grid{Demos: own}, o))
	if strings.Contains(c.Finding(), "the paper has") || math.Abs(c.Cells[0].Needed.Effect-0.38) > 0.005 {
		t.Errorf("a user's own demos give %+v: %s", c.Cells[0].Needed, c.Finding())
	}
}

func TestAGridKeepsItsWarningsWithoutItsModel(t *testing.T) {
	problems := testProblems(30)
	serve := func(name string) salamander.Lab {
		cutOff := func(w http.ResponseWriter, _ *http.Request, n int) bool {
			return n%5 == 0 && reply(w, "Let me see", []string{"length", "stop"}[n/5%2])
		}
		lab, _ := mockLab(t, salamandertest.Model{Name: name, Problems: problems.Rows, Noisy: true, Base: 0.5, Intercept: cutOff})
		lab.MaxTokens = 50
		return lab
	}
	grid, o := salamander.Grid{Data: []salamander.Problems{problems}, Size: 4}, &salamander.ExperimentOptions{Scale: salamander.Smoke, Results: t.TempDir()}
	lab := serve("first")
	online := must(lab.Correlate(t.Context(), grid, o))
	if !warned(online, "truncated") || !warned(online, "no-answer") {
		t.Fatal(online.Warnings)
	}
	lab.Offline = true
	withCache := must(lab.Correlate(t.Context(), grid, o))
	os.RemoveAll(lab.Home)
	for _, offline := range []*salamander.Correlation{withCache, must(lab.Correlate(t.Context(), grid, o))} {
		if len(offline.Warnings) != len(online.Warnings) {
			t.Errorf("got %v, want %v", offline.Warnings, online.Warnings)
		}
		for _, w := range online.Warnings {
			if !strings.Contains(string(must(salamander.MarshalResult(offline))), w.Message) {
				t.Errorf("offline, the grid lacks %v", w)
			}
		}
	}
	if both := must(serve("second").Correlate(t.Context(), grid, o)); !strings.Contains(string(must(salamander.MarshalResult(both))), `"message": "first: `) {
		t.Errorf("beside another model, it has %v", both.Warnings)
	}
}
