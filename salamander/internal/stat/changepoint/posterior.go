package changepoint

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A posterior is that of a hidden Markov model: at each step the chance stays as it is, or jumps to any state
// of an even grid. So a prefix borrows strength from its neighbours. It is found by the forward–backward algorithm.
type posterior struct {
	chance []float64 // the mean at each prefix
	moves  []float64 // for each step, the probability that it changes the chance by the margin or more
}

// Smooth returns a likely chance of a right answer at each prefix. It is for drawing, and claims nothing.
func (g Goal) Smooth(counts []Count) []float64 { return g.posterior(counts).chance }

func (g Goal) posterior(counts []Count) posterior {
	const statesInMargin = 8
	steps := len(counts) - 1
	states := make([]float64, int(math.Ceil(statesInMargin/g.Within)))
	for k := range states {
		states[k] = (float64(k) + 0.5) / float64(len(states))
	}
	jump := min(0.3, expectedJumps/float64(steps))

	// forward[i] is the state at prefix i given the rollouts up to there, and backward[i] given those from there on.
	forward := filter(counts, states, jump)
	reversed := slices.Clone(counts)
	slices.Reverse(reversed)
	backward := filter(reversed, states, jump)
	slices.Reverse(backward)

	found := posterior{chance: make([]float64, steps+1), moves: make([]float64, steps)}
	for i := range steps {
		before, after := forward[i], backward[i+1]
		joint := floats.MulTo(make([]float64, len(states)), before, predict(after, jump))
		total := floats.Sum(joint)
		found.chance[i] = floats.Dot(joint, states) / total
		found.moves[i] = jump / float64(len(states)) * farApart(before, after, statesInMargin) / total
	}
	found.chance[steps] = floats.Dot(forward[steps], states)
	return found
}

// expectedJumps is how many a solution is thought to have, before any rollout.
const expectedJumps = 3.0

// filter returns the distribution of each prefix's state, given its own count and the earlier ones.
func filter(counts []Count, states []float64, jump float64) [][]float64 {
	var all [][]float64
	prior := slices.Repeat([]float64{1 / float64(len(states))}, len(states))
	for _, c := range counts {
		fits := lists.Map(states, c.logLikelihood)
		best := floats.Max(fits) // taken off so that not all of them underflow
		for k, fit := range fits {
			prior[k] *= math.Exp(fit - best)
		}
		floats.Scale(1/floats.Sum(prior), prior)
		all = append(all, prior)
		prior = predict(prior, jump)
	}
	return all
}

// predict returns the distribution of the state one step on.
func predict(now []float64, jump float64) []float64 {
	next := floats.ScaleTo(make([]float64, len(now)), 1-jump, now)
	floats.AddConst(jump/float64(len(now)), next)
	return next
}

// farApart is the probability that two independent states are at least gap apart.
func farApart(a, b []float64, gap int) float64 {
	sum, aBelow, bBelow := 0.0, 0.0, 0.0
	for k := gap; k < len(a); k++ {
		aBelow += a[k-gap]
		bBelow += b[k-gap]
		sum += a[k]*bBelow + b[k]*aBelow
	}
	return sum
}
