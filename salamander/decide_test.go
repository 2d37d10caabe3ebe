package salamander_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// sums is a demo of n expressions, of which the first two are "1 + 1 = 2" and "2 + 1 = 3".
func sums(n int) *salamander.Demo {
	var text strings.Builder
	text.WriteString("Q: Count on.\nA:")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, " Then %d + 1 = %d here.", i, i+1)
	}
	return must(salamander.ParseDemo(text.String(), nil))
}

// twoEffects is right or wrong by chance, which the first of the sums raises and the second lowers.
func twoEffects(problems salamander.Problems) salamandertest.Model {
	values := map[string]float64{" 1 + 1 = 2 ": 0.4, " 2 + 1 = 3 ": -0.4}
	return salamandertest.Model{Problems: problems.Rows, Noisy: true, Base: 0.5, Values: values}
}

func decisionsIn(d *salamander.Decisions) string {
	return strings.Join(lists.Map(d.Expressions, func(e result.ExpressionValue) string { return e.Decision }), " ")
}

const settled = "helps hurts negligible negligible negligible"

func wide() *salamander.DecideOptions {
	return &salamander.DecideOptions{Within: 0.2, Reward: "correct"}
}

func TestDecideSettlesEveryPlayerAtAnyConcurrency(t *testing.T) {
	problems := testProblems(300)
	var first *salamander.Decisions
	for _, concurrency := range []int{1, 32} {
		lab, server := mockLab(t, twoEffects(problems))
		lab.Concurrency = concurrency
		var last salamander.Progress
		lab.Progress = func(p salamander.Progress) { last = p }
		plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Decide(t.Context(), sums(5), problems, wide())
		}))
		d := must(lab.Decide(t.Context(), sums(5), problems, wide()))
		if decisionsIn(d) != settled || d.Next != nil || d.Status != result.Complete || d.Evaluations != server.Requests() {
			t.Fatalf("after %d requests: %s", server.Requests(), d.Finding())
		}
		if ratio := float64(d.Evaluations) / float64(plan.Missing); !(0.5 < ratio && ratio < 3) || d.Evaluations > plan.MostRequests {
			t.Errorf("%d evaluations were forecast, and %d made", plan.Missing, d.Evaluations)
		}
		if last.Settled != 5 || last.Players != 5 || last.Done != int64(d.Evaluations) || last.Total != last.Done {
			t.Errorf("progress ends at %+v", last)
		}
		if e := d.Expressions[1].Example; e.With.Correct || !e.Without.Correct || !slices.Contains(e.With.Coalition, 1) || slices.Contains(e.Without.Coalition, 1) {
			t.Errorf("the example of a player that hurts is %+v", e)
		}
		if again := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Decide(t.Context(), sums(5), problems, wide())
		})); again.Missing != 0 || again.Cached != d.Evaluations {
			t.Errorf("afterwards the plan is %+v", again)
		}
		if first = cmp.Or(first, d); !reflect.DeepEqual(d.Expressions, first.Expressions) {
			t.Errorf("got %+v, and before %+v", d.Expressions, first.Expressions)
		}
	}
}

func TestDecideObeysACapAndResumes(t *testing.T) {
	problems := testProblems(300)
	lab, _ := mockLab(t, twoEffects(problems))
	whole := must(lab.Decide(t.Context(), sums(5), problems, wide()))

	lab, server := mockLab(t, twoEffects(problems))
	lab.MaxRequests = whole.Evaluations / 3
	part, err := lab.Decide(t.Context(), sums(5), problems, wide())
	if !errors.Is(err, salamander.ErrCapped) || part.Status != result.Capped || server.Requests() > lab.MaxRequests || part.Next == nil {
		t.Fatalf("after %d requests: %+v, %v", server.Requests(), part, err)
	}
	text := must(plots.Plain(part, false))
	if command := text[strings.LastIndex(text, "salamander "):]; !strings.Contains(command, "--within 0.2") || !strings.Contains(text, "more evaluations") {
		t.Error(text)
	}
	lab.MaxRequests = 0
	if rest := must(lab.Decide(t.Context(), sums(5), problems, wide())); !reflect.DeepEqual(rest.Expressions, whole.Expressions) || server.Requests() != whole.Evaluations {
		t.Errorf("after %d requests, of %d: %s", server.Requests(), whole.Evaluations, rest.Finding())
	}
}

