package refine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func has(parts []int, i int) float64 { return stats.OneIf(slices.Contains(parts, i)) }

func TestOneOfFourShotsGoesWhereAnyThreeWillDo(t *testing.T) {
	r := must(refinement(shots(4), "").Run(t.Context(), byCount(1, 0.2, 0.3, 0.5, 0.8, 0.45).model()))
	if len(r.Recommended.Shots) != 3 || !r.Gain.Above() || len(r.Problems) != usualCheck || r.Check() != nil {
		t.Errorf("%s\n%+v", r.Finding(), r.Candidates)
	}
}

func TestTheFrontierShowsThatOneShotDoesAsWellAsSix(t *testing.T) {
	m := byCount(2, 0.21, 0.35)
	r := must(refinement(shots(6), "", func(r *Refinement) { r.MaxLoss = 0.08 }).Run(t.Context(), m.model()))
	if !r.Improved || len(r.Recommended.Shots) > 2 || len(r.Recommended.Shots) == 0 || len(r.Frontier) < 5 {
		t.Errorf("%s\n%+v", r.Finding(), r.Candidates)
	}
	for i, p := range r.Frontier {
		truth := result.Float(m.accuracy(partsIn(p.Prompt)) - 0.35)
		if truth < p.Difference.Low || truth > p.Difference.High || p.Demo.Text != p.Prompt || i > 0 && p.PromptTokens < r.Frontier[i-1].PromptTokens {
			t.Errorf("%s has %.0f tokens and %s", p.Name, p.PromptTokens, p.Difference.Points())
		}
	}
}

func TestTooFewProblemsSayWhatTheyRuleOut(t *testing.T) {
	r := must(refinement(shots(6), "", func(r *Refinement) { r.Settings = settings(100, 60) }).Run(t.Context(), byCount(1, 0.35).model()))
	if want := fmt.Sprintf("may cost up to %.1f points", -100*r.Gain.Low); r.Improved || r.ProblemsNeeded < 200 || !strings.Contains(r.Finding(), want) {
		t.Error(r.Finding())
	}
}

func TestARuleGoesOnlyIfItHurts(t *testing.T) {
	text := "Rules:\n- Never promise a date #10.\n- Guess at once #11.\n- Be rude #12.\n- Be kind #13.\n\n" + shots(2)
	m := mock{accuracy: func(parts []int) float64 { return 0.9 - 0.35*has(parts, 11) - 0.35*has(parts, 12) }}
	for name, c := range map[string]struct {
		goal string
		keep []string
		want []int
	}{
		"default":      {result.Either, nil, []int{10, 13}},
		"shorter":      {result.Shorter, nil, nil},
		"keep":         {result.Shorter, []string{"a date", "Shot #1"}, []int{10, 1}},
		"keep harmful": {result.Either, []string{"rude"}, []int{10, 12, 13}},
	} {
		r := must(refinement(text, "", func(r *Refinement) { r.Goal, r.Keep = c.goal, c.keep }).Run(t.Context(), m.model()))
		got := slices.DeleteFunc(partsIn(r.Prompt), func(i int) bool { return i < 10 && c.goal != result.Shorter }) // idle shots may stay
		if !slices.Equal(got, c.want) && len(got)+len(c.want) > 0 {
			t.Errorf("%s keeps %v: %+v", name, got, r.Candidates)
		}
		for _, p := range r.Frontier {
			if c.want != nil && !strings.Contains(p.Prompt, "Never promise") {
				t.Errorf("%s offers %s", name, p.Name)
			}
		}
	}
}

func TestAShotGoesIfALaterStepNeedsTheBadOne(t *testing.T) {
	const first = "Q: Figs #1?\nA: She has 2 + 3 = 5 figs.\nThen #2 she has 5 * 4 = 20.\nAside #3, 6 + 6 = 12.\nThat leaves 20 - 1 = 19.\nThe answer is 19."
	for bad, want := range map[int][]int{2: {4}, 3: {1, 2, 4}} {
		m := mock{accuracy: func(parts []int) float64 {
			return 0.3 + 0.4*has(parts, 4) + 0.25*has(parts, 1) - 0.55*has(parts, bad)
		}}
		r := must(refinement(first+"\n\nQ: Plums #4?\nA: So 3 + 4 = 7.\nThe answer is 7.", prompt.Steps).Run(t.Context(), m.model()))
		if !slices.Equal(partsIn(r.Prompt), want) {
			t.Errorf("a bad step %d gives\n%s", bad, r.Prompt)
		}
		for _, p := range r.Frontier {
			if strings.Contains(p.Prompt, "20 - 1") != strings.Contains(p.Prompt, "= 20") || strings.Contains(p.Prompt, "is 19") != strings.Contains(p.Prompt, "= 19") {
				t.Errorf("the frontier has\n%s", p.Prompt)
			}
		}
	}
}

