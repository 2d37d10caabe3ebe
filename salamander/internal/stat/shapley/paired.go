package shapley

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// A pair is a coalition and its complement, named by the smaller.
type pair struct {
	small  Coalition
	chance float64 // of being drawn
}

// distance is the number of players in which the two pairs' smaller coalitions differ.
func (p pair) distance(other pair) int { return (p.small ^ other.small).Size() }

type paired struct {
	n          int
	pairs      []pair // the first is the empty and the full coalition
	coalitions []Coalition
}

// Paired returns a way to draw designs whose mean cost is budget, or 2ⁿ if that is less.
//
// It takes each pair {S, N∖S} independently, with a chance in proportion to 1/(C(n,s)·√(s(n−s))), and
// weights it by the inverse. A kernel fit serves as a control variate, and each pair's residual comes from
// the fit that leaves it out. So every Fit is unbiased, sums to v(N) − v(∅), and is exact at full budget.
// The draws for a budget are among those for a larger one.
func Paired(n int, budget float64) func(Seed) Design {
	chances := pairChances(n, budget)
	return func(seed Seed) Design {
		d := &paired{n: n, pairs: []pair{{small: 0, chance: 1}}}
		for size := 1; 2*size <= n; size++ {
			d.draw(seed, size, chances[size])
		}
		for _, p := range d.pairs {
			d.coalitions = append(d.coalitions, p.small, Full(n)^p.small)
		}
		slices.Sort(d.coalitions)
		return d
	}
}

// pairsOfSize counts the pairs whose smaller coalition has a size. Two halves make one pair.
func pairsOfSize(n, size int) float64 {
	if 2*size == n {
		return choose(n, size) / 2
	}
	return choose(n, size)
}

// pairChances returns a pair's chance of being drawn, by the size s of its smaller coalition:
//
//	π(s) = min(1, scale / (C(n,s) · √(s(n−s))))
//
// That is in proportion to the length of the pair's vector of weights in the Shapley values,
// which gives the least variance for residuals of equal size. The scale makes the mean cost the budget.
func pairChances(n int, budget float64) []float64 {
	chances := make([]float64, n/2+1)
	setScale := func(scale float64) (evaluations float64) {
		evaluations = 2 // the empty and the full coalition
		for size := 1; size < len(chances); size++ {
			chances[size] = min(1, scale/(choose(n, size)*math.Sqrt(float64(size*(n-size)))))
			evaluations += 2 * chances[size] * pairsOfSize(n, size)
		}
		return evaluations
	}
	// Bisect up to a scale of budget·n, at which each size alone fills the budget or is complete.
	const steps = 1 << 30
	step := budget * float64(n) / steps
	enough := sort.Search(steps, func(i int) bool { return setScale(step*float64(i)) > budget })
	setScale(step * float64(enough))
	return chances
}

// draw gives every pair of a size a fixed uniform number, and takes those below chance. There may be 2⁶⁰
// of them, so the numbers are made in increasing order, and each goes to a random pair that has none yet.
//
// They are made on the scale −log(1−u), where they are exponential. There the gap to the next smallest of m
// is an exponential divided by m (Rényi, "On the theory of order statistics", 1953).
func (d *paired) draw(seed Seed, size int, chance float64) {
	random := seed.Stream(-size)
	seen := map[Coalition]bool{}
	limit := -math.Log1p(-chance)
	number := 0.0
	for left := pairsOfSize(d.n, size); left > 0; left-- {
		number += random.ExpFloat64() / left
		if number > limit {
			return
		}
		small := d.anyPair(random, size)
		for seen[small] {
			small = d.anyPair(random, size)
		}
		seen[small] = true
		d.pairs = append(d.pairs, pair{small: small, chance: chance})
	}
}

// anyPair draws a pair uniformly, and returns its smaller coalition. Of two halves, that is the lower as a number.
func (d *paired) anyPair(random *rand.Rand, size int) Coalition {
	s := subset(random, d.n, size)
	if 2*size == d.n {
		return min(s, Full(d.n)^s)
	}
	return s
}

// Coalitions implements Design.
func (d *paired) Coalitions() []Coalition { return d.coalitions }

// Fits implements Design, with a fit for each kernel.
func (d *paired) Fits(rewards []float64) []Fit {
	// Only the odd part of a game, (v(S) − v(N∖S))/2, has Shapley values.
	odd := make([]float64, len(d.pairs))
	for j, p := range d.pairs {
		i, _ := slices.BinarySearch(d.coalitions, p.small)
		complement := len(rewards) - 1 - i // complements mirror each other in sorted order
		odd[j] = (rewards[i] - rewards[complement]) / 2
	}
	fits := make([]Fit, len(kernels))
	for i, k := range kernels {
		fits[i] = d.fit(k, odd)
	}
	return fits
}

// fit adds up the Shapley values of the fitted game, and an estimate of those of what the fit misses:
//
//	φ = Σ over the drawn pairs of w·K + (e + (1/π − 1)·r)·A
//
// For each pair, w is its weight in the regression, e its residual, r its residual when it is left out, and π its
// chance. K and A are the two games of its [shape]. It stands once for itself, and 1/π − 1 times for pairs that
// were not drawn, whose residuals r is like. The variance is that of Horvitz and Thompson (1952) for
// independent draws, Σ (1 − π)·(r·A/π)².
func (d *paired) fit(k kernel, odd []float64) Fit {
	f := Fit{Values: make([]float64, d.n)}
	if !slices.ContainsFunc(odd, func(y float64) bool { return y != 0 }) {
		return f // many problems never respond, and need no regression
	}
	r := k.regress(d.n, d.pairs, odd)
	shapes := k.shapes(d.n)
	for j, p := range d.pairs {
		size := p.small.Size()
		shape := shapes[size]
		missed := r.residual[j] + (1/p.chance-1)*r.leftOut[j]
		in := r.weight[j]*shape.kernelIn + missed*shape.in
		out := r.weight[j]*shape.kernelOut + missed*shape.out
		for player := range f.Values {
			if p.small.Has(player) {
				f.Values[player] += in
			} else {
				f.Values[player] += out
			}
		}

		spread := r.leftOut[j] / p.chance
		squaredLength := float64(size)*shape.in*shape.in + float64(d.n-size)*shape.out*shape.out
		f.Variance += (1 - p.chance) * spread * spread * squaredLength
	}
	for player, value := range f.Values {
		f.Values[player] = Clean(value)
	}
	return f
}
