package sequential

import (
	"math"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// usual is the share of coin flips that gives the mean square which plans assume.
const usual = usualMeanSquare / highMeanSquare

// exactColumns are the values of an ordinary run with the exact estimator.
func (g game) exactColumns(players, problems int) [][]float64 {
	columns := make([][]float64, players)
	table := make([]float64, 1<<players)
	for problem := range problems {
		for set := range table {
			table[set] = g(problem, shapley.Coalition(set).Set())
		}
		for i, value := range shapley.Exact(players).Fits(table)[0].Values {
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}

func TestSmallestIsFoundFourTimesInFive(t *testing.T) {
	const runs = 100
	fixed, pooled := 0.0, 0.0
	for seed := range int64(runs) {
		columns := coinFlips(seed, usual, Smallest(5, 50, 32)).exactColumns(5, 50)
		fixed += one(fixedSample(columns, 1, 1)[0].Decision == result.Helps) / runs
		r := coinFlips(seed, usual, SmallestPooled(3, 50)).last(t, newDesign(t, 3, 50, 0.001, seed))
		pooled += one(r.Players[0].Decision == result.Helps) / runs
	}
	if !near(fixed, power, 0.15) || !near(pooled, power, 0.15) {
		t.Errorf("one look found it in %.2f of the runs, and a design in %.2f", fixed, pooled)
	}
}

func TestSmallestFallsWithMoreWork(t *testing.T) {
	for name, effects := range map[string][]float64{
		"problems":    {Smallest(25, 800, 16), Smallest(25, 200, 16), Smallest(25, 50, 64), Smallest(25, 50, 16)},
		"samples":     {SmallestBySalama(8, 50, 4), SmallestBySalama(8, 50, 1), SmallestBySalama(8, 20, 1)},
		"pooled":      {SmallestPooled(512, 1319), SmallestPooled(512, 100), SmallestPooled(3, 30)},
		"too few":     {Smallest(8, 20, 64), 1, Smallest(8, 2, 64)},
		"one problem": {1, SmallestPooled(8, 1)},
	} {
		for i := range effects[1:] {
			if rising := 0 < effects[i] && effects[i] < effects[i+1]; !rising {
				t.Errorf("%s: got %v", name, effects)
			}
		}
	}
}

func TestForecastsAreNearTheCost(t *testing.T) {
	const problems, margin = 1319, 0.08
	for _, players := range []int{3, 6, 25} {
		var costs []int
		forecasts := map[string]int{"before": Likely(players, problems, margin).Typical.Evaluations}
		for seed := range int64(5) {
			reports := coinFlips(seed, usual, 0.2).run(t, newDesign(t, players, problems, margin, seed))
			costs = append(costs, reports[len(reports)-1].Evaluations)
			late := reports[len(reports)*3/4]
			forecasts["on the way"] += (late.Evaluations + late.More.Evaluations) / 5
		}
		if players <= 6 {
			columns := coinFlips(1, usual, 0.2).exactColumns(players, 100)
			need := LikelyAfter(columns, 1, math.Exp2(float64(players)), problems, margin)
			forecasts["after an ordinary run"] = need.Evaluations
		}
		slices.Sort(costs)
		for name, forecast := range forecasts {
			if !near(math.Log2(float64(forecast)/float64(costs[2])), 0, 1) {
				t.Errorf("%d players: the forecast %s is %d, and the costs %v", players, name, forecast, costs)
			}
		}
		if cost := Likely(players, problems, margin); cost.High.Evaluations < costs[4] || cost.Most < costs[4] {
			t.Errorf("%d players: the forecast is %+v, and the costs %v", players, cost, costs)
		}
	}
}

func TestForecastAsksForProblems(t *testing.T) {
	for _, problems := range []int{1, 30} {
		need := Likely(8, problems, 0.05).Typical
		if need.Problems < 200 || need.Evaluations < need.Problems ||
			Likely(8, need.Problems, 0.05).Typical.Problems != 0 {
			t.Errorf("with %d problems: got %+v", problems, need)
		}
	}
}
