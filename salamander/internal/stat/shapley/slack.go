package shapley

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Unknowns counts the coalitions whose reward is unknown, and was taken to be 0 though it may be 1.
//
// A Shapley value is the mean reward of the coalitions with the player less that of those without it, where each
// size of coalition counts alike. So the shares of unknown rewards in those two means bound the value's error.
type Unknowns struct {
	n int
	// all and holding are by size; holding is by player first.
	all     []share
	holding [][]share
}

type share struct{ unknown, total float64 }

func (s *share) add(unknown bool, weight float64) {
	s.total += weight
	if unknown {
		s.unknown += weight
	}
}

// NewUnknowns returns an empty count for n players.
func NewUnknowns(n int) *Unknowns {
	u := &Unknowns{n: n, all: make([]share, n+1), holding: make([][]share, n)}
	for i := range u.holding {
		u.holding[i] = make([]share, n+1)
	}
	return u
}

// Add counts one evaluated coalition, which has the players for which has is true.
func (u *Unknowns) Add(has func(player int) bool, unknown bool, weight float64) {
	members := lists.Filter(lists.Indices(u.n), has)
	u.all[len(members)].add(unknown, weight)
	for _, i := range members {
		u.holding[i][len(members)].add(unknown, weight)
	}
}

// Slack returns how far below and above its estimate each player's value would lie, if the unknown rewards were
// known.
func (u *Unknowns) Slack() []result.Slack {
	slacks := make([]result.Slack, u.n)
	for i, bySize := range u.holding {
		var with, without share
		for size, holding := range bySize {
			with.addMean(holding)
			without.addMean(share{u.all[size].unknown - holding.unknown, u.all[size].total - holding.total})
		}
		slacks[i] = result.Slack{Below: without.mean(), Above: with.mean()}
	}
	return slacks
}

// addMean counts another share as one observation, unless it is empty.
func (s *share) addMean(other share) {
	if Clean(other.total) > 0 {
		s.unknown += other.mean()
		s.total++
	}
}

func (s share) mean() float64 {
	if s.total == 0 {
		return 0
	}
	return Clean(s.unknown / s.total)
}
