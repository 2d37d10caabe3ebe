package stats

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// Cochran returns the p-value of Cochran's Q test that conditions have one mean score on the same units.
// scores[i][k] is condition i on unit k.
//
// With c conditions, and scores that sum to T in all, Cᵢ in condition i and Uₖ on unit k, the statistic is
//
//	Q = (c−1) · (c·ΣCᵢ² − T²) / (c·Σscore² − ΣUₖ²)
//
// which is about χ² with c−1 degrees of freedom
// (Cochran, "The comparison of percentages in matched samples", 1950).
func Cochran(scores [][]float64) float64 {
	if len(scores) < 2 {
		return 1
	}
	byCondition, byUnit, squares := lists.Map(scores, floats.Sum), make([]float64, len(scores[0])), 0.0
	for _, row := range scores {
		floats.Add(byUnit, row)
		squares += floats.Dot(row, row)
	}
	c := float64(len(scores))
	total := floats.Sum(byUnit)
	betweenConditions := c*floats.Dot(byCondition, byCondition) - total*total
	withinUnits := c*squares - floats.Dot(byUnit, byUnit)
	if withinUnits <= tie*squares { // no unit tells the conditions apart
		return 1
	}
	q := (c - 1) * betweenConditions / withinUnits
	return distuv.ChiSquared{K: c - 1}.Survival(q)
}
