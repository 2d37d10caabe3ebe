package sequential

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// MaxPlayers is the most players that a [Design] takes.
const MaxPlayers = 512

// A sampler draws the sets of n players.
type sampler struct {
	n    int
	upTo []float64 // at s−1, the sum of the weights of the sizes from 1 to s
}

func newSampler(n int) sampler {
	s := sampler{n: n}
	sum := 0.0
	for size := 1; size < n; size++ {
		sum += s.weight(size)
		s.upTo = append(s.upTo, sum)
	}
	return s
}

// weight is in proportion to the chance of a size, and is also the weight of a set of that size in the fit.
// The two multiply to Shapley's kernel, and this split gives the least variance when all sizes are equally noisy.
func (s sampler) weight(size int) float64 { return 1 / math.Sqrt(float64(size*(s.n-size))) }

func (s sampler) totalWeight() float64 { return s.upTo[len(s.upTo)-1] }

// draw returns the set of a visit. That stands for itself and its complement, so it is the smaller of
// the two, or the one without player 0 if they are of a size.
func (s sampler) draw(random *rand.Rand) shapley.Set {
	size := 1 + sort.SearchFloat64s(s.upTo, random.Float64()*s.totalWeight())
	size = min(size, s.n-size)
	var taken [MaxPlayers]bool
	members := make([]int, 0, MaxPlayers/2)
	for last := s.n - size; last < s.n; last++ { // Floyd's method
		pick := random.IntN(last + 1)
		if taken[pick] {
			pick = last
		}
		taken[pick] = true
		members = append(members, pick)
	}
	if 2*size == s.n && taken[0] {
		return shapley.SetOf(members...).Xor(shapley.Everyone(s.n))
	}
	return shapley.SetOf(members...)
}

// The ends are the empty and the full set. Their difference is shared among all the players, so with many players
// it needs few problems. The first ones always have ends, so that even a short run can report both rewards.
const firstWithEnds = 32

// endsEvery is the number of visits to a problem among which one also evaluates its ends.
func (s sampler) endsEvery() int { return min(max(1, s.n-3), 20) }

// endsVisit returns that visit, for the problem at an index of the shuffle.
func (s sampler) endsVisit(seed shapley.Seed, index int) int {
	if index < firstWithEnds {
		return 0
	}
	return stream(seed, -1).IntN(s.endsEvery())
}

// stream returns independent random numbers for each index, which are not those of the other estimators.
func stream(seed shapley.Seed, index int) *rand.Rand {
	return shapley.Seed{seed[1], seed[0]}.Stream(index)
}