func TestShardsOfADecisionAskForWhatTheWholeNeeds(t *testing.T) {
	problems := testProblems(300)
	lab, server := mockLab(t, twoEffects(problems))
	for shard := range 3 {
		o := wide()
		o.Shard = fmt.Sprint(shard, "/3")
		if d := must(lab.Decide(t.Context(), sums(5), problems, o)); !warned(d, "shard-margin") || d.Data.Used > 100 || d.Usage.CacheHits > 0 {
			t.Errorf("shard %d has %+v and %+v", shard, d.Data, d.Usage)
		}
	}
	d := must(lab.Decide(t.Context(), sums(5), problems, wide()))
	removals := d.Expressions[0].Removal.Problems + d.Expressions[1].Removal.Problems // which only the whole asks for
	if decisionsIn(d) != settled || d.Usage.Requests > removals+d.Evaluations/10 || server.Requests() > 3*d.Evaluations {
		t.Errorf("%d requests in all, and %+v for the whole: %s", server.Requests(), d.Usage, d.Finding())
	}
}

func TestTooFewProblemsLeavePlayersOpenAndSayWhatIsNeeded(t *testing.T) {
	problems := testProblems(12)
	lab, _ := mockLab(t, twoEffects(problems))
	o := &salamander.DecideOptions{Within: 0.02}
	d := must(lab.Decide(t.Context(), sums(5), problems, o))
	if strings.Contains(decisionsIn(d), salamander.Negligible) || d.Status != result.Complete || d.Next.Problems <= 12 {
		t.Errorf("%s %+v", d.Finding(), d.Next)
	}
	if text := must(plots.Plain(d, false)); !strings.Contains(text, "The data has 12") {
		t.Error(text)
	}
	lab.Home = t.TempDir()
	if plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Decide(t.Context(), sums(5), problems, o)
	})); !warned(plan, "too-few-problems") || plan.Missing > 12*32 {
		t.Errorf("%+v", plan)
	}
}

func TestTheCommandThatGoesOnKeepsTheGameAndThePrice(t *testing.T) {
	problems := testProblems(30)
	lab, _ := mockLab(t, twoEffects(problems))
	lab.Price = salamander.Price{Prompt: 1, Completion: 2}
	want := func(r salamander.Result, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if text := must(plots.Plain(r, false)); !strings.Contains(text, part) {
				t.Errorf("no %q in %s", part, text)
			}
		}
	}
	want(must(byProblem(t.Context(), lab, sums(5), problems, &options{Limit: 4})), "--absent=delete", "--price=1,2")

	o := &salamander.DecideOptions{Within: 0.02, Limit: 12}
	want(must(lab.Decide(t.Context(), sums(5), problems, o)), "--absent=result", "--data=doubles", "even on all of them")

	lab.MaxRequests = 60
	o.Limit, o.Seed = 0, 1
	capped, _ := lab.Decide(t.Context(), sums(5), problems, o)
	want(capped, "leaves out your cap")
}

func TestFewPlayersAlsoGetValuesForEachProblem(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	d := must(lab.Decide(t.Context(), testDemo(), testProblems(100), &salamander.DecideOptions{Within: 0.09, Reward: "confidence"}))
	if decisionsIn(d) != "helps negligible hurts" || server.Requests() != d.Evaluations || len(d.Problems) < d.Data.Used/2 {
		t.Fatalf("after %d requests: %s", server.Requests(), d.Finding())
	}
	for i, e := range d.Expressions {
		if !near(e.Mean, d.Problems[0].Values[i]) || !near(e.Mean, planted[e.Text]) {
			t.Errorf("%+v and %+v", e, d.Problems[0])
		}
	}
}

