package stats

import (
	"fmt"
	"testing"
)

func TestAverageTellsSharedUnitsFromIndependentOnes(t *testing.T) {
	meanOfOneToEight := func(population string) Statistic {
		s := Statistic{Population: population, Value: 4.5, Without: map[string]float64{}}
		for unit := 1; unit <= 8; unit++ {
			s.Without[fmt.Sprint(unit)] = float64(36-unit) / 7
		}
		return s
	}
	a, b := meanOfOneToEight("a"), meanOfOneToEight("b")
	// The jackknife of a mean is its t interval, 4.5 ± t(7)·√(6/8), and the same units again add nothing.
	checkEnds(t, "alone", Average([]Statistic{a}), 2.4522, 6.5478)
	checkEnds(t, "shared", Average([]Statistic{a, a}), 2.4522, 6.5478)
	// Other units of the same names do: 4.5 ± t(14)·√(6/16), with t(14) = 2.1448.
	checkEnds(t, "independent", Average([]Statistic{a, b}), 3.1866, 5.8134)
}
