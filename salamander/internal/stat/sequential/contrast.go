package sequential

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// A Contrast is two evaluated sets of one problem, one with a player and one without it.
// They may differ in other players too.
type Contrast struct {
	Problem                   int
	With, Without             shapley.Set
	RewardWith, RewardWithout float64
}

// contrastedPairs bounds the work on one problem, which grows with the square of its pairs.
const contrastedPairs = 32

// Contrasts returns for each player the contrast that shows its mean most clearly, as of the last look: the one
// whose rewards differ most in the mean's direction, for each player in which its sets differ.
// It is nil for a player that has none.
func (d *Design) Contrasts() []*Contrast {
	best := make([]*Contrast, d.n)
	clearest := make([]float64, d.n)
	var differing []int
	for index, p := range d.all {
		sets, rewards := d.evaluated(p)
		for a := range sets {
			for b := range sets {
				if rewards[a] <= rewards[b] {
					continue
				}
				differing = sets[a].Xor(sets[b]).AppendTo(differing[:0])
				clarity := (rewards[a] - rewards[b]) / float64(len(differing))
				for _, i := range differing {
					if clarity <= clearest[i] {
						continue
					}
					with, without := a, b
					if math.Signbit(d.monitor.players[i].Mean) {
						with, without = b, a
					}
					if sets[with].Has(i) {
						clearest[i] = clarity
						best[i] = &Contrast{
							Problem: index,
							With:    sets[with], RewardWith: rewards[with],
							Without: sets[without], RewardWithout: rewards[without],
						}
					}
				}
			}
		}
	}
	return best
}

// evaluated lists the first sets of a problem, and their rewards.
func (d *Design) evaluated(p problem) (sets []shapley.Set, rewards []float64) {
	for _, q := range p.pairs[:min(len(p.pairs), contrastedPairs)] {
		sets = append(sets, q.set, q.set.Xor(d.full))
		rewards = append(rewards, q.inside, q.outside)
	}
	return sets, rewards
}
