package sequential

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"sort"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// MaxPlayers is the most players that a [Design] takes.
const MaxPlayers = 512

// A Set holds the players that are present. Player i is bit i%64 of word i/64.
type Set [MaxPlayers / 64]uint64

// Has reports whether a player is present.
func (s Set) Has(player int) bool { return s[player/64]>>(player%64)&1 == 1 }

// Size is the number of players present.
func (s Set) Size() int {
	size := 0
	for _, word := range s {
		size += bits.OnesCount64(word)
	}
	return size
}

func fullSet(players int) Set {
	var full Set
	for player := range players {
		full.add(player)
	}
	return full
}

func (s *Set) add(player int) { s[player/64] |= 1 << (player % 64) }

// differing returns the players that are in just one of two sets.
func (s Set) differing(other Set) Set {
	for i := range s {
		s[i] ^= other[i]
	}
	return s
}

// appendTo appends the players that are present, in order.
func (s Set) appendTo(players []int) []int {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			players = append(players, 64*i+bits.TrailingZeros64(word))
		}
	}
	return players
}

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
func (s sampler) draw(random *rand.Rand) Set {
	size := 1 + sort.SearchFloat64s(s.upTo, random.Float64()*s.totalWeight())
	size = min(size, s.n-size)
	var set Set
	for last := s.n - size; last < s.n; last++ { // Floyd's method
		pick := random.IntN(last + 1)
		if set.Has(pick) {
			pick = last
		}
		set.add(pick)
	}
	if 2*size == s.n && set.Has(0) {
		return set.differing(fullSet(s.n))
	}
	return set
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
	return rand.New(rand.NewPCG(seed[1], rand.NewPCG(seed[0], uint64(index)).Uint64()))
}
