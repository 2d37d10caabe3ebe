package salamander_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestEstimatorsConvergeAtNoExtraCost(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Noisy: true})
	demo := must(lab.LoadDemo(t.Context(), "starter:demos:26", nil))
	c := must(lab.Converge(t.Context(), demo, testProblems(6), nil))
	last := map[string]result.ConvergenceStep{}
	for _, s := range c.Steps {
		if before, ok := last[s.Estimator]; ok && (!(s.Error <= before.Error) || s.Evaluations < before.Evaluations) || !ok && s.Error < 0.05 {
			t.Errorf("%+v comes after %+v", s, before)
		}
		last[s.Estimator] = s
	}
	if last["paired"].Error != 0 || last["salama"].Error != 0 || last["salama"].Evaluations != 64 || server.Requests() != 6*64 {
		t.Errorf("%d requests end in %+v", server.Requests(), last)
	}
}

func TestComparingEq2WithConfidence(t *testing.T) {
	problems := testProblems(30)
	lab, server := mockLab(t, salamandertest.Model{Base: -0.1, Values: map[string]float64{"2 + 3 = 5": 0.9}})
	run := func(demo *salamander.Demo, reward string) *salamander.Attribution {
		return must(byProblem(t.Context(), lab, demo, problems, &salamander.AttributeOptions{Reward: reward}))
	}
	confidence := run(testDemo(), "confidence")
	c := must(salamander.Compare(confidence, run(testDemo(), "logprob")))
	if r := c.Rows[0]; !near(float64(r.First.Value), 0.8) || !near(float64(r.Second.Value), math.Log(0.8)) || !math.IsNaN(float64(r.Difference.Value)) ||
		c.Names != [2]string{"confidence", "logprob"} || !strings.Contains(c.Finding(), "opposite signs for 1 of the 3") || server.Requests() != 30*8 {
		t.Errorf("%+v: %s", c, c.Finding())
	}
	edited := must(salamander.ParseDemo(strings.Replace(demoText, "2 + 3 = 5", "1 + 4 = 5", 1), nil))
	c = must(salamander.Compare(confidence, run(edited, "confidence")))
	if len(c.Rows) != 3 || c.Rows[0].Second.Value != 0 || c.Rows[0].Edited != "1 + 4 = 5" || c.Accuracy.Difference.Value != -1 || c.Paired != 30 {
		t.Errorf("%+v", c)
	}
}

func TestTheorems(t *testing.T) {
	s := must(salamander.SimulateTheorems(nil))
	for _, row := range append(s.Covariances, s.Steps...) {
		if !(math.Abs(float64(row.Value)-row.Derived) <= float64(row.High-row.Low)) { // four standard errors
			t.Errorf("%+v", row)
		}
	}
	many, rise := s.Covariances[len(s.Covariances)-1], s.Steps[len(s.Steps)-1]
	if !(math.Abs(many.Paper-0.25) <= 1e-9) || !(math.Abs(float64(many.Value)-0.25) <= 0.01) || !near(rise.Paper, -0.1) || rise.Low < 0.7 || !strings.Contains(s.Finding(), "Theorem 2 fails") {
		t.Errorf("%+v and %+v: %s", many, rise, s.Finding())
	}
	if !reflect.DeepEqual(s.Steps, must(salamander.SimulateTheorems(nil)).Steps) || reflect.DeepEqual(s.Steps, must(salamander.SimulateTheorems(&salamander.TheoremOptions{Seed: 1})).Steps) {
		t.Error("the seed does not fix the simulation")
	}
}