func TestHeldOutProblemsPlayNoPartThoughAttributeHadThem(t *testing.T) {
	var picks []string
	for _, heldOutRight := range []string{"", "7", "8"} {
		honest := mock{accuracy: func(parts []int) float64 { return 0.6 - 0.3*has(parts, 2) }}.model()
		r := refinement(shots(4), "", func(r *Refinement) {
			r.Settings = settings(100, 50)
			r.Earlier.Sample.Problems = slices.Concat(problems()[100:110], problems()[:100], problems()[110:150])
		})
		earlier := *r.Earlier
		if heldOutRight == "" {
			must(earlier.Run(t.Context(), honest))
			stored, first := again(honest, replies.Spend{}), again(honest, replies.Spend{})
			found := must(r.Run(t.Context(), first))
			if found.Search.Reused < 200 || has(partsIn(found.Prompt), 2) > 0 {
				t.Errorf("%+v: %s", found.Search, found.Finding())
			}
			if repeat := must(r.Run(t.Context(), stored)); repeat.Usage.Requests > 0 || repeat.Finding() != found.Finding() {
				t.Errorf("a repeat sends %d requests", repeat.Usage.Requests)
			}
			continue
		}
		m := runtest.NewModel(func(ctx context.Context, request model.Request) (model.Reply, error) {
			if slices.ContainsFunc(r.HeldOut.Problems, func(p sample.Problem) bool { return strings.Contains(request.Prompt, p.Question) }) {
				return runtest.Answer(heldOutRight, 1), nil
			}
			return honest.Cache.Source.Send(ctx, request)
		})
		found := must(r.Run(t.Context(), m))
		picks = append(picks, fmt.Sprint(found.Candidates))
	}
	if picks[0] != picks[1] {
		t.Errorf("the held-out answers changed the search:\n%s\n%s", picks[0], picks[1])
	}
}

func TestTheSearchUsesItsCapAndGoesOn(t *testing.T) {
	r := refinement(shots(6), "", func(r *Refinement) { r.Goal = result.Shorter })
	for _, unit := range []replies.Spend{{Requests: 300}, {Cost: 0.2}} {
		m, spent, searched := byCount(3, 0.21, 0.35).model(), 0.0, 0
		for _, times := range []int{1, 1, 2} {
			found := must(r.Run(t.Context(), again(m, replies.Spend{Requests: times * unit.Requests, Cost: float64(times) * unit.Cost})))
			spent += max(float64(found.Usage.Requests)/300*float64(min(1, unit.Requests)), float64(found.Usage.Cost)*unit.Cost/0.04)
			share := spent / float64(times)
			if share < 0.8 || share > 1.25 || times == 1 && share > 1 || !found.Warns("scaled-down") || times == 2 && found.Search.Evaluations <= searched {
				t.Errorf("%d × %+v: %.2f of it is spent, %+v", times, unit, share, found.Search)
			}
			searched = found.Search.Evaluations
		}
	}
	if _, err := r.Run(t.Context(), again(byCount(3, 0.35).model(), replies.Spend{Requests: 10})); !errors.Is(err, model.ErrCapped) {
		t.Errorf("ten requests give %v", err)
	}
}

func TestNothingRightEndsTheSearch(t *testing.T) {
	m := byCount(0, 0).model()
	if _, err := refinement(shots(3), "").Run(t.Context(), m); !errors.Is(err, run.ErrNothingRight) || m.Ledger.Spent().Requests > 300 {
		t.Errorf("%v, after %d requests", err, m.Ledger.Spent().Requests)
	}
}

func TestAChoiceConsidersTheWholePool(t *testing.T) {
	m := mock{accuracy: func(parts []int) float64 { return 0.3 + 0.3*has(parts, 17) + 0.3*has(parts, 51) }}
	c := must(choice(60, 2, 0).Run(t.Context(), m.model()))
	if got := partsIn(c.Demo.Text); has(got, 17)+has(got, 51) != 2 || len(c.Candidates) != 60 || !strings.HasPrefix(c.Finding(), "Use pool:") {
		t.Errorf("%v: %s", got, c.Finding())
	}
	if best := c.Candidates[0].Effect; best.Low > 0.29 || best.High < 0.25 || slices.ContainsFunc(c.Candidates, func(s result.Shortlisted) bool { return s.Evaluations == 0 }) {
		t.Errorf("the best shot has %s, or one was not tried", best.Points())
	}
}

func TestARuleIsLockedAgainWhenItsHarmWasLuck(t *testing.T) {
	r := refinement("Rules:\n- Never promise a date #10.\n- Be kind #11.\n\n"+shots(2), "")
	s := newCourse(byCount(0, 0.5).model(), r.Settings, r.space)
	enter := func(edited set, problems int, right func(k int) bool) {
		for k, p := range s.problems[:problems] {
			s.candidate(edited).sheet.Verdicts[p.ID] = reward.Verdict{Correct: right(k)}
		}
		s.update()
		s.probe(map[ask]bool{})
	}
	enter(nil, 40, func(k int) bool { return k%5 == 0 })
	if enter(set{0}, 40, func(k int) bool { return k%5 != 1 }); !s.allows(set{0}) {
		t.Fatal("a rule that seems to cost 60 points may not go")
	}
	enter(nil, 400, func(k int) bool { return k%5 == 0 || k >= 40 && k%2 == 0 })
	if enter(set{0}, 400, func(k int) bool { return k%5 != 1 && (k < 40 || k%3 != 0) && k < 380 }); s.allows(set{0}) {
		t.Error("the rule may still go")
	}
}
