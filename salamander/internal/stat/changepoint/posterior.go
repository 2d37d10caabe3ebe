package changepoint

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A posterior is that of a hidden Markov model: at each step the chance stays as it is, or jumps to any level.
// So a prefix borrows strength from its neighbours.
type posterior struct {
	chance []float64 // the mean at each prefix
	moves  []float64 // for each step, the probability that it changes the chance by the margin or more
}

// Smooth returns a likely chance of a right answer at each prefix. It is for drawing, and claims nothing.
func (g Goal) Smooth(counts []Count) []float64 { return g.posterior(counts).chance }

func (g Goal) posterior(counts []Count) posterior {
	const levelsInMargin = 8
	steps := len(counts) - 1
	levels := make([]float64, int(math.Ceil(levelsInMargin/g.Within)))
	for k := range levels {
		levels[k] = (float64(k) + 0.5) / float64(len(levels))
	}
	jump := min(0.3, expectedJumps/float64(steps))

	// forward[i] is the level at prefix i given the rollouts up to there, and backward[i] given those from there on.
	forward := filter(counts, levels, jump)
	reversed := slices.Clone(counts)
	slices.Reverse(reversed)
	backward := filter(reversed, levels, jump)
	slices.Reverse(backward)

	found := posterior{chance: make([]float64, steps+1), moves: make([]float64, steps)}
	for i := range steps {
		before, after := forward[i], backward[i+1]
		level := floats.MulTo(make([]float64, len(levels)), before, spread(after, jump))
		total := floats.Sum(level)
		found.chance[i] = floats.Dot(level, levels) / total
		found.moves[i] = jump / float64(len(levels)) * farApart(before, after, levelsInMargin) / total
	}
	found.chance[steps] = floats.Dot(forward[steps], levels)
	return found
}

// expectedJumps is how many a solution is thought to have, before any rollout.
const expectedJumps = 3.0

// filter returns the distribution of each prefix's level, given its own count and the earlier ones.
func filter(counts []Count, levels []float64, jump float64) [][]float64 {
	var all [][]float64
	prior := slices.Repeat([]float64{1 / float64(len(levels))}, len(levels))
	for _, c := range counts {
		fits := lists.Map(levels, c.logLikelihood)
		best := floats.Max(fits) // taken off so that not all of them underflow
		for k, fit := range fits {
			prior[k] *= math.Exp(fit - best)
		}
		floats.Scale(1/floats.Sum(prior), prior)
		all = append(all, prior)
		prior = spread(prior, jump)
	}
	return all
}

// spread returns a distribution as it is one step on.
func spread(level []float64, jump float64) []float64 {
	next := floats.ScaleTo(make([]float64, len(level)), 1-jump, level)
	floats.AddConst(jump/float64(len(level)), next)
	return next
}

// farApart is the probability that two independent levels are at least gap apart.
func farApart(a, b []float64, gap int) float64 {
	sum, aBelow, bBelow := 0.0, 0.0, 0.0
	for k := gap; k < len(a); k++ {
		aBelow += a[k-gap]
		bBelow += b[k-gap]
		sum += a[k]*bBelow + b[k]*aBelow
	}
	return sum
}
