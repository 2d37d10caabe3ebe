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
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/trace"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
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
				found := traceMock(b, chances, int64(run))
				costs = append(costs, found.Evaluations)
				change := func(s result.Stretch) float64 { return chances[s.Last] - chances[s.First-1] }
				isMissed := func(s result.Stretch) bool { return change(s) != 0 && !s.HasSign() }
				misleads := func(s result.Stretch) bool { return isFalse(s.Decision, change(s)) }
				var single []result.Stretch
				for i, step := range found.Steps {
					single = append(single, result.Stretch{First: i + 1, Last: i + 1, Change: step.Change})
				}
				if !slices.ContainsFunc(single, isMissed) {
					named++
				}
				if slices.ContainsFunc(slices.Concat(single, found.Stretches), misleads) {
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

func traceMock(b *testing.B, chances []float64, seed int64) *result.Trace {
	m := runtest.NewModel(func(_ context.Context, r model.Request) (model.Reply, error) {
		answer := 7
		if rand.New(rand.NewPCG(uint64(r.Seed), 2)).Float64() >= chances[strings.Count(r.Given, "\n")] {
			answer = 8
		}
		return model.Reply{Text: fmt.Sprintf("The answer is %d.", answer), Finish: model.Stopped}, nil
	})
	study := trace.Study{
		Demo:   trace.NoDemo(false),
		Sample: runtest.Problems(1),
		Text:   strings.Repeat("Go on.\n", len(chances)-1) + "The answer is 7.",
		Cut:    prompt.Steps,
		Goal:   changepoint.Goal{Within: trace.Within},
		Seed:   seed,
	}
	study.Goal.Most = study.Goal.UsualMost()
	return must(study.Run(b.Context(), m))
}