func TestDecideTakesMorePlayersThanAttribute(t *testing.T) {
	problems := testProblems(400)
	model := twoEffects(problems)
	model.Noisy = false
	lab, _ := mockLab(t, model)
	d := must(lab.Decide(t.Context(), sums(72), problems, &salamander.DecideOptions{Within: 0.2, Reward: "confidence"}))
	if want := "helps hurts" + strings.Repeat(" negligible", 70); decisionsIn(d) != want || !strings.Contains(d.Finding(), "70 calculations are negligible") {
		t.Error(d.Finding())
	}
	if text := must(plots.Plain(d, false)); strings.Count(text, "negligible") > 20 {
		t.Error(text)
	}
	if _, err := lab.Decide(t.Context(), sums(513), problems, wide()); !errors.Is(err, salamander.ErrOptions) {
		t.Errorf("513 players give %v", err)
	}
}

func TestAProblemThatFailsIsLeftOutOfADecision(t *testing.T) {
	problems := testProblems(40)
	lab, _ := mockLab(t, twoEffects(problems))
	lab.URL = refusing(t, lab.URL, problems.Rows[6].Question)
	d := must(lab.Decide(t.Context(), sums(5), problems, wide()))
	if d.Status != result.Partial || d.Data.Used != 39 || !strings.HasPrefix(decisionsIn(d), "helps hurts") {
		t.Errorf("it is %s: %s", d.Status, d.Finding())
	}
}

// At a plain 95%, most of these runs would call some player helpful or harmful, and most comparisons find a difference.
func TestNoiseDecidesNothingInAnyTableOrComparison(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Base: 0.5, Values: map[string]float64{}})
	var runs []*salamander.Attribution
	for seed := range int64(4) {
		lab.System = fmt.Sprint("Run ", seed) // which gives other noise on the same problems
		a := must(byProblem(t.Context(), lab, sums(25), testProblems(20), &salamander.AttributeOptions{Seed: seed, Budget: 32}))
		if len(a.With(salamander.Open)) != 25 || a.CoSP0Range != (result.Interval{Low: 0, High: 25}) || a.Next == nil {
			t.Errorf("%s %+v %+v", a.Finding(), a.CoSP0Range, a.Next)
		}
		for _, table := range must(plots.Tables(a)) {
			path := filepath.Join(t.TempDir(), "table.csv")
			table.Save(path)
			if text := string(must(os.ReadFile(path))); table.Name == "expressions" && strings.Count(text, ",open,") != 25 {
				t.Error(text)
			}
		}
		for _, earlier := range runs {
			for _, row := range must(salamander.Compare(earlier, a)).Rows {
				if row.Difference.Decision != salamander.Open || row.Difference.Value.IsNaN() {
					t.Errorf("%+v", row)
				}
			}
		}
		runs = append(runs, a)
	}
}

func TestEveryStudyUsesTheStandIn(t *testing.T) {
	var stumps, results atomic.Int64
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Strength: func(prompt string, _ salamander.Problem) float64 {
		stumps.Add(int64(strings.Count(prompt, "Then here")))
		results.Add(int64(strings.Count(prompt, "Then 2 here")))
		return 0.5
	}})
	ctx, demo, problems := t.Context(), sums(3), testProblems(30)
	experiment := &salamander.ExperimentOptions{Limit: 2, HeldOut: 2, Results: t.TempDir()}
	for name, study := range map[string]func(){
		"attribute": func() { must(byProblem(ctx, lab, demo, problems, &salamander.AttributeOptions{Limit: 2})) },
		"evaluate":  func() { must(lab.Evaluate(ctx, demo, problems, nil)) },
		"perturb":   func() { must(lab.Perturb(ctx, demo, problems, experiment)) },
		"decide":    func() { must(lab.Decide(ctx, demo, problems, wide())) },
	} {
		for _, lab.Absent = range []string{"delete", "result", ""} {
			lab.Home = t.TempDir()
			stumps.Store(0)
			results.Store(0)
			study()
			wantResults := lab.Absent == "result" || lab.Absent == "" && name == "decide"
			wantStumps := !wantResults && (name != "perturb" || lab.Absent != "") // its parts are saved by then
			if stumps.Load() > 0 != wantStumps || results.Load() > 0 != wantResults {
				t.Errorf("%s with %q sent %d stumps and %d results", name, lab.Absent, stumps.Load(), results.Load())
			}
		}
	}
	lab.Absent = "result"
	steps := must(salamander.ParseDemo(demo.Text, &salamander.DemoOptions{Players: "steps"}))
	if _, err := byProblem(ctx, lab, steps, problems, nil); !errors.Is(err, salamander.ErrOptions) {
		t.Errorf("steps have no result, and give %v", err)
	}
}

