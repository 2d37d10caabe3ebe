package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// Groups gives each observation the number of its group, from 0 and without gaps.
// Different groups are independent, and the observations of one group need not be.
type Groups []int

// GroupsOf numbers labels in the order of their first appearance. An empty label is a group of its own.
func GroupsOf(labels []string) Groups {
	groups, numbers, count := make(Groups, len(labels)), map[string]int{}, 0
	for k, label := range labels {
		number, known := numbers[label]
		if !known {
			number = count
			count++
			if label != "" {
				numbers[label] = number
			}
		}
		groups[k] = number
	}
	return groups
}

// Count is the number of groups.
func (g Groups) Count() int {
	if len(g) == 0 {
		return 0
	}
	return slices.Max(g) + 1
}

// Sizes counts the observations in each group.
func (g Groups) Sizes() []float64 {
	sizes := make([]float64, g.Count())
	for _, group := range g {
		sizes[group]++
	}
	return sizes
}

// Effective is the number of equal groups that are worth as much as these: Kish's n²/Σ size².
// It is at least 2 if there are two groups.
func (g Groups) Effective() int {
	if len(g) == 0 {
		return 0
	}
	n, sizes := float64(len(g)), g.Sizes()
	return max(min(2, len(sizes)), int(math.Round(n*n/floats.Dot(sizes, sizes))))
}

// Pool returns one pseudo-value for each group of x, or x itself if no two observations share a group.
// They have the mean of x, and with equal groups they are the groups' means.
//
// Their standard error is that of the jackknife that leaves out a group at a time. A few large groups may agree by
// chance, so it is at least that of a random-effects model, in which the small groups show how much groups differ.
func (g Groups) Pool(x []float64) []float64 {
	if g.Count() == len(g) {
		return x
	}
	mean, sizes := stat.Mean(x, nil), g.Sizes()
	n, count := float64(len(x)), float64(len(sizes))
	if count == 1 {
		return []float64{mean}
	}
	means, pseudo := make([]float64, len(sizes)), make([]float64, len(sizes))
	for k, group := range g {
		means[group] += x[k] / sizes[group]
	}
	for group, size := range sizes {
		pseudo[group] = (count - 1) * size * (means[group] - mean) / (n - size)
	}
	floats.AddConst(-stat.Mean(pseudo, nil), pseudo)

	within := 0.0
	for k, group := range g {
		within += (x[k] - means[group]) * (x[k] - means[group]) / (n - count)
	}
	between := stat.Variance(means, nil) - within/stat.HarmonicMean(sizes, nil)
	if modelled := (between*floats.Dot(sizes, sizes)/n + within) / n; between > 0 && !isConstant(pseudo) {
		floats.Scale(max(1, math.Sqrt(modelled*count/stat.Variance(pseudo, nil))), pseudo)
	}
	floats.AddConst(mean, pseudo)
	return pseudo
}

// PoolEach is [Groups.Pool] for several quantities.
func (g Groups) PoolEach(columns [][]float64) [][]float64 { return lists.Map(columns, g.Pool) }

// A Sample is some observations. If it has no Groups, they are all independent.
type Sample struct {
	Values []float64
	Groups Groups
}

// Size is the effective number of independent observations.
func (s Sample) Size() int {
	if s.Groups == nil {
		return len(s.Values)
	}
	return s.Groups.Effective()
}

// DesignEffect is the number of these observations, of a range of 1, that are worth one independent one: from 1 to
// their number over the sample's size. It errs high, by Student's quantile (Korn and Graubard, 1998) and by the share
// of the groups that a sample can miss altogether, as in the rule of three.
func (s Sample) DesignEffect() float64 {
	n, size := float64(len(s.Values)), float64(s.Size())
	if size == n || size == 1 {
		return n / size
	}
	pooled := s.Groups.Pool(s.Values)
	half := math.Hypot(studentHalfWidth(stat.Variance(pooled, nil)/float64(len(pooled)), size-1), 3/size)
	independent := z95 * z95 * stat.Variance(s.Values, nil) / n
	return min(n/size, max(1, half*half/independent))
}
