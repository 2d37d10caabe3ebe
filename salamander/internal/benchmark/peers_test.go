package benchmark

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
)

// Each metric is an estimator's squared error ÷ paired's. A bias shows in the mean of many runs on a game, as it would over many problems.
func BenchmarkOtherEstimators(b *testing.B) {
	bin := testenv.Python(b, nil, "shapiq==1.8.0", "shap==0.54.1", "xgboost-cpu", "lightgbm")
	for _, g := range append(publicGames(b), recordedGames(b)) {
		compare := func(name string, budget float64, games, seeds, averaged int) {
			b.Run(g.name+"/"+name, func(b *testing.B) {
				var theirs map[string][][]float64
				testenv.RunPython(b, bin, "peers/estimators.py", map[string]any{"path": g.path, "players": g.n, "budget": budget, "games": games, "seeds": seeds}, &theirs)
				var ours [][]float64
				for seed := range int64(max(20, 10*averaged)) {
					values, _ := g.estimate(shapley.Paired(g.n, budget), seed, g.all()[:games], 1)
					ours = append(ours, values...)
				}
				for name, runs := range theirs {
					b.ReportMetric(g.errorOfMeans(runs, games, averaged)/g.errorOfMeans(ours, games, averaged), name)
				}
			})
		}
		all := len(g.tables)
		compare("m=1", math.Round(shapley.SalamaCost(g.n, 1)), all, 120/all, 1)
		compare("64", 64, all, 120/all, 1)
		compare("64-mean-of-25", 64, 6, 25, 25)
	}
}

// errorOfMeans takes runs that go round the first games, and averages so many of a game's before it compares.
func (g games) errorOfMeans(runs [][]float64, games, averaged int) float64 {
	var errors []float64
	for chunk := range slices.Chunk(runs, games*averaged) {
		for k := range games {
			var own [][]float64
			for run := k; run < len(chunk); run += games {
				own = append(own, chunk[run])
			}
			errors = append(errors, squaredError(mean(own), g.exact[k]))
		}
	}
	return stat.Mean(errors, nil)
}

// permutationError is the squared error of the mean values when each game gets one random order, as in Captum.
// More orders divide it by their number.
func (g games) permutationError(seeds int) (mse float64) {
	random := rand.New(rand.NewPCG(4, 4))
	for range seeds {
		var values [][]float64
		for _, table := range g.tables {
			gains, s := make([]float64, g.n), 0
			for _, i := range random.Perm(g.n) {
				gains[i], s = table[s|1<<i]-table[s], s|1<<i
			}
			values = append(values, gains)
		}
		mse += squaredError(mean(values), mean(g.exact)) / float64(seeds)
	}
	return mse
}

// Captum shares nothing between problems, so it is timed on the first, and its time is multiplied by their number.
func captum(b *testing.B, j job, g games, target float64, ours timing) {
	bin := testenv.Python(b, []string{"pytorch-cpu"}, "captum==0.9.0", "transformers")
	first, permutations := j.problems.Rows[0], math.Round(g.permutationError(2000)/target)
	var prompts, expressions []string
	for _, c := range shapley.Exact(g.n).Coalitions() {
		prompts = append(prompts, j.request(c, first).Messages[0].Content)
	}
	for _, e := range j.demo.Expressions {
		expressions = append(expressions, e.Text)
	}
	var theirs struct {
		Seconds float64
		Values  []float64
	}
	testenv.RunPython(b, bin, "peers/llm_attribution.py", map[string]any{
		"model": j.model, "prompts": prompts, "expressions": expressions, "solution": first.Solution, "permutations": permutations,
	}, &theirs)
	b.Logf("Captum's values: %.4f\nexact ones: %.4f", theirs.Values, g.exact[0])
	b.ReportMetric(permutations, "permutations")
	b.ReportMetric(theirs.Seconds*float64(len(g.tables)), "captum-s")
	b.ReportMetric(theirs.Seconds*float64(len(g.tables))/ours.seconds, "captum/ours-time")
}