func TestRefineDropsTheWrongShotAndKeepsTheNeededOne(t *testing.T) {
	problems := testProblems(450)
	model := salamandertest.Model{Problems: problems.Rows, Noisy: true, Base: 0.5, Values: map[string]float64{"12 pears per": 0.4, "10 pears per": -0.4}}
	for _, goal := range []string{result.Accurate, result.Either, result.Shorter} {
		lab, server := mockLab(t, model)
		demo, o := must(lab.LoadDemo(t.Context(), "planted:crates", nil)), &salamander.RefineOptions{Goal: goal}
		plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) { return lab.Refine(t.Context(), demo, problems, o) }))
		r := must(lab.Refine(t.Context(), demo, problems, o))
		if !r.Improved || strings.Contains(r.Prompt, "10 pears per") || !strings.HasSuffix(r.Prompt, ".") || !strings.Contains(r.Prompt, "12 pears per") ||
			goal == result.Shorter && len(r.Recommended.Shots) != 1 {
			t.Errorf("%s: %s\n%q", goal, r.Finding(), r.Prompt)
		}
		if server.Requests() > 2*plan.Requests || r.Status != result.Complete {
			t.Errorf("%s: %d requests were planned, and %d sent", goal, plan.Requests, server.Requests())
		}
		must(plots.Plain(r, false))
	}
}

func TestThePlainCallStudiesTheWholePromptUnlessPlayersAreChosen(t *testing.T) {
	const text = "Q: One?\nA: Then 1 + 1 = 2 here.\n\nQ: Two?\nA: Then 2 + 1 = 3 here."
	problems := testProblems(300)
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Noisy: true, Base: 1, Values: map[string]float64{"Be rude": -1}})
	lab.System = "Be brief. Be rude."
	for players, want := range map[string]string{
		"":      "remove rule 2; any one of rule 1 and examples 1, 2 is optional; calculations 1, 2 are negligible.",
		"rules": "remove rule 2; rule 1 is optional.",
	} {
		options := &salamander.DemoOptions{Players: players}
		if players != "" {
			options.System = lab.System
		}
		a := must(lab.Attribute(t.Context(), must(salamander.ParseDemo(text, options)), problems, nil))
		if !strings.Contains(a.Finding(), want) || a.Within != 0.1 || a.Reward != "correct" {
			t.Errorf("%q: within %g by %s: %s", players, a.Within, a.Reward, a.Finding())
		}
		path := filepath.Join(t.TempDir(), "a.json")
		if err := salamander.WriteResult(path, a); err != nil {
			t.Fatal(err)
		}
		again := must(salamander.ReadResult(path))
		if shown := must(plots.Plain(again, false)); !strings.Contains(shown, "Remove rule 2, and run this again") {
			t.Error(shown)
		}
	}
	lab.System = ""
	a := must(lab.Attribute(t.Context(), must(salamander.ParseDemo(text, &salamander.DemoOptions{Players: "expressions"})), problems, nil))
	if len(a.Expressions) != 2 || a.Expressions[1].Shot != 2 || a.Expressions[1].Advice != "" || a.Decoding.Absent != "result" {
		t.Errorf("%+v", a.Expressions)
	}
}
