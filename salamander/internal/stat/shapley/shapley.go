// Package shapley estimates the Shapley values of abstract games. It does no I/O.
//
// A game gives a reward v(S) to each coalition S of its n players, and N is the coalition of them all.
// An estimator is a [Design]: it lists the coalitions that it needs, and turns their rewards into values.
package shapley

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Limits on the number of players.
const (
	MaxPlayers      = 64
	MaxExactPlayers = 20
)

// A Coalition is the index of a [Set] in a game's table of rewards: bit i is set if player i is present.
type Coalition uint64

// Full is the coalition of all n players.
func Full(n int) Coalition { return 1<<n - 1 }

// Has reports whether a player is present.
func (c Coalition) Has(player int) bool { return c>>player&1 == 1 }

// Size is the number of players present.
func (c Coalition) Size() int { return bits.OnesCount64(uint64(c)) }

// A Design is an estimator's draw for one game. It is fixed before any evaluation,
// so the order in which rewards arrive cannot change the result.
type Design interface {
	// Coalitions lists those to evaluate, once each, in increasing order. The empty and the full one are among them.
	Coalitions() []Coalition
	// Fits turns their rewards, in the same order, into one or more estimates. See Best.
	Fits(rewards []float64) []Fit
}

// A Fit is an unbiased estimate of a game's Shapley values.
type Fit struct {
	Values   []float64
	Variance float64 // estimated, and summed over players; only where there are fits to choose from
}

// Best returns the index of the fit that has the least variance over all of a run's games.
// Choosing once, and not for each game, keeps the bias of the choice slight.
func Best(games [][]Fit) int {
	totals := make([]float64, len(games[0]))
	for _, fits := range games {
		for i, f := range fits {
			totals[i] += f.Variance
		}
	}
	return floats.MinIdx(totals)
}

// A Seed fixes the draws for one game.
type Seed [2]uint64

// NewSeed gives each problem of a run its own draws.
func NewSeed(run int64, problem string) Seed {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", run, problem))
	return Seed{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// Stream returns independent random numbers for each index.
func (s Seed) Stream(index int) *rand.Rand {
	return rand.New(rand.NewPCG(s[0], rand.NewPCG(s[1], uint64(index)).Uint64()))
}

// Shuffle returns a random order of n players, independent of any estimator's draws.
func (s Seed) Shuffle(n int) []int { return s.Stream(-1).Perm(n) }

// Clean returns 0 for a value so small that only rounding can have made it.
func Clean(v float64) float64 {
	if math.Abs(v) < 1e-12 {
		return 0
	}
	return v
}

// choose is the binomial coefficient, as a float because it can pass 2⁶³.
func choose(n, k int) float64 {
	if k < 0 || k > n {
		return 0
	}
	c := 1.0
	for i := range min(k, n-k) {
		c = c * float64(n-i) / float64(i+1)
	}
	return math.Round(c)
}

// subset draws size of the n players uniformly, with one random number for each.
// The method is Floyd's, from Bentley, "Programming pearls: a sample of brilliance" (1987).
func subset(random *rand.Rand, n, size int) Coalition {
	var c Coalition
	for j := n - size; j < n; j++ {
		pick := random.IntN(j + 1)
		if c.Has(pick) {
			pick = j // no earlier round could take it
		}
		c |= 1 << pick
	}
	return c
}
