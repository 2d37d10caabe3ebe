package shapley

import (
	"math"
	"slices"
)

type salama struct {
	strata     [][]Coalition // at player*n + size: coalitions of that size without the player
	coalitions []Coalition
	n          int
}

// Salama is Algorithm 1 of Xin et al., "SalaMAnder" (2025). For each player and coalition size it averages the
// player's gain over min(m, C(n−1, size)) coalitions, drawn without replacement, and then averages the sizes.
// It is unbiased, and the draws for m are among those for m+1.
func Salama(n, m int, seed Seed) Design {
	d := &salama{n: n}
	for player := range n {
		for size := range n {
			stratum := d.drawStratum(seed, player, size, m)
			d.strata = append(d.strata, stratum)
			for _, s := range stratum {
				d.coalitions = append(d.coalitions, s, s|1<<player)
			}
		}
	}
	slices.Sort(d.coalitions)
	d.coalitions = slices.Compact(d.coalitions)
	return d
}

// drawStratum draws m different coalitions of a size that lack the player, or all of them if there are fewer.
func (d *salama) drawStratum(seed Seed, player, size, m int) []Coalition {
	random := seed.Stream(player*d.n + size)
	want := int(min(float64(m), choose(d.n-1, size)))
	seen := map[Coalition]bool{}
	var stratum []Coalition
	for len(stratum) < want {
		// Draw among the n−1 others, and move those from the player's place on up by one.
		others := subset(random, d.n-1, size)
		below := others & Full(player)
		above := others &^ Full(player)
		s := below | above<<1
		if !seen[s] {
			seen[s] = true
			stratum = append(stratum, s)
		}
	}
	return stratum
}

// Coalitions implements Design.
func (d *salama) Coalitions() []Coalition { return d.coalitions }

// Fits implements Design.
func (d *salama) Fits(rewards []float64) []Fit {
	reward := func(s Coalition) float64 {
		i, _ := slices.BinarySearch(d.coalitions, s)
		return rewards[i]
	}
	values := make([]float64, d.n)
	for player := range values {
		for size := range d.n {
			stratum := d.strata[player*d.n+size]
			for _, s := range stratum {
				gain := reward(s|1<<player) - reward(s)
				values[player] += gain / float64(len(stratum)*d.n)
			}
		}
		values[player] = Clean(values[player])
	}
	return []Fit{{Values: values}}
}

// SalamaCost is the expected number of distinct coalitions that Salama evaluates:
//
//	Σ over sizes s of C(n,s) · (1 − the chance that a coalition of that size is never drawn)
//
// Each of the n−s players outside a coalition may draw it, and each of the s inside may draw it less themselves.
func SalamaCost(n, m int) float64 {
	// The log of the chance that the given number of strata of one size all miss a coalition.
	logMissed := func(strata, size int) float64 {
		if strata == 0 {
			return 0
		}
		drawn := min(1, float64(m)/choose(n-1, size))
		return float64(strata) * math.Log1p(-drawn)
	}
	cost := 0.0
	for size := range n + 1 {
		logNever := logMissed(n-size, size) + logMissed(size, size-1)
		cost -= choose(n, size) * math.Expm1(logNever)
	}
	return cost
}

// SalamaIsExact reports whether m samples exhaust every stratum, of which the middle one is the largest.
func SalamaIsExact(n, m int) bool { return float64(m) >= choose(n-1, (n-1)/2) }
