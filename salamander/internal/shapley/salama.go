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

// Salama is the paper's Algorithm 1. For each player and coalition size it averages the player's
// gain over min(m, C(n−1, size)) coalitions, drawn without replacement, and then averages the sizes.
// It is unbiased, and the draws for m are among those for m+1.
func Salama(n, m int, seed Seed) Design {
	d := &salama{n: n}
	for player := range n {
		below := Full(player)
		for size := range n {
			random, seen := seed.stream(player*n+size), map[Coalition]bool{}
			var stratum []Coalition
			for want := min(float64(m), choose(n-1, size)); float64(len(stratum)) < want; {
				others := subset(random, n-1, size)
				if s := others&below | others&^below<<1; !seen[s] {
					seen[s] = true
					stratum = append(stratum, s)
					d.coalitions = append(d.coalitions, s, s|1<<player)
				}
			}
			d.strata = append(d.strata, stratum)
		}
	}
	slices.Sort(d.coalitions)
	d.coalitions = slices.Compact(d.coalitions)
	return d
}

func (d *salama) Coalitions() []Coalition { return d.coalitions }

func (d *salama) Fits(rewards []float64) []Fit {
	reward := func(s Coalition) float64 {
		i, _ := slices.BinarySearch(d.coalitions, s)
		return rewards[i]
	}
	values := make([]float64, d.n)
	for player := range values {
		for _, stratum := range d.strata[player*d.n:][:d.n] {
			for _, s := range stratum {
				values[player] += (reward(s|1<<player) - reward(s)) / float64(len(stratum)*d.n)
			}
		}
		values[player] = Clean(values[player])
	}
	return []Fit{{Values: values}}
}

// SalamaCost is the expected number of distinct coalitions that Salama evaluates.
func SalamaCost(n, m int) float64 {
	// The log of the chance that the given number of strata of one size all miss a coalition.
	logMissed := func(strata, size int) float64 {
		if strata == 0 {
			return 0
		}
		return float64(strata) * math.Log1p(-min(1, float64(m)/choose(n-1, size)))
	}
	cost := 0.0
	for size := range n + 1 {
		cost -= choose(n, size) * math.Expm1(logMissed(n-size, size)+logMissed(size, size-1))
	}
	return cost
}

// SalamaIsExact reports whether m samples exhaust every stratum.
func SalamaIsExact(n, m int) bool { return float64(m) >= choose(n-1, (n-1)/2) }
