package sequential

import (
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// A block puts one pair of prompts to several problems, so that a server computes their starts once.
// The price is that there are fewer different sets to fit.
const (
	// blockGrowth is the square of a block's size, for each visit so far and player. So both the blocks and their
	// number grow, and no block has much leverage.
	blockGrowth = 5
	// blockPlayers is the least number of players that this counts, which keeps the blocks of a small game many.
	blockPlayers = 25
	// blockLoss is the most that blocks may add to a variance, as a share of it.
	blockLoss = 0.2
)

// blockSize is that of the round which follows so many visits. It is a power of two, so that smaller blocks keep
// the draws of larger ones.
//
// What the fit leaves of a set's mean reward is the same for all its problems. If their residuals therefore have
// an intraclass correlation, a block of B visits has Kish's design effect, 1 + (B − 1)·correlation.
func (s timetable) blockSize(visits int, correlation float64) int {
	size := min(float64(s.problems), math.Sqrt(blockGrowth*float64(visits)/float64(max(s.n, blockPlayers))))
	if correlation > 0 {
		size = min(size, 1+blockLoss/correlation)
	}
	return 1 << math.Ilogb(max(1, size))
}

// drawBlock draws the set of so many visits, from the first one's random numbers.
//
// One player alone is a set of great weight, up to 1/n of a value, which so few draws could miss. So after the first
// look, such a set goes to a player that has had the fewest. By symmetry each is as likely as before.
func (d *Design) drawBlock(first, visits int) {
	random := stream(d.all[first%d.problems].seed, first/d.problems)
	set := d.draw(random)
	if members := set.AppendTo(nil); len(members) == 1 {
		player := members[0]
		if d.visits > 0 {
			player = slices.MinFunc(random.Perm(d.n), func(i, j int) int { return d.alone[i] - d.alone[j] })
		}
		set = shapley.SetOf(player)
		d.alone[player] += visits
	}
	d.blocks = append(d.blocks, set)
}

// SharedPrompts is about the share of a [Design]'s first so many evaluations whose prompt an earlier one had.
func SharedPrompts(players, problems, evaluations int) float64 {
	s, prompts := newTimetable(players, problems), math.Exp2(float64(players))
	if !s.enumerated() {
		blocks := 0.0
		for at := 0; s.evaluations(float64(at)) < float64(evaluations) && at < s.lastLook(); at = s.lookAfter(at) {
			blocks += math.Ceil(float64(s.lookAfter(at)-at) / float64(s.blockSize(at, 0)))
		}
		prompts = min(prompts, 2+2*blocks)
	}
	return max(0, 1-prompts/float64(max(1, evaluations)))
}
