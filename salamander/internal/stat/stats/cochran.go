package stats

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Cochran returns the p-value of Cochran's Q test that conditions have one rate of success on the same units.
// successes[i][k] is condition i on unit k.
//
// With c conditions, T successes in all, Cᵢ in condition i and Uₖ on unit k, the statistic is
//
//	Q = (c−1) · (c·ΣCᵢ² − T²) / (c·T − ΣUₖ²)
//
// which is about χ² with c−1 degrees of freedom
// (Cochran, "The comparison of percentages in matched samples", 1950).
func Cochran(successes [][]bool) float64 {
	if len(successes) < 2 {
		return 1
	}
	byCondition := make([]float64, len(successes))
	byUnit := make([]float64, len(successes[0]))
	for i, row := range successes {
		for k, success := range row {
			if success {
				byCondition[i]++
				byUnit[k]++
			}
		}
	}
	c := float64(len(successes))
	total := floats.Sum(byUnit)
	betweenConditions := c*floats.Dot(byCondition, byCondition) - total*total
	withinUnits := c*total - floats.Dot(byUnit, byUnit)
	if withinUnits == 0 { // no unit tells the conditions apart
		return 1
	}
	q := (c - 1) * betweenConditions / withinUnits
	return distuv.ChiSquared{K: c - 1}.Survival(q)
}
