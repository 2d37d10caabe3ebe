package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// attribution has two players on 60 problems. Without byProblem it has only their means, within ±0.05.
func attribution(first, second float64, byProblem bool) *result.Attribution {
	demo, _ := prompt.Parse("Q: How many?\nA: First 1 + 1 = 2, then 2 + 2 = 4.", "")
	rules := attribute.Rules{Demo: demo, Reward: reward.Correct}
	var rows []result.ProblemValues
	for k := range 60 {
		own := 0.3 * float64(k%3-1) // which pairing takes out
		rows = append(rows, result.ProblemValues{ID: fmt.Sprint(k), Values: []float64{first + own, second + own}, Correct: first > 0.2})
	}
	a := rules.Summarise(rows)
	a.Header = result.NewHeader("attribute")
	if !byProblem {
		a.Within = 0.1
		for k := range rows {
			rows[k].Values = nil
		}
		for i, e := range a.Expressions {
			a.Expressions[i].Interval = result.Interval{Low: result.Float(e.Mean - 0.05), High: result.Float(e.Mean + 0.05)}
		}
	}
	return a
}

func TestAnyTwoAttributionsCanBeCompared(t *testing.T) {
	for _, byProblem := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		c, err := Results(attribution(0, 0.1, byProblem[0]), attribution(0.4, 0.11, byProblem[1]))
		if err != nil {
			t.Fatal(err)
		}
		large, small := c.Rows[0].Difference, c.Rows[1].Difference
		if math.Abs(float64(large.Value)-0.4) > 1e-9 || large.Decision != result.Helps || small.Decision != result.Open {
			t.Errorf("%v: %+v", byProblem, c.Rows)
		}
		if c.Paired != 60 || c.Accuracy.Difference.Value != 1 || c.Accuracy.Difference.Decision != result.Helps {
			t.Errorf("%v: %+v on %d", byProblem, c.Accuracy, c.Paired)
		}
	}
}

func TestMeansThatCannotBePairedDifferOnlyIfTheirIntervalsAreApart(t *testing.T) {
	c, _ := Results(attribution(0, 0, false), attribution(0.09, -0.11, false))
	near, apart := c.Rows[0].Difference, c.Rows[1].Difference
	if near.Decision != result.Open || apart.Decision != result.Hurts || math.Abs(float64(apart.Low)+0.21) > 1e-9 {
		t.Errorf("%+v and %+v", near, apart)
	}
}

func TestValuesInOtherUnitsOrOnOtherDataHaveNoDifference(t *testing.T) {
	for name, change := range map[string]func(*result.Attribution){
		"reward": func(a *result.Attribution) { a.Reward = "confidence" },
		"data":   func(a *result.Attribution) { a.Data.Hash = "other" },
	} {
		second := attribution(0.4, 0, true)
		change(second)
		c, _ := Results(attribution(0, 0, true), second)
		if !c.Rows[0].Difference.Value.IsNaN() || c.Rows[0].Difference.HasSign() || c.Accuracy.Difference.Value.IsNaN() != (name == "data") {
			t.Errorf("another %s gives %+v and %+v", name, c.Rows[0], c.Accuracy)
		}
	}
}

func TestRunsThatOnlyStoppedAtDifferentPointsNeedNoWarning(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*result.Attribution)
		warns  bool
	}{
		"nothing else": {func(*result.Attribution) {}, false},
		"the seed":     {func(a *result.Attribution) { a.Seed = 1 }, true},
		"the limit":    {func(a *result.Attribution) { a.Data.Limit = 40 }, true},
		"the skip":     {func(a *result.Attribution) { a.Data.Skip = 1 }, true},
		"the shard":    {func(a *result.Attribution) { a.Data.Shard = "1/2" }, true},
	} {
		shorter := attribution(0, 0, false)
		shorter.Problems = shorter.Problems[:40]
		c.change(shorter)
		if got, _ := Results(attribution(0, 0, false), shorter); got.Paired != 40 || got.Warns("other-problems") != c.warns {
			t.Errorf("%s differs: %d are paired, with %v", name, got.Paired, got.Warnings)
		}
	}
	fixed := attribution(0, 0, true)
	fixed.Problems = fixed.Problems[:40]
	if got, _ := Results(attribution(0, 0, false), fixed); !got.Warns("other-problems") {
		t.Error("a run of a fixed size has no warning")
	}
}

func TestPartsWhoseDecisionChangedAreNamed(t *testing.T) {
	before, after := attribution(0.4, 0.4, true), attribution(0.4, -0.4, true)
	c, _ := Results(before, after)
	if want := "changed for “2 + 2 = 4” (helps, then hurts)."; c.Rows[0].Changed || !strings.Contains(c.Finding(), want) {
		t.Errorf("%s %+v", c.Finding(), c.Rows)
	}
	for a, advice := range map[*result.Attribution]string{before: result.Keep, after: result.Optional} {
		a.Expressions[0].Advice, a.Expressions[0].Removal = advice, new(result.Removal)
	}
	if c, _ = Results(before, after); !strings.Contains(c.Finding(), "“1 + 1 = 2” (keep, then optional) and “2 + 2") {
		t.Error(c.Finding())
	}
}

func TestAnEditedPartIsPairedWithItsOldSelf(t *testing.T) {
	parts := func(texts ...string) []figure {
		return lists.Map(texts, func(text string) figure {
			kind, text, _ := strings.Cut(text, ":")
			return figure{name: text, part: result.ExpressionValue{Kind: kind, Text: text}}
		})
	}
	pairs := matched(
		parts("rule:Show your work.", "rule:Round to 2 places.", "rule:Be polite.", "expression:3 * 4 = 13", "expression:3 * 5 = 15"),
		parts("rule:Round to 3 decimal places.", "rule:Never guess!", "rule:Show your work.", "shot:Be polite, Ann.", "expression:3 * 5 = 15", "expression:3 * 4 = 12"))
	got := lists.Map(pairs, func(p pair) string { return p.first.name + ">" + p.second.name })
	want := []string{"Show your work.>Show your work.", "Round to 2 places.>Round to 3 decimal places.", "Be polite.>",
		"3 * 4 = 13>3 * 4 = 12", "3 * 5 = 15>3 * 5 = 15", ">Never guess!", ">Be polite, Ann."}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}
