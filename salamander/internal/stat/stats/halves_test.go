package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// table fills a column for each quantity, one unit at a time.
func table(quantities, units int, unit func() func(i int) float64) [][]float64 {
	columns := make([][]float64, quantities)
	for range units {
		value := unit()
		for i := range columns {
			columns[i] = append(columns[i], value(i))
		}
	}
	return columns
}

func TestHalvesPoolEverySplit(t *testing.T) {
	const quantities, units = 5, 8
	random := rand.New(rand.NewPCG(1, 1))
	columns := table(quantities, units, func() func(int) float64 {
		return func(i int) float64 { return 0.3*float64(i) + random.NormFloat64() }
	})
	var cross, square float64
	for split := range uint(1 << units) {
		if bits.OnesCount(split) != units/2 {
			continue
		}
		var halves [2][quantities]float64
		for i, column := range columns {
			for k, v := range column {
				halves[split>>k&1][i] += v
			}
		}
		cross += stat.Covariance(halves[0][:], halves[1][:], nil)
		square += stat.Variance(halves[0][:], nil)
	}
	if got := float64(Halves("", columns).Correlation); !(math.Abs(got-cross/square) < 1e-12) {
		t.Errorf("got %v, and the 70 splits give %v", got, cross/square)
	}
}

func TestHalvesAtTheEdges(t *testing.T) {
	for name, columns := range map[string][][]float64{
		"nothing":      nil,
		"one quantity": {{1, 2, 3, 4}},
		"three units":  {{1, 2, 3}, {3, 1, 1}},
		"all alike":    {{1, 0, 1, 0}, {1, 0, 1, 0}},
	} {
		if a := Halves("", columns); !a.Correlation.IsNaN() || a.Clear {
			t.Errorf("%s gives %+v", name, a)
		}
	}
	exact := func(units int) SplitHalf {
		return Halves("", [][]float64{make([]float64, units), slices.Repeat([]float64{1}, units)})
	}
	if few, many := exact(4), exact(10); few.Correlation != 1 || few.Clear || !many.Clear || many.Reliability() != 1 {
		t.Errorf("without noise, 4 units give %+v and 10 give %+v", few, many)
	}
}

// The noise is like that of Shapley values: none on many problems, unequal, and shared by a demo's expressions.
func TestHalvesAgreeByChanceOnceInTwenty(t *testing.T) {
	const runs = 1000
	random := rand.New(rand.NewPCG(2, 2))
	clearShare := func(quantities, units int, spread float64) (share float64) {
		for range runs {
			columns := table(quantities, units, func() func(int) float64 {
				responds, shared := OneIf(random.Float64() < 0.6), 0.0
				return func(i int) float64 {
					if i%4 == 0 {
						shared = random.NormFloat64()
					}
					return spread*float64(i%2) + responds*0.1*(shared+float64(1+i%3)*(random.ExpFloat64()-1))
				}
			})
			share += OneIf(Halves("", columns).Clear) / runs
		}
		return share
	}
	for _, size := range [][2]int{{2, 6}, {2, 20}, {6, 20}, {56, 20}, {6, 200}} {
		share := clearShare(size[0], size[1], 0)
		t.Logf("%d quantities on %d units agree by chance in %.1f%%", size[0], size[1], 100*share)
		if share > 0.075 {
			t.Error("that is too often")
		}
	}
	if share := clearShare(6, 20, 0.2); share < 0.9 {
		t.Errorf("real differences are found in %.0f%%", 100*share)
	}
}
