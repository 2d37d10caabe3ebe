package compare

import (
	"fmt"
	"math"
	"testing"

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
