package benchmark

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/trace"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// BenchmarkMockTrace traces a solution of 100 steps, on a mock whose chance of a right answer is planted.
// It moves from level to level at steps that are drawn anew for each run.
func BenchmarkMockTrace(b *testing.B) {
	const steps, runs = 100, 200
	for _, c := range []struct {
		name   string
		levels []float64
	}{
		{"fall-and-rise", []float64{0.75, 0.25, 0.75}},
		{"rise-and-fall", []float64{0.4, 0.9, 0.4}},
		{"two-rises", []float64{0, 0.5, 1}},
		{"one-small-rise", []float64{0.4, 0.65}},
		{"none", []float64{0.5}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var costs []int
			named, misled := 0, 0
			for run := range runs {
				chances := plantedCurve(steps, c.levels, rand.New(rand.NewPCG(uint64(run), 1)))
				found, cost := traceMock(b, chances, int64(run))
				costs = append(costs, cost)
				change := func(c changepoint.Change) float64 { return chances[c.To] - chances[c.From] }
				if !slices.ContainsFunc(found.Steps, func(c changepoint.Change) bool { return change(c) != 0 && !c.Decision.HasSign() }) {
					named++
				}
				if slices.ContainsFunc(slices.Concat(found.Steps, found.Stretches), func(c changepoint.Change) bool { return isFalse(c.Decision, change(c)) }) {
					misled++
				}
			}
			slices.Sort(costs)
			b.ReportMetric(100*float64(named)/runs, "%all-named")
			b.ReportMetric(100*float64(misled)/runs, "%false")
			b.ReportMetric(float64(costs[runs/2]), "median-rollouts")
			b.ReportMetric(float64(100*(steps+1))/float64(costs[runs/2]), "even/search")
		})
	}
}

func isFalse(d string, change float64) bool {
	return d == result.Helps && change <= 0 || d == result.Hurts && change >= 0 ||
		d == result.Negligible && max(change, -change) >= trace.Within
}

func plantedCurve(steps int, levels []float64, random *rand.Rand) []float64 {
	moving := random.Perm(steps)[:len(levels)-1]
	chances := []float64{levels[0]}
	for step := range steps {
		if slices.Contains(moving, step) {
			levels = levels[1:]
		}
		chances = append(chances, levels[0])
	}
	return chances
}

func traceMock(b *testing.B, chances []float64, seed int64) (changepoint.Findings, int) {
	session := runtest.NewModel(func(_ context.Context, r model.Request) (model.Reply, error) {
		answer := 7
		if rand.New(rand.NewPCG(uint64(r.Seed), 2)).Float64() >= chances[strings.Count(r.Given, "\n")] {
			answer = 8
		}
		return model.Reply{Text: fmt.Sprintf("The answer is %d.", answer), Finish: model.Stopped}, nil
	})
	rules := trace.Rules{
		Demo:     trace.NoDemo(false),
		Problems: runtest.Problems(1).Problems,
		Text:     strings.Repeat("Go on.\n", len(chances)-1) + "The answer is 7.",
		Cut:      prompt.Steps, Goal: changepoint.Goal{Within: trace.Within}, Seed: seed, Temperature: trace.Temperature,
	}
	rules.Goal.Most = rules.Goal.UsualMost()
	found := must(rules.Run(b.Context(), session))
	return found.Goal.Judge(found.Solutions[0].Counts), found.Solutions[0].Rollouts()
}
